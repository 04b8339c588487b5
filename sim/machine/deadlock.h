#pragma once

#include "sim/machine/pipeline.h"

namespace aivsim::machine {

struct StuckCore {
  uint32_t core = 0, block = 0;
  std::vector<Pipeline::Stall> stalls;
};

// Says what every pipe of every stuck core waits for. Cores stuck at the same lines are one finding.
void report_deadlock(const std::vector<StuckCore>& stuck, const LaunchState& launch, events::Findings& findings);

}  // namespace aivsim::machine
