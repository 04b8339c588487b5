// PyPTO's macros, constants and scalar helpers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pto/pto-inst.hpp"

// Operations may add `inline` themselves.
#define TILEOP static __attribute__((unused))
#define INLINE inline
#define SUBKERNEL_PHASE1
#define SUBKERNEL_PHASE2

#ifdef __DAV_V310
using LoopVar = uint16_t;
#else
using LoopVar = size_t;
#endif

// Generated kernels wrap UB offsets in this. The result can be dereferenced.
inline uint64_t get_imm(uint64_t offset) {
  return reinterpret_cast<uintptr_t>(aivsim::isa::block_context().ub) + offset;
}

namespace TileOp {

enum CastMode { CAST_NONE, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC, CAST_ODD };

inline constexpr uint64_t BLOCK_SIZE = pto::BLOCK_BYTE_SIZE, REPEAT_BYTE = pto::REPEAT_BYTE;
inline constexpr uint64_t BLOCK_NELEM_B16 = BLOCK_SIZE / 2, BLOCK_NELEM_B32 = BLOCK_SIZE / 4;
inline constexpr uint64_t REPEAT_MAX = pto::REPEAT_MAX, REPEAT_STRIDE_MAX = pto::REPEAT_STRIDE_MAX;
inline constexpr float EPSILON = 1e-6F;

inline float Bf16ToFp32(bfloat16_t value) { return value; }
// Subnormals become zero.
inline bfloat16_t Fp32ToBf16R(float value) { return __builtin_fabsf(value) < __FLT_MIN__ ? value * 0 : value; }

}  // namespace TileOp
