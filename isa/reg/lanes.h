// Calls that change the width of lanes, combine them or move them about.
#pragma once

#include "isa/reg/lowering.h"

namespace aivsim::reg {

constexpr uint8_t lane_layout(AscendC::Reg::RegLayout layout) {
  return layout == AscendC::Reg::RegLayout::UNKNOWN ? 0 : static_cast<uint8_t>(layout);
}

constexpr isa::Overflow to_overflow(AscendC::Reg::SatMode mode) {
  if (mode == AscendC::Reg::SatMode::UNKNOWN) return isa::Overflow::by_control_register;
  return mode == AscendC::Reg::SatMode::SAT ? isa::Overflow::saturate : isa::Overflow::wrap;
}

// An instruction from a register of one type to a register of another.
template <Register R, Register Source>
isa::RegisterVector between(Opcode opcode, R& dst, const Source& source, const MaskReg* mask) {
  return {.operation = {opcode, kNumberType<Source>, kNumberType<R>},
          .dst = dst.reg,
          .a = source.reg,
          .mask = mask,
          .pairs = kPairs<R> || kPairs<Source>};
}

template <Register R, Register Source>
void reduce(Opcode opcode, R& dst, const Source& source, const MaskReg& mask, const isa::Origin& origin) {
  issue(between(opcode, dst, source, &mask), origin);
}

}  // namespace aivsim::reg

