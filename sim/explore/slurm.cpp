#include "sim/explore/slurm.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "sim/config/input_error.h"
#include "sim/explore/shards.h"
#include "sim/runtime/process.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;

// The command reaches the script as its arguments, so no text of the user's is ever read by a shell.
constexpr const char* kScript = R"(#!/bin/sh
program=$1 shards=$2
shift 2
exec "$program" sweep --shard "$SLURM_ARRAY_TASK_ID/$shards" "$@"
)";

}  // namespace

Table run_on_slurm(const SlurmArray& array) {
  // A task that never starts must not leave an earlier run's shard to be merged.
  std::vector<fs::path> folders;
  for (uint64_t number = 1; number <= array.shards; ++number) {
    report::OutputFolder::retire(folders.emplace_back(shard_folder(array.out, {number, array.shards})));
  }

  const runtime::WorkFolder work;
  const fs::path script = work.path() / "aivsim-sweep";
  runtime::write_text(script, kScript);
  const fs::path logs = fs::path(boost::replace_all_copy(array.out.string(), "%", "%%")) / "slurm-%A_%a.log";
  std::vector<std::string> command{"sbatch", "--wait", fmt::format("--array=1-{}", array.shards),
                                   "--output=" + logs.string(), "--open-mode=append"};
  command.insert(command.end(), array.sbatch_options.begin(), array.sbatch_options.end());
  command.insert(command.end(), {script, fs::read_symlink("/proc/self/exe"), fmt::to_string(array.shards)});
  command.insert(command.end(), array.sweep_arguments.begin(), array.sweep_arguments.end());
  const report::ProgramEnd end = runtime::run_process(command, {.output_to_error = true});

  std::erase_if(folders, [](const fs::path& folder) { return !fs::exists(folder / kShardName); });
  if (folders.empty()) {
    throw config::InputError(fmt::format("no shard was finished, and sbatch {}; any logs are in {}",
                                         end.passed() ? "gave no reason" : "failed", array.out.string()));
  }
  try {
    return merge_shards(folders);
  } catch (const config::InputError& error) {
    throw config::InputError(
        fmt::format("{}; Slurm's logs are in {}, and the same command resumes", error.what(), array.out.string()));
  }
}

}  // namespace aivsim::explore
