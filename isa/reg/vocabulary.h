// The names in AscendC that the register API and the classic API share.
#pragma once

#include <cstdint>

#include "isa/core/diagnostics.h"
#include "isa/core/spellings.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  UNKNOWN = 255
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class SpecialPurposeReg { AR };

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};

inline constexpr uint32_t VECTOR_REG_WIDTH = aivsim::isa::kRepeatBytes;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

constexpr int32_t CeilDivision(int32_t dividend, int32_t divisor) {
  return divisor == 0 ? 0 : static_cast<int32_t>((int64_t{dividend} + divisor - 1) / divisor);
}

}  // namespace AscendC

namespace aivsim::reg {

constexpr isa::Origin origin(isa::Site site, const char* call) { return {site, call, isa::AutoSync::eligible}; }

// CAST_HYBRID belongs to the 8-bit float format, which has no ElementType; callers refuse it.
constexpr isa::Rounding to_rounding(AscendC::RoundMode mode) {
  switch (mode) {
    case AscendC::RoundMode::CAST_FLOOR: return isa::Rounding::down;
    case AscendC::RoundMode::CAST_CEIL: return isa::Rounding::up;
    case AscendC::RoundMode::CAST_ROUND: return isa::Rounding::nearest_away;
    case AscendC::RoundMode::CAST_TRUNC: return isa::Rounding::toward_zero;
    case AscendC::RoundMode::CAST_ODD: return isa::Rounding::to_odd;
    default: return isa::Rounding::nearest_even;
  }
}

// The two enumerations have the same order.
constexpr isa::Comparison to_comparison(AscendC::CMPMODE mode) { return static_cast<isa::Comparison>(mode); }

// `sum` is Opcode::reduce_sum or Opcode::block_sum; the maximum and the minimum follow it in the opcode table.
constexpr isa::Opcode to_reduction(AscendC::ReduceType type, isa::Opcode sum) {
  return static_cast<isa::Opcode>(static_cast<int>(sum) + static_cast<int>(type));
}
static_assert(to_reduction(AscendC::ReduceType::MIN, isa::Opcode::reduce_sum) == isa::Opcode::reduce_min);
static_assert(to_reduction(AscendC::ReduceType::MIN, isa::Opcode::block_sum) == isa::Opcode::block_min);

// For Operation::keep_subnormals, from any of the algorithm enumerations.
template <typename Algorithm>
constexpr bool keeps_subnormals(Algorithm algorithm) {
  bool keeps = algorithm == Algorithm::PRECISION_1ULP_FTZ_FALSE;
  if constexpr (requires { Algorithm::PRECISION_0ULP_FTZ_FALSE; }) {
    keeps = keeps || algorithm == Algorithm::PRECISION_0ULP_FTZ_FALSE;
  }
  if constexpr (requires { Algorithm::FAST_INVERSE; }) keeps = keeps || algorithm == Algorithm::FAST_INVERSE;
  return keeps;
}

template <int8_t First, int8_t Last>
constexpr uint64_t control_field() {
  static_assert(0 <= First && First <= Last && Last < 64, "the control register has the bits 0 to 63");
  return ~uint64_t{0} >> (63 - (Last - First)) << First;
}

inline void write_control(uint64_t field, uint64_t bits, const isa::Origin& origin) {
  const uint64_t others = isa::read_state(isa::StateRegister::control, origin) & ~field;
  issue(isa::StateWrite{isa::StateRegister::control, others | (bits & field)}, origin);
}

}  // namespace aivsim::reg

namespace AscendC {

template <int8_t First, int8_t Last>
void SetCtrlSpr(int64_t value, aivsim::isa::Site site = aivsim::isa::Site::here()) {
  using namespace aivsim::reg;
  write_control(control_field<First, Last>(), static_cast<uint64_t>(value) << First, origin(site, "SetCtrlSpr"));
}

// To the hardware's defaults, in which 16-bit floats saturate. A launch starts with them keeping infinities.
template <int8_t First, int8_t Last>
void ResetCtrlSpr(aivsim::isa::Site site = aivsim::isa::Site::here()) {
  using namespace aivsim::reg;
  write_control(control_field<First, Last>(), aivsim::isa::kControlOverridesCasts, origin(site, "ResetCtrlSpr"));
}

template <int8_t First, int8_t Last>
int64_t GetCtrlSpr(aivsim::isa::Site site = aivsim::isa::Site::here()) {
  using namespace aivsim::reg;
  const uint64_t control = aivsim::isa::read_state(aivsim::isa::StateRegister::control, origin(site, "GetCtrlSpr"));
  return static_cast<int64_t>((control & control_field<First, Last>()) >> First);
}

}  // namespace AscendC
