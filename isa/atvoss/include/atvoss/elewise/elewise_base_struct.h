// How the host has split a tensor over cores ("blocks") and tiles ("ub"). All counts are in elements.
#pragma once

#include <cstdint>

namespace Ops::Base {

struct EleBaseTilingData {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  int64_t blockFormer, blockNum;
  int64_t ubLoopOfFormerBlock, ubLoopOfTailBlock;
  int64_t ubTailOfFormerBlock, ubTailOfTailBlock;
  int64_t elemNum;
  uint64_t scheMode;
};
using EleBaseTilingDataV2 = EleBaseTilingData;

struct EleBaseTilingData16B {
  int64_t dim0;
  int32_t coreNum, ubFormer;
};

struct EleBaseTilingData24B {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  char scalarData[8];
};

struct EleBaseTilingData32B {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  char scalarData[16];
};

}  // namespace Ops::Base
