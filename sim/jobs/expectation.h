// A job's `expect`: the cycles it took when it was last recorded.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "sim/config/json_file.h"
#include "sim/report/report.h"

namespace aivsim::jobs {

struct Expectation {
  // Nothing if the object gives only a tolerance so far.
  static std::optional<Expectation> read(const config::JsonValue& expect);
  static Expectation of(const std::vector<report::Launch>& launches);

  // Only the cycles decide. The detail names the pipes that moved, most first, and is empty if none did.
  report::CycleCheck compare(const Expectation& actual) const;
  // Rewrites the figures in a job file, and nothing else in it, atomically. False if they were right already.
  bool record_in(const std::filesystem::path& job_file) const;

  uint64_t cycles = 0;
  std::array<std::optional<uint64_t>, isa::kPipeCount> busy_cycles{};
  double tolerance = 0;  // a fraction of `cycles`
};

}  // namespace aivsim::jobs
