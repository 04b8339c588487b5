#include "sim/runtime/program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <utility>

#include "isa/core/issue.h"
#include "sim/runtime/program_link.h"

namespace aivsim::runtime {
namespace {

constexpr int kCouldNotRun = 2;
constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
// A crash inside malloc can leave its lock held, and writing the report would then hang.
constexpr unsigned kSecondsToReportCrash = 10;

// What the program's object files say of themselves.
std::string compiled_for;
bool compiled_with_auto_sync = true;

// Never destroyed, because the program's static objects may use the device until the very end.
struct Program {
  ProgramSettings settings;
  std::optional<Session> session{};
  pid_t process = getpid();
  bool finished = false;
};
Program* program = nullptr;

// Standard output is the program's own.
int deliver(const Outcome& outcome) {
  std::fflush(nullptr);
  if (program == nullptr || program->settings.mailbox.empty() || !Mailbox(program->settings.mailbox).post(outcome)) {
    std::fputs((outcome.diagnostics + outcome.result).c_str(), stderr);
  }
  return outcome.exit_status;
}

int deliver(const std::exception& error) {
  return deliver({kCouldNotRun, fmt::format("aivsim: {}\n", error.what()), ""});
}

// The status to exit with; nothing if the report is already written, or is another process's to write.
std::optional<int> finish(report::ProgramEnd end) {
  if (!program->session || program->process != getpid() || std::exchange(program->finished, true)) return std::nullopt;
  try {
    if (isa::inside_launch() && end.signal == 0) add_trap(*program->session, "a kernel called exit()");
    return deliver(Outcome::of(finish_program(*program->session, end), program->settings));
  } catch (const std::exception& error) {
    return deliver(error);
  }
}

void on_program_exit(int status, void* /*unused*/) {
  const int wanted = finish({.exit_status = status}).value_or(status);
  // glibc lets a handler call exit again: the remaining handlers still run, and the last status holds.
  if (wanted != status) std::exit(wanted);
}

// Little of this is safe in a signal handler, but the process is lost anyway. If it fails, `aivsim exec` notices.
void on_fatal_signal(int signal) {
  std::signal(SIGALRM, SIG_DFL);
  alarm(kSecondsToReportCrash);
  if (const std::optional<int> status = finish({.signal = signal})) _exit(*status);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void watch_for_the_end() {
  // For a handler to run when the stack has overflowed.
  constexpr size_t kStackBytes = size_t{1} << 20;
  static char memory[kStackBytes];
  const stack_t stack{.ss_sp = memory, .ss_flags = 0, .ss_size = kStackBytes};
  if (stack_t old{}; sigaltstack(nullptr, &old) == 0 && old.ss_flags == SS_DISABLE) sigaltstack(&stack, nullptr);

  for (const int signal : kFatalSignals) {
    struct sigaction action{};
    // The program's own handler, or a sanitizer's, stays.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}

void start() {
  program = new Program{ProgramSettings::from_environment().value_or(ProgramSettings())};
  SessionOptions options = program->settings.session;
  options.out = program->settings.start_folder / options.out;
  options.device.auto_sync = program->settings.auto_sync.value_or(compiled_with_auto_sync);
  options.progress = true;
  retire_results(options.out);
  if (!program->settings.mailbox.empty()) Mailbox(program->settings.mailbox).post_session_start();
  watch_for_the_end();
  program->session.emplace(program->settings.load_chip(compiled_for), options);
  on_exit(on_program_exit, nullptr);
}

}  // namespace

Device& program_device() {
  try {
    if (program == nullptr) start();
  } catch (const std::exception& error) {
    _exit(deliver(error));
  }
  return program->session->device();
}

}  // namespace aivsim::runtime

// Each object file calls this as it is loaded; see isa/acl/prelude.h. `chip` is empty if none was chosen.
extern "C" void aivsim_declare_target(const char* chip, bool auto_sync) {
  using namespace aivsim::runtime;
  compiled_with_auto_sync &= auto_sync;
  if (*chip == '\0' || !compiled_for.empty()) return;
  compiled_for = chip;
  // For the report of a program that ends before it uses the device.
  try {
    const std::optional<ProgramSettings> settings = ProgramSettings::from_environment();
    if (settings && !settings->mailbox.empty()) Mailbox(settings->mailbox).post_compiled_for(chip);
  } catch (const std::exception& error) {
    _exit(deliver(error));
  }
}
