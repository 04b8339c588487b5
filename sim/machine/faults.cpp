#include "sim/machine/faults.h"

#include <fmt/format.h>
#include <sys/time.h>

#include <csetjmp>
#include <cstring>

namespace aivsim::machine {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
constexpr suseconds_t kGraceMicroseconds = 200'000;

sigjmp_buf* volatile landing = nullptr;
volatile sig_atomic_t time_is_up = 0;
Fault caught;
alignas(16) char signal_stack[256 << 10];

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGVTALRM && (time_is_up == 0 || landing == nullptr)) {
    time_is_up = 1;
  } else if (landing != nullptr) {
    FaultTrap::escape({signal, reinterpret_cast<uintptr_t>(info->si_addr)});
  } else {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

std::string Fault::describe() const {
  if (signal == SIGVTALRM) return "was stopped at the time limit";
  if (signal == SIGABRT) return "aborted";
  return fmt::format("crashed ({})", strsignal(signal));
}

FaultTrap::FaultTrap(double time_limit_s) : timed_(time_limit_s > 0) {
  const stack_t stack{.ss_sp = signal_stack, .ss_flags = 0, .ss_size = sizeof signal_stack};
  sigaltstack(&stack, &previous_stack_);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : kSignals) sigaction(signal, &action, &previous_actions_.emplace_back());
  time_is_up = 0;
  if (!timed_) return;
  const auto microseconds = static_cast<int64_t>(std::min(time_limit_s, 1e9) * 1e6) + 1;
  const itimerval timer{{0, kGraceMicroseconds}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

FaultTrap::~FaultTrap() {
  const itimerval off{};
  if (timed_) setitimer(ITIMER_VIRTUAL, &off, nullptr);
  for (size_t i = 0; i < previous_actions_.size(); ++i) sigaction(kSignals[i], &previous_actions_[i], nullptr);
  sigaltstack(&previous_stack_, nullptr);
}

std::optional<Fault> FaultTrap::run(isa::Callback<> code) {
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) return caught;
  landing = &here;
  code();
  landing = nullptr;
  return std::nullopt;
}

bool FaultTrap::running() { return landing != nullptr; }

void FaultTrap::escape(const Fault& fault) {
  caught = fault;
  sigjmp_buf* target = landing;
  landing = nullptr;
  siglongjmp(*target, 1);
}

void FaultTrap::check_time() {
  if (time_is_up != 0) escape({SIGVTALRM});
}

}  // namespace aivsim::machine