namespace AscendC::Reg {

// The trait is taken by value: g++ 12 crashes on a reference to one that is local to a template.
template <typename T = DefaultType, typename U = DefaultType, CastTrait Trait = CastTrait{}, aivsim::reg::Register R,
          aivsim::reg::Register Source>
void Cast(R& dst, const Source& source, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  const auto from = origin(site, "Cast");
  if (Trait.roundMode == RoundMode::CAST_HYBRID) refuse(from, "CAST_HYBRID rounding");
  auto conversion = between(Opcode::convert, dst, source, &mask);
  conversion.operation.rounding = to_rounding(Trait.roundMode);
  conversion.operation.overflow = to_overflow(Trait.satMode);
  conversion.merging = merges(Trait.mrgMode);
  conversion.variant = lane_layout(Trait.layoutMode);
  issue(conversion, from);
}

#define AIVSIM_EXP_SUB(Name)                                                                                    \
  template <typename T = DefaultType, typename U = DefaultType, RegLayout Layout = RegLayout::ZERO,             \
            MaskMergeMode Mode = MaskMergeMode::ZEROING, aivsim::reg::Register R, aivsim::reg::Register Source> \
  void Name(R& dst, const Source& a, const Source& b, const MaskReg& mask, AIVSIM_CALLER) {                     \
    using namespace aivsim::reg;                                                                                \
    auto instruction = between(Opcode::exp_diff, dst, a, &mask);                                                \
    instruction.b = b.reg;                                                                                      \
    instruction.merging = merges(Mode);                                                                         \
    instruction.variant = lane_layout(Layout);                                                                  \
    issue(instruction, origin(site, #Name));                                                                    \
  }

#define AIVSIM_MULS_CAST(Name)                                                                                       \
  template <typename T = DefaultType, typename U = DefaultType, aivsim::reg::Scalar S,                               \
            RegLayout Layout = RegLayout::ZERO>                                                                      \
  void Name(RegTensor<half>& dst, const RegTensor<float>& source, S scalar, const MaskReg& mask, AIVSIM_CALLER) {    \
    using namespace aivsim::reg;                                                                                     \
    const auto product = with_scalar<RegTensor<float>>(operation<RegTensor<float>>(Opcode::mul), scalar);            \
    multiply_and_narrow({.operation = product, .dst = dst.reg, .a = source.reg, .mask = &mask}, lane_layout(Layout), \
                        origin(site, #Name));                                                                        \
  }

// The older names have the kind of reduction in the name instead of a first template argument.
#define AIVSIM_REDUCTION(Name, opcode, ...)                                                                     \
  template <__VA_ARGS__ typename T = DefaultType, typename U = DefaultType,                                     \
            MaskMergeMode Mode = MaskMergeMode::ZEROING, aivsim::reg::Register R, aivsim::reg::Register Source> \
  void Name(R& dst, const Source& source, const MaskReg& mask, AIVSIM_CALLER) {                                 \
    using namespace aivsim::reg;                                                                                \
    static_assert(!merges(Mode), "reductions have only the ZEROING mode");                                      \
    aivsim::reg::reduce(opcode, dst, source, mask, origin(site, #Name));                                        \
  }                                                                                                             \
  template <__VA_ARGS__ typename T, MaskMergeMode Mode, aivsim::reg::Register R>                                \
  void Name(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {                                      \
    using namespace aivsim::reg;                                                                                \
    static_assert(!merges(Mode), "reductions have only the ZEROING mode");                                      \
    aivsim::reg::reduce(opcode, dst, source, mask, origin(site, #Name));                                        \
  }

#define AIVSIM_RESIZE(Name, opcode)                                                                     \
  template <typename T = DefaultType, typename U = DefaultType, HighLowPart Part = HighLowPart::LOWEST, \
            aivsim::reg::Register R, aivsim::reg::Register Source>                                      \
  void Name(R& dst, const Source& source, AIVSIM_CALLER) {                                              \
    using namespace aivsim::reg;                                                                        \
    auto instruction = between(Opcode::opcode, dst, source, nullptr);                                   \
    instruction.variant = static_cast<uint8_t>(Part);                                                   \
    issue(instruction, origin(site, #Name));                                                            \
  }

#define AIVSIM_WEAVE(Name, opcode)                                        \
  template <typename T = DefaultType, aivsim::reg::Register R>            \
  void Name(R& first, R& second, const R& a, const R& b, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                          \
    issue({.operation = movement<R>(Opcode::opcode),                      \
           .dst = first.reg,                                              \
           .second_dst = second.reg,                                      \
           .a = a.reg,                                                    \
           .b = b.reg,                                                    \
           .pairs = kPairs<R>},                                           \
          origin(site, #Name));                                           \
  }

#define AIVSIM_SQUEEZE(Name)                                                                                       \
  template <typename T = DefaultType, GatherMaskMode Mode = GatherMaskMode::NO_STORE_REG, aivsim::reg::Register R> \
  void Name(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {                                         \
    using namespace aivsim::reg;                                                                                   \
    compute<MaskMergeMode::ZEROING>(movement<R>(Opcode::compress), dst, source.reg, nullptr, mask,                 \
                                    origin(site, #Name));                                                          \
    if (Mode == GatherMaskMode::STORE_REG) record_squeeze(mask, sizeof(Element<R>));                               \
  }

#define AIVSIM_UNSQUEEZE(Name)                                                                      \
  template <typename T = DefaultType, aivsim::reg::Register R>                                      \
  void Name(R& dst, const MaskReg& mask, AIVSIM_CALLER) {                                           \
    using namespace aivsim::reg;                                                                    \
    compute<MaskMergeMode::ZEROING>(movement<R>(Opcode::prefix_count), dst, nullptr, nullptr, mask, \
                                    origin(site, #Name));                                           \
  }

AIVSIM_EXP_SUB(ExpSub)
AIVSIM_EXP_SUB(FusedExpSub)
AIVSIM_MULS_CAST(MulsCast)
AIVSIM_MULS_CAST(FusedMulsCast)
AIVSIM_REDUCTION(Reduce, to_reduction(Kind, Opcode::reduce_sum), ReduceType Kind = ReduceType::SUM, )
AIVSIM_REDUCTION(ReduceSum, Opcode::reduce_sum, )
AIVSIM_REDUCTION(ReduceMax, Opcode::reduce_max, )
AIVSIM_REDUCTION(ReduceMin, Opcode::reduce_min, )
AIVSIM_REDUCTION(ReduceDataBlock, to_reduction(Kind, Opcode::block_sum), ReduceType Kind = ReduceType::SUM, )
AIVSIM_REDUCTION(ReduceSumWithDataBlock, Opcode::block_sum, )
AIVSIM_REDUCTION(ReduceMaxWithDataBlock, Opcode::block_max, )
AIVSIM_REDUCTION(ReduceMinWithDataBlock, Opcode::block_min, )
AIVSIM_REDUCTION(PairReduceElem, Opcode::pair_sum, PairReduce Kind = PairReduce::SUM, )
AIVSIM_REDUCTION(PairReduceSum, Opcode::pair_sum, )
AIVSIM_RESIZE(Pack, pack)
AIVSIM_RESIZE(UnPack, unpack)
AIVSIM_WEAVE(Interleave, interleave)
AIVSIM_WEAVE(DeInterleave, deinterleave)
AIVSIM_SQUEEZE(Squeeze)
AIVSIM_SQUEEZE(GatherMask)
AIVSIM_UNSQUEEZE(Unsqueeze)
AIVSIM_UNSQUEEZE(PrefixSum)

#undef AIVSIM_EXP_SUB
#undef AIVSIM_MULS_CAST
#undef AIVSIM_REDUCTION
#undef AIVSIM_RESIZE
#undef AIVSIM_WEAVE
#undef AIVSIM_SQUEEZE
#undef AIVSIM_UNSQUEEZE

template <typename T = DefaultType, typename U = DefaultType, aivsim::reg::Register R, aivsim::reg::Register Indices>
void Gather(R& dst, const R& source, const Indices& indices, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  static_assert(sizeof(Element<R>) == sizeof(Element<Indices>) && sizeof(Element<R>) <= 4,
                "Gather between registers takes elements and indices of one width, up to 32 bits");
  issue({.operation = movement<R>(Opcode::permute), .dst = dst.reg, .a = source.reg, .b = indices.reg},
        origin(site, "Gather"));
}

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType Bins, HistogramsType Kind>
void Histograms(RegTensor<uint16_t>& dst, const RegTensor<uint8_t>& source, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  auto instruction = between(Opcode::histogram, dst, source, &mask);
  instruction.merging = true;
  instruction.variant = (Bins == HistogramsBinType::BIN1 ? aivsim::isa::kHistogramUpperBins : 0) |
                        (Kind == HistogramsType::ACCUMULATE ? aivsim::isa::kHistogramCumulative : 0);
  issue(instruction, origin(site, "Histograms"));
}

}  // namespace AscendC::Reg
