// What each operation does to one lane. Integers wrap; floating types arrive as float.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace aivsim::semantics::rules {

// Wide enough that integer promotion cannot make its arithmetic signed.
template <typename T>
using Modular =
    std::conditional_t<std::is_floating_point_v<T>, T, std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>;

template <typename T>
inline constexpr uint32_t kWidth = sizeof(T) * 8;

template <typename T>
T add(T a, T b) {
  return static_cast<T>(static_cast<Modular<T>>(a) + static_cast<Modular<T>>(b));
}

template <typename T>
T sub(T a, T b) {
  return static_cast<T>(static_cast<Modular<T>>(a) - static_cast<Modular<T>>(b));
}

template <typename T>
T mul(T a, T b) {
  return static_cast<T>(static_cast<Modular<T>>(a) * static_cast<Modular<T>>(b));
}

template <typename T>
T neg(T a) {
  return sub<T>(0, a);
}

// An integer divided by zero has every bit set.
template <typename T>
T div(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return static_cast<T>(-1);
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return neg(a);
  }
  return static_cast<T>(a / b);
}

template <typename T>
T reciprocal(T a) {
  return div<T>(1, a);
}

template <typename T>
T abs(T a) {
  return a < 0 ? neg(a) : a;
}

// Negation and magnitude of a floating type touch only the sign, even of a NaN.
template <typename Bits>
Bits flip_sign(Bits a) {
  return static_cast<Bits>(a ^ (Bits{1} << (kWidth<Bits> - 1)));
}

template <typename Bits>
Bits clear_sign(Bits a) {
  return static_cast<Bits>(a & ~(Bits{1} << (kWidth<Bits> - 1)));
}

// NaN wins, and +0 is above -0.
template <typename T>
T max(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    const float tied = std::bit_cast<float>(std::bit_cast<uint32_t>(a) & std::bit_cast<uint32_t>(b));
    return a > b ? a : a < b ? b : a == b ? tied : a + b;
  } else {
    return a > b ? a : b;
  }
}

template <typename T>
T min(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return -max(-a, -b);
  } else {
    return a < b ? a : b;
  }
}

template <typename T>
T relu(T a) {
  return a <= 0 ? 0 : a;
}

template <typename T>
T add_relu(T a, T b) {
  return relu(add(a, b));
}

template <typename T>
T sub_relu(T a, T b) {
  return relu(sub(a, b));
}

inline float leaky_relu(float a, float b) { return a < 0 ? a * b : a; }

template <typename T>
T abs_diff(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return __builtin_fabsf(a - b);
  } else {
    return abs(sub(a, b));
  }
}

inline uint8_t bit_not(uint8_t a) { return static_cast<uint8_t>(~a); }
inline uint8_t bit_and(uint8_t a, uint8_t b) { return a & b; }
inline uint8_t bit_or(uint8_t a, uint8_t b) { return a | b; }
inline uint8_t bit_xor(uint8_t a, uint8_t b) { return a ^ b; }

// A count that is negative, or the width or more, shifts everything out.
template <typename T>
T shift_left(T a, std::make_unsigned_t<T> count) {
  return count < kWidth<T> ? static_cast<T>(static_cast<Modular<T>>(a) << (count % kWidth<T>)) : T{0};
}

template <typename T>
T shift_right(T a, std::make_unsigned_t<T> count) {
  const auto sign = static_cast<T>(a >> (kWidth<T> - 1) >> 1);
  return count < kWidth<T> ? static_cast<T>(a >> (count % kWidth<T>)) : sign;
}

template <typename T>
T shift_right_rounded(T a, std::make_unsigned_t<T> count) {
  return count == 0 ? a : add<T>(shift_right(a, count), shift_right(a, count - 1) & 1);
}

template <typename T>
T mul_add(T a, T b, T c) {
  if constexpr (std::is_floating_point_v<T>) {
    return __builtin_fmaf(a, b, c);
  } else {
    return add(mul(a, b), c);
  }
}

// For operands that were 16-bit. Their product is exact in float; rounding the sum to odd leaves the one real rounding
// to the narrowing that follows.
inline float short_mul_add(float a, float b, float c) {
  const float product = a * b;
  const float sum = product + c;
  const float from_c = sum - product;
  const float error = (product - (sum - from_c)) + (c - from_c);
  const auto encoded = std::bit_cast<uint32_t>(sum);
  const uint32_t truncated = (error < 0) != (sum < 0) ? encoded - 1 : encoded;
  return __builtin_fabsf(error) > 0 ? std::bit_cast<float>(truncated | 1) : sum;
}

inline float sqrt(float a) { return __builtin_sqrtf(a); }
inline float rsqrt(float a) { return static_cast<float>(1 / __builtin_sqrt(a)); }

// The two series below are summed in double and without a library, so that they vectorise, give the same bits on every
// host, and are nearly always the correctly rounded result.
inline constexpr double kLn2 = 0x1.62e42fefa39efp-1;

inline float exp(float a) {
  constexpr double kToInteger = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
  const double x = a < -110.F ? -110.F : a > 90.F ? 90.F : a;
  const double shifted = x * (1 / kLn2) + kToInteger;
  const double r = x - (shifted - kToInteger) * kLn2;
  const double r2 = r * r, r4 = r2 * r2;
  const double low = (1 + r) + r2 * (1. / 2 + r * (1. / 6));
  const double middle = (1. / 24 + r * (1. / 120)) + r2 * (1. / 720 + r * (1. / 5040));
  const double series = low + r4 * (middle + r4 * (1. / 40320 + r * (1. / 362880)));
  const auto power_of_two = std::bit_cast<double>((std::bit_cast<uint64_t>(shifted) + 1023) << 52);
  return static_cast<float>(series * power_of_two);
}

inline float exp_diff(float a, float b) { return exp(a - b); }

// a = m * 2^e with m near 1, and log(m) = 2 atanh((m - 1) / (m + 1)).
inline float log(float a) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  constexpr int32_t kRootHalf = 0x3f3504f3;
  const bool tiny = a < 0x1p-100F;
  const auto encoded = std::bit_cast<int32_t>(tiny ? a * 0x1p32F : a) & 0x7fffffff;
  const int32_t exponent = (encoded - kRootHalf) >> 23;
  const double m = std::bit_cast<float>(encoded - exponent * (1 << 23));
  const double s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
  const double series =
      (2 + s2 * (2. / 3)) + s4 * ((2. / 5 + s2 * (2. / 7)) + s4 * (2. / 9 + s2 * (2. / 11) + s4 * (2. / 13)));
  const auto result = static_cast<float>((exponent - (tiny ? 32 : 0)) * kLn2 + s * series);
  const float special = a == 0 ? -kInfinity : a < 0 ? std::numeric_limits<float>::quiet_NaN() : a;
  return (static_cast<int>(a > 0) & static_cast<int>(a < kInfinity)) != 0 ? result : special;
}

}  // namespace aivsim::semantics::rules
