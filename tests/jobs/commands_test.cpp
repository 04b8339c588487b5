// run, check and list with built-in kernels, through the real program.
#include <fmt/format.h>

#include "sim/config/json_file.h"
#include "tests/jobs/workspace.h"

namespace aivsim::test {
namespace {

namespace fs = std::filesystem;

std::string neg_job(const std::string& more = "") {
  return fmt::format(R"({{"chip": "950PR", "kernel": "neg", "dtype": "int32", "shape": [10, 100]{}}})", more);
}

TEST_CASE("a built-in kernel answers to its operator's name") {
  const Workspace workspace;
  workspace.write("x.bin", bytes_of(std::vector<uint8_t>{0, 7, 0}));
  REQUIRE(
      workspace
          .run_job(R"({"chip": "910B1", "kernel": "LogicalNot", "dtype": "uint8", "shape": [3], "input": "x.bin"})", "")
          .status == 0);
  CHECK(workspace.values<uint8_t>("aivsim-out/y.npy", 3) == std::vector<uint8_t>{1, 0, 1});
}

TEST_CASE("run negates a file's values, and can take its own result as input") {
  const Workspace workspace;
  workspace.write("sub/données 1.bin", bytes_of(std::vector{1, -2, INT32_MIN}));
  workspace.write("sub/j.json",
                  R"({"chip": "910B1", "kernel": "neg", "dtype": "int32", "shape": [3], "input": "données 1.bin"})");
  const Outcome first = workspace.run("aivsim run sub/j.json --json");
  REQUIRE(first.status == 0);
  CHECK(first.output == workspace.read("aivsim-out/report.json"));
  CHECK(!workspace.read("aivsim-out/trace.pftrace").empty());
  CHECK(workspace.values<int>("aivsim-out/y.npy", 3) == std::vector{-1, 2, INT32_MIN});

  CHECK(workspace.run_job(R"({"chip": "910B1", "kernel": "neg", "input": "aivsim-out/y.npy"})", "--no-trace").status ==
        0);
  CHECK(workspace.values<int>("aivsim-out/y.npy", 3) == std::vector{1, -2, INT32_MIN});
  CHECK(!fs::exists(workspace.path("aivsim-out/trace.pftrace")));
}

TEST_CASE("a job as people write it, or as options change it, gives the clean result") {
  const Workspace workspace;
  const std::string clean = workspace.run_job(neg_job(), "--json").output;
  CHECK(workspace
            .run_job("\xEF\xBB\xBF// a job\r\n{\"Chip\": \"ascend950pr\", \"kernel\": \" NEG\", \"format\": 1,\r\n"
                     "\"dtype\": \"int32_t\", /* rows */ \"shape\": [1e1, 100.0]}\r\n",
                     "--json")
            .output == clean);
  CHECK(workspace
            .run_job(R"({"chip": "910B4", "kernel": "sign", "dtype": "half", "shape": 1})",
                     "--json --chip dav-3510 --set kernel=neg --set dtype=int32 --set shape=[10,100]")
            .output == clean);
  CHECK(workspace.run_job(neg_job(), "--json --set cores=3 --set shape=1e6").json()["launches"][0]["cores"].size() ==
        3);
}

TEST_CASE("a bad job exits 2, naming the key and what is allowed") {
  const Workspace workspace;
  workspace.write("short.bin", "12345");
  workspace.write("f.npy", npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (1,)}", "12345678"));
  const std::pair<const char*, const char*> kCases[] = {
      {"--set chip=911B", "910B1"},
      {"--set kernel=neq", "kernel: 'neq' is unknown; did you mean 'neg'?"},
      {"--set dtype=uint8", "dtype: neg does not take uint8 on 950PR; allowed: float16"},
      {"--set shape=[0]", "shape: every extent must be at least 1"},
      {"--set shape=[-1]", "shape.0: must be a whole number"},
      {"--set shape=[4294967296,4294967296]", "shape: a tensor may have at most"},
      {"--set blocks=0", "blocks: must be a whole number from 1"},
      {"--set tile_bytes=1e9", "tile_bytes: must be a multiple"},
      {"--set ub.byte=1", "the nearest is 'ub.bytes'"},
      {"--set format=2", "only format 1"},
      {"--set expect.tolerance=5", "write 0.02"},
      {"--set sweep.blcks=[1]", "the nearest is 'blocks'"},
      {"--set sweep.blocks=[]", "at least one value"},
      {"--set input=short.bin", "short.bin: it has 5 bytes, but int32 [10, 100] takes 4000"},
      {"--set input=f.npy", "holds float64 [1] (8 bytes), but the job needs int32 [10, 100] (4000 bytes)"},
      {"--set input=none.bin", "none.bin: cannot read"},
      {"other.json", "one job file"}};
  for (const auto& [options, message] : kCases) CHECK(workspace.run_job(neg_job(), options).refused(message));
  CHECK(workspace.run_job(neg_job(",\n \"bufers\": 1"))
            .refused("job.json:2:2: unknown key 'bufers'; did you mean 'buffers'?"));
  const std::string list = "[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20]";
  CHECK(workspace
            .run_job(
                neg_job(fmt::format(R"(, "sweep": {{"blocks": {0}, "seed": {0}, "cores": {0}, "shape": {0}}})", list)))
            .refused("limit of 100000 points"));
  CHECK(workspace.run("aivsim run .").refused("cannot read"));
}

TEST_CASE("input past a limit is refused by name within 1 GiB of memory") {
  const Workspace workspace;
  workspace.write("job.json", neg_job());
  workspace.write("deep.json", std::string(config::kMaxJsonBytes, '['));
  workspace.write("circle.json", R"({"extends": "./circle.json"})");
  const std::pair<const char*, const char*> kCases[] = {
      {"run job.json --set cores=0", "cores: must be a whole number from 1"},
      {"run job.json --set memory.l2_gb_per_s=0", "memory.l2_gb_per_s: must be from 1"},
      {"run job.json --set shape=[1e10,1e10]", "at most 32 dimensions and 64 GiB"},
      {"run job.json --chip circle.json", "extends itself"},
      {"run /dev/zero", "larger than the limit"},
      {"check deep.json", "nested more than 32 deep"},
      {"diff deep.json deep.json", "nested more than 32 deep"},
      {"diff /dev/zero /dev/zero", "not a report"},
      {"sweep job.json --over seed=$(seq -s, 9999) --over blocks=$(seq -s, 9999)", "limit of 100000 points"}};
  // AddressSanitizer reserves far more addresses than that.
  const char* const cap =
      workspace.run("ulimit -v 1048576; aivsim --version").says("Sanitizer") ? "" : "ulimit -v 1048576; ";
  for (const auto& [command, message] : kCases) {
    CHECK(workspace.run(fmt::format("{}aivsim {}", cap, command)).refused(message));
  }
}

TEST_CASE("check records cycles, then reports a change with the pipe that moved") {
  const Workspace workspace;
  const std::string start =
      "{ // mine\r\n  \"chip\": \"910B1\", \"kernel\": \"sign\", \"dtype\": \"half\", \"shape\": [99999]";
  workspace.write("jobs/deep/a.json", start + "\r\n}");
  workspace.write("jobs/chip.json", R"({"extends": "910B1"})");
  const uint64_t cycles = workspace.run("aivsim run jobs/deep/a.json --json").json()["launches"][0]["cycles"];
  CHECK(workspace.run("aivsim check jobs").status == 1);
  CHECK(workspace.run("aivsim check jobs --update").says("1 job, 1 updated"));
  const std::string recorded = workspace.read("jobs/deep/a.json");
  CHECK(recorded.starts_with(fmt::format("{},\r\n  \"expect\": {{\"cycles\": {}, ", start, cycles)));
  CHECK(workspace.run("aivsim check jobs --update").says("1 job, 1 passed"));

  const std::string slower = "aivsim check jobs --set store.issue_cycles=900 --set store.bytes_per_cycle=1";
  const Outcome changed = workspace.run(slower);
  CHECK(changed.status == 1);
  CHECK(changed.says(fmt::format("a.json: {} -> ", cycles)));
  CHECK(changed.says("%); MTE3 busy "));
  CHECK(workspace.run(slower + " --json --out results").json()["jobs"][0]["expected_cycles"] == cycles);
  CHECK(nlohmann::json::parse(workspace.read("results/a/report.json"))["status"] == "failed");
  CHECK(workspace.run(slower + " --update").refused("--set"));
  CHECK(workspace.read("jobs/deep/a.json") == recorded);

  const std::string off = fmt::format("aivsim check jobs --set expect.cycles={} --set expect.tolerance=", cycles * 2);
  CHECK(workspace.run(off + "0.5").status == 0);
  CHECK(workspace.run(off + "0.49").status == 1);
}

TEST_CASE("check goes on past a damaged job, and refuses a folder without jobs") {
  const Workspace workspace;
  workspace.write("jobs/a.json", "{");
  workspace.write("jobs/b.json", neg_job());
  CHECK(workspace.run("aivsim check jobs --update").refused("2 jobs, 1 updated, 1 invalid"));
  CHECK(workspace.run("mkdir empty && aivsim check empty").refused("no job"));
}

TEST_CASE("check does not take a run's results for jobs") {
  const Workspace workspace;
  workspace.write("jobs/trace.json", neg_job());
  // Traces are often past the limits of a job file.
  REQUIRE(workspace
              .run("aivsim run jobs/trace.json --set shape=2e6 --set tile_bytes=512 --trace-format json --out jobs/out")
              .status == 0);
  REQUIRE(fs::file_size(workspace.path("jobs/out/trace.json")) > config::kMaxJsonBytes);
  CHECK(workspace.run("aivsim check jobs --update").says("1 job, 1 updated"));
}

TEST_CASE("check --update keeps links and permissions, and a failed write leaves the job whole") {
  const Workspace workspace;
  const std::string job = neg_job() + std::string(2000, ' ');
  workspace.write("jobs/real.json", job);
  CHECK(workspace.run("ulimit -f 1; aivsim check jobs --update").refused("is unchanged"));
  CHECK(workspace.read("jobs/real.json") == job);
  CHECK(workspace.run("ls -A jobs").output == "real.json\n");
  CHECK(
      workspace.run("chmod 640 jobs/real.json && ln -s jobs/real.json j.json && aivsim check j.json --update").status ==
      0);
  CHECK(fs::is_symlink(workspace.path("j.json")));
  CHECK(fs::status(workspace.path("j.json")).permissions() == fs::perms{0640});
  CHECK(workspace.run("aivsim check jobs").status == 0);
}

TEST_CASE("list names the chips and kernels, and each command has help") {
  const Workspace workspace;
  CHECK(workspace.run("aivsim list").says("logical_not"));
  CHECK(workspace.run("aivsim list --json").json()["chips"][0]["name"] == "910B1");
  for (const char* command : {"run", "check", "list"}) {
    const Outcome help = workspace.run(fmt::format("aivsim {} --help", command));
    CHECK((help.status == 0 && help.says(fmt::format("Usage: aivsim {}", command))));
  }
  CHECK(!workspace.run("aivsim check --help").says("aivsim-out"));
}

}  // namespace
}  // namespace aivsim::test
