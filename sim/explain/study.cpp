#include "sim/explain/study.h"

#include <fmt/format.h>

#include <cmath>

namespace aivsim::explain {
namespace {

using report::Advice;

// Of all the replayed cores together: it keeps a trial to about a millisecond.
constexpr size_t kReplayedInstructions = 32768;
// How far the unchanged program, timed again, may be from the launch.
constexpr double kMostReplayError = 0.2;

std::span<const Step> first_steps(const Recording& recording, uint32_t cores) {
  const size_t most = kReplayedInstructions / std::min(cores, kMostReplayedCores);
  return std::span(recording.steps).first(std::min(recording.steps.size(), most));
}

uint64_t moved_bytes(const report::Pipes& pipes) {
  return pipes[index(Pipe::mte2)].bytes + pipes[index(Pipe::mte3)].bytes;
}

std::optional<TileLoop> find_loop(const std::vector<report::LineFigures>& lines, const std::span<const Step> steps,
                                  const Program& program) {
  // Loads open a trip, so they count double.
  const auto weight = [](const report::LineFigures& line) {
    return line.pipe == Pipe::mte2 ? 2 * line.bytes : line.pipe == Pipe::mte3 ? line.bytes : 0;
  };
  const auto heaviest = std::ranges::max_element(lines, {}, weight);
  TileLoop loop{static_cast<uint32_t>(heaviest - lines.begin()), heaviest->count, {}};
  for (Index position = 0; position < std::ssize(steps); ++position) {
    if (steps[position].line == loop.line && program[position].kind == TicketKind::copy)
      loop.copies.push_back(position);
  }
  return loop.copies.empty() ? std::nullopt : std::optional(loop);
}

template <typename Number>
void multiply(Number& number, double factor) {
  number = static_cast<Number>(std::ceil(static_cast<double>(number) * factor));
}

}  // namespace

std::string size_text(uint64_t bytes) {
  return bytes < 1024 ? fmt::format("{} bytes", bytes) : fmt::format("{:.4g} KiB", static_cast<double>(bytes) / 1024);
}

Study::Study(const config::Chip& simulated, const report::Launch& studied, const Recording& recording,
             report::Explanation& result)
    : chip(simulated),
      launch(studied),
      explanation(result),
      lines(recording.lines),
      steps(first_steps(recording, launch.cores_used)),
      whole(steps.size() == recording.instructions),
      advice_(result.advice) {
  const double share = share_of(launch.cores[explanation.core]);
  unchanged_ = {make_program(chip, steps), share > 0 ? 1 / share : 1,
                static_cast<double>(recording.instructions) / static_cast<double>(steps.size()),
                explanation.roof_cycles};
  loop_ = find_loop(lines, steps, unchanged_.program);
  const auto first_copy = std::ranges::find(unchanged_.program, TicketKind::copy, &Operation::kind);
  if (first_copy != unchanged_.program.end()) {
    opening_ = steps[first_copy - unchanged_.program.begin()].event.start - recording.start;
  }
}

double Study::share_of(const report::CoreFigures& core) const {
  uint64_t all = 0;
  for (const report::CoreFigures& each : launch.cores) all += moved_bytes(each.pipes);
  return all == 0 ? 0 : static_cast<double>(moved_bytes(core.pipes)) / static_cast<double>(all);
}

uint64_t Study::ub_bytes(bool copies_only) const {
  // How many more accesses begin than end at each block.
  std::vector<int32_t> changes(chip.ub.bytes / isa::kBlockBytes + 1);
  const auto block = [&](uint64_t offset) { return std::min(offset / isa::kBlockBytes, changes.size() - 1); };
  for (const Step& step : steps) {
    if (copies_only && !is_copy_pipe(step.event.pipe)) continue;
    for (const semantics::Access& access : step.accesses) {
      if (access.space != isa::MemorySpace::ub) continue;
      ++changes[block(access.region.hull().begin)];
      --changes[block(access.region.hull().end + isa::kBlockBytes - 1)];
    }
  }
  uint64_t bytes = 0;
  int32_t depth = 0;
  for (const int32_t change : changes) bytes += (depth += change) > 0 ? isa::kBlockBytes : 0;
  return bytes;
}

std::string Study::percent(Cycle cycles) const {
  return fmt::format("{:.0f}%", 100 * static_cast<double>(cycles) / static_cast<double>(launch.cycles));
}

void Study::scale(Operation& operation, const Step& step, double factor) const {
  if (operation.kind == TicketKind::copy) {
    semantics::Region& region = operation.global;
    if (!region.dense()) return multiply(region.inner.count, factor);
    multiply(region.run, factor);
    if (factor > 1) multiply(region.base, std::round(factor));
  } else if (lines[step.line].count > 4 * loop_->trips) {
    // An inner loop makes more trips, each at the same cost.
    for (uint32_t* cost :
         {&operation.dispatch_cycles, &operation.lead_cycles, &operation.occupancy, &operation.latency}) {
      multiply(*cost, factor);
    }
  } else if (operation.kind == TicketKind::work && operation.pipe == Pipe::v) {
    // Even the shortest instruction has a fixed part, which is what it takes beyond its repeats.
    const config::VectorUnit& unit = chip.vector;
    const auto repeats = static_cast<uint32_t>(step.event.bytes / isa::kRepeatBytes) + step.event.bank_conflict_cycles;
    const uint32_t beyond = operation.occupancy - std::min(operation.occupancy, std::max(repeats, 1U));
    const bool is_function = chip.generation == isa::Generation::a950;
    const uint32_t function_cycles = unit.function_start_cycles + unit.function_drain_cycles;
    const uint32_t fixed = is_function                                  ? std::min(beyond, function_cycles)
                           : operation.occupancy <= unit.minimum_cycles ? beyond
                                                                        : 0;
    operation.occupancy -= fixed;
    multiply(operation.occupancy, factor);
    operation.occupancy += fixed;
  }
}

void Study::resize(Trial& trial, double work, double tile) const {
  const std::vector<Index>& copies = loop_->copies;
  const double wanted = static_cast<double>(loop_->trips) * work / tile;
  const double trips = std::max(1.0, std::round(wanted));
  const size_t kept = std::min(static_cast<size_t>(trips), copies.size());
  trial.stretch = trips / static_cast<double>(kept);

  Index end = static_cast<Index>(steps.size());
  const auto in_loop = [&](const Step& step) {
    return step.event.activity == Activity::work && 2 * lines[step.line].count >= loop_->trips &&
           (loop_->trips == 1 || lines[step.line].count > 1);
  };
  while (whole && !in_loop(steps[end - 1])) --end;
  const Index cut = kept < copies.size() ? copies[kept] : end;
  for (Index position = copies.front(); position < end; ++position) {
    if (position >= cut) trial.program[position].removed = true;
    if (position < cut) scale(trial.program[position], steps[position], tile * wanted / trips);
  }
}

std::optional<double> Study::estimate(const Trial& trial) const {
  const std::optional<Cycle> cycles = replay(chip, trial.program, trial.cores);
  if (!cycles) return std::nullopt;
  const auto opening = static_cast<double>(std::min(opening_, *cycles));
  return opening + std::max((static_cast<double>(*cycles) - opening) * trial.stretch, static_cast<double>(trial.roof));
}

Gain Study::price(const Trial& trial) {
  if (!unchanged_cycles_) unchanged_cycles_ = estimate(unchanged_).value_or(0);
  const auto cycles = static_cast<double>(launch.cycles);
  if (std::abs(*unchanged_cycles_ - cycles) > kMostReplayError * cycles) return {};
  const std::optional<double> changed = estimate(trial);
  if (!changed) return {};
  // The new time counts as it stands, unless the replay's own error would make up much of the gain.
  const double gain =
      std::min(cycles - *changed, cycles * (1 - *changed / *unchanged_cycles_) * (1 + kMostReplayError));
  const bool at_roof = *changed <= static_cast<double>(opening_ + trial.roof);
  return {static_cast<Cycle>(std::max(gain, 0.0)), trial.ideal || at_roof ? Advice::Basis::bound
                                                   : trial.stretch > 1    ? Advice::Basis::extrapolated
                                                                          : Advice::Basis::simulated};
}

void Study::advise(const char* kind, uint32_t line, std::string message, std::string change, Gain gain) {
  if (gain.cycles < least_gain()) return;
  advice_.push_back(
      {kind, lines[line].file, lines[line].line, std::move(message), std::move(change), gain.cycles, gain.basis});
}

}  // namespace aivsim::explain
