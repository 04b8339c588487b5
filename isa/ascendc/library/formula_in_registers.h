// The 950's way through a formula: a loop that loads, computes in registers and stores.
#pragma once

#include "isa/ascendc/library/formula.h"

namespace aivsim::ascendc::library {

void run_in_registers(const Formula& formula, const Local& dst, int64_t count, const Origin& origin);

}  // namespace aivsim::ascendc::library
