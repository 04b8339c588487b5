#include "sim/explore/sweep.h"

#include <fmt/format.h>

#include "sim/explore/plot.h"
#include "sim/explore/progress_bar.h"
#include "sim/explore/shards.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;

// A single run opens its inputs before it retires the folder's results, but a sweep reads them at every point.
void retire_all_but_inputs(const Plan& plan, const fs::path& folder) {
  std::vector<fs::path> inputs = plan.files_named(0);
  std::erase_if(inputs, [](const fs::path& file) { return !fs::exists(file); });
  report::OutputFolder::retire(folder);
  for (const fs::path& file : inputs) {
    if (fs::exists(file)) continue;
    throw config::InputError(fmt::format(
        "the input {0} was an earlier result in the output folder, and is now {0}.previous; move it elsewhere",
        file.string()));
  }
}

}  // namespace

SweepResult run_sweep(const Plan& plan, const SweepOptions& options) {
  const Share share = options.shard.value_or(Share{});
  const fs::path path = options.shard ? shard_folder(options.out, share) : options.out;
  retire_all_but_inputs(plan, path);
  report::OutputFolder folder(path);
  for (const char* name : options.shard ? std::vector{kShardName} : std::vector{kTableName, kPlotName}) {
    folder.check_free(name);
  }
  Journal journal(path);

  SweepRecord sweep = plan.empty_record(share);
  const std::vector<uint64_t> points = points_of(share, plan.grid());
  uint64_t reused = 0;
  ProgressBar progress(points.size());
  const auto run = [&](uint64_t task) { return encode(plan.run(points[task], options.fresh ? nullptr : &journal)); };
  run_workers(points.size(), options.at_once, run, [&](uint64_t task, const WorkerEnd& end) {
    const PointRecord point = record_of(end);
    if (const std::string changed = join(sweep.files, point.files).value_or(point.changed_file); !changed.empty()) {
      throw config::InputError(fmt::format("{} changed while the sweep ran; run it again", changed));
    }
    if (!point.fingerprint.empty()) journal.add(point.fingerprint, point.row);
    sweep.table.rows.emplace(points[task], point.row);
    reused += point.reused;
    progress.advance(point.row.status == Status::passed, point.reused);
  });

  if (options.shard) {
    write_shard(sweep, folder);
  } else {
    write_table(sweep.table, folder);
  }
  journal.drop_unused();
  return {std::move(sweep.table), reused};
}

void write_table(const Table& table, report::OutputFolder& folder) {
  folder.stage(kPlotName).write(plot_svg(table));
  folder.stage(kTableName).write(csv_text(table));
  folder.commit();
}

}  // namespace aivsim::explore
