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

// What the command line, or a point of a sweep, changes. Paths in it are relative to the current folder.
struct Overrides {
  std::optional<std::string> chip{};
  // Keys of the job ("shape", "args.x.shape") or of the chip ("ub.bytes"). Later ones win.
  std::vector<config::ChipSetting> settings{};
};

struct SweepAxis {
  std::string key;
  std::vector<config::JsonValue> values;  // the spelling() of each is a setting's value
};

struct Job {
  config::Chip chip;
  runtime::SessionOptions options;  // the defaults, with the job's own choices
  Work work;
  std::optional<Expectation> expectation;
  std::vector<SweepAxis> sweep;

  // Throws config::InputError if a source does not compile or the kernel refuses its arguments.
  report::Report run(const runtime::SessionOptions& session) const;
  // The same, but it also fails if the cycles are not the expected ones.
  report::Report check(const runtime::SessionOptions& session) const;
};

// Throws config::InputError.
Job read_job(config::JsonValue text, const Overrides& overrides = {});

// Tells jobs from the other JSON files in a folder.
bool looks_like_job(const config::JsonValue& text);

}  // namespace aivsim::jobs
