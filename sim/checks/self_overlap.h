#pragma once

#include "isa/semantics/lanes.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

// Reports a lanewise instruction whose later repeats read what its earlier ones wrote: the repeats are pipelined, so
// they may get either value. The footprint lies inside UB.
void check_self_overlap(const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                        const semantics::Footprint& footprint, const events::Place& place, events::Findings& findings);

}  // namespace aivsim::checks
