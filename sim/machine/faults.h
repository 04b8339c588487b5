// A kernel is native code, so it can crash, abort or never end. These turn that into a value.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/core/host.h"

namespace aivsim::machine {

struct Fault {
  int signal = 0;  // 0 if the code gave up of its own accord, after reporting why
  uint64_t address = 0;

  // "crashed (Segmentation fault)"
  std::string describe() const;
};

// Catches signals and counts processor time for as long as it lives.
class FaultTrap {
 public:
  explicit FaultTrap(double time_limit_s);
  FaultTrap(const FaultTrap&) = delete;
  FaultTrap& operator=(const FaultTrap&) = delete;
  ~FaultTrap();

  // A fault abandons `code` where it is, without unwinding.
  static std::optional<Fault> run(isa::Callback<> code);
  static bool running();
  // From inside run().
  [[noreturn]] static void escape(const Fault& fault);
  // Leaves run() if the time is up. Code that never calls this is interrupted a little later.
  static void check_time();

 private:
  std::vector<struct sigaction> previous_actions_;
  stack_t previous_stack_{};
  bool timed_;
};

}  // namespace aivsim::machine
