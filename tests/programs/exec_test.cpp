// The real commands with the real compiler. The tests share one cache, so each sample is compiled once.
#include <dlfcn.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "sim/config/installation.h"
#include "sim/runtime/compiler.h"
#include "sim/runtime/process.h"
#include "sim/runtime/toolchain.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using runtime::read_text;
using runtime::write_text;
using Texts = std::vector<std::string>;

const std::string kAivsim = config::installation_prefix() / "bin" / "aivsim";

// Holds a copy of the samples. Its name would break anything that went through a shell.
const fs::path& folder() {
  static const runtime::TemporaryFolder root;
  static const fs::path path = [] {
    fs::copy("tests/programs/samples", root.path() / "a 'b' é", fs::copy_options::recursive);
    setenv("XDG_CACHE_HOME", root.path().c_str(), 1);
    return root.path() / "a 'b' é";
  }();
  return path;
}

struct Run {
  explicit Run(Texts command) {
    command.insert(command.begin(), {"sh", "-c", R"(cd "$0" && exec "$@" >../output 2>../errors)", folder()});
    status = runtime::run_process(command).exit_status;
    output = read_text(folder() / "../output");
    errors = read_text(folder() / "../errors");
    report_text = read_text(folder() / "aivsim-out/report.json");
    if (!report_text.empty()) report = json::parse(report_text);
    UNSCOPED_INFO(output + errors);
  }

  bool says(const std::string& part) const { return (output + errors).find(part) != std::string::npos; }
  Texts all(const char* list, const char* key) const {
    Texts values;
    for (const json& item : report.at(list)) values.push_back(item.at(key));
    return values;
  }

  int status = 0;
  std::string output, errors, report_text;
  json report;
};

Run moods(const std::string& mood, Texts options = {}) {
  options.insert(options.begin(), {kAivsim, "exec", "moods.asc"});
  options.insert(options.end(), {"--", mood});
  return Run(options);
}

TEST_CASE("exec runs a program, evaluates a launch's arguments once, and reports the same twice") {
  const Run first = moods("plain");
  REQUIRE(first.status == 0);
  CHECK(first.output.starts_with("arch 2201, 1 evaluation, last 127, k<<<1>>>() in moods.asc\nPASSED on 910B1"));
  CHECK(first.report.at("launches").at(0).at("blocks") == 2);
  const std::string trace = read_text(folder() / "aivsim-out/trace.pftrace");
  CHECK(!trace.empty());
  CHECK(moods("plain").report_text == first.report_text);
  CHECK(read_text(folder() / "aivsim-out/trace.pftrace") == trace);
}

TEST_CASE("every form of launch is in the report under its kernel's name") {
  const Run run = moods("forms");
  REQUIRE(run.status == 0);
  CHECK(run.all("launches", "kernel") == Texts{"copy_through", "ops::take", "ops::take", "copy_through"});
}

TEST_CASE("host threads take turns at the device") {
  const Run run = moods("threads");
  REQUIRE(run.status == 0);
  CHECK(run.report.at("launches").size() == 1 + 2 * 20);
}

TEST_CASE("options reach the program, and with --json standard output is the report alone") {
  const Run run =
      moods("plain", {"--json", "--chip=910b4", "--set", "clock_mhz=1000", "--no-trace", "--auto-sync", "off"});
  REQUIRE(run.status == 0);
  CHECK(run.output == run.report_text);
  CHECK(run.errors.starts_with("arch 2201"));
  CHECK(run.report.at("chip") == "910B4");
  CHECK(run.report.at("clock_mhz") == 1000);
  CHECK(run.report.at("auto_sync") == false);
  CHECK(!fs::exists(folder() / "aivsim-out/trace.pftrace"));
}

TEST_CASE("a finding in an included file names that file's lines, fails the run, and can be suppressed") {
  const Run run = moods("race");
  CHECK(run.status == 1);
  CHECK(run.all("findings", "kind") == Texts{"race"});
  CHECK(run.says("copy.h:15: note: DataCopy on pipe MTE2 of core 0\n   15 |   DataCopy(local, input, kCount);"));
  CHECK(run.says("copy.h:17: note: DataCopy on pipe MTE3"));
  const Run quiet = moods("race", {"--suppress", "race:copy.h:17"});
  CHECK(quiet.status == 0);
  CHECK(quiet.all("suppressed", "kind") == Texts{"race"});
}

