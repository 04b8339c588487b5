// The A2's vector pipe. A repeat takes its unit's interval or the cycles that its blocks need at the banks, whichever
// is longer. In a cycle a group serves one read and one write, but not in the same bank, and a repeat's write meets the
// next repeat's reads.
#pragma once

#include "isa/semantics/lanes.h"
#include "sim/config/chip.h"
#include "sim/timing/vector_time.h"

namespace aivsim::timing {

// Addresses are offsets.
VectorTime time_repeats(const config::Chip& chip, const config::OperationCost& cost,
                        const isa::MemoryVector& instruction, const semantics::Lanes& lanes);
VectorTime time_repeats(const config::Chip& chip, const config::OperationCost& cost,
                        const isa::BlockTranspose& instruction);

}  // namespace aivsim::timing
