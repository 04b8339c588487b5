#include "sim/runtime/compile_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>

#include "sim/config/input_error.h"

namespace aivsim::runtime {
namespace {

using config::InputError;
using Goal = CompileRequest::Goal;
using Names = std::initializer_list<std::string_view>;

// Their value is attached, or is the next argument.
const Names kIncludeOptions = {"-I", "-isystem", "-iquote", "-idirafter"};
const Names kPreprocessorOptions = {"-D", "-U", "-include", "-imacros", "-MF", "-MT", "-MQ", "-Xpreprocessor", "-Wp,"};
const Names kLinkerOptions = {"-l", "-Xlinker", "-Wl,", "-z", "-T", "-fuse-ld="};
const Names kGeneralOptions = {"--param", "--sysroot", "-isysroot", "-Xclang", "-mllvm"};

const Names kLinkerSwitches = {"-shared", "--shared",          "-rdynamic",      "-pie",           "-no-pie",
                               "-s",      "-static-libstdc++", "-static-libgcc", "-static-libasan"};

// The vendor's options that steer only its own code generation and tools. Hazards are always checked here, and a SIMT
// call is refused where it is made.
const Names kIgnoredVendorOptions = {"--enable-simt",
                                     "--sanitizer",
                                     "--run-mode",
                                     "--gcc-toolchain",
                                     "--cce-res-usage",
                                     "--cce-simd-vf-fusion",
                                     "--cce-auto-sync-log",
                                     "--cce-aicore-only",
                                     "--cce-aicore-lang",
                                     "--cce-aicpu-launch-with-interface",
                                     "--cce-disable-asc-reserved-ubuf",
                                     "--cce-disable-vf-stack-reserved-ubuf"};

bool is_one_of(std::string_view text, Names names) { return std::ranges::find(names, text) != names.end(); }

Language language_of(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  if (is_one_of(extension, {".asc", ".cce"})) return Language::asc;
  return is_one_of(extension, {".cpp", ".cc", ".cxx", ".c++", ".C", ".c", ".aicpu"}) ? Language::cpp : Language::none;
}

class Parser {
 public:
  explicit Parser(std::span<const std::string> arguments) : rest_(arguments) {}

  CompileRequest run() {
    while (!rest_.empty()) {
      argument_ = next();
      if (argument_ == "-" || !argument_.starts_with('-')) {
        request_.inputs.push_back({argument_, language_.value_or(language_of(argument_))});
      } else if (!read_goal() && !read_vendor_option() && !read_valued_option()) {
        read_switch();
      }
    }
    if (request_.chip.empty()) request_.chip = soc_;
    return request_;
  }

