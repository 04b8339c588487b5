// The leaves of a graph: tensors in global memory, run-time scalars and constants.
#pragma once

#include <cstdint>

namespace aivsim::atvoss {

enum class Leaf : uint8_t { input, output, variable, constant };

template <Leaf Kind, typename T, int Position, bool IsScalar>
struct Holder {
  using DType = T;
  static constexpr int Pos = Position;
  static constexpr Leaf kLeaf = Kind;
  static constexpr bool kScalar = IsScalar;
};

}  // namespace aivsim::atvoss

namespace Ops::Base::Placeholder {

enum class HolderScope { GM };

template <HolderScope Scope = HolderScope::GM, int Scalar = 0>
struct InAttr {
  static constexpr bool IsScalar = Scalar != 0;
};
template <int Scalar = 0>
struct ScalarAttr : InAttr<HolderScope::GM, Scalar> {};

#define AIVSIM_INPUT(n)                           \
  template <typename T, typename Attr = InAttr<>> \
  struct In##n : aivsim::atvoss::Holder<aivsim::atvoss::Leaf::input, T, n, Attr::IsScalar> {};
#define AIVSIM_INPUT_AND_OUTPUT(n)                \
  AIVSIM_INPUT(n)                                 \
  template <typename T, typename Attr = InAttr<>> \
  struct Out##n : aivsim::atvoss::Holder<aivsim::atvoss::Leaf::output, T, n, false> {};

AIVSIM_INPUT_AND_OUTPUT(0)
AIVSIM_INPUT_AND_OUTPUT(1)
AIVSIM_INPUT_AND_OUTPUT(2)
AIVSIM_INPUT_AND_OUTPUT(3)
AIVSIM_INPUT_AND_OUTPUT(4)
AIVSIM_INPUT_AND_OUTPUT(5)
AIVSIM_INPUT_AND_OUTPUT(6)
AIVSIM_INPUT_AND_OUTPUT(7)
AIVSIM_INPUT_AND_OUTPUT(8)
AIVSIM_INPUT_AND_OUTPUT(9)
AIVSIM_INPUT(10)
AIVSIM_INPUT(11)

#undef AIVSIM_INPUT
#undef AIVSIM_INPUT_AND_OUTPUT

template <typename T, int Index>
struct Var : aivsim::atvoss::Holder<aivsim::atvoss::Leaf::variable, T, Index, true> {};

}  // namespace Ops::Base::Placeholder

// For the right side of a `using`.
#define MAKE_CONST(type, literal) AIVSIM_NUMBERED_CONSTANT(type, literal, __COUNTER__)
#define AIVSIM_NUMBERED_CONSTANT(type, literal, number) AIVSIM_CONSTANT(type, literal, number)
#define AIVSIM_CONSTANT(type, literal, number)                                                      \
  struct Constant##number : aivsim::atvoss::Holder<aivsim::atvoss::Leaf::constant, type, 0, true> { \
    static constexpr type value = static_cast<type>(literal);                                       \
  }
