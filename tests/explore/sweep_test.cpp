// aivsim sweep, through the real program.
#include <fmt/format.h>

#include <algorithm>

#include "tests/jobs/workspace.h"

namespace aivsim::test {
namespace {

constexpr const char* kTable = "aivsim-out/sweep.csv";

std::string sign_job(const std::string& sweep, const std::string& more = R"("shape": [8192])") {
  return fmt::format(R"({{"chip": "910B1", "kernel": "sign", "dtype": "float32", {}, "sweep": {}}})", more, sweep);
}

// `mood` chooses how the kernel ends. It uses no dialect, so that it compiles quickly.
void write_moody_job(const Workspace& workspace, const std::string& sweep) {
  workspace.write("k/answer.h", "#define ANSWER 7\n");
  workspace.write("k/k.asc", R"(#include <csignal>
#include <unistd.h>
#include "answer.h"
struct Tiling { int offset; };
__global__ __aicore__ void k(__gm__ int* y, int mood, Tiling tiling) {
  y[0] = ANSWER + tiling.offset + EXTRA;
  if (mood == 1) y[0] = 0;
  if (mood == 2) __builtin_abort();
  if (mood == 3) raise(SIGKILL);
  if (mood == 4) _exit(0);
})");
  workspace.write("k/job.json",
                  R"({"chip": "910B1", "kernel": {"source": "k.asc", "entry": "k", "defines": {"EXTRA": 0}},
    "args": [{"name": "y", "kind": "output", "dtype": "int32", "shape": [1], "expect": {"fill": 7}},
             {"name": "mood", "kind": "scalar", "value": 0},
             {"kind": "tiling", "struct": "Tiling", "fields": {"offset": 0}}], "sweep": )" +
                      sweep + "}");
}

std::string statuses(const Outcome& outcome) {
  const nlohmann::json json = outcome.json();
  std::string text;
  for (const auto& point : json["points"]) text += point["status"].get<std::string>() + ' ';
  return text;
}

TEST_CASE("each point of a sweep has the cycles of a run with its settings, and the best is the least") {
  const Workspace workspace;
  workspace.write("job.json", sign_job(R"({"chip": ["910B1", "950PR"], "blocks, buffers": [[1, 1], [4, 2]],
                                           "store.bytes_per_cycle": [2, 64]})"));
  const Outcome sweep = workspace.run("aivsim sweep job.json --json");
  REQUIRE(sweep.status == 0);
  const std::string table = workspace.read(kTable);
  CHECK(table.starts_with("chip,blocks,buffers,store.bytes_per_cycle,cycles,"));
  CHECK(std::ranges::count(table, '\n') == 9);
  uint64_t least = UINT64_MAX;
  size_t at = 0;
  for (const char* chip : {"910B1", "950PR"}) {
    for (const auto& [blocks, buffers] : {std::pair(1, 1), std::pair(4, 2)}) {
      for (const int rate : {2, 64}) {
        const char* const run =
            "aivsim run job.json --json --no-trace --out one --chip {} --set blocks={} --set buffers={} "
            "--set store.bytes_per_cycle={}";
        const uint64_t cycles =
            workspace.run(fmt::format(fmt::runtime(run), chip, blocks, buffers, rate)).json()["cycles"];
        at = table.find(fmt::format("\n{},{},{},{},{},", chip, blocks, buffers, rate, cycles), at);
        REQUIRE(at != std::string::npos);
        least = std::min(least, cycles);
      }
    }
  }
  CHECK(sweep.json()["best"]["cycles"] == least);
  CHECK(workspace.read("aivsim-out/sweep.svg").find(fmt::format("Best: {} cycles", fmt::group_digits(least))) !=
        std::string::npos);
}

TEST_CASE("a point that is wrong, crashes or does not compile is a row, and never the best") {
  const Workspace workspace;
  write_moody_job(workspace, R"({"kernel.defines.EXTRA": [0, "oops"], "args.mood.value": [1, 2, 3, 4, 0]})");
  const Outcome sweep = workspace.run(
      R"(aivsim sweep k/job.json --json --set 'sweep={"kernel.defines.EXTRA,args.mood.value":
         [[0, 1], [0, 2], [0, 3], [0, 4], ["oops", 0], [0, "text"], [0, 0]]}')");
  CHECK(sweep.status == 0);
  CHECK(statuses(sweep) == "failed failed crashed crashed invalid invalid passed ");
  nlohmann::json json = sweep.json();
  CHECK(json["best"] == json["points"][6]);
  CHECK(json["points"][0]["message"] == "y differs in 1 of 1 elements");
  CHECK(!json["points"][1].contains("cycles"));
  CHECK(json["points"][4]["message"].get<std::string>().find("oops") != std::string::npos);

  const std::string narrowed = "aivsim sweep k/job.json --over kernel.defines.EXTRA=0 --over args.mood.value=";
  CHECK(workspace.run(narrowed + "1,2").status == 1);
  CHECK(workspace.run(narrowed + "0 --over args.tiling.fields.offset=1,0").says("offset=0\n"));
  CHECK(workspace.run(narrowed + "0 --over args.y.shap=1").refused("no point could run"));
}

TEST_CASE("200 points give the same table in one run, killed and resumed, and in shards") {
  const Workspace workspace;
  std::filesystem::copy_file("configs/sweep_sign.json", workspace.path("job.json"));
  const std::string sweep = "aivsim sweep job.json --set shape=20000";
  REQUIRE(workspace.run(sweep + " --out whole").says("200 points"));
  const std::string table = workspace.read("whole/sweep.csv");

  // The half line stands for a kill in the middle of a write.
  workspace.run(sweep + R"sh( -j1 & until [ "$(cat aivsim-out/.aivsim-sweep | wc -l)" -gt 20 ]; do sleep 0.01; done
                              kill -KILL $!; wait; printf '0123 {"row' >> aivsim-out/.aivsim-sweep)sh");
  CHECK(!std::filesystem::exists(workspace.path(kTable)));
  const auto finished = std::ranges::count(workspace.read("aivsim-out/.aivsim-sweep"), '\n') - 1;
  CHECK(finished < 200);
  CHECK(workspace.run(sweep).says(fmt::format("reused  {} ", finished)));
  CHECK(workspace.read(kTable) == table);

  for (const int shard : {3, 1, 2})
    CHECK(workspace.run(fmt::format("{} --out parts --shard {}/3", sweep, shard)).status == 0);
  CHECK(workspace.run("aivsim sweep --merge --out parts").status == 0);
  CHECK(workspace.read("parts/sweep.csv") == table);
  CHECK(workspace.read("parts/sweep.svg") == workspace.read("whole/sweep.svg"));
}

TEST_CASE("a point is reused only while its job, options, input, chip and simulator are unchanged") {
  const Workspace workspace;
  const auto job = [](const char* blocks, const char* more = "") {
    return fmt::format(R"({{"chip": "mine.json", "kernel": "sign", "dtype": "float32", "shape": [64]{},
                          "sweep": {{"input": ["a.bin", "b.bin"], "blocks": {}}}}})",
                       more, blocks);
  };
  workspace.write("j/job.json", job("[1, 2]"));
  workspace.write("j/mine.json", R"({"extends": "base.json"})");
  workspace.write("j/base.json", R"({"extends": "910B1"})");
  for (const char* name : {"j/a.bin", "j/b.bin"}) workspace.write(name, bytes_of(std::vector(64, 1.0F)));
  const auto reused = [&](const std::string& options = "", const std::string& program = "aivsim") {
    const Outcome outcome = workspace.run(program + " sweep j/job.json " + options);
    REQUIRE(outcome.status == 0);
    const size_t at = outcome.output.find("reused");
    return at == std::string::npos ? 0 : std::stoi(outcome.output.substr(at + 6));
  };
  CHECK(reused() == 0);
  CHECK(reused() == 4);
  CHECK(reused("--fresh") == 0);
  workspace.write("j/job.json", job("[1, 2, 3]"));
  CHECK(reused() == 4);
  workspace.write("j/b.bin", bytes_of(std::vector(64, -1.0F)));
  CHECK(reused() == 3);
  workspace.write("j/base.json", R"({"extends": "910B2"})");
  CHECK(reused() == 0);
  workspace.write("j/job.json", job("[1, 2, 3]", R"(, "buffers": 1)"));
  CHECK(reused() == 0);
  CHECK(reused("--werror") == 0);
  const std::string copy = R"sh(cp "$(command -v aivsim)" other && echo >> other &&
                                LD_LIBRARY_PATH="$(dirname "$(command -v aivsim)")/../lib" ./other)sh";
  CHECK(reused("--werror", copy) == 0);
}

