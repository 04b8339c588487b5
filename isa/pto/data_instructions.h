// Instructions that make, move and rearrange data.
#pragma once

#include "isa/pto/global_tensor.h"
#include "isa/pto/instruction.h"

namespace aivsim::pto::instructions {

template <AnyTile Dst, AnyGlobal Src>
RecordEvent TLOAD(const Dst& dst, const Src& src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TLOAD, load(view(dst, at), view(src), Dst::PadVal, at));
}
template <AnyTile Src, AnyGlobal Dst, ::pto::AtomicType Atomic = ::pto::AtomicType::AtomicNone>
RecordEvent TSTORE(const Dst& dst, const Src& src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TSTORE, store(view(dst), view(src, at), Atomic, at));
}

// Makes dst another view of the bytes of src.
RecordEvent TRESHAPE(AnyTile auto& dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TRESHAPE, dst.offset = src.offset);
}

RecordEvent TMOV(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TMOV, move(view(dst, at), view(src, at), at));
}
RecordEvent TTRANS(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TTRANS, transpose(view(dst, at), view(src, at), unchecked_view(tmp), at));
}

template <AnyTile Dst, AnyTile Src, ::pto::MaskPattern Pattern = ::pto::MaskPattern::P1111>
RecordEvent TGATHER(const Dst& dst, const Src& src, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TGATHER, gather_pattern(view(dst, at), view(src, at), Pattern, at));
}
RecordEvent TGATHER(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_TILE indices, AIVSIM_TILE tmp, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TGATHER, gather(view(dst, at), view(src, at), view(indices, at), unchecked_view(tmp), at));
}
template <AnyTile Dst, AnyTile Src, AnyTile Limits, AnyTile Counts, AnyTile Tmp, ::pto::CmpMode Mode>
RecordEvent TGATHER(const Dst&, const Src&, const Limits&, const Counts&, const Tmp&, int64_t, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TGATHER, stop(isa::FindingKind::unsupported, at, "Gathering by comparison is not simulated"));
}

template <AnyTile Dst>
RecordEvent TEXPANDS(const Dst& dst, Scalar<Dst> scalar, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TEXPANDS, fill(view(dst, at), isa::to_bits(scalar), at));
}

// The three modes differ only in what the vendor's library checks.
template <::pto::TFillPadMode Mode = ::pto::TFillPadMode::Normal, AnyTile Dst>
RecordEvent TFILLPAD(const Dst& dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  static_assert(Dst::PadVal != ::pto::PadValue::Null, "the destination's type must have a pad value");
  AIVSIM_LOWER(TFILLPAD, fill_pad(view(dst, at), view(src, at), Dst::PadVal, at));
}
RecordEvent TFILLPAD_INPLACE(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  return TFILLPAD(dst, src, after, more...);
}
RecordEvent TFILLPAD_EXPAND(AIVSIM_TILE dst, AIVSIM_TILE src, AIVSIM_EVENTS) {
  return TFILLPAD(dst, src, after, more...);
}

template <AnyTile Dst, int Upper>
RecordEvent TTRI(const Dst& dst, int64_t diagonal, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TTRI, triangle(view(dst, at), Upper != 0, diagonal, at));
}

template <AnyTile Dst, std::integral T, int Descending>
RecordEvent TCI(const Dst& dst, T start, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCI, count_from(view(dst, at), start, Descending != 0, CountOn::scalar_unit, at));
}
template <AnyTile Dst, AnyTile Tmp, std::integral T, int Descending>
RecordEvent TCI(const Dst& dst, T start, const Tmp& /*tmp*/, AIVSIM_EVENTS) {
  AIVSIM_LOWER(TCI, count_from(view(dst, at), start, Descending != 0, CountOn::vector_unit, at));
}

}  // namespace aivsim::pto::instructions
