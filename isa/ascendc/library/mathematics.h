// The library's mathematical and activation functions.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/elementwise.h"

namespace AscendC {

#define AIVSIM_UNARY(Name) AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD), Name, k##Name, (AIVSIM_ONE_TENSOR), (src), 0)
AIVSIM_UNARY(Floor)
AIVSIM_UNARY(Ceil)
AIVSIM_UNARY(Trunc)
AIVSIM_UNARY(Round)
AIVSIM_UNARY(Frac)
AIVSIM_UNARY(Log)
AIVSIM_UNARY(Log2)
AIVSIM_UNARY(Log10)
AIVSIM_UNARY(Tan)
AIVSIM_UNARY(Asin)
AIVSIM_UNARY(Acos)
AIVSIM_UNARY(Sinh)
AIVSIM_UNARY(Cosh)
AIVSIM_UNARY(Asinh)
AIVSIM_UNARY(Acosh)
AIVSIM_UNARY(Atanh)
AIVSIM_UNARY(Erfc)
AIVSIM_UNARY(Sigmoid)
#undef AIVSIM_UNARY

// The second algorithm of each is the 950's more accurate one.
#define AIVSIM_ALGORITHMS(Name, standard, first, second) \
  enum class Name##Algo{first, second};                  \
  struct Name##Config {                                  \
    Name##Algo algo = Name##Algo::first;                 \
  };                                                     \
  inline constexpr Name##Config standard;
#define AIVSIM_CONFIGURED_UNARY(Name, standard, first, second)                                                       \
  AIVSIM_ALGORITHMS(Name, standard, first, second)                                                                   \
  AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD, const Name##Config& Config = (standard)), Name, k##Name, (AIVSIM_ONE_TENSOR), \
                   (src), Config.algo)
AIVSIM_CONFIGURED_UNARY(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
AIVSIM_CONFIGURED_UNARY(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
AIVSIM_CONFIGURED_UNARY(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
AIVSIM_CONFIGURED_UNARY(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
AIVSIM_CONFIGURED_UNARY(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
#undef AIVSIM_CONFIGURED_UNARY

AIVSIM_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
#undef AIVSIM_ALGORITHMS
#define AIVSIM_POWER(parameters, sources)                                                                          \
  AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD, const PowerConfig& Config = defaultPowerConfig), Power, kPower, parameters, \
                   sources, Config.algo)
AIVSIM_POWER((AIVSIM_TWO_TENSORS), (src, other))
AIVSIM_POWER((AIVSIM_ONE_TENSOR, std::type_identity_t<T> exponent), (src, aivsim::ascendc::source_of<T>(exponent)))
AIVSIM_POWER((std::type_identity_t<T> base, AIVSIM_ONE_TENSOR), (aivsim::ascendc::source_of<T>(base), src))
#undef AIVSIM_POWER

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD, const FmodConfig& Config = DEFAULT_FMOD_CONFIG), Fmod, kFmod, (AIVSIM_TWO_TENSORS),
                 (src, other), Config.algo == FmodAlgo::NORMAL ? 0 : Config.iterationNum)

AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD), Hypot, kHypot, (AIVSIM_TWO_TENSORS), (src, other), 0)
AIVSIM_COUNTED_FORMS((typename T, uint8_t Terms, bool ReuseSource = false), Exp, exp_with(Terms), (AIVSIM_ONE_TENSOR),
                     (src), Terms)

// dst += src * factor, with the product rounded to float32 first.
AIVSIM_FORM((typename T, typename U, bool ReuseSource = false), Axpy, kAxpy,
            (const LocalTensor<U>& src, std::type_identity_t<U> factor, AIVSIM_TEMPORARY, int64_t count),
            (src, aivsim::ascendc::source_of<U>(factor), dst), temporary, count, 0)

AIVSIM_RESERVED_CONFIG(Rint, RINT)
AIVSIM_COUNTED_FORMS((const RintConfig& = DEFAULT_RINT_CONFIG, typename T), Rint, kRint, (AIVSIM_ONE_TENSOR), (src), 0)

AIVSIM_RESERVED_CONFIG(Fma, FMA)
AIVSIM_COUNTED_FORMS((const FmaConfig& = DEFAULT_FMA_CONFIG, typename T), Fma, kFma,
                     (AIVSIM_TWO_TENSORS, const LocalTensor<T>& addend), (src, other, addend), 0)

// Each bound is a tensor or a number.
AIVSIM_RESERVED_CONFIG(Clamp, CLAMP)
AIVSIM_FORM((const ClampConfig& = DEFAULT_CLAMP_CONFIG, typename T, typename Low, typename High), Clamp, kClamp,
            (AIVSIM_ONE_TENSOR, const Low& low, const High& high, int64_t count),
            (src, aivsim::ascendc::source_of<T>(low), aivsim::ascendc::source_of<T>(high)), {}, count, 0)

#define AIVSIM_BOUND(Name, leading)                                                                                    \
  AIVSIM_FORM((AIVSIM_PLAIN_HEAD), Name, k##Name, (AIVSIM_LIST leading, std::type_identity_t<T> bound, int64_t count), \
              (src, aivsim::ascendc::source_of<T>(bound)), {}, count, 0)
AIVSIM_BOUND(ClampMax, (AIVSIM_ONE_TENSOR))
AIVSIM_BOUND(ClampMin, (AIVSIM_ONE_TENSOR))
AIVSIM_BOUND(ClampMax, (AIVSIM_ONE_TENSOR, const LocalTensor<uint8_t>& /*temporary*/))
AIVSIM_BOUND(ClampMin, (AIVSIM_ONE_TENSOR, const LocalTensor<uint8_t>& /*temporary*/))
#undef AIVSIM_BOUND

AIVSIM_RESERVED_CONFIG(SinCos, SINCOS)
template <const SinCosConfig& = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src, int64_t count,
            AIVSIM_CALLER) {
  aivsim::ascendc::library::sine_and_cosine(sines, cosines, src, count, aivsim::reg::origin(site, "SinCos"));
}

template <const SinCosConfig& = DEFAULT_SINCOS_CONFIG, typename T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& /*temporary*/, int64_t count, AIVSIM_CALLER) {
  SinCos(sines, cosines, src, count, site);
}

#define AIVSIM_GELU(Name)                                                                                     \
  AIVSIM_COUNTED_FORMS((typename T, bool HighPrecision = false, bool HighPerformance = false), Name, k##Name, \
                       (AIVSIM_ONE_TENSOR), (src), 0)
AIVSIM_GELU(Gelu)
AIVSIM_GELU(FasterGelu)
#undef AIVSIM_GELU

AIVSIM_FORM((AIVSIM_PLAIN_HEAD), Silu, kSilu, (AIVSIM_ONE_TENSOR, int64_t count), (src), {}, count, 0)
AIVSIM_FORM((AIVSIM_PLAIN_HEAD), Swish, kSwish, (AIVSIM_ONE_TENSOR, int64_t count, std::type_identity_t<T> beta),
            (src, aivsim::ascendc::source_of<T>(-beta)), {}, count, 0)
// The second tensor goes through the activation and gates the first.
AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD), SwiGLU, kSwiGlu, (AIVSIM_TWO_TENSORS, float beta),
                 (src, other, aivsim::ascendc::source_of<float>(-beta)), 0)
AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD), GeGLU, kGeGlu, (AIVSIM_TWO_TENSORS), (src, other), 0)
AIVSIM_COUNTED_FORMS((AIVSIM_PLAIN_HEAD), ReGlu, kReGlu, (AIVSIM_TWO_TENSORS), (src, other), 0)

}  // namespace AscendC
