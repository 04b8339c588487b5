// Making mask registers, and logic on them.
#pragma once

#include "isa/reg/lowering.h"

namespace aivsim::reg {

// A pair of registers takes the mask of one of its halves.
template <typename T, AscendC::Reg::RegTrait Trait>
inline constexpr uint32_t kMaskStride = sizeof(T) / Trait.REG_NUM;

inline MaskReg make_mask(Opcode opcode, uint32_t stride, uint32_t lanes, uint8_t period, const isa::Origin& origin) {
  MaskReg mask;
  issue({.operation = {.opcode = opcode, .type = isa::integer_type(stride, false), .scalar = lanes},
         .mask_dst = &mask,
         .variant = period},
        origin);
  return mask;
}

constexpr uint32_t pattern_lanes(AscendC::Reg::MaskPattern pattern, uint32_t lanes) {
  const uint32_t by_pattern[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, lanes, lanes, lanes / 2, lanes / 4, 0, 0};
  return by_pattern[static_cast<int>(pattern)];
}

inline void mask_logic(Opcode opcode, MaskReg& dst, const MaskReg& a, const MaskReg* b, const MaskReg* mask,
                       const isa::Origin& origin) {
  issue({.operation = {opcode}, .mask = mask, .mask_dst = &dst, .mask_a = &a, .mask_b = b}, origin);
}

}  // namespace aivsim::reg

namespace AscendC::Reg {

template <typename T, RegTrait Trait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& remaining, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  constexpr uint32_t kLanes = VECTOR_REG_WIDTH / kMaskStride<T, Trait>;
  const uint32_t lanes = remaining < kLanes ? remaining : kLanes;
  remaining -= lanes;
  return make_mask(Opcode::mask_count, kMaskStride<T, Trait>, lanes, 0, origin(site, "UpdateMask"));
}

template <typename T, MaskPattern Pattern = MaskPattern::ALL, RegTrait Trait = RegTraitNumOne>
MaskReg CreateMask(AIVSIM_CALLER) {
  using namespace aivsim::reg;
  constexpr uint8_t kPeriod = Pattern == MaskPattern::M3 ? 3 : Pattern == MaskPattern::M4 ? 4 : 0;
  return make_mask(Opcode::mask_pattern, kMaskStride<T, Trait>,
                   pattern_lanes(Pattern, VECTOR_REG_WIDTH / kMaskStride<T, Trait>), kPeriod,
                   origin(site, "CreateMask"));
}

template <typename T>
MaskReg MoveMask(AIVSIM_CALLER) {
  using namespace aivsim::reg;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes 16-bit and 32-bit types");
  return make_mask(Opcode::mask_from_state, sizeof(T), 0, 0, origin(site, "MoveMask"));
}

template <typename T = DefaultType, int16_t Group, aivsim::reg::Register R>
void MaskGenWithRegTensor(MaskReg& dst, const R& source, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  constexpr int kWidth = sizeof(Element<R>);
  static_assert((kWidth == 2 || kWidth == 4) && Group >= 0 && Group < 8 * kWidth,
                "MaskGenWithRegTensor takes offsets 0 to 15 for 16-bit types and 0 to 31 for 32-bit types");
  issue({.operation = movement<R>(Opcode::mask_from_register), .a = source.reg, .mask_dst = &dst, .variant = Group},
        origin(site, "MaskGenWithRegTensor"));
}

#define AIVSIM_MASK_UNARY(Name, opcode)                                                       \
  inline void Name(MaskReg& dst, const MaskReg& source, const MaskReg& mask, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                              \
    mask_logic(Opcode::opcode, dst, source, nullptr, &mask, origin(site, #Name));             \
  }

#define AIVSIM_MASK_MOVE(Name)                                                         \
  AIVSIM_MASK_UNARY(Name, mask_move)                                                   \
  inline void Name(MaskReg& dst, const MaskReg& source, AIVSIM_CALLER) {               \
    using namespace aivsim::reg;                                                       \
    mask_logic(Opcode::mask_move, dst, source, nullptr, nullptr, origin(site, #Name)); \
  }

#define AIVSIM_MASK_BINARY(Name, opcode)                                                                   \
  inline void Name(MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                                           \
    mask_logic(Opcode::opcode, dst, a, &b, &mask, origin(site, #Name));                                    \
  }

#define AIVSIM_MASK_RESIZE(Name, opcode)                                                                               \
  template <HighLowPart Part = HighLowPart::LOWEST>                                                                    \
  void Name(MaskReg& dst, const MaskReg& source, AIVSIM_CALLER) {                                                      \
    using namespace aivsim::reg;                                                                                       \
    issue({.operation = {Opcode::opcode}, .mask_dst = &dst, .mask_a = &source, .variant = static_cast<uint8_t>(Part)}, \
          origin(site, #Name));                                                                                        \
  }

#define AIVSIM_MASK_WEAVE(Name, opcode)                                                           \
  template <typename T>                                                                           \
  void Name(MaskReg& first, MaskReg& second, const MaskReg& a, const MaskReg& b, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                                  \
    issue({.operation = {Opcode::opcode, kLaneType<T>},                                           \
           .mask_dst = &first,                                                                    \
           .second_mask_dst = &second,                                                            \
           .mask_a = &a,                                                                          \
           .mask_b = &b},                                                                         \
          origin(site, #Name));                                                                   \
  }

AIVSIM_MASK_MOVE(Move)
AIVSIM_MASK_MOVE(MaskMov)
AIVSIM_MASK_UNARY(Not, mask_not)
AIVSIM_MASK_UNARY(MaskNot, mask_not)
AIVSIM_MASK_BINARY(And, mask_and)
AIVSIM_MASK_BINARY(MaskAnd, mask_and)
AIVSIM_MASK_BINARY(Or, mask_or)
AIVSIM_MASK_BINARY(MaskOr, mask_or)
AIVSIM_MASK_BINARY(Xor, mask_xor)
AIVSIM_MASK_BINARY(MaskXor, mask_xor)
AIVSIM_MASK_BINARY(Select, mask_select)
AIVSIM_MASK_BINARY(MaskSel, mask_select)
AIVSIM_MASK_RESIZE(Pack, mask_pack)
AIVSIM_MASK_RESIZE(MaskPack, mask_pack)
AIVSIM_MASK_RESIZE(UnPack, mask_unpack)
AIVSIM_MASK_RESIZE(MaskUnPack, mask_unpack)
AIVSIM_MASK_WEAVE(Interleave, mask_interleave)
AIVSIM_MASK_WEAVE(MaskInterleave, mask_interleave)
AIVSIM_MASK_WEAVE(DeInterleave, mask_deinterleave)
AIVSIM_MASK_WEAVE(MaskDeInterleave, mask_deinterleave)

#undef AIVSIM_MASK_UNARY
#undef AIVSIM_MASK_MOVE
#undef AIVSIM_MASK_BINARY
#undef AIVSIM_MASK_RESIZE
#undef AIVSIM_MASK_WEAVE

}  // namespace AscendC::Reg
