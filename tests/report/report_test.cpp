#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "sim/config/input_error.h"
#include "sim/report/policy.h"
#include "sim/report/statistics.h"
#include "sim/report/summary.h"
#include "sim/runtime/process.h"
#include "tests/report/synthetic.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

using isa::FindingKind;
using isa::Pipe;
using isa::Severity;
using report::Suppression;

const config::Chip kChip = plain_chip();

report::Launch figures_of(const std::vector<events::Executed>& events, const events::LaunchEnded& end,
                          uint32_t cores = 1) {
  report::Statistics statistics(kChip);
  statistics.launch_begun(launch_of(cores));
  for (const events::Executed& event : events) statistics.executed(event);
  statistics.launch_ended(end);
  return statistics.launches().at(0);
}

uint64_t busy(const report::Pipes& pipes, Pipe pipe) { return pipes[isa::index(pipe)].busy_cycles; }

events::Finding finding_at(const std::string& file, Severity severity = Severity::error) {
  return {
      FindingKind::race, severity, "they overlap",
      "add a flag",      3,        {{file, "DataCopy", 1, 0, 0, Pipe::mte2, 0}, {file, "Add", 2, 5, 5, Pipe::v, 0}}};
}

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST_CASE("a pipe's busy time is the number of cycles in which any of its work runs") {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    std::vector<events::Executed> events;
    std::set<events::Cycle> covered;
    events::Cycle start = 0, end = 0;
    for (int i = 0; i < 20; ++i) {
      start += random() % 20;
      end = std::max(end, start + random() % 30);
      events.push_back(work(Pipe::mte2, start, end));
      for (events::Cycle cycle = start; cycle < end; ++cycle) covered.insert(cycle);
    }
    CHECK(busy(figures_of(events, end_at(end)).pipes, Pipe::mte2) == covered.size());
  }
}

TEST_CASE("dispatching is the scalar unit's busy time, and waiting is nobody's") {
  events::Executed add = work(Pipe::v, 10, 30), wait = work(Pipe::v, 25, 70);
  add.dispatch_cycles = 4;
  add.instructions = 7;
  wait.dispatch_cycles = 1;
  wait.activity = events::Activity::acquire;
  const report::Launch launch = figures_of({work(Pipe::s, 0, 6), add, wait}, end_at(70));
  CHECK(busy(launch.pipes, Pipe::s) == 6 + 4 + 1);
  CHECK(busy(launch.pipes, Pipe::v) == 20);
  CHECK(launch.pipes[isa::index(Pipe::v)].wait_cycles == 70 - 30);
  CHECK(launch.instructions == 1 + 7 + 1);
}

TEST_CASE("a launch has means over its cores, and times from its own start") {
  report::Statistics statistics(kChip);
  statistics.launch_begun(launch_of(2, 1000));
  statistics.executed(work(Pipe::v, 1000, 1100, 0));
  statistics.executed(work(Pipe::v, 1050, 1350, 1));
  statistics.block_ended({1, 1, 1020, 1400});
  REQUIRE(statistics.missing_end()->end == 1400);
  statistics.launch_ended({1400, 1.5, true, {}});
  const report::Launch& launch = statistics.launches().at(0);
  CHECK(launch.cycles == 400);
  CHECK(launch.task_us == 0.2 + 1.5);
  CHECK(busy(launch.pipes, Pipe::v) == 200);
  CHECK(busy(launch.cores.at(1).pipes, Pipe::v) == 300);
  CHECK(launch.cores.at(1).start == 20);
  CHECK(launch.cores.at(1).end == 400);
  CHECK(!statistics.missing_end());
}

