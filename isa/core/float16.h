// The two 16-bit floating types as kernels use them on the scalar unit and the host.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/core/rounding.h"

namespace aivsim::isa {

template <int ExponentBits>
struct ShortFloat {
  static constexpr FloatFormat kFormat{ExponentBits, 15 - ExponentBits};

  uint16_t encoded;

  ShortFloat() = default;
  template <typename T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  constexpr ShortFloat(T value) : encoded(nearest(value)) {}
  template <int OtherBits>
  constexpr explicit ShortFloat(ShortFloat<OtherBits> other) : ShortFloat(static_cast<float>(other)) {}

  static constexpr ShortFloat from_encoding(uint16_t raw) { return __builtin_bit_cast(ShortFloat, raw); }

  constexpr operator float() const {
    const uint32_t magnitude = encoded & 0x7fffU;
    if (magnitude >= kSmallestNormal && magnitude < kInfinity)
      return __builtin_bit_cast(float, (encoded & 0x8000U) << 16 | ((magnitude << kExtraBits) + kExtraBias));
    return __builtin_bit_cast(float, static_cast<uint32_t>(recode(kBinary32, kFormat, encoded, Rounding::toward_zero)));
  }

  constexpr ShortFloat operator-() const { return from_encoding(encoded ^ 0x8000U); }
  constexpr ShortFloat& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
  constexpr ShortFloat& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
  constexpr ShortFloat& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
  constexpr ShortFloat& operator/=(float other) { return *this = static_cast<float>(*this) / other; }

 private:
  // A normal number goes to and from float by moving its fields.
  static constexpr uint32_t kSmallestNormal = 1U << kFormat.fraction_bits, kInfinity = kFormat.infinity();
  static constexpr uint32_t kExtraBits = kBinary32.fraction_bits - kFormat.fraction_bits;
  static constexpr uint32_t kExtraBias = (kBinary32.bias() - kFormat.bias()) << kBinary32.fraction_bits;

  template <typename T>
  static constexpr uint16_t nearest(T value) {
    if constexpr (std::is_same_v<T, float>) {
      const auto wide = __builtin_bit_cast(uint32_t, value);
      const uint32_t moved = (wide & 0x7fffffffU) - kExtraBias, kept = moved >> kExtraBits;
      if (kept >= kSmallestNormal && kept < kInfinity) {
        const uint32_t below_tie = (1U << (kExtraBits - 1)) - 1;
        return static_cast<uint16_t>((wide >> 16 & 0x8000U) | (moved + below_tie + (kept & 1)) >> kExtraBits);
      }
    }
    if constexpr (std::is_floating_point_v<T>) {
      const auto wide = __builtin_bit_cast(uint64_t, static_cast<double>(value));
      return static_cast<uint16_t>(recode(kFormat, kBinary64, wide, Rounding::nearest_even));
    } else {
      return static_cast<uint16_t>(encode_integer(kFormat, value, Rounding::nearest_even));
    }
  }
};

// Templates, so that they match only when both sides have the type; mixed arithmetic goes through float.
template <int E>
constexpr ShortFloat<E> operator+(ShortFloat<E> a, ShortFloat<E> b) {
  return a += b;
}
template <int E>
constexpr ShortFloat<E> operator-(ShortFloat<E> a, ShortFloat<E> b) {
  return a -= b;
}
template <int E>
constexpr ShortFloat<E> operator*(ShortFloat<E> a, ShortFloat<E> b) {
  return a *= b;
}
template <int E>
constexpr ShortFloat<E> operator/(ShortFloat<E> a, ShortFloat<E> b) {
  return a /= b;
}

using Float16 = ShortFloat<5>;
using BFloat16 = ShortFloat<8>;

}  // namespace aivsim::isa
