// aivsim diff, and check's JUnit file and workers, through the real program.
#include <fmt/format.h>
#include <boost/algorithm/string/join.hpp>

#include <random>
#include <set>

#include "tests/jobs/workspace.h"

namespace aivsim::test {
namespace {

using nlohmann::json;

constexpr const char* kJob = R"({"chip": "910B1", "kernel": "sign", "dtype": "float32", "shape": [65536], "blocks": 2,
                                 "tile_bytes": 4096)";

std::string row(int line, const std::string& call, int cycles, const std::string& file = "k.asc") {
  return fmt::format(R"({{"file": "{}", "line": {}, "call": "{}", "count": 1, "bytes": 0, "causes": {{"busy": {}}},
                          "dispatch": {{}}, "critical": {{}}}})",
                     file, line, call, cycles);
}

std::string launch(const std::vector<std::string>& rows, const char* kernel = "k") {
  return fmt::format(R"({{"kernel": "{}", "cycles": 9, "task_us": 1, "pipes": {{}}, "lines": [{}]}})", kernel,
                     fmt::join(rows, ","));
}

std::string finding(const char* kind, int line, const char* call) {
  return fmt::format(R"({{"kind": "{}", "severity": "error", "message": "m", "count": 1,
                          "sites": [{{"file": "k.asc", "line": {}, "call": "{}"}}]}})",
                     kind, line, call);
}

std::string report_of(const std::string& launches, const std::string& findings = "") {
  return fmt::format(R"({{"format": 1, "chip": "c", "status": "passed", "launches": [{}], "findings": [{}]}})",
                     launches, findings);
}

json diff(const Workspace& workspace, const std::string& a, const std::string& b) {
  workspace.write("a.json", a);
  workspace.write("b.json", b);
  return workspace.run("aivsim diff a.json b.json --json").json();
}

TEST_CASE("diff gives the change in cycles, and by pipe, cause and line, between two runs") {
  const Workspace workspace;
  workspace.write("job.json", std::string(kJob) + "}");
  json a = workspace.run("aivsim run job.json --json --out a --set buffers=1").json();
  json b = workspace.run("aivsim run job.json --json --out b --set store.bytes_per_cycle=4").json();
  json moved = workspace.run("aivsim diff a b/report.json --json").json();
  CHECK(moved["cycles"]["change"] == b["cycles"].get<int>() - a["cycles"].get<int>());
  const json::json_pointer busy("/launches/0/pipes/MTE3/busy_cycles");
  CHECK(moved[busy]["a"] == a[busy]);
  CHECK(moved[busy]["b"] == b[busy]);
  // Each of these is a breakdown of the whole launch.
  int by_cause = 0, by_line = 0;
  for (json& cause : moved["launches"][0]["pipes"]["MTE3"]["causes"]) by_cause += cause["change"].get<int>();
  for (json& line : moved["launches"][0]["lines"]) by_line += line["critical"]["change"].get<int>();
  const json::json_pointer path("/launches/0/critical_path/cycles");
  CHECK(by_cause == moved["cycles"]["change"]);
  CHECK(by_line == b.at(path).get<int>() - a.at(path).get<int>());
  CHECK(workspace.run("aivsim diff a b").status == 0);
  CHECK(workspace.run("aivsim diff a b --exit-code").status == 1);
  CHECK(workspace.run("aivsim diff a a --exit-code && echo same").says("Nothing moved.\nsame"));
}

TEST_CASE("lines that shifted, moved or changed file still pair up") {
  const Workspace workspace;
  const std::string a = launch(
      {row(10, "DataCopy", 5), row(11, "Muls", 6), row(12, "Adds", 7), row(13, "Abs", 1), row(14, "DataCopy", 8)});
  const std::string b =
      launch({row(11, "DataCopy", 5, "v2.asc"), row(12, "Adds", 7, "v2.asc"), row(13, "Exp", 30, "v2.asc"),
              row(14, "Muls", 6, "v2.asc"), row(15, "DataCopy", 10, "v2.asc")},
             "k2");
  json lines = diff(workspace, report_of(a), report_of(b))["launches"][0]["lines"];
  REQUIRE(lines.size() == 3);
  CHECK((lines[0]["calls"] == "Exp" && lines[0]["a"].is_null()));
  CHECK((lines[1]["a"]["line"] == 14 && lines[1]["b"]["line"] == 15 && lines[1]["causes"]["busy"]["change"] == 2));
  CHECK((lines[2]["calls"] == "Abs" && lines[2]["b"].is_null()));
}

