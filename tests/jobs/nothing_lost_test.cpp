// Each command that writes, on a full disk, in a read-only folder, interrupted, failing and in parallel.
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "tests/jobs/workspace.h"

namespace aivsim::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

struct Writer {
  std::string command;
  std::string result;  // the file that says it has finished
};

Writer any_writer() {
  return GENERATE(Writer{"aivsim run interrupt.json", "report.json"},
                  Writer{"aivsim exec interrupt.asc", "report.json"},
                  Writer{"aivsim check interrupt.json", "interrupt/report.json"},
                  Writer{"aivsim sweep interrupt.json --fresh", "sweep.csv"});
}

// All in and below the folder, but for the lists that aivsim keeps there.
Files files_in(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path name = entry.path().filename();
    if (entry.is_directory() || name == ".aivsim-files" || name == ".aivsim-sweep") continue;
    files[entry.path().lexically_relative(folder)] = runtime::read_text(entry);
  }
  return files;
}

// Root obeys permissions once it has lost the right to override them.
std::string without_privileges(const std::string& command) {
  return (geteuid() == 0 ? "setpriv --inh-caps=-dac_override --bounding-set=-dac_override " : "") + command;
}

// A command has run well, with its results in `out`.
struct AfterGoodRun {
  AfterGoodRun() {
    REQUIRE(workspace.run("mkdir tmp; " + command).status == 0);
    good = files();
    REQUIRE(good.contains(writer.result));
  }

  Files files() const { return files_in(workspace.path("out")); }

  void check_only_retired() const {
    Files retired;
    for (const auto& [name, content] : good) retired[name + ".previous"] = content;
    CHECK((files() == retired));
  }

  void check_next_run_recovers() const {
    CHECK(workspace.run(command).status == 0);
    CHECK((files() == good));
  }

  // The command gets a process group of its own. Its workers inherit the pipe, so cat waits for them too.
  int status_in_own_group(const std::string& variables) const {
    return std::stoi(
        workspace
            .run(fmt::format(
                "(TMPDIR=tmp {} setsid env --default-signal {}; echo $? >status) 3>&1 | cat >&2; cat status", variables,
                command))
            .output);
  }

  Writer writer = any_writer();
  std::string command = writer.command + " --out out";
  Workspace workspace;
  Files good;
};

TEST_CASE_METHOD(AfterGoodRun, "a full disk exits 2, and leaves the earlier results whole and nothing else") {
  CHECK(workspace.run("ulimit -f 1; " + command).refused("File too large"));
  check_only_retired();
  check_next_run_recovers();
}

TEST_CASE_METHOD(AfterGoodRun, "a read-only folder exits 2 and is left as it is") {
  CHECK(workspace.run("chmod -R a-w out; " + without_privileges(command)).refused("cannot write in out"));
  CHECK(workspace.run(without_privileges(command + "/new")).refused("cannot make the output folder"));
  CHECK((files() == good));
  workspace.run("chmod -R u+w out");
}

TEST_CASE_METHOD(AfterGoodRun, "a signal during a launch leaves the earlier results whole and nothing else") {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGKILL}) {
    CHECK(status_in_own_group(fmt::format("SIGNAL={}", signal)) == 128 + signal);
    check_only_retired();
    if (signal != SIGKILL) CHECK(fs::is_empty(workspace.path("tmp")));
    check_next_run_recovers();
  }
}

TEST_CASE_METHOD(AfterGoodRun, "a signal during a compilation leaves nothing in the cache either") {
  workspace.write("cxx", "#!/bin/sh\nkill -$SIGNAL 0\n");
  fs::permissions(workspace.path("cxx"), fs::perms::owner_all);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    CHECK(status_in_own_group(fmt::format(R"(SIGNAL={} CXX=./cxx XDG_CACHE_HOME="$PWD/cache")", signal)) ==
          128 + signal);
    check_only_retired();
    CHECK(fs::is_empty(workspace.path("cache/aivsim")));
  }
}

TEST_CASE_METHOD(AfterGoodRun, "a run that cannot start leaves no result looking current") {
  const std::string endless_name(300, 'x');
  for (const std::string& failing :
       {command + " --chip none", "CXX=false " + command, command + " --set kernel.source=" + endless_name}) {
    CHECK(workspace.run(failing).status == 2);
    if (files().contains("sweep.csv")) {
      CHECK(files().at("sweep.csv").find("passed") == std::string::npos);  // a new table, of invalid points
    } else {
      check_only_retired();
    }
    check_next_run_recovers();
  }
}

