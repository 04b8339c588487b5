#include "sim/timing/memory_system.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace aivsim::timing {

uint64_t count_requests(const semantics::Region& region, uint32_t request_bytes) {
  const int shift = std::countr_zero(request_bytes);
  uint64_t requests = 0;
  region.for_each_run([&](semantics::Range run) { requests += ((run.end - 1) >> shift) - (run.begin >> shift) + 1; });
  return requests;
}

MemorySystem::MemorySystem(const config::Chip& chip)
    : memory_(chip.memory), l2_(memory_.l2_bytes / memory_.line_bytes), cycles_per_ns_(chip.clock_mhz / 1000) {}

Service MemorySystem::serve(uint64_t now, const Transfer& transfer) {
  const semantics::Region& region = transfer.region;
  const uint64_t bytes = region.bytes();
  const int line_shift = std::countr_zero(memory_.line_bytes);
  L2Cache::Outcome lines;
  if (!transfer.bypass_l2) {
    region.for_each_run([&](semantics::Range run) {
      l2_.touch(run.begin >> line_shift, ((run.end - 1) >> line_shift) + 1, transfer.writes, lines);
    });
  }
  const double missed =
      transfer.bypass_l2 ? 1 : static_cast<double>(lines.misses) / static_cast<double>(lines.hits + lines.misses);
  const uint64_t direct = transfer.bypass_l2 ? bytes : 0;
  const uint64_t hbm_read = transfer.writes ? 0 : direct + (lines.misses << line_shift);
  const uint64_t hbm_written = (transfer.writes ? direct : 0) + (lines.written_back << line_shift);
  traffic_.hbm_read_bytes += hbm_read;
  traffic_.hbm_write_bytes += hbm_written;
  traffic_.l2_hit_bytes += static_cast<uint64_t>(static_cast<double>(bytes) * (1 - missed));

  const double start = static_cast<double>(now) / cycles_per_ns_;
  const auto occupy = [&](double& free, double ns) { return (free = std::max(free, start) + ns) - start; };
  const auto requests = static_cast<double>(transfer.requests);
  // Requests share their queues on the way, so even a hit waits behind the misses that came before it.
  double served = std::max(0.0, hbm_free_ - start);
  if (!transfer.bypass_l2) {
    const double passed = std::max(static_cast<double>(bytes), requests * memory_.l2_least_bytes);
    served = std::max(served, occupy(l2_free_, (passed + static_cast<double>(hbm_read)) / memory_.l2_gb_per_s));
  }
  double straggle = 0;
  if (hbm_read + hbm_written > 0) {
    double ns = static_cast<double>(hbm_read) / memory_.hbm_read_gb_per_s +
                static_cast<double>(hbm_written) / memory_.hbm_write_gb_per_s;
    if (transfer.bypass_l2) ns *= std::max(1.0, requests * memory_.hbm_least_bytes / static_cast<double>(bytes));
    const uint64_t starts = region.base | (region.inner.count > 1 ? region.inner.stride : 0) |
                            (region.outer.count > 1 ? region.outer.stride : 0);
    if ((starts & (memory_.aligned_bytes - 1)) != 0) ns *= memory_.misaligned_cost;
    served = std::max(served, occupy(hbm_free_, ns));
    const double load = hbm_load(start, ns);
    // A queueing curve without a pole: slight at half load, steep near saturation.
    if (hbm_read > 0) straggle = memory_.hbm_busy_ns * load * load * load * load;
  }
  served = std::max(served, wait_for_line(start, transfer));
  const double latency =
      transfer.writes ? memory_.write_ns : memory_.l2_read_ns + missed * (memory_.hbm_read_ns - memory_.l2_read_ns);
  return {latency * cycles_per_ns_, (latency + served) * cycles_per_ns_, straggle * cycles_per_ns_};
}

// Cores take turns at a line. Transfers that collide mostly begin alike, so only their first lines are compared.
double MemorySystem::wait_for_line(double now, const Transfer& transfer) {
  const uint64_t line = transfer.region.base >> std::countr_zero(memory_.line_bytes);
  const double turn =
      std::max(transfer.writes ? memory_.line_write_ns : memory_.line_read_ns,
               transfer.bypass_l2 ? static_cast<double>(transfer.requests) * memory_.line_bypass_ns : 0);
  LineUse& use = line_uses_[line % line_uses_.size()];
  const double begin = use.line == line && use.core != transfer.core ? std::max(now, use.free) : now;
  use = {line, transfer.core, begin + turn};
  return begin - now;
}

// The share of the recent past for which HBM has been busy.
double MemorySystem::hbm_load(double now, double added) {
  const double elapsed = now - std::exchange(last_hbm_use_, now);
  recent_hbm_work_ = recent_hbm_work_ / (1 + elapsed / memory_.hbm_busy_window_ns) + added;
  return std::min(1.0, (recent_hbm_work_ - added) / memory_.hbm_busy_window_ns);
}

Traffic MemorySystem::take_traffic() { return std::exchange(traffic_, {}); }

}  // namespace aivsim::timing
