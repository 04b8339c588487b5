// Rounding of an exact binary number to any IEEE-style format, in any of the hardware's modes.
#pragma once

#include <cstdint>

namespace aivsim::isa {

enum class Rounding : uint8_t { nearest_even, down, up, nearest_away, toward_zero, to_odd };

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr uint64_t sign_bit() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  constexpr uint64_t infinity() const { return ((uint64_t{1} << exponent_bits) - 1) << fraction_bits; }
  constexpr uint64_t quiet_bit() const { return uint64_t{1} << (fraction_bits - 1); }
};

inline constexpr FloatFormat kBinary16{5, 10}, kBrain16{8, 7}, kBinary32{8, 23}, kBinary64{11, 52};

// `magnitude` without its low `dropped` bits, rounded.
constexpr uint64_t shift_rounded(uint64_t magnitude, int dropped, bool negative, Rounding rounding) {
  const uint64_t kept = dropped < 64 ? magnitude >> dropped : 0;
  const uint64_t rest = dropped < 64 ? magnitude - (kept << dropped) : magnitude;
  if (rest == 0) return kept;
  const uint64_t tie = dropped <= 64 ? uint64_t{1} << (dropped - 1) : 0;
  const bool above_tie = tie != 0 && rest > tie;
  switch (rounding) {
    case Rounding::nearest_even: return kept + (above_tie || (rest == tie && (kept & 1) != 0) ? 1 : 0);
    case Rounding::nearest_away: return kept + (above_tie || rest == tie ? 1 : 0);
    case Rounding::down: return kept + (negative ? 1 : 0);
    case Rounding::up: return kept + (negative ? 0 : 1);
    case Rounding::to_odd: return kept | 1;
    case Rounding::toward_zero: break;
  }
  return kept;
}

// The encoding of magnitude * 2^exponent.
constexpr uint64_t encode(FloatFormat format, bool negative, uint64_t magnitude, int exponent, Rounding rounding) {
  const uint64_t sign = negative ? format.sign_bit() : 0;
  if (magnitude == 0) return sign;
  const int leading = exponent + 63 - __builtin_clzll(magnitude);
  const int scale = leading > -format.bias() ? leading : 1 - format.bias();
  const int dropped = scale - format.fraction_bits - exponent;
  const uint64_t significand =
      dropped > 0 ? shift_rounded(magnitude, dropped, negative, rounding) : magnitude << -dropped;
  // The hidden bit, and a carry out of the fraction, add themselves to the exponent field.
  const uint64_t encoded = (static_cast<uint64_t>(scale + format.bias() - 1) << format.fraction_bits) + significand;
  if (encoded < format.infinity()) return sign | encoded;
  const bool to_infinity = rounding == Rounding::nearest_even || rounding == Rounding::nearest_away ||
                           rounding == (negative ? Rounding::down : Rounding::up);
  return sign | (to_infinity ? format.infinity() : format.infinity() - 1);
}

// From one format to another. A NaN comes out quiet, with its sign and the top of its payload.
constexpr uint64_t recode(FloatFormat to, FloatFormat from, uint64_t encoded, Rounding rounding) {
  const bool negative = (encoded & from.sign_bit()) != 0;
  const uint64_t hidden_bit = uint64_t{1} << from.fraction_bits;
  const uint64_t fraction = encoded & (hidden_bit - 1);
  if ((encoded & from.infinity()) == from.infinity()) {
    const uint64_t payload = fraction << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
    return (negative ? to.sign_bit() : 0) | to.infinity() | (fraction != 0 ? to.quiet_bit() | payload : 0);
  }
  const auto field = static_cast<int>((encoded & from.infinity()) >> from.fraction_bits);
  const int exponent = (field != 0 ? field : 1) - from.bias() - from.fraction_bits;
  return encode(to, negative, field != 0 ? fraction | hidden_bit : fraction, exponent, rounding);
}

template <typename Integer>
constexpr uint64_t encode_integer(FloatFormat format, Integer value, Rounding rounding) {
  const bool negative = !(value > Integer{}) && value != Integer{};
  const auto wide = static_cast<uint64_t>(value);
  return encode(format, negative, negative ? 0 - wide : wide, 0, rounding);
}

}  // namespace aivsim::isa
