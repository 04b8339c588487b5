// Power: of floats, with the special cases of C's pow; and of integers, wrapping.
#include <numbers>

#include "isa/ascendc/library/function.h"

namespace aivsim::ascendc::library {

using isa::ElementType;

namespace {

// A number as the sum of two float32.
struct Extended {
  Value high, low;
};

// For a positive, finite a = m * 2^k with m near 1: k * log(2) + 2 * atanh(s), where s = (m - 1) / (m + 1).
Extended extended_log(Value a, Value plain_log) {
  constexpr double kRootHalf = 0x3f3504f3;
  constexpr double kLn2High = 0x1.62e4p-1;  // short enough for its product with k to be exact
  constexpr double kSeries[] = {2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11};
  const Value encoded = select(a < 0x1p-126, a * 0x1p24, a).as(ElementType::int32);
  const Value f = (encoded - ((encoded - kRootHalf) >> 23 << 23)).as(ElementType::float32) - 1;
  const Value k = integral((plain_log - f) * std::numbers::log2e, isa::Rounding::nearest_even);

  const Value divisor = f + 2, s = f / divisor, twice = s + s;
  const Value s_low = fused(-s, f, f - twice) / divisor;
  const Value square = s * s;
  const Value rest = fused(s_low, square * 2 + 2, polynomial(square, kSeries) * square * s);
  const Value whole = k * kLn2High, head = whole + twice;
  const Value tail = fused(k, std::numbers::ln2 - kLn2High, rest) + ((whole - head) + twice);
  const Value high = head + tail;
  return {high, (head - high) + tail};
}

// a^y for a that is not negative.
Value magnitude(Value a, Value y, bool extended) {
  const Value plain_log = log(a), plain = plain_log * y;
  Value result = exp(plain);
  if (extended) {
    const auto [high, low] = extended_log(a, plain_log);
    const Value product = high * y;
    const Value missed = fused(low, y, fused(high, y, -product));
    const Value refined = exp(product) * (missed + 1);
    result = select(abs(plain) < 110, refined, result);
  }
  result = select(equal(a, 1), 1, result);
  return select(equal(y, 0), 1, result);
}

// The option asks for the logarithm in extended precision, which the A2 always uses for float32.
Value float_power(const Arguments& given) {
  const Value x = given.x, y = given.y;
  const bool extended = bits(given.type) == 32 && (given.option != 0 || x.formula->for_a2());
  const Value positive = magnitude(abs(x), y, extended);
  // A negative base keeps its sign under an odd exponent and, if finite, has no power with a fractional one.
  const Value halved = y * 0.5;
  const Value odd = equal(abs(halved - trunc(halved)), 0.5);
  const Value whole = select(odd, times_sign_of(positive, x), positive);
  const Value undefined = sqrt(min(select(x > -kInfinity, x, 0), 0));
  return select(equal(trunc(y), y), whole, positive + undefined);
}

Value power_by_known_bits(Value base, uint64_t exponent) {
  if (exponent == 0) return base.formula->constant(base.type, 1);
  Value result;
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = result.formula != nullptr ? result * base : base;
    if (exponent > 1) base = base * base;
  }
  return result;
}

Value power_by_bits(Value base, Value exponent, uint32_t width) {
  const uint32_t top = bits(base.type) - 1;
  const Value encoded = exponent.as(isa::integer_type(bytes(base.type), false));
  Value result;
  for (uint32_t bit = 0; bit < width; ++bit) {
    const Value is_set = (encoded << (top - bit) >> top).as(base.type);
    const Value factor = (base - 1) * is_set + 1;
    result = bit > 0 ? result * factor : factor;
    if (bit + 1 < width) base = base * base;
  }
  return result;
}

// A negative exponent gives 0 unless the base is 1 or -1.
Value integer_power(const Arguments& given) {
  const bool is_signed = info(given.type).kind == isa::NumberKind::signed_integer;
  // There is no 8-bit multiplication.
  const auto widened = [&](Value value) {
    return bits(value.type) == 8 ? convert(value, isa::integer_type(2, is_signed)) : value;
  };
  const Value base = widened(given.x), exponent = widened(given.y);
  const std::optional<uint64_t> known = base.formula->constant_bits(exponent);
  const Value power = known ? power_by_known_bits(base, *known) : power_by_bits(base, exponent, bits(given.type));
  if (!is_signed || (known && decode_number(exponent.type, *known) >= 0)) return power;
  const Value small = clamp(base, -2, 2);
  const Value reciprocal = select(equal(small * small, 1), power, 0);
  return select(equal(min(exponent, 0), 0), power, reciprocal);
}

}  // namespace

const Function kPower{
    [](const Arguments& given) { return is_integer(given.type) ? integer_power(given) : float_power(given); },
    {kFloats | kTypes<int32_t>, kAllFloats | kShortIntegers}};

}  // namespace aivsim::ascendc::library
