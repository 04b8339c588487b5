#include "sim/report/bound.h"

#include <fmt/format.h>

#include <algorithm>

namespace aivsim::report {
namespace {

// A copy pipe also counts as busy while it waits for shared memory, so memory is asked first.
constexpr double kSaturatedMemory = 0.75;
constexpr double kSaturatedPipe = 0.6;

}  // namespace

void name_bound(const config::Chip& chip, Launch& launch) {
  const auto conclude = [&](std::string bound, std::string reason) {
    launch.bound = std::move(bound);
    launch.bound_reason = std::move(reason);
  };
  if (launch.processor == events::Processor::ai_cpus) return conclude("AI CPU", "its time is uncalibrated");
  if (launch.cycles == 0 || launch.cores.empty()) return conclude("latency", "the kernel does nothing");

  // A byte a nanosecond is 1 GB/s.
  const double ns = chip.microseconds(launch.cycles) * 1e3;
  const auto rate = [&](uint64_t bytes) { return static_cast<double>(bytes) / ns; };
  uint64_t copied = 0;
  for (const CoreFigures& core : launch.cores) {
    copied += core.pipes[isa::index(isa::Pipe::mte2)].bytes + core.pipes[isa::index(isa::Pipe::mte3)].bytes;
  }
  const double read = rate(launch.traffic.hbm_read_bytes), written = rate(launch.traffic.hbm_write_bytes);
  const double hbm = read / chip.memory.hbm_read_gb_per_s + written / chip.memory.hbm_write_gb_per_s;
  const double l2 = rate(copied) / chip.memory.l2_gb_per_s;
  if (std::max(hbm, l2) >= kSaturatedMemory) {
    return conclude(hbm >= l2 ? "HBM" : "L2",
                    fmt::format("{:.0f} GB/s is {:.0f}% of its bandwidth", hbm >= l2 ? read + written : rate(copied),
                                100 * std::max(hbm, l2)));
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
