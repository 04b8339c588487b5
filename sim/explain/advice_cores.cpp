// Cores with nothing to do, or with less than others.
#include <fmt/format.h>

#include <cmath>

#include "sim/explain/study.h"

namespace aivsim::explain {
namespace {

constexpr double kLeastImbalance = 1.05;
// Longer tiles may be cut down to this, to give every core one.
constexpr uint64_t kLeastBytesOfBlock = 4096;

bool meets_other_cores(const Study& study) {
  return std::ranges::any_of(study.lines,
                             [](const report::LineFigures& line) { return line.cycles[Cause::other_cores] > 0; });
}

// Each core adds to the launch's overhead, so the most are not always the best.
void advise_on_idle_cores(Study& study) {
  const config::Chip& chip = study.chip;
  const uint32_t used = study.launch.cores_used;
  const double work = study.unchanged().cores;
  const uint64_t pieces = std::max(study.loop()->trips, study.lines[study.loop()->line].bytes / kLeastBytesOfBlock);
  const auto tiles = static_cast<uint64_t>(std::llround(work * static_cast<double>(pieces)));
  Gain best;
  uint32_t best_cores = 0;
  auto best_net = static_cast<double>(study.least_gain());
  for (auto cores = static_cast<uint32_t>(std::min<uint64_t>(chip.cores, tiles)); cores > used; cores /= 2) {
    Trial trial = study.unchanged();
    trial.cores = cores;
    study.resize(trial, work / cores, 1);
    const Gain gain = study.price(trial);
    const double net = static_cast<double>(gain.cycles) - (cores - used) * chip.launch.per_core_us * chip.clock_mhz;
    if (net <= best_net && best_cores != 0) break;
    if (net <= best_net) continue;
    best = gain;
    best_cores = cores;
    best_net = net;
  }
  study.advise("idle_cores", study.loop()->line,
               fmt::format("{} of the {} cores have no block", chip.cores - used, chip.cores),
               fmt::format("share these tiles among {} blocks", best_cores), best);
}

// Leaves out what later blocks do before their first copy, and the barriers that end blocks. Their first tiles then
// wait for no buffer, so the time is a bound.
void join_blocks(const Study& study, Trial& trial) {
  trial.ideal = true;
  bool opening = false;
  for (size_t position = 1; position < trial.program.size(); ++position) {
    Operation& operation = trial.program[position];
    if (study.steps[position].event.block != study.steps[position - 1].event.block) {
      opening = true;
      for (size_t last = position; last > 0 && trial.program[last - 1].kind == TicketKind::drain; --last) {
        trial.program[last - 1].removed = true;
      }
    }
    opening = opening && operation.kind != TicketKind::copy;
    operation.removed |= opening;
  }
}

void advise_on_balance(Study& study) {
  const report::Launch& launch = study.launch;
  const report::CoreFigures& slowest = *std::ranges::max_element(launch.cores, {}, &report::CoreFigures::end);
  const double excess = study.share_of(slowest) * launch.cores_used;
  if (excess < kLeastImbalance) return;

  Cycle ends = 0;
  for (const report::CoreFigures& core : launch.cores) ends += core.end;
  Gain gain{launch.cycles - std::min(launch.cycles, std::max(study.floor(), ends / launch.cores_used))};
  const report::CoreFigures& followed = launch.cores[study.explanation.core];
  const bool in_waves = launch.blocks > launch.cores_used;
  if (in_waves || study.share_of(followed) == study.share_of(slowest)) {
    Trial trial = study.unchanged();
    trial.cores = launch.cores_used;
    if (in_waves) join_blocks(study, trial);
    study.resize(trial, study.unchanged().cores / launch.cores_used, 1);
    gain = study.price(trial);
  }
  study.advise("unbalanced_cores", study.loop()->line,
               fmt::format("core {} moves {:.2f} times as much as the mean", &slowest - launch.cores.data(), excess),
               in_waves ? fmt::format("share the work evenly among {} blocks, not {}", launch.cores_used, launch.blocks)
                        : "share the work evenly among the blocks",
               gain);
}

}  // namespace

void advise_on_cores(Study& study) {
  if (!study.loop()) return;
  if (!meets_other_cores(study)) advise_on_idle_cores(study);
  advise_on_balance(study);
}

}  // namespace aivsim::explain
