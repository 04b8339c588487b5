// Host code's part of the changes of layout: their temporary sizes and tilings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "isa/ascendc/library/temporary_sizes.h"

namespace AscendC {

inline void GetPadMaxMinTmpSize(const ge::Shape& shape, uint32_t element_bytes, uint32_t& maximum, uint32_t& minimum) {
  using namespace aivsim::ascendc;
  const int64_t row_bytes = library::columns_of(shape) * element_bytes, pitch = round_up_to_block(row_bytes);
  maximum = minimum = 0;
  if (pitch != row_bytes)
    library::gather_scratch(library::rows_of(shape) * pitch / element_bytes).tell(maximum, minimum);
}

inline void PadTilingFunc(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t /*temporary_bytes*/,
                          uint32_t /*element_bytes*/, PadTiling& tiling) {
  tiling = {static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1)),
            static_cast<uint32_t>(unpadded.GetDim(1))};
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const ge::Shape& /*shape*/,
                                  uint32_t /*element_bytes*/, uint32_t& maximum, uint32_t& minimum) {
  maximum = minimum = 0;
}

inline void UnPadTilingFunc(const ge::Shape& shape, uint32_t /*temporary_bytes*/, uint32_t /*element_bytes*/,
                            UnPadTiling& tiling) {
  tiling = {static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1))};
}

// `type` is the number of a TransposeType.
inline void GetTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t /*element_bytes*/, uint32_t type,
                                      uint32_t& maximum, uint32_t& minimum) {
  constexpr int64_t kTile = aivsim::isa::BlockTranspose::kBlocks;
  maximum = minimum = 0;
  if (type != static_cast<uint32_t>(TransposeType::TRANSPOSE_ND2ND_ONLY)) return;
  if (shape.GetDim(0) % kTile == 0 && shape.GetDim(1) % kTile == 0) return;
  aivsim::ascendc::library::gather_scratch(shape.GetShapeSize()).tell(maximum, minimum);
}

inline void GetTransposeTilingInfo(const ge::Shape& shape, uint32_t /*temporary_bytes*/, uint32_t /*element_bytes*/,
                                   uint32_t /*type*/, ConfusionTransposeTiling& tiling) {
  tiling.signature = ConfusionTransposeTiling::kSignature;
  size_t axis = shape.GetDimNum();
  for (size_t i = std::size(tiling.extents); i-- > 0;) {
    tiling.extents[i] = axis > 0 ? static_cast<uint32_t>(shape.GetDim(--axis)) : 1;
  }
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const ge::Shape& /*src*/,
                                      const ge::Shape& /*dst*/, ge::DataType /*type*/,
                                      const TransDataConfig& /*config*/, uint32_t& maximum, uint32_t& minimum) {
  maximum = minimum = aivsim::ascendc::library::kChangeFormatScratch;
  return true;
}

}  // namespace AscendC