TEST_CASE("an edited header is noticed by a resumed sweep and by a merge") {
  const Workspace workspace;
  write_moody_job(workspace, R"({"args.tiling.fields.offset": [0, 1]})");
  CHECK(statuses(workspace.run("aivsim sweep k/job.json --json -j1")) == "passed failed ");
  CHECK(workspace.run("aivsim sweep k/job.json").says("reused  2"));
  workspace.run("aivsim sweep k/job.json --shard 1/2");
  workspace.write("k/answer.h", "#define ANSWER 6\n");
  CHECK(statuses(workspace.run("aivsim sweep k/job.json --json -j1")) == "failed passed ");
  workspace.run("aivsim sweep k/job.json --shard 2/2");
  CHECK(workspace.run("aivsim sweep --merge").refused("different versions of answer.h"));
  CHECK(!std::filesystem::exists(workspace.path(kTable)));
}

TEST_CASE("a merge refuses missing, duplicate, mismatched and damaged shards") {
  const Workspace workspace;
  workspace.write("job.json", sign_job(R"({"blocks": [1, 2, 3]})"));
  const auto shard = [&](const char* options) {
    REQUIRE(workspace.run(fmt::format("aivsim sweep job.json {}", options)).status == 0);
  };
  const auto merge = [&](const char* paths) { return workspace.run(fmt::format("aivsim sweep --merge {}", paths)); };
  shard("--shard 2/4 --out a");
  CHECK(merge("a").refused("missing or unfinished: 1, 3-4"));
  for (const char* options : {"--shard 1/4 --out a", "--shard 3/4 --out a", "--shard 4/4 --out b"}) shard(options);
  CHECK(merge("a b").says("3 points, 3 passed"));
  CHECK(merge("a b a/shard-2-of-4").refused("both are shard 2/4"));
  shard("--shard 1/2 --out c");
  CHECK(merge("a c").refused("one of 4 shards and one of 2"));
  shard("--shard 4/4 --out d --set seed=5");
  CHECK(merge("a d").refused("their jobs, sweeps or options differ"));
  shard("--shard 4/4 --out d --over blocks=1,2,4");
  CHECK(merge("a d").refused("their jobs, sweeps or options differ"));
  workspace.run(R"(sed -i 's/"cycles":/&1/' a/shard-1-of-4/sweep.shard)");
  CHECK(merge("a b").refused("cut short or changed"));
  CHECK(merge("job.json").refused("cannot be read as a shard"));
}

