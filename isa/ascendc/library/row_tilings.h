// Host code's part of the softmaxes and norms: their temporary sizes and tilings.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/temporary_sizes.h"

namespace aivsim::ascendc::library {

inline ScratchBytes softmax_scratch(const ge::Shape& shape, uint32_t element_bytes, bool spare_blocks = false) {
  return softmax_scratch(rows_of(shape), columns_of(shape), element_bytes, spare_blocks);
}

inline ScratchBytes norm_scratch(Norm::Statistics statistics, const ge::Shape& shape, uint32_t element_bytes) {
  return norm_scratch(statistics, rows_of(shape), columns_of(shape), element_bytes);
}

// Of a shape [B, S, H].
template <typename Tiling>
void set_lengths(Tiling& tiling, const ge::Shape& shape, const ge::Shape& unpadded) {
  tiling.bLength = static_cast<uint32_t>(shape.GetDim(0));
  tiling.sLength = static_cast<uint32_t>(shape.GetDim(1));
  tiling.hLength = static_cast<uint32_t>(shape.GetDim(2));
  tiling.originalHLength = static_cast<uint32_t>(unpadded.GetDim(2));
}

// Of a shape [B, S, H], or [B, S, H, H without its padding].
template <typename Tiling>
void set_lengths(Tiling& tiling, const ge::Shape& shape) {
  set_lengths(tiling, shape, shape);
  if (shape.GetDimNum() > 3) tiling.originalHLength = static_cast<uint32_t>(shape.GetDim(3));
}

}  // namespace aivsim::ascendc::library

namespace AscendC {

#define AIVSIM_LIBRARY aivsim::ascendc::library
// The further parameters choose among the vendor's algorithms.
#define AIVSIM_SOFTMAX_SIZES(Name, spare_blocks, ...)                                                  \
  inline uint32_t Get##Name##MaxTmpSize(const ge::Shape& shape, uint32_t element_bytes, __VA_ARGS__) { \
    return AIVSIM_LIBRARY::softmax_scratch(shape, element_bytes, spare_blocks).most;                   \
  }                                                                                                    \
  inline uint32_t Get##Name##MinTmpSize(const ge::Shape& shape, uint32_t element_bytes, __VA_ARGS__) { \
    return AIVSIM_LIBRARY::softmax_scratch(shape, element_bytes, spare_blocks).least;                  \
  }
AIVSIM_SOFTMAX_SIZES(SoftMax, false, bool /*reuse_source*/)
AIVSIM_SOFTMAX_SIZES(LogSoftMax, false, bool /*reuse_source*/)
AIVSIM_SOFTMAX_SIZES(SoftMaxGrad, true, bool /*sums_only*/, bool /*reuse_source*/)
AIVSIM_SOFTMAX_SIZES(SoftMaxFlashV2, true, uint32_t /*statistic_bytes*/, bool /*update*/, bool /*basic_block*/ = false,
                     bool /*dense_statistics*/ = false)
#undef AIVSIM_SOFTMAX_SIZES

inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t /*element_bytes*/, uint32_t /*temporary_bytes*/,
                              SoftMaxTiling& tiling) {
  tiling.srcM = tiling.outMaxM = static_cast<uint32_t>(AIVSIM_LIBRARY::rows_of(shape));
  tiling.srcK = static_cast<uint32_t>(AIVSIM_LIBRARY::columns_of(shape));
  tiling.srcSize = tiling.srcM * tiling.srcK;
}

inline void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t element_bytes, uint32_t temporary_bytes,
                                 LogSoftMaxTiling& tiling) {
  SoftMaxTilingFunc(shape, element_bytes, temporary_bytes, tiling);
}

inline void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t element_bytes, uint32_t temporary_bytes,
                                  SoftMaxTiling& tiling, bool /*sums_only*/ = false) {
  SoftMaxTilingFunc(shape, element_bytes, temporary_bytes, tiling);
}

inline void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t element_bytes, uint32_t /*statistic_bytes*/,
                                     uint32_t temporary_bytes, SoftMaxTiling& tiling, bool /*update*/,
                                     bool /*basic_block*/ = false, bool /*dense_statistics*/ = false) {
  SoftMaxTilingFunc(shape, element_bytes, temporary_bytes, tiling);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, uint32_t /*statistic_bytes*/,
                                           uint32_t& maximum, uint32_t& minimum, bool /*update*/,
                                           bool /*basic_block*/ = false) {
  AIVSIM_LIBRARY::softmax_scratch(shape, element_bytes, true).tell(maximum, minimum);
}

