#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/config/input_error.h"
#include "sim/report/summary.h"
#include "sim/runtime/compile_request.h"
#include "sim/runtime/compiler.h"
#include "sim/runtime/process.h"
#include "sim/runtime/program_link.h"

namespace aivsim::cli {
namespace {

using config::InputError;
using runtime::Outcome;
using runtime::ProgramSettings;
using Texts = std::vector<std::string>;

constexpr const char* kUsage = R"(Usage: aivsim exec FILE... [OPTIONS] [COMPILER OPTIONS] [-- ARGUMENTS]

Compiles a program that has its own main(), or takes one that 'aivsim cc' built, and runs it in the
current folder. Every launch is timed and checked. The compiler options are those of 'aivsim cc':
-D, -I, -l, -g, -fsanitize=address, --npu-arch... The chip is 910B1 unless an option names another.)";

// Source files need not have a known extension, and on some file systems they all count as executable.
bool is_built_program(const std::string& path) {
  std::string start(4, '\0');
  if (std::filesystem::is_regular_file(path)) std::ifstream(path).read(start.data(), std::ssize(start));
  return (start == "\177ELF" || start.starts_with("#!")) && access(path.c_str(), X_OK) == 0;
}

std::filesystem::path program_of(Texts compiler_arguments, bool debug, const ProgramSettings& settings) {
  if (compiler_arguments.size() == 1 && is_built_program(compiler_arguments[0])) {
    if (settings.chip) settings.load_chip("");  // refuses a bad one before the program starts
    return std::filesystem::absolute(compiler_arguments[0]);
  }
  const auto request = runtime::CompileRequest::parse(compiler_arguments);
  for (const auto& [path, language] : request.inputs) {
    if (path.starts_with('-')) break;  // what follows may be a linker option's value
    if (!std::filesystem::is_regular_file(path)) throw InputError(fmt::format("there is no file {}", path));
  }
  if (request.sources().empty()) {
    throw InputError(
        "exec takes source files (.asc, .cce, .cpp; others after -x asc), or one built program without "
        "compiler options; see 'aivsim exec --help'");
  }
  if (debug) compiler_arguments.insert(compiler_arguments.begin(), {"-g", "-O0"});
  return runtime::build_cached(
      {.generation = settings.load_chip(request.chip).generation, .flags = compiler_arguments});
}

// The program's own report stands, unless it made none or went on to fail after it.
std::vector<Outcome> outcomes_of(report::ProgramEnd end, const ProgramSettings& settings) {
  const runtime::Mailbox mailbox(settings.mailbox);
  std::vector<Outcome> outcomes = mailbox.outcomes();
  const bool lost = mailbox.misses_outcome();
  if (!lost && !outcomes.empty() && (end.passed() || outcomes.back().exit_status != kPassed)) return outcomes;
  if (!outcomes.empty()) outcomes.back().result.clear();

  runtime::SessionOptions options = settings.session;
  options.trace.detail = runtime::TraceDetail::none;
  options.policy = {};
  runtime::Session session(settings.load_chip(mailbox.compiled_for()), options);
  if (lost && end.signal == 0) {
    runtime::add_trap(session,
                      "the program ended without running its exit handlers, so its launches and findings are lost",
                      "return from main() or call exit(), not _exit() or quick_exit()");
  }
  outcomes.push_back(Outcome::of(runtime::finish_program(session, end), settings));
  return outcomes;
}

std::vector<Outcome> run_program(const Texts& command, ProgramSettings settings) {
  const runtime::WorkFolder mailbox;
  settings.mailbox = mailbox.path();
  settings.put_in_environment();
  return outcomes_of(runtime::run_process(command, {.output_to_error = settings.json}), settings);
}

int supervise(const Texts& command, const ProgramSettings& settings) {
  const std::vector<Outcome> outcomes = run_program(command, settings);
  for (const Outcome& outcome : outcomes) {
    report::print(outcome.diagnostics, settings.json && &outcome != &outcomes.back() ? "" : outcome.result);
  }
  return std::ranges::max(outcomes, {}, &Outcome::exit_status).exit_status;
}

[[noreturn]] void become_debugger(Texts command, const ProgramSettings& settings) {
  settings.put_in_environment();
  command.insert(command.begin(), {"gdb", "--quiet", "--args"});
  runtime::replace_process(command);
}

int exec(const Texts& arguments) {
  const auto separator = std::ranges::find(arguments, "--");
  Texts own(arguments.begin(), separator);
  CommonOptions common;
  bool debug = false;
  CommandLine line(kUsage);
  line.add_simulation_options(common).add_output_options(common).add_json_option(common);
  line.add()("gdb", boost::program_options::bool_switch(&debug), "compile with -g -O0 and start the program in gdb");
  const Texts compiler_arguments = line.take_others(own);
  if (!line.parse(own)) return kPassed;

  const ProgramSettings settings{.chip = common.chip,
                                 .auto_sync = common.auto_sync,
                                 .chip_settings = common.settings,
                                 .session = common.session(),
                                 .json = common.json};
  runtime::retire_results(settings.session.out);
  Texts command{program_of(compiler_arguments, debug, settings)};
  if (separator != arguments.end()) command.insert(command.end(), separator + 1, arguments.end());
  if (debug) become_debugger(command, settings);
  return supervise(command, settings);
}

const Command kExec("exec", "compile and run a whole program that has its own main()", exec);

}  // namespace
}  // namespace aivsim::cli