TEST_CASE("whatever blank lines and calls are inserted, only the inserted calls are reported") {
  const Workspace workspace;
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::string> a, b;
    std::multiset<int> inserted, reported;
    for (int line = 1, shift = 0; line <= 30; ++line) {
      shift += static_cast<int>(random() % 2);
      if (random() % 6 == 0) b.push_back(row(*inserted.insert(line + shift++), "New", 1));
      const std::string call = std::to_string(random() % 3);
      a.push_back(row(line, call, line));
      b.push_back(row(line + shift, call, line));
    }
    json moved = diff(workspace, report_of(launch(a)), report_of(launch(b)));
    for (json& line : moved["launches"][0]["lines"])
      reported.insert(line["a"].is_null() ? line["b"]["line"].get<int>() : -1);
    CHECK(reported == inserted);
  }
}

TEST_CASE("diff names the findings and launches that came or went, and not those that shifted") {
  const Workspace workspace;
  json moved = diff(
      workspace,
      report_of(launch({}, "p") + ',' + launch({}, "q"), finding("race", 5, "Add") + ',' + finding("mask", 7, "Mul")),
      report_of(launch({}, "q"), finding("race", 8, "Add") + ',' + finding("bounds", 10, "Mul")));
  REQUIRE(moved["findings"].size() == 2);
  CHECK((moved["findings"][0]["change"] == "came" && moved["findings"][0]["kind"] == "bounds"));
  CHECK((moved["findings"][1]["change"] == "went" && moved["findings"][1]["kind"] == "mask"));
  REQUIRE(moved["launches"].size() == 1);
  CHECK((moved["launches"][0]["a"]["kernel"] == "p" && moved["launches"][0]["b"].is_null()));
}

TEST_CASE("diff refuses what is not a report, naming the file and the cause") {
  const Workspace workspace;
  workspace.write("good.json", "\xEF\xBB\xBF" + report_of("") + "\r\n");
  const std::pair<std::string, const char*> cases[] = {
      {"", "line 1"},
      {report_of("").substr(0, 30), "line 1"},
      {std::string(kJob) + "}", "'format' is missing"},
      {R"({"format": 1, "launches": [], "findings": [], "chip": "c", "status": "ok"})", "'passed' or 'failed'"},
      {R"({"format": 2})", "format is not 1"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "nested more than 32 deep"},
      {"[" + boost::algorithm::join(std::vector<std::string>(300'000, "0"), ",") + "]", "far more values"},
      {"[]", "must be an object"},
      {report_of(launch({row(1, "Add", -1)})), "launches.0.lines.0.causes.busy must be a number"}};
  for (const auto& [text, message] : cases) {
    workspace.write("bad.json", text);
    const Outcome outcome = workspace.run("aivsim diff good.json bad.json");
    CHECK((outcome.refused("bad.json: not a report") && outcome.says(message)));
  }
  CHECK(workspace.run("aivsim diff good.json .").refused("has no report.json"));
  CHECK(workspace.run("aivsim diff good.json absent").refused("absent: cannot read"));
}

TEST_CASE("check --junit counts each kind of result, and keeps any name as text") {
  const Workspace workspace;
  workspace.write("jobs/<a>&\"\x01\xFF.json", std::string(kJob) + "}");
  workspace.run("aivsim check jobs --update");
  workspace.write("jobs/changed.json", std::string(kJob) + R"(, "expect": {"cycles": 1}})");
  workspace.write("jobs/damaged.json", "]]>");
  workspace.write("jobs/sweep.json", std::string(kJob) + R"(, "sweep": {"buffers": [1, 2]}})");
  const Outcome parallel = workspace.run("aivsim check jobs -j3 --junit ci/junit.xml");
  CHECK(parallel.refused("3 jobs, 1 passed, 1 changed, 1 invalid"));
  CHECK(parallel.output == workspace.run("aivsim check jobs -j1").output);
  const std::string xml = workspace.read("ci/junit.xml");
  for (const char* part :
       {R"(tests="3" failures="1" errors="1")", "name=\"jobs/&#60;a&#62;&#38;&#34;\uFFFD\uFFFD.json\"",
        R"(<failure type="changed" message="changed: 1 -&#62; )"}) {
    CHECK(xml.find(part) != std::string::npos);
  }
  CHECK(xml.find("]]>") == std::string::npos);

  CHECK(workspace.run("mkdir none; aivsim check none --junit ci/junit.xml").status == 2);
  CHECK(workspace.read("ci/junit.xml").find("unfinished") != std::string::npos);
  CHECK(workspace.read("ci/junit.xml.previous") == xml);
  CHECK(workspace.run("aivsim check jobs --junit jobs/damaged.json").refused("not written by aivsim"));
  CHECK(workspace.read("jobs/damaged.json") == "]]>");
}

}  // namespace
}  // namespace aivsim::test
