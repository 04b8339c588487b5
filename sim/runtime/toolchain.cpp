#include "sim/runtime/toolchain.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "sim/config/input_error.h"
#include "sim/config/installation.h"
#include "sim/config/replace_file.h"
#include "sim/runtime/launch_rewriter.h"
#include "sim/runtime/process.h"

namespace aivsim::runtime {
namespace {

namespace fs = std::filesystem;
using config::InputError;
using Command = std::vector<std::string>;
using Goal = CompileRequest::Goal;

// The user's own options follow these, and so override them.
const Command kCodeOptions = {"-std=gnu++20", "-fno-char8_t", "-O1", "-fPIC",
                              // What the device's compiler does and kernels rely on.
                              "-fsigned-char", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
                              // An endless loop stays one, and a large array cannot step over a stack's guard page.
                              "-fno-finite-loops", "-fstack-clash-protection",
                              // The vendor's attributes and pragmas, and its C++17 habits.
                              "-Wno-attributes", "-Wno-unknown-pragmas", "-Wno-deprecated-enum-enum-conversion",
                              // The comments that would excuse it are gone after preprocessing.
                              "-Wno-implicit-fallthrough"};

const Command kA2Macros = {"-D__NPU_ARCH__=2201", "-D__CCE_AICORE__=220", "-D__DAV_C220_VEC__",
                           "-D__DAV_V220",        "-D__DAV_VEC__",        "-DPTO_NPU_ARCH_A2A3"};
const Command kA950Macros = {"-D__NPU_ARCH__=3510", "-D__CCE_AICORE__=310", "-D__DAV_C310__",   "-D__DAV_C310_VEC__",
                             "-D__DAV_V310",        "-D__DAV_VEC__",        "-DPTO_NPU_ARCH_A5"};

constexpr const char* kNoMain =
    "linking failed, and no source has a main(); 'aivsim run' takes a kernel without host code";

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

bool has(const Command& options, std::string_view prefix) {
  return std::ranges::any_of(options, [&](const std::string& option) { return option.starts_with(prefix); });
}

fs::path headers_folder() { return config::installation_prefix() / "include" / "aivsim"; }

// As system folders, so that users' warning options do not apply to them.
Command dialect_folders() {
  std::set<fs::path> folders{headers_folder()};
  for (const fs::directory_entry& layer : fs::directory_iterator(headers_folder() / "isa")) {
    if (fs::is_directory(layer.path() / "include")) folders.insert(layer.path() / "include");
  }
  Command options;
  for (const fs::path& folder : folders) options = std::move(options) + Command{"-isystem", folder};
  return options + Command{"-idirafter", AIVSIM_EIGEN_FOLDER};
}

void run_tool(const Command& command, const std::string& failure, const ProcessOptions& options = {}) {
  if (!run_process(command, options).passed()) throw InputError(failure);
}

// Clang's line markers call a file in the current folder "./name", and GCC's "name". Reports should not differ.
std::string with_plain_file_names(std::string text) {
  for (size_t marker = text.find("\n# "); marker != text.npos; marker = text.find("\n# ", marker + 1)) {
    const size_t quote = text.find_first_not_of("0123456789 ", marker + 2);
    if (quote != text.npos && text.compare(quote, 3, "\"./") == 0) text.erase(quote + 1, 2);
  }
  return text;
}

std::string compile_failure(const CompileRequest::Input& source) {
  return source.text == "-" ? "the source did not compile" : source.text + " did not compile";
}

}  // namespace

std::vector<std::string> host_compiler() {
  const char* const chosen = std::getenv("CXX");
  std::istringstream words(chosen != nullptr ? chosen : "");
  Command command(std::istream_iterator<std::string>(words), {});
  // A build system that is given CXX="aivsim cc" passes that on to us.
  if (!command.empty() && std::ranges::none_of(command, [](const fs::path& word) { return word.stem() == "aivsim"; })) {
    return command;
  }
  return {access(AIVSIM_HOST_COMPILER, X_OK) == 0 ? AIVSIM_HOST_COMPILER : "c++"};
}

fs::path toolkit_folder() { return config::installation_prefix() / "share" / "aivsim" / "toolkit"; }

Toolchain::Toolchain(CompileRequest request, isa::Generation generation, fs::path work, fs::path standard_input)
    : request_(std::move(request)),
      generation_(generation),
      work_(std::move(work)),
      standard_input_(std::move(standard_input)) {}

Command Toolchain::compiler() const { return host_compiler() + kCodeOptions + request_.options; }

Command Toolchain::preprocessor(const Input& source) const {
  const bool is_a2 = generation_ == isa::Generation::a2;
  Command command = compiler() + (is_a2 ? kA2Macros : kA950Macros) +
                    Command{fmt::format("-DAIVSIM_CHIP={:?}", request_.chip),
                            fmt::format("-DAIVSIM_AUTO_SYNC={}", request_.auto_sync), "-include", "isa/acl/prelude.h"};
  if (request_.sanitizes_addresses()) command.emplace_back("-DAIVSIM_ADDRESS_SANITIZER");
  if (source.language == Language::asc) command = command + Command{"-include", "isa/core/spellings.h"};
  // Ours come ahead of a real toolkit that the user names with -isystem.
  return command + dialect_folders() + request_.preprocessor_options + Command{"-E", "-x", "c++", source.text};
}

Command Toolchain::linker(const Command& inputs) const {
  const fs::path libraries = config::installation_prefix() / "lib";
  Command command = compiler() + Command{"-L", toolkit_folder() / "lib64"};
  for (const std::string& folder : request_.library_folders) command = command + Command{"-L", folder};
  return command + inputs + Command{libraries / "libaivsim.so", "-Xlinker", "-rpath", "-Xlinker", libraries};
}

// `target` is what a dependency file says depends on the source.
void Toolchain::compile(const Input& source, const std::string& output, const std::string& target) {
  const fs::path preprocessed = work_ / "source.ii";
  Command command = preprocessor(source) + Command{"-o", preprocessed};
  const Command& given = request_.preprocessor_options;
  if (has(given, "-MD") || has(given, "-MMD")) {
    if (!has(given, "-MF")) command = command + Command{"-MF", fs::path(target).replace_extension(".d")};
    if (!has(given, "-MT") && !has(given, "-MQ")) command = command + Command{"-MQ", target};
  }
  run_tool(command, compile_failure(source), {.input = standard_input_});

  const std::string text = with_plain_file_names(read_text(preprocessed));
  const LexedSource lexed = lex(text);
  files_read_.insert(lexed.files.begin(), lexed.files.end());
  has_main_ |= std::ranges::count(lexed.tokens, std::string_view("main"), &Token::text) != 0;
  write_text(preprocessed, rewrite_launches(text, lexed.tokens));

  const char* const step = request_.goal == Goal::check_syntax ? "-fsyntax-only"
                           : request_.goal == Goal::assembly   ? "-S"
                                                               : "-c";
  run_tool(compiler() + Command{step, preprocessed, "-o", output}, compile_failure(source));
}

Command Toolchain::compile_for_linking(const std::string& target) {
  Command inputs;
  for (const Input& input : request_.inputs) {
    if (input.language == Language::none) {
      inputs.push_back(input.text);
    } else {
      inputs.push_back(work_ / fmt::format("{}-{}.o", fs::path(input.text).stem().string(), inputs.size()));
      compile(input, inputs.back(), target);
    }
  }
  return inputs;
}

void Toolchain::run() {
  const std::vector<Input> sources = request_.sources();
  const std::string& output = request_.output;
  for (const Input& source : sources) {
    if (source.text != "-" && !fs::exists(source.text)) throw InputError(source.text + " does not exist");
    std::error_code ignored;
    if (fs::equivalent(source.text, output, ignored)) throw InputError("the output would overwrite " + source.text);
  }
  if (request_.goal == Goal::link) {
    const std::string program = output.empty() ? "a.out" : output;
    const Command inputs = compile_for_linking(program);
    const bool lacks_main = !has_main_ && !sources.empty() && !has(inputs, "-shared") && !has(inputs, "--shared");
    return run_tool(linker(inputs) + Command{"-o", program}, lacks_main ? kNoMain : "linking failed");
  }
  if (request_.goal == Goal::archive) {
    if (output.empty()) throw InputError("-lib needs -o FILE");
    Command members = compile_for_linking(output);
    std::erase_if(members, [](const std::string& member) { return member.starts_with('-'); });
    run_tool(Command{"ar", "qcs", work_ / "library.a"} + members, "archiving failed");
    return config::replace_file(output, read_text(work_ / "library.a"));
  }

  if (sources.empty()) throw InputError("there is no source file to compile");
  if (sources.size() > 1 && !output.empty()) throw InputError("-o with -c, -S or -E takes a single source file");
  for (const Input& source : sources) {
    if (request_.goal == Goal::preprocess) {
      run_tool(preprocessor(source) + (output.empty() ? Command{} : Command{"-o", output}), compile_failure(source));
      continue;
    }
    const std::string usual = fs::path(source.text).stem().string() + (request_.goal == Goal::assembly ? ".s" : ".o");
    const std::string target = output.empty() ? usual : output;
    compile(source, target, target);
  }
}

Command Toolchain::settings() const {
  Command all;
  for (const Input& input : request_.inputs) {
    all = std::move(all) + (input.language == Language::none ? Command{input.text} : preprocessor(input));
  }
  return linker(all);
}

}  // namespace aivsim::runtime
