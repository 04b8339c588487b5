#include "sim/report/output_folder.h"

#include <sys/resource.h>

#include <map>

#include "sim/runtime/process.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

namespace fs = std::filesystem;
using report::OutputFolder;
using runtime::write_text;
using Files = std::map<std::string, std::string>;

struct Scene {
  void run(const Files& files) const {
    OutputFolder folder(out);
    for (const auto& [name, content] : files) folder.stage(name).write(content);
    folder.commit();
  }

  // All but the manifest.
  Files files() const {
    Files found;
    for (const auto& entry : fs::directory_iterator(out)) found[entry.path().filename()] = runtime::read_text(entry);
    found.erase(".aivsim-files");
    return found;
  }

  runtime::TemporaryFolder root;
  fs::path out = root.path() / "new folder" / "résultats";
};

TEST_CASE_METHOD(Scene, "a run replaces all of the last run's files and nobody else's") {
  run({{"report.json", "1"}, {"y y.npy", "1"}});
  write_text(out / "notes.txt", "mine");
  run({{"report.json", "2"}});
  CHECK(files() == Files{{"report.json", "2"}, {"notes.txt", "mine"}});
}

TEST_CASE_METHOD(Scene, "the manifest does not grow when a run is repeated") {
  for (int runs = 0; runs < 5; ++runs) run({{"report.json", "1"}});
  // Its title, the file, and the file that was replaced.
  CHECK(std::ranges::count(runtime::read_text(out / ".aivsim-files"), '\n') == 3);
}

TEST_CASE_METHOD(Scene, "while a run is unfinished, earlier results are whole but do not look current") {
  run({{"report.json", "1"}, {"y.npy", "1"}});
  for (int failures = 0; failures < 2; ++failures) {
    OutputFolder(out).stage("y.npy").write("never committed");
    CHECK(files() == Files{{"report.json.previous", "1"}, {"y.npy.previous", "1"}});
  }
  run({{"report.json", "2"}});
  CHECK(files() == Files{{"report.json", "2"}});
}

TEST_CASE_METHOD(Scene, "a full disk is an error that loses nothing") {
  run({{"report.json", "1"}});
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string error;
  try {
    run({{"report.json", "2"}, {"y.npy", std::string(2000, 'y')}});
  } catch (const std::runtime_error& thrown) {
    error = thrown.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(error.find("y.npy") != std::string::npos);
  CHECK(files() == Files{{"report.json.previous", "1"}});
}

TEST_CASE_METHOD(Scene, "a file that aivsim did not write is never replaced, moved or deleted") {
  run({{"report.json", "1"}});
  SECTION("one with a name that the run needs") { write_text(out / "y.npy", "mine"); }
  SECTION("one that the user has changed") { write_text(out / "report.json", "mine"); }
  SECTION("one with a retired file's name") { write_text(out / "report.json.previous", "mine"); }
  SECTION("one behind a link") {
    write_text(root.path() / "data", "mine");
    fs::create_symlink(root.path() / "data", out / "y.npy");
  }
  const Files before = files();
  CHECK_THROWS(run({{"report.json", "2"}, {"y.npy", "2"}}));
  for (const auto& [name, content] : before) {
    if (content == "mine") CHECK(files().at(name) == "mine");
  }
}

TEST_CASE_METHOD(Scene, "a copy of an output folder is recognised") {
  run({{"report.json", "1"}});
  fs::last_write_time(out / "report.json", fs::file_time_type::clock::now() - std::chrono::hours(1));
  run({{"report.json", "2"}});
  CHECK(files() == Files{{"report.json", "2"}});
}

TEST_CASE_METHOD(Scene, "of two runs in one folder the later wins whole, and a killed run's files are cleared") {
  OutputFolder slow(out);
  slow.stage("report.json").write("slow");
  write_text(out / ".aivsim-1-0.partial", "of a killed run");
  run({{"report.json", "quick"}, {"y.npy", "quick"}});
  slow.commit();
  CHECK(files() == Files{{"report.json", "slow"}});
}

TEST_CASE_METHOD(Scene, "names outside the folder, and a file in the folder's place, are refused") {
  CHECK_THROWS(run({{"../report.json", "1"}}));
  write_text(root.path() / "file", "mine");
  CHECK_THROWS(OutputFolder(root.path() / "file"));
}

}  // namespace
}  // namespace aivsim::test
