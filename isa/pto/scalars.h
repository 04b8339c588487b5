// The constants that tile instructions make for themselves, as instructions carry them.
#pragma once

#include <cstdint>

#include "isa/pto/vocabulary.h"

namespace aivsim::pto {

// The nearest value of a real type; an integer type takes whole numbers only.
uint64_t encode(isa::ElementType type, double value);
double decode(isa::ElementType type, uint64_t scalar);
uint64_t negated(isa::ElementType type, uint64_t scalar);
// Max and Min are the infinities, or an integer type's limits.
uint64_t pad_bits(isa::ElementType type, ::pto::PadValue pad);

}  // namespace aivsim::pto
