// The extreme values of an element type, as scalars or spread over a tensor.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/lanewise.h"

namespace aivsim::ascendc {

// Encodings. An integer type has only the first three.
template <typename T>
struct Extremes {
  static constexpr bool kFloating = is_floating(isa::element_type_of<T>());
  static constexpr isa::FloatFormat kFormat = std::is_same_v<T, half> ? isa::kBinary16
                                              : sizeof(T) == 2        ? isa::kBrain16
                                              : sizeof(T) == 4        ? isa::kBinary32
                                                                      : isa::kBinary64;
  static constexpr uint64_t kSign = kFloating || std::is_signed_v<T> ? uint64_t{1} << (8 * sizeof(T) - 1) : 0;

  static constexpr uint64_t kMax = (kFloating ? kFormat.infinity() : kSign) - 1;
  static constexpr uint64_t kLowest = kFloating ? kSign | kMax : kSign;
  static constexpr uint64_t kMin = kFloating ? uint64_t{1} << kFormat.fraction_bits : kLowest;

  static constexpr T decode(uint64_t encoded) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(encoded);
    } else {
      using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
      return __builtin_bit_cast(T, static_cast<Bits>(encoded));
    }
  }
};

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename T>
class NumericLimits {
  using Extremes = aivsim::ascendc::Extremes<T>;
  static constexpr uint64_t kInfinity = Extremes::kFormat.infinity(), kQuiet = Extremes::kFormat.quiet_bit();

 public:
#define AIVSIM_LIMIT(Name, exists, encoded)                         \
  static constexpr T Name() {                                       \
    static_assert(exists, #Name " exists only for floating types"); \
    return Extremes::decode(encoded);                               \
  }                                                                 \
  static void Name(const LocalTensor<T>& dst, int64_t count, AIVSIM_CALLER) { Duplicate(dst, Name(), count, site); }
  AIVSIM_LIMIT(Max, true, Extremes::kMax)
  AIVSIM_LIMIT(Lowest, true, Extremes::kLowest)
  AIVSIM_LIMIT(Min, true, Extremes::kMin)
  AIVSIM_LIMIT(DeNormMin, Extremes::kFloating, 1)
  AIVSIM_LIMIT(Infinity, Extremes::kFloating, kInfinity)
  AIVSIM_LIMIT(NegativeInfinity, Extremes::kFloating, Extremes::kSign | kInfinity)
  AIVSIM_LIMIT(QuietNaN, Extremes::kFloating, kInfinity | kQuiet)
  AIVSIM_LIMIT(SignalingNaN, Extremes::kFloating, kInfinity | kQuiet / 2)
#undef AIVSIM_LIMIT
};

}  // namespace AscendC