 private:
  std::string next() {
    if (rest_.empty()) throw InputError(fmt::format("{} needs a value", argument_));
    std::string first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  // The value of -Xvalue, -X value, --x=value or --x value.
  std::optional<std::string> value_of(Names names) {
    for (const std::string_view name : names) {
      if (argument_ == name) return next();
      const std::string head = std::string(name) + (name.starts_with("--") ? "=" : "");
      if (argument_.starts_with(head)) return argument_.substr(head.size());
    }
    return std::nullopt;
  }

  // The option as it was written, in one argument or two.
  std::vector<std::string> spelling(const std::string& value, Names names) const {
    return is_one_of(argument_, names) ? std::vector{argument_, value} : std::vector{argument_};
  }

  bool read_goal() {
    static constexpr std::pair<std::string_view, Goal> kGoals[] = {{"-E", Goal::preprocess},
                                                                   {"-fsyntax-only", Goal::check_syntax},
                                                                   {"-S", Goal::assembly},
                                                                   {"-c", Goal::object},
                                                                   {"-dc", Goal::object},
                                                                   {"-lib", Goal::archive},
                                                                   {"--cce-build-static-lib", Goal::archive}};
    const auto* const found = std::ranges::find(kGoals, argument_, [](const auto& entry) { return entry.first; });
    if (found == std::end(kGoals)) return false;
    request_.goal = std::min(request_.goal, found->second);
    return true;
  }

  bool read_vendor_option() {
    const std::string name = argument_.substr(0, argument_.find('='));
    if (name == "--cce-auto-sync") {
      if (!is_one_of(argument_.substr(name.size()), {"", "=on", "=off"})) {
        throw InputError(fmt::format("--cce-auto-sync takes on or off, not '{}'", argument_.substr(name.size() + 1)));
      }
      request_.auto_sync = !argument_.ends_with("=off");
    } else if (const auto arch = value_of({"--npu-arch"})) {
      if (arch->empty()) throw InputError("--npu-arch needs a value, such as dav-2201 or dav-3510");
      request_.chip = *arch;
    } else if (const auto soc = value_of({"--npu-soc"})) {
      soc_ = *soc;
    } else if (const auto core = value_of({"--cce-aicore-arch"})) {
      if (!is_one_of(*core, {"dav-c220", "dav-c220-vec", "dav-c310", "dav-c310-vec"})) {
        throw InputError(fmt::format("--cce-aicore-arch takes dav-c220-vec or dav-c310-vec, not '{}'", *core));
      }
      soc_ = core->starts_with("dav-c220") ? "dav-2201" : "dav-3510";
    } else {
      return is_one_of(name, kIgnoredVendorOptions);
    }
    return true;
  }

  bool read_valued_option() {
    const auto append = [](std::vector<std::string>& list, const std::vector<std::string>& more) {
      list.insert(list.end(), more.begin(), more.end());
    };
    if (const auto output = value_of({"-o"})) {
      request_.output = *output;
    } else if (const auto language = value_of({"-x"})) {
      read_language(*language);
    } else if (const auto standard = value_of({"-std=", "--std"})) {
      // The dialect headers need C++20, which is the default.
      if (standard->find("++2") != std::string::npos) request_.options.push_back("-std=" + *standard);
    } else if (const auto folder = value_of(kIncludeOptions)) {
      request_.include_folders.push_back(*folder);
      append(request_.preprocessor_options, spelling(*folder, kIncludeOptions));
    } else if (const auto libraries = value_of({"-L"})) {
      request_.library_folders.push_back(*libraries);
    } else if (const auto setting = value_of(kPreprocessorOptions)) {
      append(request_.preprocessor_options, spelling(*setting, kPreprocessorOptions));
    } else if (const auto linked = value_of(kLinkerOptions)) {
      for (const std::string& text : spelling(*linked, kLinkerOptions)) request_.inputs.push_back({text});
    } else if (const auto general = value_of(kGeneralOptions)) {
      append(request_.options, spelling(*general, kGeneralOptions));
    } else {
      return false;
    }
    return true;
  }

  void read_language(const std::string& name) {
    if (!is_one_of(name, {"asc", "cce", "aicpu", "c++", "none"})) {
      throw InputError(fmt::format("-x takes asc, cce, aicpu, c++ or none, not '{}'", name));
    }
    language_ = name == "asc" || name == "cce" ? Language::asc : Language::cpp;
    if (name == "none") language_.reset();
  }

  void read_switch() {
    if (is_one_of(argument_, kLinkerSwitches)) {
      request_.inputs.push_back({argument_});
    } else if (is_one_of(argument_, {"-M", "-MM", "-MD", "-MMD", "-MP", "-MG"})) {
      if (argument_ == "-M" || argument_ == "-MM") request_.goal = Goal::preprocess;
      request_.preprocessor_options.push_back(argument_);
    } else if (argument_.starts_with("--") && argument_ != "--coverage") {
      throw InputError(fmt::format("there is no option {}; --help lists them", argument_));
    } else {
      request_.options.push_back(argument_);
    }
  }

  std::span<const std::string> rest_;
  std::string argument_, soc_;
  std::optional<Language> language_;
  CompileRequest request_;
};

}  // namespace

CompileRequest CompileRequest::parse(const std::vector<std::string>& arguments) { return Parser(arguments).run(); }

bool CompileRequest::sanitizes_addresses() const {
  return std::ranges::any_of(options, [](const std::string& option) {
    return option.starts_with("-fsanitize=") && option.find("address") != option.npos;
  });
}

std::vector<CompileRequest::Input> CompileRequest::sources() const {
  std::vector<Input> found = inputs;
  std::erase_if(found, [](const Input& input) { return input.language == Language::none; });
  return found;
}

}  // namespace aivsim::runtime