TEST_CASE("--slurm submits an array of shards, and never merges an earlier array's") {
  const Workspace workspace;
  workspace.write("job.json", sign_job(R"({"blocks": [1, 2, 3]})"));
  workspace.write("bin/sbatch", R"(#!/bin/sh
while [ "${1#--}" != "$1" ]; do echo "$1"; shift; done
for task in $TASKS; do SLURM_ARRAY_TASK_ID=$task sh "$@"; done)");
  const std::string submit =
      R"(PATH="bin:$PATH" aivsim sweep job.json --slurm 2 -j1 --sbatch=--time=5 --out 'a $b 5%')";
  const Outcome whole = workspace.run("chmod +x bin/sbatch; aivsim sweep job.json; TASKS='1 2' " + submit);
  CHECK(whole.says("--array=1-2\n--output=a $b 5%%/slurm-%A_%a.log"));
  CHECK(whole.says("--cpus-per-task=1\n--time=5"));
  CHECK(workspace.read("a $b 5%/sweep.csv") == workspace.read(kTable));
  CHECK(workspace.run("TASKS=1 " + submit).refused("missing or unfinished: 2"));
}

TEST_CASE("a bad sweep is refused by name") {
  const Workspace workspace;
  workspace.write("job.json", sign_job(R"({"blocks": [1, 2]})"));
  const std::pair<const char*, const char*> cases[] = {
      {"--over seed=$(seq -s, 300) --over cores=$(seq -s, 300)", "limit of 100000 points"},
      {"--over blcks=1", "the nearest is 'blocks'"},
      {"--over seed,buffers=[1]", "a value for each of the 2 keys"},
      {"--over 'seed,blocks=[[1,1]]'", "'blocks' is swept twice"},
      {"--set blocks=4", "also set by an option"},
      {"--set sweep={}", "nothing to sweep"},
      {"--shard 0/2", "K from 1 to N"},
      {"--shard 3/2", "K from 1 to N"},
      {"-j 0", "from 1 to 256"}};
  for (const auto& [options, message] : cases) {
    CHECK(workspace.run(fmt::format("aivsim sweep job.json {}", options)).refused(message));
  }
}

TEST_CASE("formulas and markup in swept values stay text") {
  const Workspace workspace;
  workspace.write("job.json", sign_job(R"({"dtype": ["float32", "=1+1", "<b>&\u001b"], "shape": [[4, /* c */ 8]]})"));
  const Outcome outcome = workspace.run("aivsim sweep job.json --over dtype=float32,=1+1");
  CHECK(workspace.read(kTable).find("\n'=1+1,\"[4,8]\",,,invalid,") != std::string::npos);
  CHECK(outcome.status == 0);
  workspace.run("aivsim sweep job.json");
  CHECK(workspace.read("aivsim-out/sweep.svg").find(">&#60;b&#62;&#38;\uFFFD<") != std::string::npos);
}

TEST_CASE("a sweep replaces no file of the user's, and a failed one leaves no table looking current") {
  const Workspace workspace;
  workspace.write("job.json", sign_job(R"({"blocks": [1, 2, 3, 4, 5, 6]})"));
  for (const std::string name : {"sweep.csv", "sweep.svg", ".aivsim-sweep"}) {
    const std::string file = fmt::format("d{0}/{0}", name);
    workspace.write(file, "mine");
    CHECK(workspace.run("aivsim sweep job.json --out d" + name).refused("not written by aivsim"));
    CHECK(workspace.read(file) == "mine");
  }
  workspace.run("aivsim sweep job.json");
  const std::string table = workspace.read(kTable);
  for (const char* failing : {"ulimit -f 1; aivsim sweep job.json", "aivsim sweep absent.json"}) {
    CHECK(workspace.run(failing).status == 2);
    CHECK(!std::filesystem::exists(workspace.path(kTable)));
    CHECK(workspace.read("aivsim-out/sweep.csv.previous") == table);
    CHECK(workspace.run("aivsim sweep job.json").says("reused  6"));
  }
  CHECK(workspace.run("aivsim run job.json; aivsim sweep job.json --set input=aivsim-out/y.npy")
            .refused("y.npy.previous"));
}

}  // namespace
}  // namespace aivsim::test
