// dst = a + b and bits = a < b, over whole tensors.
#pragma once

#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc {

// An operator cannot have a default argument, so the conversion of its right side notes the user's line.
struct RightOperand {
  template <typename T>
  RightOperand(const AscendC::LocalTensor<T>& given, AIVSIM_CALLER)
      : tensor(static_cast<const Local&>(given)), where(site) {}

  Local tensor;
  Site where;
};

// `Operator` is an Opcode or a CMPMODE.
template <typename Operator>
struct TensorExpression {
  static constexpr bool kCoversWholeTensors = true;

  void evaluate(const Local& dst) const {
    if constexpr (std::is_same_v<Operator, isa::Opcode>) {
      binary(what, dst, a, b, Level::counted(dst.size()), call);
    } else {
      compare(dst, a, b, what, Level::counted(a.size()), call);
    }
  }

  Operator what;
  Local a, b;
  Origin call;
};

}  // namespace aivsim::ascendc

namespace AscendC {

#define AIVSIM_OPERATOR(symbol, what)                                                                           \
  template <typename T>                                                                                         \
  auto operator symbol(const LocalTensor<T>& a, const aivsim::ascendc::RightOperand& b) {                       \
    return aivsim::ascendc::TensorExpression<decltype(what)>{what, a, b.tensor,                                 \
                                                             aivsim::reg::origin(b.where, "operator" #symbol)}; \
  }
AIVSIM_OPERATOR(+, aivsim::isa::Opcode::add)
AIVSIM_OPERATOR(-, aivsim::isa::Opcode::sub)
AIVSIM_OPERATOR(*, aivsim::isa::Opcode::mul)
AIVSIM_OPERATOR(/, aivsim::isa::Opcode::div)
AIVSIM_OPERATOR(&, aivsim::isa::Opcode::bit_and)
AIVSIM_OPERATOR(|, aivsim::isa::Opcode::bit_or)
AIVSIM_OPERATOR(<, CMPMODE::LT)
AIVSIM_OPERATOR(>, CMPMODE::GT)
AIVSIM_OPERATOR(<=, CMPMODE::LE)
AIVSIM_OPERATOR(>=, CMPMODE::GE)
AIVSIM_OPERATOR(==, CMPMODE::EQ)
AIVSIM_OPERATOR(!=, CMPMODE::NE)
#undef AIVSIM_OPERATOR

}  // namespace AscendC
