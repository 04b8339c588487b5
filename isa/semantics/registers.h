// The values and footprints of the 950's register instructions.
#pragma once

#include "isa/core/register_vector.h"
#include "isa/semantics/core_state.h"
#include "isa/semantics/region.h"

namespace aivsim::semantics {

void execute(const isa::RegisterVector& instruction, const Modes& modes, VectorStorage& storage);

// In the three below, `offset` is instruction.address as an offset in UB.

// What `offset` must be a multiple of.
uint32_t alignment(const isa::RegisterTransfer& instruction);
// Appends the bytes that the transfer touches: under a mask, those of the enabled lanes only.
void describe(const isa::RegisterTransfer& instruction, uint64_t offset, Footprint& footprint);
// The footprint must lie inside UB.
void execute(const isa::RegisterTransfer& instruction, uint64_t offset, VectorStorage& storage);

}  // namespace aivsim::semantics
