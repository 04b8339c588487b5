#include "sim/report/output_folder.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <map>

#include "sim/runtime/process.h"
#include "tests/support/catch.h"

namespace {

// Called whenever a staged file is about to get its hidden name. If it returns false, the link is refused.
std::function<bool()> before_link;

}  // namespace

extern "C" int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  if (before_link && !before_link()) return -1;
  return static_cast<int>(syscall(SYS_linkat, from_folder, from, to_folder, to, flags));
}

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

  // Returns the signal that ended the run, which gets `signal` halfway through its commit.
  int run_until(int signal, const Files& files) const {
    const pid_t child = fork();
    if (child == 0) {
      std::signal(signal, SIG_DFL);
      before_link = [signal, links = 0]() mutable { return ++links != 2 || std::raise(signal) == 0; };
      run(files);
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WTERMSIG(status);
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

TEST_CASE_METHOD(Scene, "of two runs in one folder the later wins whole") {
  OutputFolder slow(out);
  slow.stage("report.json").write("slow");
  run({{"report.json", "quick"}, {"y.npy", "quick"}});
  slow.commit();
  CHECK(files() == Files{{"report.json", "slow"}});
}

TEST_CASE_METHOD(Scene, "Ctrl-C waits for a commit that has begun") {
  run({{"report.json", "1"}});
  CHECK(run_until(SIGINT, {{"report.json", "2"}, {"y.npy", "2"}}) == SIGINT);
  CHECK(files() == Files{{"report.json", "2"}, {"y.npy", "2"}});
}

TEST_CASE_METHOD(Scene, "a commit that is killed loses nothing, and the next run clears only what that left") {
  run({{"report.json", "1"}});
  CHECK(run_until(SIGKILL, {{"report.json", "2"}, {"y.npy", "2"}}) == SIGKILL);
  CHECK(files().size() == 2);
  write_text(out / ".aivsim-notes.partial", "mine");
  OutputFolder::retire(out);
  CHECK(files() == Files{{"report.json.previous", "1"}, {".aivsim-notes.partial", "mine"}});
}

TEST_CASE_METHOD(Scene, "where a file cannot be linked, it is copied") {
  const Files written{{"empty", ""}, {"y.npy", std::string(300'000, 'y') + 'z'}};
  int refusals = 0;
  before_link = [&] { return ++refusals == 0; };
  CHECK_NOTHROW(run(written));
  before_link = nullptr;
  CHECK(refusals == 3);
  CHECK(files() == written);
}

TEST_CASE_METHOD(Scene, "names outside the folder, and a file in the folder's place, are refused") {
  CHECK_THROWS(run({{"../report.json", "1"}}));
  write_text(root.path() / "file", "mine");
  CHECK_THROWS(OutputFolder(root.path() / "file"));
}

}  // namespace
}  // namespace aivsim::test