TEST_CASE("the bound is saturated memory, else a saturated pipe, else latency") {
  // 2000 cycles are a microsecond, in which HBM can read 1 MB and L2 serve 4 MB.
  events::Executed load = work(Pipe::mte2, 0, 1900);
  CHECK(figures_of({load}, {2000, 0, true, {0, 900'000, 0}}).bound == "HBM");
  CHECK(figures_of({load}, {2000, 0, true, {0, 100'000, 0}}).bound == "MTE2");
  CHECK(figures_of({work(Pipe::mte2, 0, 500), work(Pipe::v, 0, 1800)}, end_at(2000)).bound == "V");
  CHECK(figures_of({work(Pipe::mte2, 0, 500), work(Pipe::v, 500, 1000)}, end_at(2000)).bound == "latency");
  load.bytes = 3'900'000;
  CHECK(figures_of({load}, end_at(2000)).bound == "L2");
}

TEST_CASE("report.json has the documented keys, whatever bytes the names hold") {
  report::Report report;
  report.chip = "910B1";
  report.launches = {figures_of({work(Pipe::mte3, 0, 40)}, end_at(50))};
  report.launches.push_back(report.launches[0]);
  report.launches[1].processor = events::Processor::ai_cpus;
  report.findings = {finding_at("a \"b\"\xff.asc")};
  const auto json = nlohmann::json::parse(to_json(report));
  CHECK(json.at("format") == 1);
  CHECK(json.at("status") == "failed");
  CHECK(json.at("cycles") == 100);
  const auto& launch = json.at("launches").at(0);
  for (const char* key : {"kernel", "blocks", "cycles", "task_us", "instructions", "cores"})
    CHECK(launch.contains(key));
  for (const char* pipe : {"S", "V", "MTE2"}) CHECK(launch.at("pipes").at(pipe).at("busy_cycles") == 0);
  CHECK(launch.at("pipes").at("MTE3").at("busy_cycles") == 40);
  CHECK(!launch.contains("timing"));
  CHECK(json.at("launches").at(1).at("timing") == "uncalibrated");
  const auto& finding = json.at("findings").at(0);
  CHECK(finding.at("kind") == "race");
  CHECK(finding.at("severity") == "error");
  CHECK(finding.at("count") == 3);
  CHECK(finding.at("sites").at(1).at("pipe") == "V");
  CHECK(finding.at("sites").at(1).at("core") == 5);
  CHECK(finding.at("sites").at(1).at("file") == "a \"b\"\uFFFD.asc");
}

TEST_CASE("anything but a warning fails a run") {
  const auto passes = [](auto change) {
    report::Report report;
    change(report);
    return report.passed();
  };
  CHECK(passes([](auto& report) { report.findings = {finding_at("k", Severity::warning)}; }));
  CHECK(passes([](auto& report) { report.suppressed = {finding_at("k")}; }));
  CHECK(!passes([](auto& report) { report.findings = {finding_at("k")}; }));
  CHECK(!passes([](auto& report) { report.launches.emplace_back().completed = false; }));
  CHECK(!passes([](auto& report) { report.values.emplace_back().passed = false; }));
  CHECK(!passes([](auto& report) { report.expectation = report::CycleCheck{.passed = false}; }));
  CHECK(!passes([](auto& report) { report.program = report::ProgramEnd{.exit_status = 3}; }));
}

TEST_CASE("a finding reads like a diagnostic, with the source of both sides and no control characters") {
  const runtime::TemporaryFolder folder;
  const std::string file = folder.path() / "k.asc";
  runtime::write_text(file, "DataCopy(x, gm, n);\r\nAdd(z, x, y, n); // \x1b[2J\r\n");
  report::Report report;
  report.findings = {finding_at(file)};
  CHECK(findings_text(report) == file + ":2: error: they overlap [race, 3 times]\n" +  //
                                     file + ":1: note: DataCopy on pipe MTE2 of core 0\n" +
                                     "    1 | DataCopy(x, gm, n);\n" +  //
                                     file + ":2: note: Add on pipe V of core 5\n" +
                                     "    2 | Add(z, x, y, n); // \\x1b[2J\n"
                                     "  repair: add a flag\n\n");
}

TEST_CASE("the summary gives verdict, time, utilisation, bound and files, and stays short for many launches") {
  report::Report report;
  report.chip = "plain";
  report.clock_mhz = 2000;
  report.files = {"report.json"};
  report.launches = {figures_of({work(Pipe::v, 0, 3000)}, {4000, 1, true, {}})};
  report.launches[0].assumed = {"a", "b", "c", "d", "e"};
  const std::string one = summary_text(report, "out");
  for (const char* part :
       {"PASSED on plain", "4,000 cycles = 2.00 us; 3.00 us", "V 75%", "bound   V", "a, b, c and 2 more", "in out/"}) {
    INFO(one);
    CHECK(contains(one, part));
  }
  for (int i = 0; i < 1000; ++i) report.launches.emplace_back(report.launches[0]).kernel = std::to_string(i % 50);
  const std::string many = summary_text(report, "out");
  CHECK(contains(many, "1,001 launches"));
  CHECK(std::ranges::count(many, '\n') <= 13);
}

TEST_CASE("the summary rounds the time that report.json holds, as diff and sweep must") {
  report::Report report;
  report.launches = {figures_of({}, end_at(10))};
  report.launches[0].task_us = 6.1250001;
  CHECK(nlohmann::json::parse(to_json(report)).at("task_us") == 6.125);
  CHECK(contains(summary_text(report, ""), "6.12 us with the launch"));
}

TEST_CASE("a suppression matches by kind, by whole path components and by either side's line") {
  const events::Finding finding = finding_at("./src/vadd.asc");
  for (const char* rule : {"race", "race:vadd.asc", "race:src/vadd.asc:1", "race:vadd.asc:2", "race:/p/src/vadd.asc"}) {
    CHECK(Suppression::parse(rule).matches(finding));
  }
  for (const char* rule : {"mask", "race:add.asc", "race:lib/vadd.asc", "race:vadd.asc:3"}) {
    CHECK(!Suppression::parse(rule).matches(finding));
  }
  for (const char* rule : {"", "races", "race:", "race:k.asc:", "race:k.asc:0", "race:k.asc:1x", "race::4"}) {
    CHECK_THROWS_AS(Suppression::parse(rule), config::InputError);
  }
}

TEST_CASE("a policy sets suppressed findings aside and makes the other warnings errors") {
  report::Report report;
  const report::FindingPolicy policy{{Suppression::parse("race:a.asc")}, true};
  policy.apply({finding_at("a.asc", Severity::warning), finding_at("b.asc", Severity::warning)}, report);
  REQUIRE(report.suppressed.size() == 1);
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].sites[0].file == "b.asc");
  CHECK(report.findings[0].severity == Severity::error);
}

}  // namespace
}  // namespace aivsim::test
