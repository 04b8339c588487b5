// Runs a sweep, or a shard of one, and writes what it found. docs/sweeps.md describes the files.
#pragma once

#include <filesystem>

#include "sim/explore/plan.h"
#include "sim/report/output_folder.h"

namespace aivsim::explore {

inline constexpr const char *kTableName = "sweep.csv", *kPlotName = "sweep.svg";

struct SweepOptions {
  std::filesystem::path out;
  std::optional<Share> shard;
  int at_once = 1;
  bool fresh = false;  // reuse no earlier point
};

struct SweepResult {
  Table table;
  uint64_t reused = 0;
};

// A shard goes in its shard_folder(). Throws if an input changes meanwhile, or if the folder cannot be written.
SweepResult run_sweep(const Plan& plan, const SweepOptions& options);

// Commits the table and its plot.
void write_table(const Table& table, report::OutputFolder& folder);

}  // namespace aivsim::explore
