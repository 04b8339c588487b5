#include "sim/runtime/compiler.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <sstream>

#include "sim/config/input_error.h"
#include "sim/runtime/build_cache.h"
#include "sim/runtime/process.h"
#include "sim/runtime/toolchain.h"

namespace aivsim::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLoadSanitizerFirst =
    "a job's kernel runs inside aivsim, so AddressSanitizer must be loaded first. Put this before the command:\n"
    "  ASAN_OPTIONS=abort_on_error=1:detect_leaks=0 LD_PRELOAD=\"$(g++ -print-file-name=libasan.so) libstdc++.so.6\"";

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// Changes when the program that PATH finds by this name is replaced.
std::string identify_program(const std::string& name) {
  for (const std::string& folder : name.find('/') != name.npos ? split(".", ':') : split(variable("PATH"), ':')) {
    const fs::path path = fs::path(folder) / name;
    if (access(path.c_str(), X_OK) != 0 || !fs::is_regular_file(path)) continue;
    return fmt::format("{} {} {}", fs::canonical(path).string(), fs::file_size(path),
                       fs::last_write_time(path).time_since_epoch().count());
  }
  return name;
}

CompileRequest request_for(const Build& build) {
  CompileRequest request = CompileRequest::parse(build.flags);
  if (request.goal != CompileRequest::Goal::link || !request.output.empty()) {
    throw config::InputError("-c, -S, -E, -lib and -o are options of 'aivsim cc' only");
  }
  if (!build.generated_source.empty()) request.inputs.insert(request.inputs.begin(), {"-", Language::asc});
  if (build.product == Product::shared_object) {
    if (request.sanitizes_addresses() && dlsym(RTLD_DEFAULT, "__asan_init") == nullptr) {
      throw config::InputError(kLoadSanitizerFirst);
    }
    for (const char* option : {"-shared", "-Wl,--no-undefined"}) request.inputs.push_back({option});
  }
  return request;
}

std::vector<std::string> settings_of(const Build& build, const CompileRequest& request) {
  std::vector<std::string> settings = Toolchain(request, build.generation, {}).settings();
  settings.push_back(build.generated_source);
  settings.push_back(fs::current_path());
  for (const std::string& word : host_compiler()) settings.push_back(identify_program(word));
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"}) {
    settings.push_back(variable(name));
  }
  return settings;
}

// The linker's dependency file ends with an empty rule for each file that it read.
BuildInputs inputs_of(const CompileRequest& request, const Toolchain& toolchain, const fs::path& work,
                      const std::string& linker_rules) {
  BuildInputs inputs{toolchain.files_read(), {"."}};
  for (const std::string& file : inputs.files) {
    const fs::path folder = fs::path(file).parent_path();
    if (!folder.empty() && !file.starts_with("/usr/")) inputs.folders.insert(folder);
  }
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    for (const std::string& folder : split(variable(name), ':')) inputs.folders.insert(folder);
  }
  inputs.folders.insert(request.include_folders.begin(), request.include_folders.end());
  inputs.folders.insert(request.library_folders.begin(), request.library_folders.end());
  for (const std::string& line : split(linker_rules, '\n')) {
    if (line.ends_with(':') && !line.starts_with(work.string())) inputs.files.insert(line.substr(0, line.size() - 1));
  }
  return inputs;
}

}  // namespace

fs::path build_cached(const Build& build) {
  CompileRequest request = request_for(build);
  const std::vector<std::string> settings = settings_of(build, request);
  const BuildCache cache(BuildCache::user_folder());
  if (auto found = cache.find(settings)) return *std::move(found);

  const WorkFolder work(cache.folder());
  const fs::path generated = work.path() / "generated", linker_rules = work.path() / "linked.d";
  write_text(generated, build.generated_source);
  request.output = work.path() / "product";
  const auto add_linker_option = [&](const std::string& option) {
    request.inputs.insert(request.inputs.end(), {{"-Xlinker"}, {option}});
  };
  add_linker_option("--dependency-file=" + linker_rules.string());
  if (build.product == Product::shared_object) {
    // Otherwise two kernels in one process would share inline variables, and an entry named like a function of the C
    // library would call that.
    write_text(work.path() / "exports", "{ global: aivsim_*; local: *; };\n");
    add_linker_option("--version-script=" + (work.path() / "exports").string());
  }

  Toolchain toolchain(request, build.generation, work.path(), generated);
  toolchain.run();
  return cache.store(settings, inputs_of(request, toolchain, work.path(), read_text(linker_rules)), request.output,
                     fs::last_write_time(generated));
}

}  // namespace aivsim::runtime
