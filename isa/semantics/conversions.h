#pragma once

#include <cstddef>

#include "isa/core/opcode.h"
#include "isa/semantics/core_state.h"

namespace aivsim::semantics {

bool can_convert(isa::ElementType from, isa::ElementType to);

// Opcode::convert.
void convert(const isa::Operation& operation, const Modes& modes, void* dst, const void* source, size_t lanes);

}  // namespace aivsim::semantics
