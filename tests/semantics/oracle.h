// Arithmetic worked out the slow way, sharing nothing with the simulator: values are long doubles, and rounding weighs
// the distances to the two neighbours.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "isa/core/opcode.h"
#include "isa/semantics/host_vectors.h"

namespace aivsim::test {

using Exact = long double;
using isa::ElementType;
using isa::Rounding;

inline constexpr Rounding kRoundings[] = {Rounding::nearest_even, Rounding::down,        Rounding::up,
                                          Rounding::nearest_away, Rounding::toward_zero, Rounding::to_odd};

inline int fraction_bits(ElementType type) {
  return type == ElementType::float16 ? 10 : type == ElementType::bfloat16 ? 7 : 23;
}

// An exponent field of all ones is read as a number too: the first value beyond the range.
inline Exact magnitude_of(ElementType type, uint64_t encoded) {
  const int fraction = fraction_bits(type), bias = type == ElementType::float16 ? 15 : 127;
  const int field = static_cast<int>(encoded >> fraction);
  const auto digits = static_cast<Exact>(encoded % (1U << fraction) + (field > 0 ? 1U << fraction : 0));
  return std::ldexp(digits, std::max(field, 1) - bias - fraction);
}

inline uint64_t sign_bit(ElementType type) { return uint64_t{1} << (bits(type) - 1); }
inline uint64_t infinity_of(ElementType type) { return sign_bit(type) - (uint64_t{1} << fraction_bits(type)); }

inline Exact value_of(ElementType type, uint64_t encoded) {
  const bool negative = (encoded & sign_bit(type)) != 0;
  if (info(type).kind == isa::NumberKind::unsigned_integer) return static_cast<Exact>(encoded);
  if (is_integer(type)) return static_cast<Exact>(encoded) - (negative ? 2 * static_cast<Exact>(sign_bit(type)) : 0);
  const uint64_t rest = encoded & ~sign_bit(type);
  const Exact magnitude = rest > infinity_of(type)    ? NAN
                          : rest == infinity_of(type) ? INFINITY
                                                      : magnitude_of(type, rest);
  return negative ? -magnitude : magnitude;
}

// Whether a magnitude between two neighbours goes to the upper one.
inline bool rounds_up(Exact above_lower, Exact below_upper, bool lower_is_odd, bool negative, Rounding rounding) {
  if (above_lower == 0) return false;
  switch (rounding) {
    case Rounding::nearest_even: return above_lower > below_upper || (above_lower == below_upper && lower_is_odd);
    case Rounding::nearest_away: return above_lower >= below_upper;
    case Rounding::down: return negative;
    case Rounding::up: return !negative;
    case Rounding::to_odd: return !lower_is_odd;
    default: return false;
  }
}

inline Exact integral(Exact value, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  const Exact size = std::fabs(value), lower = std::floor(size);
  const bool up = rounds_up(size - lower, lower + 1 - size, std::fmod(lower, 2) == 1, value < 0, rounding);
  return std::copysign(lower + (up ? 1 : 0), value);
}

inline uint64_t round_to_float(ElementType type, Exact value, Rounding rounding) {
  const uint64_t sign = std::signbit(value) ? sign_bit(type) : 0, infinity = infinity_of(type);
  if (!std::isfinite(value)) return sign | infinity | (std::isnan(value) ? 1 : 0);
  const Exact size = std::fabs(value);
  // Encodings are in the order of their values.
  uint64_t lower = 0;
  if (size > 0) {
    const int fraction = fraction_bits(type), lowest = type == ElementType::float16 ? -14 : -126;
    const int exponent = std::max(std::ilogb(size), lowest);
    lower = std::min((static_cast<uint64_t>(exponent - lowest) << fraction) +
                         static_cast<uint64_t>(std::ldexp(size, fraction - exponent)),
                     infinity - 1);
  }
  return sign | (lower + (rounds_up(size - magnitude_of(type, lower), magnitude_of(type, lower + 1) - size,
                                    lower % 2 == 1, sign != 0, rounding)
                              ? 1
                              : 0));
}

inline uint64_t wrap_to_integer(ElementType type, Exact value) {
  const Exact modulus = 2 * static_cast<Exact>(sign_bit(type));
  const Exact residue = std::fmod(value, modulus);
  return static_cast<uint64_t>(residue < 0 ? residue + modulus : residue);
}

inline uint64_t clamp_to_integer(ElementType type, Exact value) {
  const auto half_range = static_cast<Exact>(sign_bit(type));
  const Exact lowest = info(type).kind == isa::NumberKind::signed_integer ? -half_range : 0;
  return std::isnan(value) ? 0 : wrap_to_integer(type, std::clamp(value, lowest, lowest + 2 * half_range - 1));
}

// Elements of one type, as their encodings.
struct Lanes {
  Lanes(ElementType element, size_t count) : type(element), raw(count * bytes(element)) {}

  size_t size() const { return raw.size() / bytes(type); }
  uint64_t operator[](size_t i) const {
    uint64_t encoded = 0;
    std::memcpy(&encoded, &raw[i * bytes(type)], bytes(type));
    return encoded;
  }
  void set(size_t i, uint64_t encoded) { std::memcpy(&raw[i * bytes(type)], &encoded, bytes(type)); }

  ElementType type;
  std::vector<uint8_t> raw;
};

// The first lane that differs, any NaN standing for any other; or the number of lanes.
inline size_t first_difference(const Lanes& got, const Lanes& wanted) {
  if (got.raw == wanted.raw) return got.size();
  const uint64_t magnitude = ~sign_bit(got.type),
                 infinity = is_floating(got.type) ? infinity_of(got.type) : ~uint64_t{0};
  for (size_t i = 0; i < got.size(); ++i) {
    const uint64_t a = got[i], b = wanted[i];
    if (a != b && ((a & magnitude) <= infinity || (b & magnitude) <= infinity)) return i;
  }
  return got.size();
}

// Runs `check` with each vector width that this host has.
template <typename Check>
void on_every_width(Check check) {
  const semantics::HostVectors widest = semantics::host_vectors;
  for (int width = 0; width <= static_cast<int>(widest); ++width) {
    semantics::host_vectors = static_cast<semantics::HostVectors>(width);
    check();
  }
}

}  // namespace aivsim::test
