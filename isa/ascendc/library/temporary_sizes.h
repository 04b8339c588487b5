// How much temporary space host code must set aside for each library call. The sizes are those of this library's
// algorithms on the chip being simulated.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/library.h"
#include "isa/ascendc/library/platform.h"
#include "isa/ascendc/library/shape.h"

namespace aivsim::ascendc::library {

inline ScratchBytes float_scratch(const Function& function, const ge::Shape& shape, uint32_t element_bytes) {
  const isa::ElementType type = element_bytes == 2 ? isa::ElementType::float16 : isa::ElementType::float32;
  return scratch_bytes(function, type, shape.GetShapeSize());
}

// The same need as so many buffers of the tensor's size, and some bytes more.
inline void tell_factors(const Function& function, uint32_t element_bytes, uint32_t& buffers, uint32_t& extra_bytes) {
  constexpr uint32_t kElements = 1024;
  const auto need = [&](int64_t count) { return float_scratch(function, ge::Shape({count}), element_bytes).most; };
  const uint32_t growth = need(2 * kElements) - need(kElements);
  buffers = static_cast<uint32_t>(divide_up(growth, int64_t{kElements} * (element_bytes == 2 ? 2 : 4)));
  extra_bytes = need(0);
}

inline const ge::Shape& larger(const ge::Shape& a, const ge::Shape& b) {
  return a.GetShapeSize() > b.GetShapeSize() ? a : b;
}

// A shape as a matrix whose rows are its last axis.
inline int64_t columns_of(const ge::Shape& shape) { return shape.GetDim(shape.GetDimNum() - 1); }
inline int64_t rows_of(const ge::Shape& shape) {
  return columns_of(shape) != 0 ? shape.GetShapeSize() / columns_of(shape) : 0;
}

}  // namespace aivsim::ascendc::library

namespace AscendC {

#define AIVSIM_LIBRARY aivsim::ascendc::library
#define AIVSIM_SIZES uint32_t &maximum, uint32_t &minimum
#define AIVSIM_PLATFORM const platform_ascendc::PlatformAscendC& /*platform*/
// A further argument is a parameter that comes first.
#define AIVSIM_SIZES_OF(Name, function, ...)                                                                         \
  inline bool Name(__VA_ARGS__ __VA_OPT__(, ) const ge::Shape& shape, uint32_t element_bytes, bool /*reuse_source*/, \
                   AIVSIM_SIZES) {                                                                                   \
    float_scratch(AIVSIM_LIBRARY::function, shape, element_bytes).tell(maximum, minimum);                            \
    return true;                                                                                                     \
  }
#define AIVSIM_SIZES_AND_FACTORS(Name, function, ...)                                                              \
  AIVSIM_SIZES_OF(Get##Name##MaxMinTmpSize, function __VA_OPT__(, ) __VA_ARGS__)                                   \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ __VA_OPT__(, ) uint32_t element_bytes, uint32_t& buffers, \
                                             uint32_t& extra_bytes) {                                              \
    tell_factors(AIVSIM_LIBRARY::function, element_bytes, buffers, extra_bytes);                                   \
  }
#define AIVSIM_PLAIN(Name) AIVSIM_SIZES_AND_FACTORS(Name, k##Name)
#define AIVSIM_WITH_PLATFORM(Name) AIVSIM_SIZES_AND_FACTORS(Name, k##Name, AIVSIM_PLATFORM)

AIVSIM_PLAIN(Floor)
AIVSIM_PLAIN(Ceil)
AIVSIM_PLAIN(Trunc)
AIVSIM_PLAIN(Frac)
AIVSIM_PLAIN(Fmod)
AIVSIM_PLAIN(Axpy)
AIVSIM_PLAIN(Clamp)
AIVSIM_PLAIN(Sin)
AIVSIM_PLAIN(Cos)
AIVSIM_PLAIN(Tan)
AIVSIM_PLAIN(Asin)
AIVSIM_PLAIN(Acos)
AIVSIM_PLAIN(Atan)
AIVSIM_PLAIN(Hypot)
AIVSIM_PLAIN(Exp)
AIVSIM_PLAIN(Log)
AIVSIM_PLAIN(Log2)
AIVSIM_PLAIN(Log10)
AIVSIM_PLAIN(Sinh)
AIVSIM_PLAIN(Cosh)
AIVSIM_PLAIN(Tanh)
AIVSIM_PLAIN(Asinh)
AIVSIM_PLAIN(Acosh)
AIVSIM_PLAIN(Atanh)
AIVSIM_PLAIN(Erf)
AIVSIM_PLAIN(Erfc)
AIVSIM_PLAIN(Sigmoid)
AIVSIM_PLAIN(ReGlu)
AIVSIM_WITH_PLATFORM(Round)
AIVSIM_WITH_PLATFORM(Rint)
AIVSIM_WITH_PLATFORM(Fma)
AIVSIM_WITH_PLATFORM(BitwiseAnd)
AIVSIM_WITH_PLATFORM(BitwiseOr)
AIVSIM_WITH_PLATFORM(BitwiseXor)
AIVSIM_WITH_PLATFORM(BitwiseNot)
AIVSIM_WITH_PLATFORM(Where)
AIVSIM_WITH_PLATFORM(LogicalAnd)
AIVSIM_WITH_PLATFORM(LogicalOr)
AIVSIM_WITH_PLATFORM(LogicalXor)
AIVSIM_WITH_PLATFORM(LogicalNot)
AIVSIM_WITH_PLATFORM(IsInf)
AIVSIM_WITH_PLATFORM(IsNan)
AIVSIM_SIZES_AND_FACTORS(LogicalAnds, kLogicalAnd, AIVSIM_PLATFORM)
AIVSIM_SIZES_AND_FACTORS(LogicalOrs, kLogicalOr, AIVSIM_PLATFORM)
AIVSIM_SIZES_AND_FACTORS(SinCos, kSinOfSinCos, AIVSIM_PLATFORM)
AIVSIM_SIZES_AND_FACTORS(Sin, kSin, const SinConfig& /*config*/)
AIVSIM_SIZES_AND_FACTORS(Cos, kCos, const CosConfig& /*config*/)
AIVSIM_SIZES_AND_FACTORS(GeGLU, kGeGlu)
AIVSIM_SIZES_OF(GetSiluTmpSize, kSilu)
AIVSIM_SIZES_OF(GetSwishTmpSize, kSwish)

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, AIVSIM_SIZES,
                                   bool /*reuse_source*/) {
  float_scratch(AIVSIM_LIBRARY::kSwiGlu, shape, element_bytes).tell(maximum, minimum);
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, AIVSIM_SIZES) {
  float_scratch(AIVSIM_LIBRARY::kGelu, shape, element_bytes).tell(maximum, minimum);
}

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t element_bytes) {
  return float_scratch(AIVSIM_LIBRARY::kGelu, shape, element_bytes).most;
}

