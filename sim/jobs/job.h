// A job file, read and validated. docs/jobs.md describes the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/chip_file.h"
#include "sim/jobs/expectation.h"
#include "sim/jobs/work.h"

namespace aivsim::jobs {

inline constexpr uint64_t kMaxSweepPoints = 100'000;
inline constexpr size_t kMaxSweptKeys = 64;

// What the command line, or a point of a sweep, changes.
struct Overrides {
  std::optional<std::string> chip{};
  // Keys of the job ("shape", "args.x.shape") or of the chip ("ub.bytes"). Later ones win, and paths are relative
  // to the current folder.
  std::vector<config::ChipSetting> settings{};
  // The same keys, applied last. A path here stays relative to the file it was written in.
  std::vector<config::JsonMember> point{};
};

// Keys that change together. Each step has a value for each key.
struct SweepAxis {
  std::vector<std::string> keys;
  std::vector<std::vector<config::JsonValue>> steps;
};

struct Job {
  config::Chip chip;
  runtime::SessionOptions options;  // the defaults, with the job's own choices
  Work work;
  std::optional<Expectation> expectation;

  // Compiles the kernel now, and returns the cached file, whose name changes with all that went into it. Empty for a
  // built-in kernel.
  std::filesystem::path build() const;
  // Throws config::InputError if a source does not compile or the kernel refuses its arguments.
  report::Report run(const runtime::SessionOptions& session) const;
  // The same, but it also fails if the cycles are not the expected ones.
  report::Report check(const runtime::SessionOptions& session) const;
};

// Throws config::InputError.
Job read_job(config::JsonValue text, const Overrides& overrides = {});

// The job's `sweep` alone, which may supply keys that the job lacks. `more` replace its members, or follow them.
std::vector<SweepAxis> read_sweep(const config::JsonValue& text, const Overrides& overrides,
                                  const std::vector<config::JsonMember>& more);

// Tells jobs from the other JSON files in a folder.
bool looks_like_job(const config::JsonValue& text);

}  // namespace aivsim::jobs
