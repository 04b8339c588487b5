#pragma once

#include <utility>
#include <vector>

#include "sim/config/chip.h"

namespace aivsim::machine {

// Which lines of GM the scalar unit has at hand. It decides only how long an access takes.
class DataCache {
 public:
  explicit DataCache(const config::ScalarUnit& unit) : unit_(unit) {}

  uint32_t access(uint64_t device_address) {
    lines_.resize(unit_.cache_lines);
    const uint64_t line = device_address / unit_.cache_line_bytes;
    return std::exchange(lines_[line % lines_.size()], line) == line ? unit_.gm_hit_cycles : unit_.gm_miss_cycles;
  }

  void flush(uint64_t device_address) {
    if (!lines_.empty()) lines_[device_address / unit_.cache_line_bytes % lines_.size()] = 0;
  }
  void flush_all() { lines_.clear(); }

 private:
  const config::ScalarUnit& unit_;
  std::vector<uint64_t> lines_;  // no allocation is in line 0
};

}  // namespace aivsim::machine