inline uint32_t GetGeluMinTmpSize(const ge::Shape& shape, uint32_t element_bytes) {
  return float_scratch(AIVSIM_LIBRARY::kGelu, shape, element_bytes).least;
}

inline void GetXorMaxMinTmpSize(const ge::Shape& shape, uint32_t /*element_bytes*/, bool /*reuse_source*/,
                                AIVSIM_SIZES) {
  scratch_bytes(AIVSIM_LIBRARY::kXor, aivsim::isa::ElementType::int16, shape.GetShapeSize()).tell(maximum, minimum);
}

inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool is_integer,
                                  uint32_t element_bytes, bool /*reuse_source*/, AIVSIM_SIZES) {
  const ge::Shape& shape = AIVSIM_LIBRARY::larger(base, exponent);
  (is_integer ? scratch_bytes(AIVSIM_LIBRARY::kPower, aivsim::isa::ElementType::int32, shape.GetShapeSize())
              : float_scratch(AIVSIM_LIBRARY::kPower, shape, element_bytes))
      .tell(maximum, minimum);
}

inline void GetSignMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, bool /*reuse_source*/, AIVSIM_SIZES) {
  constexpr uint32_t kBuffers = 3;
  const auto whole = static_cast<uint32_t>(kBuffers * shape.GetShapeSize() * element_bytes);
  minimum = kBuffers * aivsim::isa::kRepeatBytes;
  maximum = whole > minimum ? whole : minimum;
}

#define AIVSIM_REDUCTION(Name)                                                                                 \
  inline void Get##Name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,       \
                                       bool /*padded*/, bool reuse_source, AIVSIM_SIZES) {                     \
    const auto needed =                                                                                        \
        AIVSIM_LIBRARY::reduction_scratch(pattern, shape.GetDim(0), shape.GetDim(1), GetSizeByDataType(type)); \
    (reuse_source ? AIVSIM_LIBRARY::ScratchBytes{} : needed).tell(maximum, minimum);                           \
  }
AIVSIM_REDUCTION(ReduceSum)
AIVSIM_REDUCTION(ReduceMean)
AIVSIM_REDUCTION(ReduceMax)
AIVSIM_REDUCTION(ReduceMin)
AIVSIM_REDUCTION(ReduceAny)
AIVSIM_REDUCTION(ReduceAll)

