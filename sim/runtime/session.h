#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "sim/config/chip.h"
#include "sim/report/policy.h"
#include "sim/report/report.h"
#include "sim/report/trace_options.h"
#include "sim/runtime/device.h"

namespace aivsim::runtime {

using report::TraceDetail;

struct SessionOptions {
  DeviceOptions device{};
  std::filesystem::path out{};  // the output folder; if empty, nothing is written
  report::TraceOptions trace{};
  report::FindingPolicy policy{};
  bool page = true;       // report.html
  bool progress = false;  // a line on standard error during a long run, if that is a terminal
};

// Where the commands and users' programs start from: it writes to aivsim-out and stops a launch after a minute.
inline SessionOptions default_session_options() { return {.device = {.time_limit_s = 60}, .out = "aivsim-out"}; }

// One run: a device, what watches it, and its output folder. The device is active while the session lives.
// Every call throws if the folder cannot be written. A session dropped unfinished leaves no result.
class Session {
 public:
  // Calls retire_results(), so read any input that may lie in the output folder first.
  Session(config::Chip chip, const SessionOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Device& device();
  events::Findings& findings();
  // Those that have ended.
  const std::vector<report::Launch>& launches() const;

  void add(report::ValueCheck check);
  void set(report::CycleCheck check);
  void set(report::ProgramEnd end);
  // Writes the pieces, one after another, as a file that finish() puts in the output folder, if there is one.
  void add_file(const std::string& name, std::initializer_list<std::string_view> pieces);

  // Puts all files in place, report.json last. Nothing may be launched afterwards.
  report::Report finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Renames an earlier run's results in `out`, if any, to NAME.previous. A command calls this before slow work such
// as compiling, so that they are not taken for its own.
void retire_results(const std::filesystem::path& out);
// The same, for a command that is failing already: a folder that cannot be written must not hide the first cause.
void retire_results_quietly(const std::filesystem::path& out) noexcept;

}  // namespace aivsim::runtime
