// The shared L2: write-back, allocating on write, evicting what was used longest ago. Lines are grouped into
// generations by when they were last used and leave a generation at a time, so a touch is one array write.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/timing/fifo.h"

namespace aivsim::timing {

class L2Cache {
 public:
  struct Outcome {
    uint64_t hits = 0, misses = 0;
    uint64_t written_back = 0;  // dirty lines that had to leave
  };

  explicit L2Cache(uint64_t capacity_lines);

  // Lines [first, end).
  void touch(uint64_t first, uint64_t end, bool writes, Outcome& outcome);

 private:
  struct Generation {
    uint64_t lines = 0, dirty = 0;
  };

  uint64_t capacity_, generation_size_;
  uint64_t resident_ = 0;
  std::vector<uint32_t> stamps_;  // by line: twice its generation, plus one if dirty
  Fifo<Generation> generations_;
  uint32_t oldest_ = 1;  // the number of generations_.front()
};

}  // namespace aivsim::timing
