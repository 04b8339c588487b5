#include "isa/pto/scalars.h"

#include <limits>

namespace aivsim::pto {
namespace {

using isa::ElementType;

uint64_t sign_bit(ElementType type) { return uint64_t{1} << (bits(type) - 1); }
uint64_t all_bits(ElementType type) { return (sign_bit(type) << 1) - 1; }
bool is_signed(ElementType type) { return info(type).kind == isa::NumberKind::signed_integer; }

}  // namespace

uint64_t encode(ElementType type, double value) {
  switch (type) {
    case ElementType::float16: return isa::to_bits(isa::Float16(value));
    case ElementType::bfloat16: return isa::to_bits(isa::BFloat16(value));
    case ElementType::float32: return isa::to_bits(static_cast<float>(value));
    default: return static_cast<uint64_t>(static_cast<int64_t>(value)) & all_bits(type);
  }
}

double decode(ElementType type, uint64_t scalar) {
  switch (type) {
    case ElementType::float16: return isa::from_bits<isa::Float16>(scalar);
    case ElementType::bfloat16: return isa::from_bits<isa::BFloat16>(scalar);
    case ElementType::float32: return isa::from_bits<float>(scalar);
    default:
      if (is_signed(type) && (scalar & sign_bit(type)) != 0) return -static_cast<double>(negated(type, scalar));
      return static_cast<double>(scalar);
  }
}

uint64_t negated(ElementType type, uint64_t scalar) {
  return is_floating(type) ? scalar ^ sign_bit(type) : (0 - scalar) & all_bits(type);
}

uint64_t pad_bits(ElementType type, ::pto::PadValue pad) {
  using ::pto::PadValue;
  if (isCustomPadValue(pad)) return getCustomPadBits(pad) & all_bits(type);
  if (pad != PadValue::Max && pad != PadValue::Min) return 0;
  const bool highest = pad == PadValue::Max;
  if (is_floating(type)) return encode(type, std::numeric_limits<double>::infinity() * (highest ? 1 : -1));
  const uint64_t lowest = is_signed(type) ? sign_bit(type) : 0;
  return highest ? ~lowest & all_bits(type) : lowest;
}

}  // namespace aivsim::pto