inline void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t element_bytes, uint32_t /*statistic_bytes*/,
                                     uint32_t temporary_bytes, SoftMaxTiling& tiling, bool /*update*/,
                                     bool /*basic_block*/ = false) {
  SoftMaxTilingFunc(shape, element_bytes, temporary_bytes, tiling);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, uint32_t& maximum,
                                    uint32_t& minimum, bool /*basic_block*/ = false) {
  norm_scratch(AIVSIM_LIBRARY::Norm::Statistics::about_zero, shape, element_bytes).tell(maximum, minimum);
  return true;
}

// False if that much temporary space is too little.
inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t temporary_bytes,
                                 uint32_t element_bytes, RmsNormTiling& tiling, bool /*basic_block*/ = false) {
  AIVSIM_LIBRARY::set_lengths(tiling, shape, unpadded);
  return temporary_bytes >= norm_scratch(AIVSIM_LIBRARY::Norm::Statistics::about_zero, shape, element_bytes).least;
}

// The shape is [B, S, H, H without its padding].
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, bool /*reuse_source*/,
                                      uint32_t& maximum, uint32_t& minimum) {
  norm_scratch(AIVSIM_LIBRARY::Norm::Statistics::computed, shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2),
               element_bytes)
      .tell(maximum, minimum);
}

inline void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*temporary_bytes*/, uint32_t /*element_bytes*/,
                                     bool /*reuse_source*/, LayerNormTiling& tiling) {
  AIVSIM_LIBRARY::set_lengths(tiling, shape);
}

#define AIVSIM_GRADIENT(Name, scratch)                                                                                 \
  inline void Get##Name##MaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, bool /*reuse_source*/,          \
                                       uint32_t& maximum, uint32_t& minimum) {                                         \
    AIVSIM_LIBRARY::scratch(shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2), element_bytes).tell(maximum, minimum); \
  }                                                                                                                    \
  inline void Get##Name##NDTilingInfo(const ge::Shape& shape, uint32_t temporary_bytes, uint32_t /*element_bytes*/,    \
                                      bool /*reuse_source*/, Name##Tiling& tiling) {                                   \
    tiling.stackBufferSize = temporary_bytes;                                                                          \
    AIVSIM_LIBRARY::set_lengths(tiling, shape);                                                                        \
  }
AIVSIM_GRADIENT(LayerNormGrad, source_gradient_scratch)
AIVSIM_GRADIENT(LayerNormGradBeta, weight_gradients_scratch)
#undef AIVSIM_GRADIENT

inline bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, bool reuse_source,
                                     bool /*basic_block*/, uint32_t& maximum, uint32_t& minimum) {
  GetLayerNormMaxMinTmpSize(shape, element_bytes, reuse_source, maximum, minimum);
  return true;
}

// False if that much temporary space is too little.
inline bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t temporary_bytes,
                                  uint32_t element_bytes, bool /*reuse_source*/, bool /*basic_block*/,
                                  DeepNormTiling& tiling) {
  AIVSIM_LIBRARY::set_lengths(tiling, shape, unpadded);
  return temporary_bytes >= norm_scratch(AIVSIM_LIBRARY::Norm::Statistics::computed, shape, element_bytes).least;
}

// From here on the shape is [A, R].
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, bool /*reuse_source*/,
                                      bool /*inverse_deviation*/, bool /*only_output*/, uint32_t& maximum,
                                      uint32_t& minimum) {
  norm_scratch(AIVSIM_LIBRARY::Norm::Statistics::computed, shape, element_bytes).tell(maximum, minimum);
}

inline void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*temporary_bytes*/, uint32_t /*element_bytes*/,
                                     bool /*reuse_source*/, bool /*inverse_deviation*/,
                                     LayerNormSeparateTiling& tiling) {
  tiling = {static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1))};
}

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t /*weight_bytes*/, uint32_t element_bytes,
                                      bool /*reuse_source*/, bool /*inverse_deviation*/, bool /*only_output*/,
                                      uint32_t& maximum, uint32_t& minimum) {
  norm_scratch(AIVSIM_LIBRARY::Norm::Statistics::given, shape, element_bytes).tell(maximum, minimum);
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, uint32_t /*moment_bytes*/,
                                          bool /*reuse_source*/, bool /*in_place*/, uint32_t& maximum,
                                          uint32_t& minimum) {
  AIVSIM_LIBRARY::update_moments_scratch(shape.GetShapeSize(), element_bytes).tell(maximum, minimum);
}

inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t /*element_bytes*/, bool /*reuse_source*/,
                                            uint32_t& maximum, uint32_t& minimum) {
  maximum = minimum = AIVSIM_LIBRARY::join_moments_scratch(shape.GetShapeSize());
}

#undef AIVSIM_LIBRARY

}  // namespace AscendC
