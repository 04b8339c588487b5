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

  int exit_status = 0;  // as aivsim's own: 0, 1 or 2
  std::string diagnostics, result;
};

// A folder in which programs leave word for `aivsim exec`. There may be several, if it runs a script.
class Mailbox {
 public:
  explicit Mailbox(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void post_compiled_for(const std::string& chip) const;
  void post_session_start() const;
  // False if there is no room for it, and outcomes() then throws.
  bool post(const Outcome& outcome) const;

  std::string compiled_for() const;
  std::vector<Outcome> outcomes() const;
  // Whether a session started and posted no outcome.
  bool misses_outcome() const;

 private:
  std::filesystem::path folder_;
};

void add_trap(Session& session, std::string message, std::string repair = {});

// Makes the report of a session whose program ended so.
report::Report finish_program(Session& session, report::ProgramEnd end);

}  // namespace aivsim::runtime
