// The library's bitwise and logical functions, and its tests of floats. All but Xor are the 950's.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/elementwise.h"

namespace AscendC {

AIVSIM_ALL_FORMS((AIVSIM_PLAIN_HEAD), Xor, kXor, (AIVSIM_TWO_TENSORS), (src, other), 0)

#define AIVSIM_BITWISE(Name, NAME, parameters, sources)                                   \
  AIVSIM_RESERVED_CONFIG(Name, NAME)                                                      \
  AIVSIM_FORM((const Name##Config& = DEFAULT_##NAME##_CONFIG, typename T), Name, k##Name, \
              (AIVSIM_LIST parameters, int64_t count), sources, {}, count, 0)
AIVSIM_BITWISE(BitwiseAnd, BITWISE_AND, (AIVSIM_TWO_TENSORS), (src, other))
AIVSIM_BITWISE(BitwiseOr, BITWISE_OR, (AIVSIM_TWO_TENSORS), (src, other))
AIVSIM_BITWISE(BitwiseXor, BITWISE_XOR, (AIVSIM_TWO_TENSORS), (src, other))
AIVSIM_BITWISE(BitwiseNot, BITWISE_NOT, (AIVSIM_ONE_TENSOR), (src))
#undef AIVSIM_BITWISE

// These give 1 or 0 in the destination's type.
#define AIVSIM_PREDICATE(Name, NAME, parameters, sources)                                                      \
  AIVSIM_RESERVED_CONFIG(Name, NAME)                                                                           \
  AIVSIM_COUNTED_FORMS((const Name##Config& = DEFAULT_##NAME##_CONFIG, typename T, typename U), Name, k##Name, \
                       parameters, sources, 0)
AIVSIM_PREDICATE(LogicalAnd, LOGICAL_AND, (const LocalTensor<U>& a, const LocalTensor<U>& b), (a, b))
AIVSIM_PREDICATE(LogicalOr, LOGICAL_OR, (const LocalTensor<U>& a, const LocalTensor<U>& b), (a, b))
AIVSIM_PREDICATE(LogicalXor, LOGICAL_XOR, (const LocalTensor<U>& a, const LocalTensor<U>& b), (a, b))
AIVSIM_PREDICATE(LogicalNot, LOGICAL_NOT, (const LocalTensor<U>& src), (src))
AIVSIM_PREDICATE(IsInf, IS_INF, (const LocalTensor<U>& src), (src))
AIVSIM_PREDICATE(IsNan, IS_NAN, (const LocalTensor<U>& src), (src))
#undef AIVSIM_PREDICATE
AIVSIM_FORM((typename U, typename T), IsFinite, kIsFinite, (const LocalTensor<U>& src, int64_t count), (src), {}, count,
            0)

// One operand is a number or, as the configuration says, a tensor's first element.
#define AIVSIM_WITH_SCALAR(Name, NAME, function)                                                      \
  struct Name##Config {                                                                               \
    bool isReuseSource;                                                                               \
    int8_t scalarTensorIndex;                                                                         \
  };                                                                                                  \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{false, 1};                                    \
  template <const Name##Config& Config = DEFAULT_##NAME##_CONFIG, typename T, typename A, typename B> \
  void Name(const LocalTensor<T>& dst, const A& a, const B& b, int64_t count, AIVSIM_CALLER) {        \
    const aivsim::ascendc::MixedSources sources(a, b, {Config.scalarTensorIndex});                    \
    evaluate(aivsim::ascendc::library::function, dst, {sources.a, sources.b}, {}, count, 0,           \
             aivsim::reg::origin(site, #Name));                                                       \
  }
AIVSIM_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS, kLogicalAnd)
AIVSIM_WITH_SCALAR(LogicalOrs, LOGICAL_ORS, kLogicalOr)
#undef AIVSIM_WITH_SCALAR

// condition ? a : b, where each of a and b is a tensor or a number.
AIVSIM_FORM((typename T, typename A, typename B, typename Condition), Where, kWhere,
            (const A& a, const B& b, const LocalTensor<Condition>& condition, int64_t count),
            (aivsim::ascendc::source_of<T>(a), aivsim::ascendc::source_of<T>(b), condition), {}, count, 0)

}  // namespace AscendC
