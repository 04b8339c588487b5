// Calls whose result lane i depends on lane i of their sources. The element type always comes from the registers.
#pragma once

#include "isa/reg/lowering.h"

namespace aivsim::reg {

// A count that the element type cannot hold must still shift everything out.
template <Register R, Scalar S>
isa::Operation with_shift_count(isa::Operation operation, S count) {
  constexpr int64_t kBits = 8 * sizeof(Element<R>);
  return with_scalar<R>(operation, static_cast<int64_t>(count) < kBits ? static_cast<int64_t>(count) : kBits);
}

template <Register R>
void with_carry(Opcode opcode, MaskReg& carry, R& dst, const R& a, const R& b, const MaskReg* carry_in,
                const MaskReg& mask, const isa::Origin& origin) {
  issue({.operation = operation<R>(opcode),
         .dst = dst.reg,
         .a = a.reg,
         .b = b.reg,
         .mask = &mask,
         .mask_dst = &carry,
         .mask_a = carry_in},
        origin);
}

template <Register R>
void compare(isa::Operation operation, AscendC::CMPMODE mode, MaskReg& dst, const R& a, const isa::VectorRegister* b,
             const MaskReg& mask, const isa::Origin& origin) {
  operation.comparison = to_comparison(mode);
  issue({.operation = operation, .a = a.reg, .b = b, .mask = &mask, .mask_dst = &dst, .pairs = kPairs<R>}, origin);
}

template <Register R>
void copy(const isa::Operation& operation, MaskMergeMode mode, R& dst, const isa::VectorRegister* source,
          const MaskReg* mask, const isa::Origin& origin) {
  issue(
      {.operation = operation, .dst = dst.reg, .a = source, .mask = mask, .merging = merges(mode), .pairs = kPairs<R>},
      origin);
}

}  // namespace aivsim::reg

