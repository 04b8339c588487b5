// The gradients of LayerNorm.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/norms.h"

namespace AscendC {

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

}  // namespace AscendC

namespace aivsim::ascendc::library {

// What LayerNorm was given and found.
struct ForwardNorm {
  Local src, means, variances, gamma;
  float epsilon;
};

// `dst` gets the gradient of the source, and `normalised` the source before gamma and beta. `slopes` is the gradient of
// LayerNorm's result.
void source_gradient(const Local& dst, const Local& normalised, const Local& slopes, const ForwardNorm& forward,
                     const AscendC::LayerNormPara& shape, AscendC::DataFormat format, const Scratch& scratch,
                     const Origin& origin);
void weight_gradients(const Local& of_gamma, const Local& of_beta, const Local& normalised, const Local& slopes,
                      const AscendC::LayerNormPara& shape, const Scratch& scratch, const Origin& origin);

ScratchBytes source_gradient_scratch(int64_t rows, int64_t columns, uint32_t element_bytes);
ScratchBytes weight_gradients_scratch(int64_t rows, int64_t columns, uint32_t element_bytes);

}  // namespace aivsim::ascendc::library

namespace AscendC {

AIVSIM_COMPOSITE((AIVSIM_PLAIN_HEAD), LayerNormGrad,
                 (const LocalTensor<T>& dst, const LocalTensor<T>& normalised, const LocalTensor<T>& slopes,
                  const LocalTensor<T>& src, const LocalTensor<T>& variances, const LocalTensor<T>& means,
                  const LocalTensor<T>& gamma),
                 (std::type_identity_t<T> epsilon, const LayerNormGradTiling& tiling,
                  const LayerNormGradShapeInfo& layout = {}),
                 source_gradient(dst, normalised, slopes, {src, means, variances, gamma, epsilon}, shape_of(tiling),
                                 layout.dataFormat, scratch, call))

AIVSIM_COMPOSITE((AIVSIM_PLAIN_HEAD), LayerNormGradBeta,
                 (const LocalTensor<T>& of_gamma, const LocalTensor<T>& of_beta, const LocalTensor<T>& normalised,
                  const LocalTensor<T>& slopes),
                 (const LayerNormGradBetaTiling& tiling),
                 weight_gradients(of_gamma, of_beta, normalised, slopes, shape_of(tiling), scratch, call))

}  // namespace AscendC
