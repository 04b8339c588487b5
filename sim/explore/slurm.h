#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/explore/table.h"

namespace aivsim::explore {

struct SlurmArray {
  uint64_t shards = 1;
  std::filesystem::path out;
  std::vector<std::string> sbatch_options;
  std::vector<std::string> sweep_arguments;  // each task runs `aivsim sweep` with these and its --shard
};

// Submits the job array with sbatch, waits for it and merges its shards. Throws config::InputError.
Table run_on_slurm(const SlurmArray& array);

}  // namespace aivsim::explore
