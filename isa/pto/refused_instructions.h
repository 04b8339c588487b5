// Instructions that are not simulated. Kernels that name them compile, and stop when they reach one.
#pragma once

#include "isa/pto/instruction.h"

namespace aivsim::pto {

// Any first argument, with the caller's line.
struct Located {
  Located(const auto& /*operand*/, isa::Site caller = isa::Site::here()) : site(caller) {}
  isa::Site site;
};

inline constexpr const char *kCubeInstruction = "a cube instruction", *kVectorInstruction = "a vector instruction";

[[noreturn]] inline void refuse(Located first, const char* instruction, const char* kind) {
  stop(isa::FindingKind::unsupported, origin_at(first.site, instruction), "%s is %s that is not simulated", instruction,
       kind);
}

namespace instructions {

#define AIVSIM_REFUSAL(NAME, kind) \
  RecordEvent NAME(Located first, const auto&...) { refuse(first, #NAME, kind); }
// One overload takes types as template arguments, and the other values.
#define AIVSIM_REFUSE(NAME, kind) \
  template <typename...>          \
  AIVSIM_REFUSAL(NAME, kind)      \
  template <auto, auto...>        \
  AIVSIM_REFUSAL(NAME, kind)
#define AIVSIM_CUBE(NAME) AIVSIM_REFUSE(NAME, kCubeInstruction)
#define AIVSIM_VECTOR(NAME) AIVSIM_REFUSE(NAME, kVectorInstruction)

AIVSIM_CUBE(TMATMUL)
AIVSIM_CUBE(TMATMUL_ACC)
AIVSIM_CUBE(TMATMUL_BIAS)
AIVSIM_CUBE(TMATMUL_MX)
AIVSIM_CUBE(TGEMV)
AIVSIM_CUBE(TGEMV_ACC)
AIVSIM_CUBE(TGEMV_BIAS)
AIVSIM_CUBE(TGEMV_MX)
AIVSIM_CUBE(TIMG2COL)
AIVSIM_CUBE(TMOV_FP)
AIVSIM_CUBE(TSTORE_FP)

AIVSIM_VECTOR(TEXTRACT)
AIVSIM_VECTOR(TINSERT)
AIVSIM_VECTOR(TCONCAT)
AIVSIM_VECTOR(TPOW)
AIVSIM_VECTOR(TPOWS)
AIVSIM_VECTOR(TROWARGMAX)
AIVSIM_VECTOR(TROWARGMIN)
AIVSIM_VECTOR(TCOLARGMAX)
AIVSIM_VECTOR(TCOLARGMIN)
AIVSIM_VECTOR(TPARTARGMAX)
AIVSIM_VECTOR(TPARTARGMIN)
AIVSIM_VECTOR(TSORT32)
AIVSIM_VECTOR(TMRGSORT)
AIVSIM_VECTOR(TGATHERB)
AIVSIM_VECTOR(TSCATTER)
AIVSIM_VECTOR(MGATHER)
AIVSIM_VECTOR(MSCATTER)
AIVSIM_VECTOR(TINTERLEAVE)
AIVSIM_VECTOR(TDEINTERLEAVE)
AIVSIM_VECTOR(TQUANT)
AIVSIM_VECTOR(TDEQUANT)
AIVSIM_VECTOR(TRANDOM)

// Merging two, three or four lists.
template <typename, typename, typename, typename, bool>
AIVSIM_REFUSAL(TMRGSORT, kVectorInstruction)
template <typename, typename, typename, typename, typename, bool>
AIVSIM_REFUSAL(TMRGSORT, kVectorInstruction)
template <typename, typename, typename, typename, typename, typename, bool>
AIVSIM_REFUSAL(TMRGSORT, kVectorInstruction)

#undef AIVSIM_VECTOR
#undef AIVSIM_CUBE
#undef AIVSIM_REFUSE
#undef AIVSIM_REFUSAL

}  // namespace instructions
}  // namespace aivsim::pto

namespace pto {

// Their operands.
struct MrgSortExecutedNumList {
  uint16_t mrgSortList0, mrgSortList1, mrgSortList2, mrgSortList3;
};
using TRandomKey = uint32_t[2];
using TRandomCounter = uint32_t[4];

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileLeft = Tile<TileType::Left, T, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols, SLayout::RowMajor>;
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileRight = Tile<TileType::Right, T, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols, SLayout::ColMajor>;
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileAcc = Tile<TileType::Acc, T, Rows, Cols, BLayout::ColMajor, ValidRows, ValidCols, SLayout::RowMajor>;

}  // namespace pto
