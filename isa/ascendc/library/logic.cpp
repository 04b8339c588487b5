// Bitwise and logical functions, and tests of floats.
#include "isa/ascendc/library/function.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;

namespace {

constexpr Support kIntegersOn950{0, kIntegers}, kAnyOn950{0, kNumbersAndBool};
constexpr TypeSet kHalfWords = kTypes<int16_t, uint16_t>;

// 1 or 0 in the destination's type.
Value truth(Value bits, ElementType type, bool inverted = false) {
  return select(bits, bits.formula->constant(type, inverted ? 0 : 1), inverted ? 1 : 0);
}

// `Combine` says from which operands are zero whether the result is false or, with `Inverted` off, true.
template <Opcode Combine, bool Inverted>
Value logical(const Arguments& given) {
  const Value x_is_zero = equal(given.x, 0), y_is_zero = equal(given.y, 0);
  return truth(apply(Combine, x_is_zero, y_is_zero), given.result, Inverted);
}

template <Opcode Operation>
Value bitwise(const Arguments& given) {
  return apply(Operation, given.x, given.y);
}

// The A2 has no instruction for it.
Value exclusive_or(const Arguments& given) {
  if (!given.x.formula->for_a2()) return bitwise<Opcode::bit_xor>(given);
  const Value not_both = ~(given.x & given.y);
  return (given.x | given.y) & not_both;
}

// By clearing the sign bit, which serves bfloat16 too.
Value magnitude(Value x) {
  const Value encoded = x.as(isa::integer_type(bytes(x.type), false));
  return (encoded & static_cast<double>((1U << (bits(x.type) - 1)) - 1)).as(x.type);
}

}  // namespace

const Function kXor{exclusive_or, {kHalfWords, kHalfWords}};
const Function kBitwiseAnd{bitwise<Opcode::bit_and>, kIntegersOn950};
const Function kBitwiseOr{bitwise<Opcode::bit_or>, kIntegersOn950};
const Function kBitwiseXor{bitwise<Opcode::bit_xor>, kIntegersOn950};
const Function kBitwiseNot{[](const Arguments& given) { return ~given.x; }, kIntegersOn950};
const Function kWhere{[](const Arguments& given) { return select(equal(given.z, 0), given.y, given.x); }, kAnyOn950,
                      Widen::never};

const Function kLogicalAnd{logical<Opcode::mask_or, true>, kAnyOn950, Widen::never};
const Function kLogicalOr{logical<Opcode::mask_and, true>, kAnyOn950, Widen::never};
const Function kLogicalXor{logical<Opcode::mask_xor, false>, kAnyOn950, Widen::never};
const Function kLogicalNot{[](const Arguments& given) { return truth(equal(given.x, 0), given.result); }, kAnyOn950,
                           Widen::never};

const Function kIsFinite{[](const Arguments& given) { return truth(magnitude(given.x) < kInfinity, given.result); },
                         {0, kAllFloats},
                         Widen::never};
const Function kIsInf{[](const Arguments& given) { return truth(equal(magnitude(given.x), kInfinity), given.result); },
                      kFloatsOn950, Widen::never};
const Function kIsNan{[](const Arguments& given) { return truth(equal(given.x, given.x), given.result, true); },
                      kFloatsOn950, Widen::never};

}  // namespace aivsim::ascendc::library
