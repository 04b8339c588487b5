#pragma once

#include <algorithm>
#include <vector>

#include "sim/events/events.h"

namespace aivsim::report {

// Bytes moved over time, from transfers that arrive in any order. Its buckets widen so that their number is bounded.
class RateMeter {
 public:
  // Spreads `bytes` evenly over [start, end), which count from the start of the launch.
  void add(events::Cycle start, events::Cycle end, uint64_t bytes) {
    end = std::max(end, start + 1);
    while ((end - 1) >> width_bits_ >= kMostBuckets) widen();
    const size_t first = start >> width_bits_, last = (end - 1) >> width_bits_;
    if (last >= buckets_.size()) buckets_.resize(last + 1);
    const double per_cycle = static_cast<double>(bytes) / static_cast<double>(end - start);
    for (size_t i = first; i <= last; ++i) {
      buckets_[i] += per_cycle * static_cast<double>(std::min(end, edge(i + 1)) - std::max(start, edge(i)));
    }
  }

  // The bytes from edge(i) to edge(i + 1).
  const std::vector<double>& buckets() const { return buckets_; }
  events::Cycle edge(size_t bucket) const { return events::Cycle{bucket} << width_bits_; }

 private:
  static constexpr size_t kMostBuckets = 256;

  void widen() {
    std::vector<double> wider((buckets_.size() + 1) / 2);
    for (size_t i = 0; i < buckets_.size(); ++i) wider[i / 2] += buckets_[i];
    buckets_ = std::move(wider);
    ++width_bits_;
  }

  std::vector<double> buckets_;
  uint32_t width_bits_ = 7;
};

}  // namespace aivsim::report
