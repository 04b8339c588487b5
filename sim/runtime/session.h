#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "sim/config/chip.h"
#include "sim/report/policy.h"
#include "sim/report/report.h"
#include "sim/runtime/device.h"

namespace aivsim::runtime {

enum class TraceDetail : uint8_t {
  none,
  work,  // copies, vector work, and waits that held a pipe
  all,   // also every flag, barrier and mask write
};

struct SessionOptions {
  DeviceOptions device{};
  std::filesystem::path out{};  // the output folder; if empty, nothing is written
  TraceDetail trace = TraceDetail::work;
  uint64_t trace_limit_mib = 256;  // Perfetto's web page loads little more; 0 is no limit
  report::FindingPolicy policy{};
};

// Where the commands and users' programs start from: it writes to aivsim-out and stops a launch after a minute.
inline SessionOptions default_session_options() { return {.device = {.time_limit_s = 60}, .out = "aivsim-out"}; }

// One run: a device, what watches it, and its output folder. The device is active from construction until finish().
// Every call throws if the folder cannot be written. A session dropped unfinished leaves no result.
class Session {
 public:
  // Calls retire_results(), so read any input that may lie in the output folder first.
  Session(config::Chip chip, const SessionOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const config::Chip& chip() const;
  Device& device();
  // So far.
  const std::vector<report::Launch>& launches() const;

  void add(report::ValueCheck check);
  void set(report::CycleCheck check);
  void set(report::ProgramEnd end);
  // Writes the pieces, one after another, as a file that finish() puts in the output folder, if there is one.
  void add_file(const std::string& name, std::initializer_list<std::string_view> pieces);

  // Frees the device with its memory, and puts all files in place, report.json last.
  report::Report finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Moves an earlier run's results in `out`, if any, to its previous/ folder. A command calls this before slow work such
// as compiling, and when it cannot run at all, so that they are not taken for its own.
void retire_results(const std::filesystem::path& out);

}  // namespace aivsim::runtime
