#include "isa/ascendc/library/layouts.h"

#include <algorithm>

#include "isa/ascendc/library/permutation.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

using AscendC::DataFormat;
using AscendC::TransposeType;
using isa::FindingKind;

namespace {

constexpr TypeSet kShortTypes = kTypes<int16_t, uint16_t, half, bfloat16_t>;
constexpr TypeSet kWordTypes = kShortTypes | kTypes<int32_t, uint32_t, float>;
constexpr Support kWords{kWordTypes, kWordTypes}, kWordsOrBytesOn950{kWordTypes, kWordTypes | kTypes<int8_t, uint8_t>};

// The side of a fractal, and the channels that the 5D formats keep together.
constexpr int64_t kFractal = 16;

void transpose_matrices(const Local& dst, const Local& src, int64_t matrices, Extent extent, const Scratch& scratch,
                        const Origin& origin) {
  require_elements(extent, origin);
  const int64_t area = extent.rows * extent.columns;
  require_elements({matrices, area}, origin);
  if (bytes(src.type) == 1 || extent.rows % kTileRows != 0 ||
      extent.columns * bytes(src.type) % isa::kBlockBytes != 0) {
    return gather(dst, src, {{{matrices, area}, {extent.columns, 1}, {extent.rows, extent.columns}}}, scratch, origin);
  }
  for (int64_t i = 0; i < matrices; ++i) {
    transpose_tiles(Rows::padded(dst[i * area], extent.rows), Rows::padded(src[i * area], extent.columns), extent, {},
                    origin);
  }
}

// The source is [B, N, S, D] in the NZ format: [B, N, D / 16, S padded to 16, 16]. With D a multiple of 16, that is
// also the NZ form of [B, S, N * D], and every result is made of the same runs of 16 elements.
void permute_fractals(const Local& dst, const Local& src, TransposeType type, const uint32_t (&shape)[4],
                      const Origin& origin) {
  const int64_t batches = shape[0], heads = shape[1], length = shape[2], depth = shape[3];
  if (depth % kFractal != 0) {
    stop(FindingKind::unsupported, origin, "the last axis has %u elements, and only multiples of 16 are simulated",
         shape[3]);
  }
  require_elements({batches, heads}, origin);
  require_elements({length, depth}, origin);
  require_elements({batches * heads, length * depth}, origin);
  struct Steps {
    int64_t batch, head, position, run;
  };
  const int64_t padded_length = round_up(length, kFractal), padded_heads = round_up(heads, kFractal);
  const Steps from{heads * depth * padded_length, depth * padded_length, kFractal, padded_length * kFractal};
  Steps to = from;
  if (type == TransposeType::TRANSPOSE_NZ2ND_0213 || type == TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N) {
    to = {length * heads * depth, depth, heads * depth, kFractal};
  } else if (type == TransposeType::TRANSPOSE_NZ2ND_012_WITH_N) {
    to = {heads * length * depth, length * depth, depth, kFractal};
  } else if (type == TransposeType::TRANSPOSE_NZ2NZ_0213) {
    to = {length * depth * padded_heads, kFractal, depth * padded_heads, padded_heads * kFractal};
  }

  const RowCode code(origin);
  const int64_t runs = depth / kFractal;
  for (int64_t i = 0; i < batches * heads * runs; ++i) {
    const auto rows_of = [&](const Local& tensor, const Steps& steps) {
      return Rows{tensor[i / runs / heads * steps.batch + i / runs % heads * steps.head + i % runs * steps.run],
                  steps.position * bytes(tensor.type)};
    };
    code.copy(rows_of(dst, to), rows_of(src, from), {length, kFractal});
  }
  code.finish();
}

}  // namespace

void pad_rows(const Local& dst, const Local& src, const AscendC::PadParams& pads, const PadTiling& shape,
              const Scratch& scratch, const Origin& origin) {
  kWords.require(src.type, origin);
  const int64_t rows = shape.srcHeight, width = shape.srcWidth, pitch = padded_columns(width, bytes(src.type));
  require_elements({rows, width}, origin);
  const int64_t end = pads.leftPad + (pitch == width ? shape.srcOriWidth : width);
  require_within_row(end + pads.rightPad, pitch, origin);
  if (pitch == width && pads.leftPad != 0) {
    stop(FindingKind::unsupported, origin, "rows that are whole blocks can be padded only on the right");
  }
  if (pitch != width) gather(dst, src, {{{}, {rows, width}, {pitch, 1}}, -pads.leftPad, rows * width}, scratch, origin);
  const RowCode code(origin);
  const Rows result = Rows::padded(dst, width);
  if (pitch == width) code.copy(result, Rows::padded(src, width), {rows, width});
  code.fill_columns(result, rows, 0, pads.leftPad, pads.padValue);
  code.fill_columns(result, rows, end, end + pads.rightPad, pads.padValue);
  code.finish();
}

void unpad_rows(const Local& dst, const Local& src, const AscendC::UnPadParams& pads, const UnPadTiling& shape,
                const Origin& origin) {
  kWords.require(src.type, origin);
  require_padded(shape.srcWidth, src.type, origin);
  const Extent extent{shape.srcHeight, int64_t{shape.srcWidth} - pads.rightPad};
  require_elements(extent, origin);
  const RowCode code(origin);
  code.pack(dst, Rows::padded(src, shape.srcWidth), extent);
  code.finish();
}

