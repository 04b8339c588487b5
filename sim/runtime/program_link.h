// What passes between `aivsim exec` and the program that it runs: settings in the environment, outcomes in a file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/config/chip_file.h"
#include "sim/runtime/session.h"

namespace aivsim::runtime {

// Where neither the command line nor the program names one.
inline constexpr const char* kDefaultChip = "910B1";

struct ProgramSettings {
  // Nothing if the program was started directly.
  static std::optional<ProgramSettings> from_environment();
  void put_in_environment() const;

  // `compiled_for` may be empty. Throws config::InputError if the chosen chip is of another generation.
  config::Chip load_chip(const std::string& compiled_for) const;

  // Without these two, the program follows how it was compiled.
  std::optional<std::string> chip{};
  std::optional<bool> auto_sync{};
  std::vector<config::ChipSetting> chip_settings{};
  SessionOptions session = default_session_options();
  bool json = false;
  std::filesystem::path start_folder = std::filesystem::current_path();  // of relative paths
  std::filesystem::path mailbox{};  // a folder for the outcome; if empty, the program prints it
};

// How a program's session ended, ready to print.
struct Outcome {
  static Outcome of(const report::Report& report, const ProgramSettings& settings);
  // Those that were posted, in order. A script may run several programs.
  static std::vector<Outcome> collect(const std::filesystem::path& mailbox);
  void post(const std::filesystem::path& mailbox) const;

  int exit_status = 0;  // as aivsim's own: 0, 1 or 2
  std::string diagnostics, result;
};

// The file in the mailbox that names the chip a program was compiled for.
inline constexpr const char* kCompiledForFile = "compiled-for";

// Makes the report of a session whose program ended so.
report::Report finish_program(Session& session, report::ProgramEnd end);

}  // namespace aivsim::runtime
