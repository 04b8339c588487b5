#include "sim/machine/copy_engine.h"

#include <algorithm>
#include <cmath>

namespace aivsim::machine {
namespace {

uint32_t whole_cycles(double cycles) { return static_cast<uint32_t>(std::min(cycles, 1e9) + 0.999); }

}  // namespace

uint32_t CopyEngine::stream_cycles(const config::CopyEngine& parameters, uint64_t bytes, uint64_t bursts) {
  const double streaming = std::max(static_cast<double>(bytes) / parameters.bytes_per_cycle,
                                    static_cast<double>(bursts) * parameters.cycles_per_burst);
  return std::max(parameters.issue_cycles, whole_cycles(streaming));
}

CopyEngine::Time CopyEngine::start(const Ticket& ticket) {
  timing::Service service;
  for (uint32_t i = 0; i < ticket.turn; ++i, transfers_.pop()) {
    const timing::Service part = memory_.request(transfers_.front());
    service = {std::max(service.latency, part.latency), std::max(service.finish, part.finish)};
  }
  // Only a window of bytes can be in flight, so a long way to memory also lowers the rate.
  const double windowed = static_cast<double>(ticket.amount) * service.latency / parameters_.window_bytes;
  const uint32_t alone = std::max(ticket.occupancy, whole_cycles(windowed));
  const uint32_t shared = std::max(alone, whole_cycles(service.finish - service.latency));
  return {shared, whole_cycles(service.latency), shared - alone};
}

}  // namespace aivsim::machine
