// Normalisation of each row of a matrix.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/elementwise.h"
#include "isa/ascendc/library/reductions.h"
#include "isa/ascendc/library/tilings.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;
struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM;

// Rows, and columns without and with their padding.
struct LayerNormPara {
  uint32_t aLength = 0, rLength = 0, rLengthWithPadding = 0;
};
using NormalizePara = LayerNormPara;

}  // namespace AscendC

namespace aivsim::ascendc::library {

// (src - mean) / sqrt(variance + epsilon) * gamma + beta. Tensors that are null take no part.
struct Norm {
  enum class Statistics : uint8_t {
    computed,
    given,      // `means` and `variances` are sources
    about_zero  // the mean is taken to be 0
  };

  void run(const Local& dst, const Local& src, const Scratch& scratch, const Origin& origin) const;

  Statistics statistics;
  AscendC::LayerNormPara shape;
  float epsilon;
  const Local *gamma = nullptr, *beta = nullptr;
  const Local *means = nullptr, *variances = nullptr, *inverse_deviations = nullptr;
  const Local* residual = nullptr;  // with it, alpha * src + residual takes the place of src
  float alpha = 1;
};

template <typename Tiling>
AscendC::LayerNormPara shape_of(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

inline const Local* unless(bool absent, const Local& tensor) { return absent ? nullptr : &tensor; }

ScratchBytes norm_scratch(Norm::Statistics statistics, int64_t rows, int64_t columns, uint32_t element_bytes);

}  // namespace aivsim::ascendc::library

namespace AscendC {

// The last arguments initialise a Norm.
#define AIVSIM_NORM(head, Name, leading, trailing, ...)                                    \
  AIVSIM_COMPOSITE(head, Name, (const LocalTensor<T>& dst, AIVSIM_LIST leading), trailing, \
                   Norm{__VA_ARGS__}.run(dst, src, scratch, call))
#define AIVSIM_SOURCES(Weight) const LocalTensor<T>&src, const LocalTensor<Weight>&gamma, const LocalTensor<Weight>&beta

AIVSIM_NORM((typename T, bool BasicBlock = false), RmsNorm, (AIVSIM_ONE_TENSOR, const LocalTensor<T>& gamma),
            (std::type_identity_t<T> epsilon, const RmsNormTiling& tiling), Norm::Statistics::about_zero,
            shape_of(tiling), epsilon, view_of(gamma))

AIVSIM_NORM((AIVSIM_PLAIN_HEAD), LayerNorm,
            (const LocalTensor<T>& means, const LocalTensor<T>& variances, AIVSIM_SOURCES(T)),
            (std::type_identity_t<T> epsilon, const LayerNormTiling& tiling), Norm::Statistics::computed,
            shape_of(tiling), epsilon, view_of(gamma), view_of(beta), view_of(means), view_of(variances))

// The manual calls its third result a reciprocal deviation, but the vendor's example expects the variance.
AIVSIM_NORM((AIVSIM_PLAIN_HEAD, bool BasicBlock = false), DeepNorm,
            (const LocalTensor<T>& means, const LocalTensor<T>& variances, const LocalTensor<T>& src,
             const LocalTensor<T>& residual, const LocalTensor<T>& beta, const LocalTensor<T>& gamma),
            (std::type_identity_t<T> alpha, std::type_identity_t<T> epsilon, const DeepNormTiling& tiling),
            Norm::Statistics::computed, shape_of(tiling), epsilon, view_of(gamma), view_of(beta), view_of(means),
            view_of(variances), nullptr, view_of(residual), alpha)

// `spreads` gets 1 / sqrt(variance + epsilon), or the variance.
AIVSIM_NORM((typename U, AIVSIM_PLAIN_HEAD, const LayerNormConfig& Config = LNCFG_NORM), LayerNorm,
            (const LocalTensor<float>& means, const LocalTensor<float>& spreads, AIVSIM_SOURCES(U), float epsilon),
            (const LayerNormPara& shape, const LayerNormSeparateTiling& /*tiling*/), Norm::Statistics::computed, shape,
            epsilon, unless(Config.isNoGamma, gamma), unless(Config.isNoBeta, beta), unless(Config.isOnlyOutput, means),
            unless(Config.isOnlyOutput || Config.isOutputRstd, spreads),
            unless(Config.isOnlyOutput || !Config.isOutputRstd, spreads))

AIVSIM_NORM((typename U, AIVSIM_PLAIN_HEAD, const NormalizeConfig& Config = NLCFG_NORM), Normalize,
            (const LocalTensor<float>& inverse_deviations, const LocalTensor<float>& means,
             const LocalTensor<float>& variances, AIVSIM_SOURCES(U)),
            (float epsilon, const NormalizePara& shape), Norm::Statistics::given, shape, epsilon,
            unless(Config.isNoGamma, gamma), unless(Config.isNoBeta, beta), view_of(means), view_of(variances),
            unless(Config.isOnlyOutput, inverse_deviations))

#undef AIVSIM_NORM
#undef AIVSIM_SOURCES

}  // namespace AscendC