namespace AscendC::Reg {

#define AIVSIM_UNARY(Name, opcode)                                                                    \
  template <typename T = DefaultType, auto Mode = MaskMergeMode::ZEROING, aivsim::reg::Register R>    \
  void Name(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {                            \
    using namespace aivsim::reg;                                                                      \
    compute<Mode>(operation<R>(Opcode::opcode), dst, source.reg, nullptr, mask, origin(site, #Name)); \
  }

#define AIVSIM_LOGARITHM(Name, factor)                                                             \
  template <typename T = DefaultType, auto Mode = MaskMergeMode::ZEROING, aivsim::reg::Register R> \
  void Name(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {                         \
    using namespace aivsim::reg;                                                                   \
    scaled_logarithm({.operation = with_mode(operation<R>(Opcode::log), Mode),                     \
                      .dst = dst.reg,                                                              \
                      .a = source.reg,                                                             \
                      .mask = &mask,                                                               \
                      .merging = merges(Mode)},                                                    \
                     factor, origin(site, #Name));                                                 \
  }

#define AIVSIM_BINARY(Name, opcode)                                                                \
  template <typename T = DefaultType, auto Mode = MaskMergeMode::ZEROING, aivsim::reg::Register R> \
  void Name(R& dst, const R& a, const R& b, const MaskReg& mask, AIVSIM_CALLER) {                  \
    using namespace aivsim::reg;                                                                   \
    compute<Mode>(operation<R>(Opcode::opcode), dst, a.reg, b.reg, mask, origin(site, #Name));     \
  }

#define AIVSIM_WITH_SCALAR(Name, opcode, bind)                                                                \
  template <typename T = DefaultType, aivsim::reg::Scalar S, MaskMergeMode Mode = MaskMergeMode::ZEROING,     \
            aivsim::reg::Register R>                                                                          \
  void Name(R& dst, const R& source, S scalar, const MaskReg& mask, AIVSIM_CALLER) {                          \
    using namespace aivsim::reg;                                                                              \
    compute<Mode>(aivsim::reg::bind<R>(operation<R>(Opcode::opcode), scalar), dst, source.reg, nullptr, mask, \
                  origin(site, #Name));                                                                       \
  }

#define AIVSIM_SHIFT(Name, opcode)                                                                               \
  template <typename T = DefaultType, typename Count = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, \
            aivsim::reg::Register R, aivsim::reg::Register Counts>                                               \
  void Name(R& dst, const R& source, const Counts& counts, const MaskReg& mask, AIVSIM_CALLER) {                 \
    using namespace aivsim::reg;                                                                                 \
    static_assert(sizeof(Element<R>) == sizeof(Element<Counts>) && R::REG_NUM == Counts::REG_NUM,                \
                  "the counts of a shift are as wide as its elements");                                          \
    compute<Mode>(operation<R>(Opcode::opcode), dst, source.reg, counts.reg, mask, origin(site, #Name));         \
  }

#define AIVSIM_CARRY_OUT(Name, opcode)                                                            \
  template <typename T = DefaultType, aivsim::reg::Register R>                                    \
  void Name(MaskReg& carry, R& dst, const R& a, const R& b, const MaskReg& mask, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                                  \
    with_carry(Opcode::opcode, carry, dst, a, b, nullptr, mask, origin(site, #Name));             \
  }

#define AIVSIM_CARRY_THROUGH(Name, opcode)                                                                \
  template <typename T = DefaultType, aivsim::reg::Register R>                                            \
  void Name(MaskReg& carry, R& dst, const R& a, const R& b, const MaskReg& carry_in, const MaskReg& mask, \
            AIVSIM_CALLER) {                                                                              \
    using namespace aivsim::reg;                                                                          \
    with_carry(Opcode::opcode, carry, dst, a, b, &carry_in, mask, origin(site, #Name));                   \
  }

#define AIVSIM_COMPARE_SCALAR(Name)                                                                               \
  template <typename T = DefaultType, CMPMODE Mode = CMPMODE::EQ, aivsim::reg::Register R, aivsim::reg::Scalar S> \
  void Name(MaskReg& dst, const R& source, S scalar, const MaskReg& mask, AIVSIM_CALLER) {                        \
    using namespace aivsim::reg;                                                                                  \
    aivsim::reg::compare(with_scalar<R>(operation<R>(Opcode::compare), scalar), Mode, dst, source, nullptr, mask, \
                         origin(site, #Name));                                                                    \
  }

#define AIVSIM_MOVE(Name)                                                                                   \
  template <typename T = DefaultType, MaskMergeMode Mode = MaskMergeMode::MERGING, aivsim::reg::Register R> \
  void Name(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {                                  \
    using namespace aivsim::reg;                                                                            \
    aivsim::reg::copy(movement<R>(Opcode::move), Mode, dst, source.reg, &mask, origin(site, #Name));        \
  }                                                                                                         \
  template <typename T = DefaultType, aivsim::reg::Register R>                                              \
  void Name(R& dst, const R& source, AIVSIM_CALLER) {                                                       \
    using namespace aivsim::reg;                                                                            \
    aivsim::reg::copy(movement<R>(Opcode::move), MaskMergeMode::ZEROING, dst, source.reg, nullptr,          \
                      origin(site, #Name));                                                                 \
  }

AIVSIM_UNARY(Abs, abs)
AIVSIM_UNARY(Neg, neg)
AIVSIM_UNARY(Relu, relu)
AIVSIM_UNARY(Not, bit_not)
AIVSIM_UNARY(Exp, exp)
AIVSIM_UNARY(Ln, log)
AIVSIM_UNARY(Log, log)
AIVSIM_UNARY(Sqrt, sqrt)
AIVSIM_LOGARITHM(Log2, 1.44269504088896341F)
AIVSIM_LOGARITHM(Log10, 0.43429448190325182F)
AIVSIM_BINARY(Add, add)
AIVSIM_BINARY(Sub, sub)
AIVSIM_BINARY(Mul, mul)
AIVSIM_BINARY(Div, div)
AIVSIM_BINARY(Max, max)
AIVSIM_BINARY(Min, min)
AIVSIM_BINARY(And, bit_and)
AIVSIM_BINARY(Or, bit_or)
AIVSIM_BINARY(Xor, bit_xor)
AIVSIM_BINARY(Prelu, leaky_relu)
AIVSIM_BINARY(AbsSub, abs_diff)
AIVSIM_BINARY(FusedAbsSub, abs_diff)
AIVSIM_BINARY(MulAddDst, mul_add)
AIVSIM_BINARY(Mula, mul_add)
AIVSIM_BINARY(MulDstAdd, mul_dst_add)
AIVSIM_BINARY(FusedMulDstAdd, mul_dst_add)
AIVSIM_WITH_SCALAR(Adds, add, with_scalar)
AIVSIM_WITH_SCALAR(Muls, mul, with_scalar)
AIVSIM_WITH_SCALAR(Maxs, max, with_scalar)
AIVSIM_WITH_SCALAR(Mins, min, with_scalar)
AIVSIM_WITH_SCALAR(LeakyRelu, leaky_relu, with_scalar)
AIVSIM_WITH_SCALAR(Axpy, mul_add, with_scalar)
AIVSIM_WITH_SCALAR(ShiftLefts, shift_left, with_shift_count)
AIVSIM_WITH_SCALAR(ShiftRights, shift_right, with_shift_count)
AIVSIM_SHIFT(ShiftLeft, shift_left)
AIVSIM_SHIFT(ShiftRight, shift_right)
AIVSIM_CARRY_OUT(Add, add_carry)
AIVSIM_CARRY_OUT(AddCarryOut, add_carry)
AIVSIM_CARRY_OUT(Sub, sub_carry)
AIVSIM_CARRY_OUT(SubCarryOut, sub_carry)
AIVSIM_CARRY_THROUGH(AddC, add_carry)
AIVSIM_CARRY_THROUGH(AddCarryOuts, add_carry)
AIVSIM_CARRY_THROUGH(SubC, sub_carry)
AIVSIM_CARRY_THROUGH(SubCarryOuts, sub_carry)
AIVSIM_COMPARE_SCALAR(Compares)
AIVSIM_COMPARE_SCALAR(CompareScalar)
AIVSIM_MOVE(Move)
AIVSIM_MOVE(Copy)

#undef AIVSIM_UNARY
#undef AIVSIM_LOGARITHM
#undef AIVSIM_BINARY
#undef AIVSIM_WITH_SCALAR
#undef AIVSIM_SHIFT
#undef AIVSIM_CARRY_OUT
#undef AIVSIM_CARRY_THROUGH
#undef AIVSIM_COMPARE_SCALAR
#undef AIVSIM_MOVE

// The modulus of a complex number.
template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING,
          aivsim::reg::Register R, aivsim::reg::Register Source>
  requires(!std::is_same_v<R, Source>)
void Abs(R& /*dst*/, const Source& /*source*/, const MaskReg& /*mask*/, AIVSIM_CALLER) {
  aivsim::reg::refuse(aivsim::reg::origin(site, "Abs"), "arithmetic on complex registers");
}

template <typename T = DefaultType, aivsim::reg::Register R>
void Mull(R& low, R& high, const R& a, const R& b, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  issue({.operation = operation<R>(Opcode::mul_wide),
         .dst = low.reg,
         .second_dst = high.reg,
         .a = a.reg,
         .b = b.reg,
         .mask = &mask},
        origin(site, "Mull"));
}

template <typename T = DefaultType, CMPMODE Mode = CMPMODE::EQ, aivsim::reg::Register R>
void Compare(MaskReg& dst, const R& a, const R& b, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  aivsim::reg::compare(operation<R>(Opcode::compare), Mode, dst, a, b.reg, mask, origin(site, "Compare"));
}

template <typename T = DefaultType, aivsim::reg::Register R>
void Select(R& dst, const R& a, const R& b, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  compute<MaskMergeMode::ZEROING>(movement<R>(Opcode::select), dst, a.reg, b.reg, mask, origin(site, "Select"));
}

template <typename T = DefaultType, aivsim::reg::Scalar S, aivsim::reg::Register R>
void Duplicate(R& dst, S scalar, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  aivsim::reg::copy(with_scalar<R>(movement<R>(Opcode::fill), scalar), MaskMergeMode::ZEROING, dst, nullptr, nullptr,
                    origin(site, "Duplicate"));
}

template <typename T = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, aivsim::reg::Scalar S,
          aivsim::reg::Register R>
void Duplicate(R& dst, S scalar, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  aivsim::reg::copy(with_scalar<R>(movement<R>(Opcode::fill), scalar), Mode, dst, nullptr, &mask,
                    origin(site, "Duplicate"));
}

template <typename T = DefaultType, HighLowPart Part = HighLowPart::LOWEST, MaskMergeMode Mode = MaskMergeMode::ZEROING,
          aivsim::reg::Register R>
void Duplicate(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  static_assert(Part == HighLowPart::LOWEST, "Duplicate broadcasts only the lowest lane");
  aivsim::reg::copy(movement<R>(Opcode::broadcast_lane), Mode, dst, source.reg, &mask, origin(site, "Duplicate"));
}

template <typename T = DefaultType, IndexOrder Order = IndexOrder::INCREASE_ORDER, aivsim::reg::Scalar S,
          aivsim::reg::Register R>
void Arange(R& dst, S lowest, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  issue({.operation = with_scalar<R>(operation<R>(Opcode::sequence), lowest),
         .dst = dst.reg,
         .pairs = kPairs<R>,
         .variant = static_cast<uint8_t>(Order)},
        origin(site, "Arange"));
}

template <typename T = DefaultType, RoundMode Rounding = RoundMode::CAST_NONE,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, aivsim::reg::Register R>
void Truncate(R& dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {
  using namespace aivsim::reg;
  auto rounding = operation<R>(Opcode::convert);
  rounding.rounding = to_rounding(Rounding);
  compute<Mode>(rounding, dst, source.reg, nullptr, mask, origin(site, "Truncate"));
}

}  // namespace AscendC::Reg
