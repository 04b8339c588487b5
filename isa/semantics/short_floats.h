// Spans of float16 and bfloat16. Their arithmetic is done in float: with more than twice the digits, rounding twice
// gives what rounding once would.
#pragma once

#include <cstddef>

#include "isa/core/element_type.h"

namespace aivsim::semantics {

constexpr bool is_short_float(isa::ElementType type) {
  return type == isa::ElementType::float16 || type == isa::ElementType::bfloat16;
}

// To float, exactly.
void widen(isa::ElementType type, void* floats, const void* source, size_t lanes);
// From float, to nearest even.
void narrow(isa::ElementType type, void* dst, const void* floats, size_t lanes);
// In place: infinities become the largest finite values, and NaN becomes 0.
void saturate(isa::ElementType type, void* values, size_t lanes);
// Subnormals become zeros of their sign. Also takes float32.
void flush_subnormals(isa::ElementType type, void* dst, const void* source, size_t lanes);

}  // namespace aivsim::semantics
