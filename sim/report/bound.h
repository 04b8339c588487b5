#pragma once

#include "sim/config/chip.h"
#include "sim/report/report.h"

namespace aivsim::report {

// Fills in `bound` and `bound_reason` from the launch's other figures.
void name_bound(const config::Chip& chip, Launch& launch);

}  // namespace aivsim::report