TEST_CASE("however a program fails, the status is 1 and the report says so") {
  struct Case {
    const char* mood;
    Texts findings;
    size_t launches;
  };
  for (const auto& [mood, findings, launches] : std::vector<Case>{{"early", {}, 0},
                                                                  {"exit", {}, 1},
                                                                  {"vanish", {"trap"}, 0},
                                                                  {"crash", {"trap"}, 1},
                                                                  {"abort", {"trap"}, 1},
                                                                  {"leave", {"trap"}, 2},
                                                                  {"copy", {"bounds"}, 1}}) {
    INFO(mood);
    const Run run = moods(mood);
    REQUIRE(run.status == 1);
    CHECK(run.report.at("status") == "failed");
    CHECK(run.all("findings", "kind") == findings);
    CHECK(run.report.at("launches").size() == launches);
  }
}

TEST_CASE("what cannot run exits 2, says why at the user's line, and leaves no current report") {
  write_text(folder() / "bad.asc", "__global__ void k(int) {}\nint main() {\n  k<<<1>>>(missing);\n}\n");
  for (const auto& [arguments, message] : std::vector<std::pair<Texts, std::string>>{
           {{"bad.asc"}, "bad.asc:3:12: error:"},
           {{"absent.asc"}, "absent.asc"},
           {{"moods.asc", "--chip", "911"}, "910B1"},
           {{"moods.asc", "--chip", "950PR", "--npu-arch=dav-2201"}, "another generation"},
           {{"moods.asc", "--no-trcae"}, "--no-trcae"}}) {
    REQUIRE(moods("plain").status == 0);
    Texts command = arguments;
    command.insert(command.begin(), {kAivsim, "exec"});
    const Run run(command);
    CHECK(run.says(message));
    CHECK(run.status == 2);
    CHECK(run.report_text.empty());
  }
}

TEST_CASE("a program is compiled again only when something that it includes has changed") {
  // The warning shows whether the compiler ran.
  write_text(folder() / "tiny.cpp", "#warning compiling\n#include \"status.h\"\nint main() { return kStatus; }\n");
  const auto run_with = [](const std::string& status) {
    write_text(folder() / "status.h", "constexpr int kStatus = " + status + ";\n");
    const Run run({kAivsim, "exec", "tiny.cpp"});
    return std::pair(run.status, run.says("compiling"));
  };
  CHECK(run_with("0") == std::pair(0, true));
  CHECK(run_with("0") == std::pair(0, false));
  CHECK(run_with("5") == std::pair(1, true));
  CHECK(run_with("0") == std::pair(0, false));
}

TEST_CASE("AddressSanitizer finds an overrun in a kernel, and the report is still written") {
  CHECK(moods("forms", {"-fsanitize=address", "-g"}).status == 0);
  const Run run = moods("overrun", {"-fsanitize=address", "-g"});
  CHECK(run.status == 1);
  CHECK(run.says("heap-buffer-overflow"));
  CHECK(run.all("findings", "kind") == Texts{"trap"});
  CHECK(run.report.at("launches").size() == 2);
}

TEST_CASE("shared objects that one process loads keep their own inline variables") {
  folder();
  const auto first_count = [](const std::string& start) {
    const fs::path file = runtime::build_cached(
        {.product = runtime::Product::shared_object,
         .generated_source = "inline int counter = START;\nextern \"C\" int aivsim_count() { return counter++; }\n",
         .flags = {"-DSTART=" + start}});
    return reinterpret_cast<int (*)()>(dlsym(dlopen(file.c_str(), RTLD_NOW), "aivsim_count"))();
  };
  CHECK(first_count("10") == 10);
  CHECK(first_count("20") == 20);
}

TEST_CASE("a CMake project in the vendor's style builds, and its program follows how it was compiled") {
  const std::string prefix = "-DCMAKE_PREFIX_PATH=" + runtime::toolkit_folder().string();
  const std::string compiler = fmt::format("-DCMAKE_CXX_COMPILER={}", fmt::join(runtime::host_compiler(), ";"));
  REQUIRE(Run({"cmake", "-GNinja", "-S", "project", "-B", "../build", prefix, compiler}).status == 0);
  REQUIRE(Run({"cmake", "--build", "../build"}).status == 0);
  const Run direct({"../build/demo"});
  REQUIRE(direct.status == 0);
  CHECK(direct.report.at("chip") == "950PR");
  CHECK(direct.report.at("auto_sync") == false);
  CHECK(direct.all("launches", "kernel") == Texts{"drain"});
  CHECK(Run({kAivsim, "exec", "../build/demo"}).report_text == direct.report_text);
  const Run mismatched({kAivsim, "exec", "../build/demo", "--chip", "910B1"});
  CHECK(mismatched.says("compiled for dav-3510"));
  CHECK(mismatched.status == 2);
}

}  // namespace
}  // namespace aivsim::test
