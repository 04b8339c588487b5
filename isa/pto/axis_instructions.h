// Instructions that reduce or expand a tile's rows or columns.
#pragma once

#include "isa/pto/instruction.h"

namespace aivsim::pto::instructions {

#define AIVSIM_REDUCTIONS(SUFFIX, opcode)                                                                           \
  RecordEvent TROW##SUFFIX(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE tmp, AIVSIM_EVENTS) {                      \
    AIVSIM_LOWER(TROW##SUFFIX, reduce_rows(Opcode::opcode, view(dst, at), view(src, at), unchecked_view(tmp), at)); \
  }                                                                                                                 \
  RecordEvent TCOL##SUFFIX(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {                                       \
    AIVSIM_LOWER(TCOL##SUFFIX, reduce_columns(Opcode::opcode, view(dst, at), view(src, at), at));                   \
  }
AIVSIM_REDUCTIONS(SUM, add);
AIVSIM_REDUCTIONS(PROD, mul);
AIVSIM_REDUCTIONS(MAX, max);
AIVSIM_REDUCTIONS(MIN, min);
#undef AIVSIM_REDUCTIONS

RecordEvent TCOLSUM(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE tmp, bool pairwise, AIVSIM_EVENTS) {
  if (!pairwise) return TCOLSUM(dst, src, after, more...);
  AIVSIM_LOWER(TCOLSUM, sum_columns_pairwise(view(dst, at), view(src, at), unchecked_view(tmp), at));
}

RecordEvent TROWEXPAND(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TROWEXPAND, expand_rows(view(dst, at), view(src, at), at));
}
RecordEvent TCOLEXPAND(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCOLEXPAND, expand_columns(view(dst, at), view(src, at), at));
}

// `HEAD` is the template head of the one that takes an algorithm.
#define AIVSIM_EXPANDING(SUFFIX, opcode, precision, HEAD)                                                              \
  HEAD RecordEvent TROWEXPAND##SUFFIX(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_EVENTS) {                  \
    AIVSIM_LOWER(TROWEXPAND##SUFFIX,                                                                                   \
                 binary_by_row(Opcode::opcode, view(dst, at), view(a, at), view(b, at), nullptr, precision, at));      \
  }                                                                                                                    \
  HEAD RecordEvent TROWEXPAND##SUFFIX(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_TILE tmp, AIVSIM_EVENTS) { \
    const View spare = unchecked_view(tmp);                                                                            \
    AIVSIM_LOWER(TROWEXPAND##SUFFIX,                                                                                   \
                 binary_by_row(Opcode::opcode, view(dst, at), view(a, at), view(b, at), &spare, precision, at));       \
  }                                                                                                                    \
  HEAD RecordEvent TCOLEXPAND##SUFFIX(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_EVENTS) {                  \
    AIVSIM_LOWER(TCOLEXPAND##SUFFIX,                                                                                   \
                 binary_by_column(Opcode::opcode, view(dst, at), view(a, at), view(b, at), precision, at));            \
  }
AIVSIM_EXPANDING(ADD, add, Precise::no, );
AIVSIM_EXPANDING(SUB, sub, Precise::no, );
AIVSIM_EXPANDING(MUL, mul, Precise::no, );
AIVSIM_EXPANDING(MAX, max, Precise::no, );
AIVSIM_EXPANDING(MIN, min, Precise::no, );
AIVSIM_EXPANDING(EXPDIF, exp_diff, Precise::no, );
AIVSIM_EXPANDING(DIV, div, precise(Algorithm), template <auto Algorithm = ::pto::DivAlgorithm::DEFAULT>);
#undef AIVSIM_EXPANDING

}  // namespace aivsim::pto::instructions
