// The tiling structs of the softmaxes and norms. The calls read only the shape from them; the other fields are there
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

struct LayerNormSeparateTiling {
  uint32_t aLength = 0, rLength = 0;
};

}  // namespace AscendC::tiling

#define AIVSIM_TILINGS                                                                                                 \
  using AscendC::tiling::LayerNormSeparateTiling, AscendC::tiling::LayerNormTiling, AscendC::tiling::LogSoftMaxTiling, \
      AscendC::tiling::RmsNormTiling, AscendC::tiling::SoftMaxTiling
AIVSIM_TILINGS;
namespace optiling {
AIVSIM_TILINGS;
}
#undef AIVSIM_TILINGS