inline void GetSumMaxMinTmpSize(uint32_t count, uint32_t element_bytes, bool /*reuse_source*/, AIVSIM_SIZES) {
  AIVSIM_LIBRARY::reduction_scratch(ReducePattern::AR, 1, count, element_bytes).tell(maximum, minimum);
}

inline void GetMeanMaxMinTmpSize(uint32_t count, uint32_t element_bytes, uint32_t accumulator_bytes, bool reuse_source,
                                 AIVSIM_SIZES) {
  if (accumulator_bytes == element_bytes)
    return GetSumMaxMinTmpSize(count, element_bytes, reuse_source, maximum, minimum);
  maximum = minimum = AIVSIM_LIBRARY::widened_mean_scratch(count);
}

inline void GetCumSumMaxMinTmpSize(const ge::Shape& shape, uint32_t /*element_bytes*/, bool last_axis,
                                   bool /*reuse_source*/, AIVSIM_SIZES) {
  AIVSIM_LIBRARY::running_sum_scratch(last_axis, shape.GetDim(0), shape.GetDim(1)).tell(maximum, minimum);
}

inline void GetBroadCastMaxMinTmpSize(AIVSIM_PLATFORM, const ge::Shape& src, const ge::Shape& dst,
                                      uint32_t element_bytes, bool /*reuse_source*/, AIVSIM_SIZES) {
  const int64_t rows = src.GetShapeSize();
  maximum = minimum = 0;
  if (rows == 0 || AIVSIM_LIBRARY::columns_of(src) != 1) return;
  AIVSIM_LIBRARY::broadcast_scratch(rows, dst.GetShapeSize() / rows, element_bytes).tell(maximum, minimum);
}

#define AIVSIM_QUANTIZATION(Name, ...)                                                                      \
  inline void Get##Name##MaxMinTmpSize(const ge::Shape& shape, __VA_ARGS__, AIVSIM_SIZES) {                 \
    AIVSIM_LIBRARY::quantization_scratch(AIVSIM_LIBRARY::rows_of(shape), AIVSIM_LIBRARY::columns_of(shape)) \
        .tell(maximum, minimum);                                                                            \
  }
#define AIVSIM_ANTIQUANTIZATION(Name) \
  AIVSIM_QUANTIZATION(Name, const ge::Shape& /*scale*/, bool /*transposed*/, ge::DataType /*src*/, ge::DataType /*dst*/)
AIVSIM_QUANTIZATION(AscendQuant, uint32_t /*element_bytes*/)
AIVSIM_QUANTIZATION(Quantize, uint32_t /*element_bytes*/)
AIVSIM_QUANTIZATION(AscendDequant, uint32_t /*element_bytes*/)
AIVSIM_QUANTIZATION(Dequantize, uint32_t /*element_bytes*/)
AIVSIM_ANTIQUANTIZATION(AscendAntiQuant)
AIVSIM_ANTIQUANTIZATION(AntiQuantize)

inline void GetDropOutMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, bool /*reuse_source*/,
                                    AIVSIM_SIZES) {
  AIVSIM_LIBRARY::filter_scratch(shape.GetShapeSize(), element_bytes, 1).tell(maximum, minimum);
}

// One of the first two shapes is that of the number.
#define AIVSIM_SELECTION(Name)                                                                                      \
  inline void Get##Name##MaxMinTmpSize(const ge::Shape& first, const ge::Shape& second, uint32_t element_bytes,     \
                                       const ge::Shape& /*mask*/, uint32_t mask_bytes, bool /*reuse_mask*/,         \
                                       AIVSIM_SIZES) {                                                              \
    AIVSIM_LIBRARY::filter_scratch(AIVSIM_LIBRARY::larger(first, second).GetShapeSize(), element_bytes, mask_bytes) \
        .tell(maximum, minimum);                                                                                    \
  }
AIVSIM_SELECTION(Select)
AIVSIM_SELECTION(SelectWithBytesMask)

inline void GetArangeMaxMinTmpSize(AIVSIM_SIZES) { maximum = minimum = 0; }
inline void GetArithProgressionMaxMinTmpSize(AIVSIM_SIZES) { GetArangeMaxMinTmpSize(maximum, minimum); }

#undef AIVSIM_LIBRARY
#undef AIVSIM_SIZES
#undef AIVSIM_PLATFORM
#undef AIVSIM_SIZES_OF
#undef AIVSIM_SIZES_AND_FACTORS
#undef AIVSIM_PLAIN
#undef AIVSIM_WITH_PLATFORM
#undef AIVSIM_REDUCTION
#undef AIVSIM_QUANTIZATION
#undef AIVSIM_ANTIQUANTIZATION
#undef AIVSIM_SELECTION

}  // namespace AscendC
