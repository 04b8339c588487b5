// When each core next has something to do. The earliest comes first, and of equals the lowest core.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "sim/events/events.h"

namespace aivsim::machine {

inline constexpr events::Cycle kNever = std::numeric_limits<events::Cycle>::max();

// A tournament: each node holds the earlier of its two children, with the cycle above the core's number.
class Agenda {
 public:
  explicit Agenda(uint32_t cores)
      : leaves_(std::bit_ceil(cores)), core_bits_(std::countr_zero(leaves_)), nodes_(2 * size_t{leaves_}, kNever) {}

  bool empty() const { return nodes_[1] == kNever; }
  events::Cycle first_cycle() const { return nodes_[1] >> core_bits_; }
  uint32_t first_core() const { return static_cast<uint32_t>(nodes_[1]) & (leaves_ - 1); }

  void set(uint32_t core, events::Cycle cycle) {
    uint64_t* const nodes = nodes_.data();
    uint64_t winner = cycle == kNever ? kNever : cycle << core_bits_ | core;
    for (size_t node = leaves_ + core; node > 1; node /= 2) {
      nodes[node] = winner;
      winner = std::min(winner, nodes[node ^ 1]);
    }
    nodes[1] = winner;
  }

 private:
  uint32_t leaves_;
  int core_bits_;
  std::vector<uint64_t> nodes_;
};

}  // namespace aivsim::machine
