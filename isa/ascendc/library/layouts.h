// Changes of layout: padding rows to blocks and back, permuting axes, and the cube core's formats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/ascendc/library/scratch.h"
#include "isa/ascendc/library/tilings.h"
#include "isa/ascendc/rearrange.h"

namespace aivsim::ascendc::library {

// A shape or its strides.
template <size_t Rank>
struct Dimensions {
  int64_t sizes[Rank > 0 ? Rank : 1];
};

}  // namespace aivsim::ascendc::library

namespace AscendC {

// In elements.
struct PadParams {
  uint16_t leftPad = 0, rightPad = 0;
  int32_t padValue = 0;
};
// The vendor's leftPad has no effect.
struct UnPadParams {
  uint16_t leftPad = 0, rightPad = 0;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

// As much of a layout as TransData needs.
template <typename Shape, typename Stride>
struct Layout {
  Shape shape;
  Stride stride;
};

template <typename... Sizes>
constexpr aivsim::ascendc::library::Dimensions<sizeof...(Sizes)> MakeShape(const Sizes&... sizes) {
  return {{static_cast<int64_t>(sizes)...}};
}

template <typename... Steps>
constexpr auto MakeStride(const Steps&... steps) {
  return MakeShape(steps...);
}

template <typename Shape, typename Stride>
constexpr Layout<Shape, Stride> MakeLayout(const Shape& shape, const Stride& stride) {
  return {shape, stride};
}

struct TransDataConfig {
  DataFormat srcFormat, dstFormat;
};

template <typename Source, typename Destination>
struct TransDataParams {
  Source srcLayout;
  Destination dstLayout;
};

}  // namespace AscendC

namespace aivsim::ascendc::library {

void pad_rows(const Local& dst, const Local& src, const AscendC::PadParams& pads, const PadTiling& shape,
              const Scratch& scratch, const Origin& origin);
void unpad_rows(const Local& dst, const Local& src, const AscendC::UnPadParams& pads, const UnPadTiling& shape,
                const Origin& origin);
void permute_axes(const Local& dst, const Local& src, AscendC::TransposeType type,
                  const ConfusionTransposeTiling& shape, const Scratch& scratch, const Origin& origin);
void move_channels(const Local& dst, const Local& src, const AscendC::TransposeParamsExt& params,
                   const Scratch& scratch, const Origin& origin);
// `ncdhw` is the shape of whichever end has that format.
void change_format(const AscendC::TransDataConfig& formats, const Local& dst, const Local& src,
                   const Dimensions<5>& ncdhw, const Scratch& scratch, const Origin& origin);

inline constexpr uint32_t kChangeFormatScratch = 2 * isa::kBlockBytes;
// For rows or matrices that do not start on blocks.
ScratchBytes gather_scratch(int64_t count);

template <AscendC::DataFormat SourceFormat, typename Params>
const Dimensions<5>& ncdhw_shape(const Params& params) {
  if constexpr (SourceFormat == AscendC::DataFormat::NCDHW) {
    return params.srcLayout.shape;
  } else {
    return params.dstLayout.shape;
  }
}

}  // namespace aivsim::ascendc::library

namespace AscendC {

#define AIVSIM_ENDS const LocalTensor<T>&dst, const LocalTensor<T>&src

AIVSIM_COMPOSITE((typename T), Pad, (AIVSIM_ENDS, const PadParams& pads), (const PadTiling& shape),
                 pad_rows(dst, src, pads, shape, scratch, call))
AIVSIM_COMPOSITE((typename T), UnPad, (AIVSIM_ENDS, const UnPadParams& pads), (const UnPadTiling& shape),
                 unpad_rows(dst, src, pads, shape, call))

#define AIVSIM_TRANSPOSE(Name)                                                                                     \
  AIVSIM_COMPOSITE((typename T), Name, (AIVSIM_ENDS), (TransposeType type, const ConfusionTransposeTiling& shape), \
                   permute_axes(dst, src, type, shape, scratch, call))
AIVSIM_TRANSPOSE(Transpose)
AIVSIM_TRANSPOSE(ConfusionTranspose)
AIVSIM_COMPOSITE_FORM((typename T), Transpose, (AIVSIM_ENDS, AIVSIM_TEMPORARY, const TransposeParamsExt& params),
                      temporary, move_channels(dst, src, params, scratch, call))

AIVSIM_COMPOSITE((TransDataConfig Config, typename T, typename Source, typename Destination), TransData, (AIVSIM_ENDS),
                 (const TransDataParams<Source, Destination>& params),
                 change_format(Config, dst, src, ncdhw_shape<Config.srcFormat>(params), scratch, call))

#undef AIVSIM_ENDS
#undef AIVSIM_TRANSPOSE

}  // namespace AscendC
