#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/core/element_type.h"

namespace aivsim::tensors {

inline constexpr size_t kMaxRank = 32;
inline constexpr uint64_t kMaxBytes = uint64_t{64} << 30;

using Shape = std::vector<int64_t>;

// A dense, row-major tensor of whole-byte elements.
struct Layout {
  isa::ElementType type = isa::ElementType::float32;
  Shape shape{};

  // Whether it is within kMaxRank and kMaxBytes, without which the sizes below mean nothing.
  bool within_limits() const;
  uint64_t elements() const;
  uint64_t bytes() const { return elements() * isa::bytes(type); }
  // "float16 [8, 2048]"
  std::string text() const;
};

// A complex element is two numbers of this type; any other is one of its own.
isa::ElementType component_type(isa::ElementType type);
// Of a floating type.
isa::FloatFormat float_format(isa::ElementType type);

// A number's encoding is in the low end of 64 bits.
double to_double(isa::ElementType floating_type, uint64_t encoding);
uint64_t from_double(isa::ElementType floating_type, double value);
int64_t sign_extended(isa::ElementType signed_type, uint64_t encoding);
// Of an integer type.
int64_t lowest(isa::ElementType type);
uint64_t highest(isa::ElementType type);

}  // namespace aivsim::tensors
