// The values and footprints of copies. UB addresses here are offsets; GM addresses are host addresses.
#pragma once

#include "isa/core/copy.h"
#include "isa/semantics/core_state.h"
#include "isa/semantics/region.h"

namespace aivsim::semantics {

// The bytes taken from the source.
uint64_t moved_bytes(const isa::Copy& copy);
uint64_t moved_bytes(const isa::StridedLoad& load);

// Appends the bytes that the copy touches, reads first.
void describe(const isa::Copy& copy, const Modes& modes, Footprint& footprint);
void describe(const isa::StridedLoad& load, Footprint& footprint);

// The footprint must lie inside UB and inside allocations.
void execute(const isa::Copy& copy, const Modes& modes, uint8_t* ub);
void execute(const isa::StridedLoad& load, uint8_t* ub);

}  // namespace aivsim::semantics
