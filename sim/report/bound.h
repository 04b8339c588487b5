#pragma once

#include "sim/config/chip.h"
#include "sim/report/report.h"

namespace aivsim::report {

// Fills in `bound` and `bound_reason` from the launch's other figures.
void name_bound(const config::Chip& chip, Launch& launch);

// The cycles that its traffic needs at the full bandwidth of HBM or of L2, whichever is more.
Cycle roof_cycles(const config::Chip& chip, const Launch& launch);

}  // namespace aivsim::report
