#include "sim/report/bound.h"

#include <fmt/format.h>

#include <algorithm>

namespace aivsim::report {
namespace {

// A copy pipe also counts as busy while it waits for shared memory, so memory is asked first.
constexpr double kSaturatedMemory = 0.75;
constexpr double kSaturatedPipe = 0.6;

struct MemoryUse {
  const char* name;
  double bytes, ns;  // a byte a nanosecond is 1 GB/s
};

std::pair<MemoryUse, MemoryUse> memory_uses(const config::Chip& chip, const Launch& launch) {
  double copied = 0;
  for (const CoreFigures& core : launch.cores) {
    copied += static_cast<double>(core.pipes[isa::index(isa::Pipe::mte2)].bytes +
                                  core.pipes[isa::index(isa::Pipe::mte3)].bytes);
  }
  const auto read = static_cast<double>(launch.traffic.hbm_read_bytes);
  const auto written = static_cast<double>(launch.traffic.hbm_write_bytes);
  const config::Memory& memory = chip.memory;
  return {{"HBM", read + written, read / memory.hbm_read_gb_per_s + written / memory.hbm_write_gb_per_s},
          {"L2", copied, copied / memory.l2_gb_per_s}};
}

}  // namespace

Cycle roof_cycles(const config::Chip& chip, const Launch& launch) {
  const auto [hbm, l2] = memory_uses(chip, launch);
  return static_cast<Cycle>(std::max(hbm.ns, l2.ns) * chip.clock_mhz / 1e3);
}

void name_bound(const config::Chip& chip, Launch& launch) {
  const auto conclude = [&](std::string bound, std::string reason) {
    launch.bound = std::move(bound);
    launch.bound_reason = std::move(reason);
  };
  if (launch.processor == events::Processor::ai_cpus) return conclude("AI CPU", "its time is uncalibrated");
  if (launch.cycles == 0 || launch.cores.empty()) return conclude("latency", "the kernel does nothing");

  const double ns = chip.microseconds(launch.cycles) * 1e3;
  const auto [hbm, l2] = memory_uses(chip, launch);
  if (const MemoryUse& memory = hbm.ns >= l2.ns ? hbm : l2; memory.ns >= kSaturatedMemory * ns) {
    return conclude(memory.name,
                    fmt::format("{:.0f} GB/s is {:.0f}% of its bandwidth", memory.bytes / ns, 100 * memory.ns / ns));
  }

  const CoreFigures& last = *std::ranges::max_element(launch.cores, {}, &CoreFigures::end);
  const auto* const busiest = std::ranges::max_element(last.pipes, {}, &PipeFigures::busy_cycles);
  const char* const pipe = isa::kPipeNames[busiest - last.pipes.begin()];
  const double share = static_cast<double>(busiest->busy_cycles) / static_cast<double>(launch.cycles);
  if (share >= kSaturatedPipe) {
    return conclude(pipe, fmt::format("it is busy {:.0f}% of the time on the slowest core", 100 * share));
  }
  conclude("latency",
           fmt::format("the pipes wait for each other; the busiest, {}, works {:.0f}% of the time", pipe, 100 * share));
}

}  // namespace aivsim::report
