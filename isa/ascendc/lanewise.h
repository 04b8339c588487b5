// Vector calls whose lanes are independent: arithmetic, logic, fills and conversions. Each has a form with a count and
// a form with a mask, repeats and strides.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/lowering.h"

// Declares both forms of a call: FORM(name, argument, trailing parameters, the Level that they make).
#define AIVSIM_COUNT_FORM(FORM, Name, argument, set_mask) \
  FORM(Name, argument, (int64_t count), aivsim::ascendc::Level::counted(count, set_mask))
#define AIVSIM_MASK_FORM(FORM, Name, argument, Params)                                      \
  FORM(Name, argument, (aivsim::ascendc::Mask mask, int64_t repeats, const Params& params), \
       aivsim::ascendc::Level::masked(mask, SetMask, repeats, params))
#define AIVSIM_BOTH_FORMS(FORM, Name, argument, Params) \
  AIVSIM_COUNT_FORM(FORM, Name, argument, SetMask)      \
  AIVSIM_MASK_FORM(FORM, Name, argument, Params)

namespace AscendC {

#define AIVSIM_UNARY_FORM(Name, opcode, trailing, level)                                                    \
  template <typename T, bool SetMask = true>                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, AIVSIM_LIST trailing, AIVSIM_CALLER) {    \
    aivsim::ascendc::unary(aivsim::isa::Opcode::opcode, dst, src, level, aivsim::reg::origin(site, #Name)); \
  }
#define AIVSIM_UNARY(Name, opcode) AIVSIM_BOTH_FORMS(AIVSIM_UNARY_FORM, Name, opcode, UnaryRepeatParams)

AIVSIM_UNARY(Abs, abs)
AIVSIM_UNARY(Not, bit_not)
AIVSIM_UNARY(Relu, relu)
AIVSIM_COUNT_FORM(AIVSIM_UNARY_FORM, Neg, neg, true)

// On the 950 these flush subnormals unless their configuration asks for the slower algorithm.
#define AIVSIM_CONFIG(Name, NAME)            \
  struct Name##Config {                      \
    Name##Algo algo = Name##Algo::INTRINSIC; \
  };                                         \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG;
#define AIVSIM_CONFIGURED_UNARY(Name, NAME, opcode)                                                            \
  AIVSIM_CONFIG(Name, NAME)                                                                                    \
  template <typename T, const Name##Config& Config = DEFAULT_##NAME##_CONFIG>                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, AIVSIM_CALLER) {              \
    aivsim::ascendc::unary(aivsim::isa::Opcode::opcode, dst, src, aivsim::ascendc::Level::counted(count),      \
                           aivsim::reg::origin(site, #Name), aivsim::reg::keeps_subnormals(Config.algo));      \
  }                                                                                                            \
  template <typename T, bool SetMask = true, const Name##Config& Config = DEFAULT_##NAME##_CONFIG>             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aivsim::ascendc::Mask mask, int64_t repeats, \
            const UnaryRepeatParams& params, AIVSIM_CALLER) {                                                  \
    aivsim::ascendc::unary(aivsim::isa::Opcode::opcode, dst, src,                                              \
                           aivsim::ascendc::Level::masked(mask, SetMask, repeats, params),                     \
                           aivsim::reg::origin(site, #Name), aivsim::reg::keeps_subnormals(Config.algo));      \
  }

AIVSIM_CONFIGURED_UNARY(Exp, EXP, exp)
AIVSIM_CONFIGURED_UNARY(Ln, LN, log)
AIVSIM_CONFIGURED_UNARY(Sqrt, SQRT, sqrt)
AIVSIM_CONFIGURED_UNARY(Rsqrt, RSQRT, rsqrt)
AIVSIM_CONFIGURED_UNARY(Reciprocal, RECIPROCAL, reciprocal)
AIVSIM_CONFIG(Div, DIV)

template <typename T, const DivConfig& Config = DEFAULT_DIV_CONFIG>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t count, AIVSIM_CALLER) {
  aivsim::ascendc::binary(aivsim::isa::Opcode::div, dst, a, b, aivsim::ascendc::Level::counted(count),
                          aivsim::reg::origin(site, "Div"), aivsim::reg::keeps_subnormals(Config.algo));
}

template <typename T, bool SetMask = true, const DivConfig& Config = DEFAULT_DIV_CONFIG>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, aivsim::ascendc::Mask mask,
         int64_t repeats, const BinaryRepeatParams& params, AIVSIM_CALLER) {
  aivsim::ascendc::binary(aivsim::isa::Opcode::div, dst, a, b,
                          aivsim::ascendc::Level::masked(mask, SetMask, repeats, params),
                          aivsim::reg::origin(site, "Div"), aivsim::reg::keeps_subnormals(Config.algo));
}

#define AIVSIM_BINARY_BODY(Name, opcode, trailing, level, From)                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<From>& a, const LocalTensor<From>& b, AIVSIM_LIST trailing, \
            AIVSIM_CALLER) {                                                                                         \
    aivsim::ascendc::binary(aivsim::isa::Opcode::opcode, dst, a, b, level, aivsim::reg::origin(site, #Name));        \
  }
#define AIVSIM_BINARY_FORM(Name, opcode, trailing, level) \
  template <typename T, bool SetMask = true>              \
  AIVSIM_BINARY_BODY(Name, opcode, trailing, (level), T)
#define AIVSIM_WIDENING_FORM(Name, opcode, trailing, level) \
  template <typename T, typename U, bool SetMask = true>    \
  AIVSIM_BINARY_BODY(Name, opcode, trailing, (level), U)
#define AIVSIM_BINARY(Name, opcode) AIVSIM_BOTH_FORMS(AIVSIM_BINARY_FORM, Name, opcode, BinaryRepeatParams)

AIVSIM_BINARY(Add, add)
AIVSIM_BINARY(Sub, sub)
AIVSIM_BINARY(Mul, mul)
AIVSIM_BINARY(Max, max)
AIVSIM_BINARY(Min, min)
AIVSIM_BINARY(And, bit_and)
AIVSIM_BINARY(Or, bit_or)
AIVSIM_BINARY(AddRelu, add_relu)
AIVSIM_BINARY(SubRelu, sub_relu)
AIVSIM_BINARY(FusedMulAdd, mul_dst_add)
AIVSIM_BOTH_FORMS(AIVSIM_WIDENING_FORM, MulAddDst, mul_add, BinaryRepeatParams)
AIVSIM_COUNT_FORM(AIVSIM_BINARY_FORM, Prelu, leaky_relu, true)
AIVSIM_COUNT_FORM(AIVSIM_BINARY_FORM, AbsSub, abs_diff, true)
AIVSIM_COUNT_FORM(AIVSIM_WIDENING_FORM, ExpSub, exp_diff, true)

// The element type comes from the tensors, so the first template argument is free. The 950 also takes the scalar
// first, or a tensor's first element as the scalar.
#define AIVSIM_SCALAR_FORM(Name, opcode, trailing, level)                                                          \
  template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, \
            typename T, typename A, typename B>                                                                    \
  void Name(const LocalTensor<T>& dst, const A& a, const B& b, AIVSIM_LIST trailing, AIVSIM_CALLER) {              \
    const aivsim::ascendc::MixedSources sources(a, b, Config);                                                     \
    binary(aivsim::isa::Opcode::opcode, dst, sources.a, sources.b, level, aivsim::reg::origin(site, #Name));       \
  }                                                                                                                \
  template <typename T, typename U, bool SetMask = true>                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, std::type_identity_t<U> b, AIVSIM_LIST trailing,   \
            AIVSIM_CALLER) {                                                                                       \
    binary(aivsim::isa::Opcode::opcode, dst, a, aivsim::ascendc::source_of<T>(b), level,                           \
           aivsim::reg::origin(site, #Name));                                                                      \
  }
#define AIVSIM_SCALAR(Name, opcode) AIVSIM_BOTH_FORMS(AIVSIM_SCALAR_FORM, Name, opcode, UnaryRepeatParams)

AIVSIM_SCALAR(Adds, add)
AIVSIM_SCALAR(Subs, sub)
AIVSIM_SCALAR(Muls, mul)
AIVSIM_SCALAR(Divs, div)
AIVSIM_SCALAR(Maxs, max)
AIVSIM_SCALAR(Mins, min)
AIVSIM_SCALAR(Ands, bit_and)
AIVSIM_SCALAR(Ors, bit_or)
AIVSIM_SCALAR(LeakyRelu, leaky_relu)

// dst += src * factor
#define AIVSIM_AXPY_FORM(Name, opcode, trailing, level)                                           \
  template <typename T, typename U, bool SetMask = true>                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::type_identity_t<U> factor, \
            AIVSIM_LIST trailing, AIVSIM_CALLER) {                                                \
    binary(aivsim::isa::Opcode::opcode, dst, src, aivsim::ascendc::source_of<U>(factor), level,   \
           aivsim::reg::origin(site, #Name));                                                     \
  }
AIVSIM_BOTH_FORMS(AIVSIM_AXPY_FORM, Axpy, mul_add, UnaryRepeatParams)

// The distance is a scalar or, on the 950, a tensor with a distance for each lane.
#define AIVSIM_SHIFT_FORM(Name, opcode, trailing, level)                                                          \
  template <typename T, bool SetMask = true, typename Distance>                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Distance& distance, AIVSIM_LIST trailing, \
            AIVSIM_CALLER) {                                                                                      \
    binary(aivsim::isa::Opcode::opcode, dst, src, aivsim::ascendc::source_of<T>(distance), level,                 \
           aivsim::reg::origin(site, #Name));                                                                     \
  }
AIVSIM_BOTH_FORMS(AIVSIM_SHIFT_FORM, ShiftLeft, shift_left, UnaryRepeatParams)
AIVSIM_BOTH_FORMS(AIVSIM_SHIFT_FORM, ShiftRight, shift_right, UnaryRepeatParams)

template <typename T, bool SetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<T> distance,
                aivsim::ascendc::Mask mask, int64_t repeats, const UnaryRepeatParams& params, bool round,
                AIVSIM_CALLER) {
  using aivsim::isa::Opcode;
  binary(round && std::is_signed_v<T> ? Opcode::shift_right_rounded : Opcode::shift_right, dst, src,
         aivsim::ascendc::source_of<T>(distance), aivsim::ascendc::Level::masked(mask, SetMask, repeats, params),
         aivsim::reg::origin(site, "ShiftRight"));
}

// The value is a number or, on the 950, a tensor whose first element is used.
template <typename T, bool SetMask = true, typename Value>
void Duplicate(const LocalTensor<T>& dst, const Value& value, int64_t count, AIVSIM_CALLER) {
  fill(dst, aivsim::ascendc::source_of<T>(value), aivsim::ascendc::Level::counted(count, SetMask),
       aivsim::reg::origin(site, "Duplicate"));
}

template <typename T, bool SetMask = true>
void Duplicate(const LocalTensor<T>& dst, std::type_identity_t<T> value, aivsim::ascendc::Mask mask, int64_t repeats,
               int64_t block_stride, int64_t repeat_stride, AIVSIM_CALLER) {
  fill(dst, aivsim::ascendc::source_of<T>(value),
       aivsim::ascendc::Level::masked(mask, SetMask, repeats, UnaryRepeatParams(block_stride, 1, repeat_stride, 8)),
       aivsim::reg::origin(site, "Duplicate"));
}

#define AIVSIM_CAST_FORM(Name, unused, trailing, level)                                                     \
  template <typename To, typename From, bool SetMask = true>                                                \
  void Name(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, AIVSIM_LIST trailing, \
            AIVSIM_CALLER) {                                                                                \
    convert(dst, src, mode, level, aivsim::reg::origin(site, #Name));                                       \
  }
AIVSIM_BOTH_FORMS(AIVSIM_CAST_FORM, Cast, , UnaryRepeatParams)

template <typename T, RoundMode Mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, AIVSIM_CALLER) {
  const aivsim::isa::Origin call = aivsim::reg::origin(site, "Truncate");
  aivsim::ascendc::require_950("this call", call);
  convert(dst, src, Mode, aivsim::ascendc::Level::counted(count), call);
}

// The factor of a Cast from int32 to half.
inline void SetDeqScale(half scale, AIVSIM_CALLER) {
  issue(aivsim::isa::StateWrite{aivsim::isa::StateRegister::dequant_scale, aivsim::isa::to_bits(scale)},
        aivsim::reg::origin(site, "SetDeqScale"));
}

#undef AIVSIM_UNARY_FORM
#undef AIVSIM_UNARY
#undef AIVSIM_CONFIG
#undef AIVSIM_CONFIGURED_UNARY
#undef AIVSIM_BINARY_BODY
#undef AIVSIM_BINARY_FORM
#undef AIVSIM_WIDENING_FORM
#undef AIVSIM_BINARY
#undef AIVSIM_SCALAR_FORM
#undef AIVSIM_SCALAR
#undef AIVSIM_AXPY_FORM
#undef AIVSIM_SHIFT_FORM
#undef AIVSIM_CAST_FORM

}  // namespace AscendC
