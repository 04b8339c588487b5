// Instructions whose result at (i, j) depends only on their sources at (i, j).
#pragma once

#include "isa/pto/instruction.h"

namespace aivsim::pto::instructions {

#define AIVSIM_UNARY(NAME, opcode, precision)                                               \
  RecordEvent NAME(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {                       \
    AIVSIM_LOWER(NAME, unary(Opcode::opcode, view(dst, at), view(src, at), precision, at)); \
  }
AIVSIM_UNARY(TABS, abs, Precise::no);
AIVSIM_UNARY(TNOT, bit_not, Precise::no);
AIVSIM_UNARY(TRELU, relu, Precise::no);
template <auto Algorithm = ::pto::ExpAlgorithm::DEFAULT>
AIVSIM_UNARY(TEXP, exp, precise(Algorithm));
template <auto Algorithm = ::pto::LogAlgorithm::DEFAULT>
AIVSIM_UNARY(TLOG, log, precise(Algorithm));
template <auto Algorithm = ::pto::SqrtAlgorithm::DEFAULT>
AIVSIM_UNARY(TSQRT, sqrt, precise(Algorithm));
#undef AIVSIM_UNARY

#define AIVSIM_BINARY(NAME, opcode, precision)                                                          \
  RecordEvent NAME(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_EVENTS) {                      \
    AIVSIM_LOWER(NAME, binary(Opcode::opcode, view(dst, at), view(a, at), view(b, at), precision, at)); \
  }
AIVSIM_BINARY(TADD, add, Precise::no);
AIVSIM_BINARY(TSUB, sub, Precise::no);
AIVSIM_BINARY(TMUL, mul, Precise::no);
AIVSIM_BINARY(TMAX, max, Precise::no);
AIVSIM_BINARY(TMIN, min, Precise::no);
AIVSIM_BINARY(TAND, bit_and, Precise::no);
AIVSIM_BINARY(TOR, bit_or, Precise::no);
AIVSIM_BINARY(TSHL, shift_left, Precise::no);
AIVSIM_BINARY(TSHR, shift_right, Precise::no);
AIVSIM_BINARY(TMULADDDST, mul_add, Precise::no);
AIVSIM_BINARY(TFUSEDMULADD, mul_dst_add, Precise::no);
template <auto Algorithm = ::pto::DivAlgorithm::DEFAULT>
AIVSIM_BINARY(TDIV, div, precise(Algorithm));
#undef AIVSIM_BINARY

#define AIVSIM_PARTIAL(NAME, opcode)                                                                 \
  RecordEvent NAME(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_EVENTS) {                   \
    AIVSIM_LOWER(NAME, partial_binary(Opcode::opcode, view(dst, at), view(a, at), view(b, at), at)); \
  }
AIVSIM_PARTIAL(TPARTADD, add);
AIVSIM_PARTIAL(TPARTMUL, mul);
AIVSIM_PARTIAL(TPARTMAX, max);
AIVSIM_PARTIAL(TPARTMIN, min);
#undef AIVSIM_PARTIAL

#define AIVSIM_WITH_SCALAR(NAME, opcode)                                                                     \
  template <AnyTile Dst, AnyTile Src>                                                                        \
  RecordEvent NAME(const Dst& dst, const Src& src, Scalar<Src> scalar, AIVSIM_EVENTS) {                      \
    AIVSIM_LOWER(NAME, with_scalar(Opcode::opcode, view(dst, at), view(src, at), isa::to_bits(scalar), at)); \
  }
AIVSIM_WITH_SCALAR(TADDS, add);
AIVSIM_WITH_SCALAR(TSUBS, sub);
AIVSIM_WITH_SCALAR(TMULS, mul);
AIVSIM_WITH_SCALAR(TMAXS, max);
AIVSIM_WITH_SCALAR(TMINS, min);
AIVSIM_WITH_SCALAR(TANDS, bit_and);
AIVSIM_WITH_SCALAR(TORS, bit_or);
AIVSIM_WITH_SCALAR(TSHLS, shift_left);
AIVSIM_WITH_SCALAR(TSHRS, shift_right);
AIVSIM_WITH_SCALAR(TLRELU, leaky_relu);
AIVSIM_WITH_SCALAR(TAXPY, mul_add);
#undef AIVSIM_WITH_SCALAR

RecordEvent TNEG(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TNEG, negate(view(dst, at), view(src, at), at));
}

RecordEvent TXOR(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TXOR, exclusive_or(view(dst, at), view(a, at), view(b, at), unchecked_view(tmp), at));
}
template <AnyTile Dst, AnyTile Src>
RecordEvent TXORS(const Dst& dst, const Src& src, Scalar<Src> scalar, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TXORS, exclusive_or(view(dst, at), view(src, at), source(scalar), unchecked_view(tmp), at));
}

RecordEvent TPRELU(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE slope, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TPRELU, parametric_relu(view(dst, at), view(src, at), view(slope, at), unchecked_view(tmp), at));
}

template <auto Algorithm = ::pto::RsqrtAlgorithm::DEFAULT>
RecordEvent TRSQRT(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TRSQRT, reciprocal_root(view(dst, at), view(src, at), nullptr, precise(Algorithm), at));
}
template <auto Algorithm = ::pto::RsqrtAlgorithm::DEFAULT>
RecordEvent TRSQRT(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  const View spare = unchecked_view(tmp);
  AIVSIM_LOWER(TRSQRT, reciprocal_root(view(dst, at), view(src, at), &spare, precise(Algorithm), at));
}

