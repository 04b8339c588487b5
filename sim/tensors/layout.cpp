#include "sim/tensors/layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace aivsim::tensors {

using isa::ElementType;

bool Layout::within_limits() const {
  uint64_t product = isa::bytes(type);
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(product, std::max<int64_t>(extent, 1), &product)) return false;
  }
  return shape.size() <= kMaxRank && product <= kMaxBytes;
}

uint64_t Layout::elements() const {
  uint64_t product = 1;
  for (const int64_t extent : shape) product *= extent;
  return product;
}

std::string Layout::text() const { return fmt::format("{} [{}]", isa::name(type), fmt::join(shape, ", ")); }

ElementType component_type(ElementType type) {
  if (type == ElementType::complex64) return ElementType::float32;
  return type == ElementType::complex128 ? ElementType::float64 : type;
}

isa::FloatFormat float_format(ElementType type) {
  switch (type) {
    case ElementType::float16: return isa::kBinary16;
    case ElementType::bfloat16: return isa::kBrain16;
    case ElementType::float32: return isa::kBinary32;
    default: return isa::kBinary64;
  }
}

double to_double(ElementType floating_type, uint64_t encoding) {
  const isa::FloatFormat format = float_format(floating_type);
  return isa::from_bits<double>(isa::recode(isa::kBinary64, format, encoding, isa::Rounding::nearest_even));
}

uint64_t from_double(ElementType floating_type, double value) {
  return isa::recode(float_format(floating_type), isa::kBinary64, isa::to_bits(value), isa::Rounding::nearest_even);
}

int64_t sign_extended(ElementType signed_type, uint64_t encoding) {
  const uint32_t unused = 64 - isa::bits(signed_type);
  return static_cast<int64_t>(encoding << unused) >> unused;
}

int64_t lowest(ElementType type) {
  return isa::info(type).kind == isa::NumberKind::signed_integer ? -static_cast<int64_t>(highest(type)) - 1 : 0;
}

uint64_t highest(ElementType type) {
  if (type == ElementType::boolean) return 1;
  return UINT64_MAX >> (64 - isa::bits(type) + (isa::info(type).kind == isa::NumberKind::signed_integer ? 1 : 0));
}

}  // namespace aivsim::tensors
