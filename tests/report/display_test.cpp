// The page's data, the CSV files and the progress line. tests/page tests the page itself.
#include <random>
#include <sstream>

#include "sim/report/csv.h"
#include "sim/report/msprof.h"
#include "sim/report/progress.h"
#include "sim/report/sketch.h"
#include "tests/jobs/workspace.h"
#include "tests/report/synthetic.h"

namespace aivsim::test {
namespace {

using namespace std::chrono_literals;
using isa::Pipe;
using Record = std::map<std::string, std::string>;

// Of a table without quotes.
std::vector<Record> records(const std::string& table) {
  std::istringstream lines(table);
  std::string header;
  std::getline(lines, header);
  std::vector<Record> all;
  for (std::string line; std::getline(lines, line);) {
    REQUIRE(std::ranges::count(line, ',') == std::ranges::count(header, ','));
    std::istringstream names(header), cells(line);
    Record& record = all.emplace_back();
    for (std::string name; std::getline(names, name, ',');) std::getline(cells, record[name], ',');
  }
  return all;
}

TEST_CASE("in CSV a formula is text, a number is a number, and separators are quoted") {
  CHECK(report::csv_row({"=1+1", "+x", "-2+3", "@SUM(A1)", "\t=x", "-inf"}) ==
        "'=1+1,'+x,'-2+3,'@SUM(A1),'\t=x,'-inf\n");
  CHECK(report::csv_row({"-1.5e3", "a-b", "", "7"}) == "-1.5e3,a-b,,7\n");
  CHECK(report::csv_row({"a,b", "say \"x\"", "=a\nb"}) == "\"a,b\",\"say \"\"x\"\"\",\"'=a\nb\"\n");
}

report::Launch launch_with_one_core(const std::string& kernel) {
  report::Launch launch;
  launch.kernel = kernel;
  launch.completed = true;
  launch.blocks = 3;
  launch.task_us = 4.5;
  report::CoreFigures& core = launch.cores.emplace_back(report::CoreFigures{3, 1000, 5000});
  core.pipes[isa::index(Pipe::mte2)] = {.busy_cycles = 1000, .bytes = 64'000, .queue_full_cycles = 200};
  return launch;
}

TEST_CASE("msprof's tables have each generation's columns, in microseconds and GB/s") {
  config::Chip chip = plain_chip();
  chip.generation = GENERATE(isa::Generation::a2, isa::Generation::a950);
  report::Report report;
  report.launches = {launch_with_one_core("=cmd")};
  CHECK(op_basic_info_csv(chip, report) ==
        "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq\n"
        "'=cmd,vector,4.500000,3,NA,0,NA,2000,2000\n");

  const std::string table = pipe_utilization_csv(chip, report);
  const Record row = records(table).at(0);
  CHECK(row.at("aiv_time(us)") == "2.000000");
  CHECK(row.at("aiv_total_cycles") == "4000");
  CHECK(row.at("aiv_mte2_ratio") == "0.250000");
  CHECK(row.at("aiv_mte2_active_bw(GB/s)") == "128.000000");
  CHECK(row.at("aiv_mte3_active_bw(GB/s)") == "NA");
  if (chip.generation == isa::Generation::a2) {
    CHECK(row.size() == 2 + 25 + 21);
    CHECK(row.at("aic_cube_ratio") == "NA");
    CHECK(row.at("aiv_scalar_mte2_stall_time(us)") == "0.100000");
  } else {
    CHECK(row.size() == 2 + 13);
    CHECK(table.starts_with(
        "block_id,sub_block_id,aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),"));
  }

  report.launches.push_back(launch_with_one_core("second"));
  CHECK(records(pipe_utilization_csv(chip, report)).at(1).at("launch") == "1");
}

TEST_CASE("a lane is bounded in size, and keeps every instruction and busy cycle") {
  std::mt19937 random(5);
  report::Lane lane(0);
  std::vector<bool> busy(3'000'000);
  events::Cycle start = 0, end = 0;
  constexpr uint64_t kInstructions = 20'000;
  for (uint64_t i = 0; i < kInstructions; ++i) {
    start += random() % (i % 1000 == 0 ? 50'000 : 100);
    end = std::max<events::Cycle>(end, start + random() % 80);
    std::fill(busy.begin() + static_cast<ptrdiff_t>(start), busy.begin() + static_cast<ptrdiff_t>(end), true);
    lane.add_to_stretches(start, end);
  }
  CHECK(lane.stretches().size() <= report::Lane::kMostStretches);
  CHECK(lane.stretches().size() >= report::Lane::kMostStretches / 4);
  uint64_t instructions = 0, busy_cycles = 0;
  for (const report::Lane::Stretch& stretch : lane.stretches()) {
    instructions += stretch.instructions;
    busy_cycles += stretch.busy;
  }
  CHECK(instructions == kInstructions);
  CHECK(std::cmp_equal(busy_cycles, std::count(busy.begin(), busy.end(), true)));
}

TEST_CASE("the UB map joins a line's ranges that overlap, and keeps apart those that touch") {
  report::Sketcher sketcher;
  sketcher.launch_begun(launch_of(2));
  const auto touch = [&](uint32_t core, uint64_t base, isa::MemorySpace space = isa::MemorySpace::ub) {
    const semantics::Access access{{base, 64}, space};
    if (sketcher.wants_accesses(core)) sketcher.accessed({1, core, 0, Pipe::v, {}, {&access, 1}});
  };
  for (const uint64_t base : {0, 64, 0, 96}) touch(0, base);
  touch(1, 512);
  touch(0, 1024, isa::MemorySpace::gm);
  CHECK(sketcher.sketches().at(0).ub.begin()->second == std::vector<semantics::Range>{{0, 64}, {64, 160}});
}

TEST_CASE("of many launches, the first few and the first of each kernel are sketched") {
  report::Sketcher sketcher;
  events::LaunchBegun launch = launch_of(1);
  for (int number = 0; number < 1000; ++number) {
    launch.kernel = std::to_string(number / 10);
    sketcher.launch_begun(launch);
    sketcher.executed(work(Pipe::v, 0, 10));
  }
  REQUIRE(sketcher.sketches().size() == report::Sketcher::kMostLaunches);
  CHECK(sketcher.sketches()[report::Sketcher::kFirstLaunches].launch == 10);
  CHECK(sketcher.sketches().back().lanes[isa::index(Pipe::v)].work().size() == 1);
}

TEST_CASE("progress appears after two seconds, fits the terminal, and is erased when the launch ends") {
  const config::Chip chip = plain_chip();
  std::string written;
  auto now = 0ms;
  report::Progress progress(chip, {69, [&](const std::string& text) { written += text; }, [&] { return now; }});
  events::LaunchBegun launch = launch_of(3);
  launch.kernel = "a\033[2Jlong_name_that_would_wrap";
  progress.launch_begun(launch);
  events::Executed function = work(Pipe::v, 0, 10);
  function.instructions = 1'500'000;
  progress.executed(function);
  now = 1999ms;
  progress.block_ended({0, 0, 0, 1000});
  CHECK(written.empty());
  now = 2000ms;
  progress.block_ended({1, 1, 0, 5000});
  progress.block_ended({2, 2, 0, 6000});
  const std::string line = "launch 1: 2 of 3 blocks done, 2.5 us, 1.5M instructions, in a?[2Jlon";
  CHECK(std::exchange(written, "") == "\r" + line + "\r");
  progress.launch_ended(end_at(6000));
  CHECK(written == "\r" + std::string(line.size(), ' ') + "\r");
}

TEST_CASE("the command line chooses the trace's format, cores and detail, and a vector function shows every step") {
  const Workspace workspace;
  const std::string kernel = GENERATE("neg", "sign");
  const std::string job =
      R"({"chip": "950PR", "dtype": "float32", "shape": [16384], "blocks": 2, "kernel": ")" + kernel + "\"}";
  REQUIRE(workspace.run_job(job, "--trace-format json --trace-cores 1,5-7 --trace-registers --no-html").status == 0);
  CHECK(!std::filesystem::exists(workspace.path("aivsim-out/report.html")));
  CHECK(records(workspace.read("aivsim-out/PipeUtilization.csv")).size() == 2);

  const auto trace = nlohmann::json::parse(workspace.read("aivsim-out/trace.json"));
  std::map<int, std::string> threads;
  std::vector<std::string> processes;
  uint64_t instructions = 0, steps = 0;
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("name") == "process_name") processes.push_back(event.at("args").at("name"));
    if (event.at("name") == "thread_name") threads[event.at("tid")] = event.at("args").at("name");
    if (event.at("ph") != "X") continue;
    const std::string& thread = threads.at(event.at("tid"));
    if (thread == "V") instructions += event.at("args").value("instructions", 1);
    steps += thread.starts_with("V ") && event.at("args").contains("source") ? 1 : 0;
  }
  CHECK(processes == std::vector<std::string>{"950PR", "Core 1"});
  CHECK(steps >= 16384 / 2 / 64 * 3);  // a load, an operation and a store for each register of 64
  CHECK(steps == instructions);
}

TEST_CASE("a bad trace option is refused by name") {
  const Workspace workspace;
  CHECK(workspace.run("aivsim run echo.json --trace-cores 0,").refused("--trace-cores"));
  CHECK(workspace.run("aivsim run echo.json --trace-window 9-3").refused("--trace-window"));
  CHECK(workspace.run("aivsim run echo.json --trace-format xml").refused("perfetto or json"));
}

}  // namespace
}  // namespace aivsim::test