template <auto Algorithm = ::pto::DivAlgorithm::DEFAULT, AnyTile Dst, AnyTile Src>
RecordEvent TDIVS(const Dst& dst, const Src& src, Scalar<Src> scalar, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TDIVS, divide(view(dst, at), view(src, at), source(scalar), precise(Algorithm), at));
}
template <auto Algorithm = ::pto::DivAlgorithm::DEFAULT, AnyTile Dst, AnyTile Src>
RecordEvent TDIVS(const Dst& dst, Scalar<Dst> scalar, const Src& src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TDIVS, divide(view(dst, at), source(scalar), view(src, at), precise(Algorithm), at));
}
template <auto Algorithm = ::pto::RecipAlgorithm::DEFAULT, AnyTile Dst>
RecordEvent TRECIP(const Dst& dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TRECIP, divide(view(dst, at), source(Scalar<Dst>(1)), view(src, at), precise(Algorithm), at));
}

template <auto Algorithm = ::pto::FmodAlgorithm::DEFAULT>
RecordEvent TFMOD(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TFMOD, truncated_remainder(view(dst, at), view(a, at), view(b, at), precise(Algorithm), at));
}
template <auto Algorithm = ::pto::FmodSAlgorithm::DEFAULT, AnyTile Dst, AnyTile Src>
RecordEvent TFMODS(const Dst& dst, const Src& src, Scalar<Src> scalar, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TFMODS, truncated_remainder(view(dst, at), view(src, at), source(scalar), precise(Algorithm), at));
}
template <auto Algorithm = ::pto::RemAlgorithm::DEFAULT>
RecordEvent TREM(AIVSIM_TILE dst, AIVSIM_TILE a, AIVSIM_TILE b, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TREM,
               floored_remainder(view(dst, at), view(a, at), view(b, at), unchecked_view(tmp), precise(Algorithm), at));
}
template <auto Algorithm = ::pto::RemSAlgorithm::DEFAULT, AnyTile Dst, AnyTile Src>
RecordEvent TREMS(const Dst& dst, const Src& src, Scalar<Src> scalar, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TREMS, floored_remainder(view(dst, at), view(src, at), source(scalar), unchecked_view(tmp),
                                        precise(Algorithm), at));
}

template <bool SetsControl = true>
RecordEvent TCVT(AIVSIM_TILE dst, AIVSIM_TILE src, ::pto::RoundMode mode, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCVT, convert(view(dst, at), view(src, at), nullptr, mode, saturation(SetsControl), at));
}
template <bool SetsControl = true>
RecordEvent TCVT(AIVSIM_TILE dst, AIVSIM_TILE src, ::pto::RoundMode mode, ::pto::SaturationMode asked, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCVT, convert(view(dst, at), view(src, at), nullptr, mode, saturation(SetsControl, asked), at));
}
template <bool SetsControl = true>
RecordEvent TCVT(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE tmp, ::pto::RoundMode mode, AIVSIM_EVENTS) {
  const View spare = unchecked_view(tmp);
  AIVSIM_LOWER(TCVT, convert(view(dst, at), view(src, at), &spare, mode, saturation(SetsControl), at));
}
template <bool SetsControl = true>
RecordEvent TCVT(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE tmp, ::pto::RoundMode mode, ::pto::SaturationMode asked,
                 AIVSIM_EVENTS) {
  const View spare = unchecked_view(tmp);
  AIVSIM_LOWER(TCVT, convert(view(dst, at), view(src, at), &spare, mode, saturation(SetsControl, asked), at));
}

RecordEvent TCMP(AIVSIM_TILE mask, AIVSIM_TILE a, AIVSIM_TILE b, ::pto::CmpMode mode, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCMP, compare(mask_view(mask, at), view(a, at), view(b, at), mode, at));
}
template <AnyTile Mask, AnyTile Src>
RecordEvent TCMPS(const Mask& mask, const Src& src, Scalar<Src> scalar, ::pto::CmpMode mode, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCMPS, compare(mask_view(mask, at), view(src, at), source(scalar), mode, at));
}
// The scalar is the first element of a tile.
RecordEvent TCMPS(AIVSIM_TILE mask, AIVSIM_TILE src, AIVSIM_TILE scalar, ::pto::CmpMode mode, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCMPS, compare_with_first(mask_view(mask, at), view(src, at), view(scalar, at), mode, at));
}

template <AnyTile Data>
RecordEvent TSEL(const Data& dst, AIVSIM_TILE mask, const Data& a, const Data& b, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TSEL, select(view(dst, at), mask_view(mask, at), view(a, at), view(b, at), unchecked_view(tmp), at));
}
template <AnyTile Dst, AnyTile Mask, AnyTile Src>
RecordEvent TSELS(const Dst& dst, const Mask& mask, const Src& src, AIVSIM_TILE tmp, Scalar<Src> scalar,
                  AIVSIM_EVENTS) {
  AIVSIM_LOWER(TSELS,
               select(view(dst, at), mask_view(mask, at), view(src, at), source(scalar), unchecked_view(tmp), at));
}

}  // namespace aivsim::pto::instructions
