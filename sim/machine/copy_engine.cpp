#include "sim/machine/copy_engine.h"

#include <algorithm>

namespace aivsim::machine {
namespace {

uint32_t whole_cycles(double cycles) { return static_cast<uint32_t>(std::clamp(cycles, 0.0, 1e9) + 0.999); }

}  // namespace

double Link::carry_in(double now, double earliest_end, double duration) {
  const double pending = std::max(0.0, in_end_ - std::max(now, in_begin_));
  const double end = std::max(earliest_end, out_end_ + duration);
  in_end_ = std::max(in_end_, end);
  in_begin_ = in_end_ - duration - pending;
  return end;
}

double Link::carry_out(double now, double duration) {
  const double begin = std::max(now, out_end_);
  out_end_ = begin + duration;
  if (out_end_ > in_begin_ && begin < in_end_) out_end_ += in_end_ - std::max(begin, in_begin_);
  return out_end_;
}

uint32_t CopyEngine::stream_cycles(const config::CopyEngine& parameters, uint64_t bytes, uint64_t bursts) {
  const double streaming = std::max(static_cast<double>(bytes) / parameters.bytes_per_cycle,
                                    static_cast<double>(bursts) * parameters.cycles_per_burst);
  return std::max(parameters.issue_cycles, whole_cycles(streaming));
}

void CopyEngine::expect(const timing::Transfer& transfer) {
  timing::Transfer& expected = transfers_.push() = transfer;
  expected.core = core_;
  expected.requests = timing::count_requests(transfer.region, request_bytes_);
}

// Only a window of requests can be in flight. The first windowful streams out, and each further one takes a round trip.
double CopyEngine::wait_for_window(double now, double requests, double latency, double streaming) {
  if (requests == 0) return 0;
  const double window = parameters_.window_requests;
  window_empty_ = std::max(window_empty_, now) + requests * latency / window;
  return window_empty_ - now - latency + std::min(latency, streaming * std::min(1.0, window / requests));
}

CopyEngine::Time CopyEngine::start(const Ticket& ticket, events::Cycle cycle) {
  timing::Service service;
  uint64_t requests = 0;
  for (uint32_t i = 0; i < ticket.form->transfers; ++i, transfers_.pop()) {
    const timing::Service part = memory_.request(transfers_.front());
    requests += transfers_.front().requests;
    service = {std::max(service.latency, part.latency), std::max(service.finish, part.finish),
               std::max(service.straggle, part.straggle)};
  }
  const auto now = static_cast<double>(cycle);
  const double streaming = ticket.form->occupancy;
  const double alone =
      std::max(streaming, wait_for_window(now, static_cast<double>(requests), service.latency, streaming));
  const double shared = std::max(alone, service.finish - service.latency);
  double linked = shared;
  if (link_ != nullptr) {
    const double crossing = static_cast<double>(ticket.amount) / parameters_.bytes_per_cycle;
    const double arrival = now + service.latency;
    linked = stores_ ? std::max(shared, link_->carry_out(now, crossing) - now)
                     : link_->carry_in(now, arrival + shared, crossing) - arrival;
  }
  const uint32_t straggle = whole_cycles(service.straggle);
  return {whole_cycles(linked), whole_cycles(service.latency), straggle,
          whole_cycles(shared) - whole_cycles(alone) + straggle};
}

}  // namespace aivsim::machine
