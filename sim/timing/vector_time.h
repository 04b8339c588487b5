#pragma once

#include <cstdint>

namespace aivsim::timing {

struct VectorTime {
  uint32_t occupancy = 0;  // until the pipe takes its next instruction
  uint32_t latency = 0;    // from then until the results are in UB
  uint32_t bank_conflicts = 0;
  uint32_t instructions = 1;
  uint64_t assumed_rows = 0;  // of OperationCost::assumed_row
};

}  // namespace aivsim::timing
