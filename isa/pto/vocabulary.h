// PTO's qualifiers, constants and enumerations. The enumerators' order is part of the interface: kernels cast to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "isa/core/spellings.h"

#define AICORE
#define __in__
#define __out__
#define __tf__
#define PTO_INTERNAL inline
#define PTO_INST inline

namespace pto {

inline constexpr int DYNAMIC = -1;
inline constexpr int BLOCK_BYTE_SIZE = aivsim::isa::kBlockBytes;
inline constexpr int REPEAT_BYTE = aivsim::isa::kRepeatBytes;
inline constexpr int REPEAT_MAX = 255;
inline constexpr int REPEAT_STRIDE_MAX = 255;
// The A2 library's own scratch.
inline constexpr uint32_t TMP_UB_OFFSET = 184 * 1024, TMP_UB_SIZE = 8 * 1024;

namespace TileConfig {
inline constexpr int fractalABSize = 512, fractalCSize = 1024;
}

// Two to a byte, in the first half of each row of a tile. Only TCVT reads and writes them.
struct int4b_t {
  static constexpr aivsim::isa::ElementType element_type = aivsim::isa::ElementType::int4;
  uint8_t storage;
};

enum class TileType { Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight, Ctrl };
enum class BLayout { RowMajor, ColMajor };
enum class SLayout { NoneBox, RowMajor, ColMajor };
enum class Layout { ND, DN, NZ };
enum class CompactMode { Null, Normal };
// A custom pad is CustomBase plus the element's bits.
enum class PadValue : uint64_t { Null, Zero, Max, Min, CustomBase = uint64_t{1} << 32 };
enum class TFillPadMode : uint8_t { Normal, InPlace, Expand };
enum class CmpMode : uint8_t { EQ, NE, LT, LE, GT, GE };
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC, CAST_ODD };
enum class SaturationMode : uint8_t { ON, OFF };
enum class AtomicType : uint8_t { AtomicNone, AtomicAdd };
enum class MaskPattern : uint8_t { P0101 = 1, P1010, P0001, P0010, P0100, P1000, P1111 };

enum class DivAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class ExpAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class LogAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class SqrtAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class RsqrtAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class RecipAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class PowAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class FmodAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class FmodSAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class RemAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
enum class RemSAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };

template <typename T>
  requires(sizeof(T) <= 4)
constexpr PadValue PadValueCustom(T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;
  return static_cast<PadValue>(static_cast<uint64_t>(PadValue::CustomBase) | __builtin_bit_cast(Bits, value));
}
constexpr PadValue PadValueCustom16(uint16_t bits) { return PadValueCustom(bits); }
constexpr bool isCustomPadValue(PadValue pad) { return pad >= PadValue::CustomBase; }
constexpr uint32_t getCustomPadBits(PadValue pad) { return static_cast<uint32_t>(pad); }

// The pattern keeps one element in this many.
template <MaskPattern Pattern>
constexpr int GetTimesByMask() {
  if (Pattern == MaskPattern::P1111) return 1;
  return Pattern <= MaskPattern::P1010 ? 2 : 4;
}

}  // namespace pto