void permute_axes(const Local& dst, const Local& src, TransposeType type, const ConfusionTransposeTiling& shape,
                  const Scratch& scratch, const Origin& origin) {
  if (shape.signature != ConfusionTransposeTiling::kSignature) {
    stop(FindingKind::unsupported, origin, "the tiling must come from aivsim's own GetTransposeTilingInfo");
  }
  const bool of_three_axes = type >= TransposeType::TRANSPOSE_ND2ND_021 && type <= TransposeType::TRANSPOSE_ND2ND_210;
  if (of_three_axes) require_950("this transposeType", origin);
  (of_three_axes ? kWordsOrBytesOn950 : kWords).require(src.type, origin);
  if (type >= TransposeType::TRANSPOSE_NZ2ND_0213 && type <= TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N) {
    return permute_fractals(dst, src, type, shape.extents, origin);
  }
  const int64_t matrices = shape.extents[1], rows = shape.extents[2], columns = shape.extents[3];
  require_elements({rows, columns}, origin);
  const Walk::Axis outer{matrices, rows * columns}, middle{rows, columns}, inner{columns, 1};
  switch (type) {
    case TransposeType::TRANSPOSE_ND2ND_ONLY:
    case TransposeType::TRANSPOSE_ND2ND_021:
      return transpose_matrices(dst, src, matrices, {rows, columns}, scratch, origin);
    case TransposeType::TRANSPOSE_ND2ND_102: return gather(dst, src, {{middle, outer, inner}}, scratch, origin);
    case TransposeType::TRANSPOSE_ND2ND_210: return gather(dst, src, {{inner, middle, outer}}, scratch, origin);
    default:
      stop(FindingKind::unsupported, origin,
           "with a tiling, the transposeTypes 1 to 7 and 13 to 15 are simulated, but not %d", static_cast<int>(type));
  }
}

void move_channels(const Local& dst, const Local& src, const AscendC::TransposeParamsExt& params,
                   const Scratch& scratch, const Origin& origin) {
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (type == TransposeType::TRANSPOSE_ND2ND_B16) return transpose_square(dst, src, origin);
  if (type != TransposeType::TRANSPOSE_NCHW2NHWC && type != TransposeType::TRANSPOSE_NHWC2NCHW) {
    stop(FindingKind::unsupported, origin, "transposeType %d needs a ConfusionTransposeTiling", static_cast<int>(type));
  }
  kWordsOrBytesOn950.require(src.type, origin);
  const int64_t channels = params.cSize, pixels = int64_t{params.hSize} * params.wSize;
  if (params.nSize == 0 || channels == 0 || pixels == 0) return;
  require_padded(pixels, src.type, origin);
  const Extent extent =
      type == TransposeType::TRANSPOSE_NCHW2NHWC ? Extent{channels, pixels} : Extent{pixels, channels};
  transpose_matrices(dst, src, params.nSize, extent, scratch, origin);
}

// NCDHW has each plane of H * W padded to blocks. The other formats have a row of 16 channels for each pixel:
// NDC1HWC0 is [N, D, C / 16, H * W, 16], and FRACTAL_Z_3D is [D, C / 16, H * W, N padded to 16, 16].
void change_format(const AscendC::TransDataConfig& formats, const Local& dst, const Local& src,
                   const Dimensions<5>& ncdhw, const Scratch& scratch, const Origin& origin) {
  Support{kShortTypes, kShortTypes}.require(src.type, origin);
  const bool packs = formats.srcFormat == DataFormat::NCDHW;
  const DataFormat packed_format = packs ? formats.dstFormat : formats.srcFormat;
  const bool fractal = packed_format == DataFormat::FRACTAL_Z_3D;
  if ((!packs && formats.dstFormat != DataFormat::NCDHW) || (!fractal && packed_format != DataFormat::NDC1HWC0)) {
    stop(FindingKind::unsupported, origin, "one format must be NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D");
  }
  const auto [batches, channels, depth, height, width] = ncdhw.sizes;
  int64_t elements = 1;
  for (const int64_t size : ncdhw.sizes) {
    require_elements({elements, size}, origin);
    elements *= size;
  }
  const int64_t pixels = height * width, groups = divide_up(channels, kFractal);
  const int64_t pixel_step = (fractal ? round_up(batches, kFractal) : 1) * kFractal;
  const Rows planes = Rows::padded(packs ? src : dst, pixels);

  const Local edge = scratch.take(kChangeFormatScratch, origin).as(src.type);
  fill(edge, scalar(edge.type, 0), Level::counted(kFractal), origin);
  if (packs && fractal && batches % kFractal != 0) {
    fill(dst, scalar(dst.type, 0), Level::counted(depth * groups * pixels * pixel_step), origin);
  }
  vector_barrier(origin);
  for (int64_t i = 0; i < batches * depth * groups; ++i) {
    const int64_t batch = i / (depth * groups), slab = i % (depth * groups), channel = i % groups * kFractal;
    const Rows planar{planes.at((batch * channels + channel) * depth + slab / groups).first, depth * planes.pitch};
    const int64_t start = fractal ? slab * pixels * pixel_step + batch * kFractal : i * pixels * pixel_step;
    const Rows packed = Rows::padded((packs ? dst : src)[start], pixel_step);
    const int64_t present = std::min(kFractal, channels - channel);
    if (packs) {
      transpose_tiles(packed, planar, {present, pixels}, edge, origin);
    } else {
      transpose_tiles(planar, packed, {pixels, present}, edge, origin);
    }
  }
}

}  // namespace aivsim::ascendc::library
