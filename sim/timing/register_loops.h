// The loop of register instructions that a memory vector instruction becomes on the 950.
#pragma once

#include "isa/semantics/lanes.h"
#include "sim/timing/register_program.h"

namespace aivsim::timing {

// Whether the chip prices every instruction of the loop.
bool can_run_as_loop(const config::Chip& chip, const isa::Operation& operation);

// Addresses are offsets.
void append_loop(const config::Chip& chip, const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                 RegisterProgram& program);
void append_loop(const config::Chip& chip, const isa::BlockTranspose& instruction, RegisterProgram& program);

}  // namespace aivsim::timing
