// The tiling structs of the library. The calls read only the shape from them; the other fields are there
// for code that fills them in by hand.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct SoftMaxTiling {
  uint32_t srcM = 0, srcK = 0, srcSize = 0, outMaxM = 0, outMaxK = 0, outMaxSize = 0;
  uint32_t splitM = 0, splitK = 0, splitSize = 0, reduceM = 0, reduceK = 0, reduceSize = 0;
  uint32_t rangeM = 0, tailM = 0, tailSplitSize = 0, tailReduceSize = 0;
};
using LogSoftMaxTiling = SoftMaxTiling;

struct RmsNormTiling {
  uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
  float reciprocalOfHLength = 0;
  uint32_t mainBshLength = 0, mainBsLength = 0, mainBsLengthAlign = 0, loopRound = 0;
  uint32_t inputTailPos = 0, tailBshLength = 0, tailBsLength = 0;
};

struct LayerNormTiling {
  uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};
using DeepNormTiling = LayerNormTiling;

struct LayerNormGradTiling {
  uint32_t stackBufferSize = 0, bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};
using LayerNormGradBetaTiling = LayerNormGradTiling;

struct LayerNormSeparateTiling {
  uint32_t aLength = 0, rLength = 0;
};

struct PadTiling {
  uint32_t srcHeight = 0, srcWidth = 0, srcOriWidth = 0;
};

struct UnPadTiling {
  uint32_t srcHeight = 0, srcWidth = 0;
};

// The vendor's fields have no published meaning, so this one has fields of its own, and only the vendor's size.
struct ConfusionTransposeTiling {
  static constexpr uint32_t kSignature = 0x7472'6e73;

  uint32_t signature = 0;
  uint32_t extents[4] = {};  // a lower rank has ones in front
  uint32_t unused[13] = {};
};

}  // namespace AscendC::tiling

#define AIVSIM_TILINGS                                                                                               \
  using AscendC::tiling::ConfusionTransposeTiling, AscendC::tiling::DeepNormTiling,                                  \
      AscendC::tiling::LayerNormGradBetaTiling, AscendC::tiling::LayerNormGradTiling,                                \
      AscendC::tiling::LayerNormSeparateTiling, AscendC::tiling::LayerNormTiling, AscendC::tiling::LogSoftMaxTiling, \
      AscendC::tiling::PadTiling, AscendC::tiling::RmsNormTiling, AscendC::tiling::SoftMaxTiling,                    \
      AscendC::tiling::UnPadTiling
AIVSIM_TILINGS;
namespace optiling {
AIVSIM_TILINGS;
}
#undef AIVSIM_TILINGS
