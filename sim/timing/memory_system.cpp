#include "sim/timing/memory_system.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace aivsim::timing {

MemorySystem::MemorySystem(const config::Chip& chip)
    : memory_(chip.memory), l2_(memory_.l2_bytes / memory_.line_bytes), cycles_per_ns_(chip.clock_mhz / 1000) {}

Service MemorySystem::serve(uint64_t now, const Transfer& transfer) {
  const int line_shift = std::countr_zero(memory_.line_bytes), request_shift = std::countr_zero(memory_.request_bytes);
  L2Cache::Outcome lines;
  uint64_t requested = 0;
  transfer.region.for_each_run([&](semantics::Range run) {
    requested += (((run.end - 1) >> request_shift) - (run.begin >> request_shift) + 1) << request_shift;
    if (!transfer.bypass_l2)
      l2_.touch(run.begin >> line_shift, ((run.end - 1) >> line_shift) + 1, transfer.writes, lines);
  });

  const double missed =
      transfer.bypass_l2 ? 1 : static_cast<double>(lines.misses) / static_cast<double>(lines.hits + lines.misses);
  const uint64_t direct = transfer.bypass_l2 ? requested : 0;
  const uint64_t hbm_read = transfer.writes ? 0 : direct + (lines.misses << line_shift);
  const uint64_t hbm_written = (transfer.writes ? direct : 0) + (lines.written_back << line_shift);
  traffic_.hbm_read_bytes += hbm_read;
  traffic_.hbm_write_bytes += hbm_written;
  traffic_.l2_hit_bytes += static_cast<uint64_t>(static_cast<double>(requested) * (1 - missed));

  const auto start = static_cast<double>(now);
  const auto occupy = [&](double& free, double ns) {
    return (free = std::max(free, start) + ns * cycles_per_ns_) - start;
  };
  double served = occupy(l2_free_, static_cast<double>(requested) / memory_.l2_gb_per_s);
  if (hbm_read + hbm_written > 0) {
    served = std::max(served, occupy(hbm_free_, static_cast<double>(hbm_read) / memory_.hbm_read_gb_per_s +
                                                    static_cast<double>(hbm_written) / memory_.hbm_write_gb_per_s));
  }
  const double read_ns = memory_.l2_read_ns + missed * (memory_.hbm_read_ns - memory_.l2_read_ns);
  const double latency = (transfer.writes ? memory_.write_ns : read_ns) * cycles_per_ns_;
  return {latency, latency + served};
}

Traffic MemorySystem::take_traffic() { return std::exchange(traffic_, {}); }

}  // namespace aivsim::timing
