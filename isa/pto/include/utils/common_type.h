// The memories of a core, and the names by which PyPTO's tile operations choose what to compute.
#pragma once

#include <cstdint>

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF };

// clang-format off
enum class UnaryOp : uint8_t {
  ABS, ACOSH, ASINH, ATANH, BITWISENOT, BRCB, CEIL, COS, COSH, ERF, ERFC, EXP, EXP2, EXPM1, FILLPAD, FLOOR, ISFINITE,
  LN, NEG, PAD, REC, RECIPROCAL, RELU, ROUND, RSQRT, SIGN, SIGNBIT, SIN, SINH, SQRT, TANH, TRUNC,
};
enum class BinaryOp : uint8_t {
  ADD, AMAX, AND, BITWISEAND, BITWISEOR, BITWISEXOR, DIV, EXPANDEXPDIF, FLOORDIV, HYPOT, MAX, MIN, MOD, MUL, OR, POW,
  REM, SUB, SUM,
};
enum class BinaryScalarOp : uint8_t {
  ADD, BITWISEAND, BITWISEOR, BITWISEXOR, DIV, FLOORDIV, LRELU, MAX, MIN, MOD, MUL, POW, REM, SUB,
};
enum class ReduceOp : uint8_t {
  ARGMAX, ARGMIN, COLARGMAXWITHVALUE, COLARGMINWITHVALUE, MAX, MIN, PROD, ROWARGMAXWITHVALUE, ROWARGMINWITHVALUE, SUM,
};
// clang-format on
enum class PairBinaryOp : uint8_t { ADD, ARGMAX, ARGMIN, MAX, MIN, MUL };
enum class BitwiseShiftOp : uint8_t { BITWISELEFTSHIFT, BITWISERIGHTSHIFT };