TEST_CASE_METHOD(AfterGoodRun, "whatever --out names, the user's files stay as they are") {
  workspace.write("mine/file", "precious");
  workspace.write("mine/taken/" + writer.result, "precious");
  workspace.write("mine/shared/notes.txt", "precious");
  fs::create_symlink("file", workspace.path("mine/to-file"));
  fs::create_symlink("nowhere", workspace.path("mine/dangling"));
  const Files before = files_in(workspace.path("mine"));
  for (const char* out : {"file", "file/below", "to-file", "dangling", "taken"}) {
    CHECK(workspace.run(fmt::format("{} --out mine/{}", writer.command, out)).refused(out));
    CHECK(files_in(workspace.path("mine")) == before);
  }

  CHECK(workspace.run(fmt::format("ln -s mine/shared link; {0} --out link && {0} --out link", writer.command)).status ==
        0);
  CHECK(fs::is_symlink(workspace.path("link")));
  good["notes.txt"] = "precious";
  CHECK((files_in(workspace.path("mine/shared")) == good));
}

TEST_CASE("parallel runs share a cold cache and a folder, which ends up with one run's files") {
  const Workspace workspace;
  const Outcome outcome = workspace.run(R"(export XDG_CACHE_HOME="$PWD/cache"
    for n in 1 2 3 4; do (aivsim run echo.json --set clock_mhz=$n --set args.mode.value=$n >log$n 2>&1; echo $?) & done; wait)");
  CHECK(outcome.output == "0\n0\n0\n0\n");
  const auto report = nlohmann::json::parse(workspace.read("aivsim-out/report.json"));
  CHECK(report["clock_mhz"] == workspace.values<int64_t>("aivsim-out/seen.npy", 12)[1]);
  CHECK(files_in(workspace.path("aivsim-out")).size() == report["files"].size());
  // The product and the list of its inputs.
  CHECK(files_in(workspace.path("cache")).size() == 2);
}

TEST_CASE("an interrupted check leaves no current report for the jobs that it did not reach") {
  const Workspace workspace;
  const std::string check = "aivsim check interrupt.json later.json -j1 --out out";
  REQUIRE(workspace.run("cp interrupt.json later.json; " + check).status == 0);
  CHECK(workspace.run("SIGNAL=15 setsid " + check).status != 0);
  CHECK(!fs::exists(workspace.path("out/later/report.json")));
  CHECK(fs::exists(workspace.path("out/later/report.json.previous")));
}

TEST_CASE("a read-only job is not updated, and a read-only folder does not hide a job's fault") {
  const Workspace workspace;
  REQUIRE(workspace.run("aivsim run interrupt.json; chmod a-w aivsim-out interrupt.json").status == 0);
  const std::string job = workspace.read("interrupt.json");
  CHECK(workspace.run(without_privileges("aivsim check interrupt.json --update")).refused("is unchanged"));
  CHECK(workspace.read("interrupt.json") == job);
  CHECK(workspace.run(without_privileges("aivsim run absent.json")).refused("absent.json: cannot read"));
  workspace.run("chmod u+w aivsim-out");
}

TEST_CASE("a full disk leaves an earlier JUnit file whole") {
  const Workspace workspace;
  const std::string check = "aivsim check interrupt.json --junit ci/junit.xml";
  REQUIRE(workspace.run(check).status == 0);
  const std::string xml = workspace.read("ci/junit.xml");
  CHECK(workspace.run("ulimit -f 0; " + check).status == 2);
  CHECK(files_in(workspace.path("ci")) == Files{{"junit.xml.previous", xml}});
}

TEST_CASE("a static library is replaced whole, so that a reader of the old one never sees a mixture") {
  const Workspace workspace;
  workspace.write("a.cpp", "int first;\n");
  REQUIRE(workspace.run("aivsim cc -lib a.cpp -o lib.a").status == 0);
  const std::string first = workspace.read("lib.a");
  workspace.write("a.cpp", "int second;\n");
  CHECK(workspace.run("{ aivsim cc -lib a.cpp -o lib.a && cat; } <lib.a").output == first);
  CHECK(workspace.read("lib.a").find("second") != std::string::npos);
}

TEST_CASE("a program that finds no room for its outcome keeps its report") {
  const Workspace workspace;
  workspace.write("script", "#!/bin/sh\nln -s /dev/full \"$(echo tmp/*)/outcomes\" && ./program\n");
  const Outcome outcome =
      workspace.run("mkdir tmp; chmod +x script; aivsim cc interrupt.asc -o program; TMPDIR=tmp aivsim exec ./script");
  CHECK(outcome.refused("set TMPDIR"));
  CHECK(outcome.says("PASSED"));
  CHECK(nlohmann::json::parse(workspace.read("aivsim-out/report.json"))["launches"].size() == 1);
}

TEST_CASE("output that cannot be written fails any command") {
  const Workspace workspace;
  for (const char* command : {"run interrupt.json", "diff aivsim-out aivsim-out", "list", "schema chip", "--version",
                              "run --help", "cc --print-cmake-prefix"}) {
    CHECK(workspace.run(fmt::format("aivsim {} >/dev/full", command)).refused("cannot write to standard output"));
  }
}

}  // namespace
}  // namespace aivsim::test
