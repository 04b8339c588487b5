// The functions that a graph's nodes apply. Constructing one does its work on a tile.
#pragma once

#include <cstdint>

#include "atvoss/util/elems.h"
#include "kernel_operator.h"

namespace aivsim::atvoss {

template <int ScratchBuffers, typename Result, typename... Inputs>
struct Signature {
  using ResultType = Result;
  using InputTypes = Ops::Base::Elems<Inputs...>;
  static constexpr int kScratchBuffers = ScratchBuffers;
};

// Nodes use the library's most accurate algorithms.
inline constexpr AscendC::DivConfig kExactDivision{AscendC::DivAlgo::DIFF_COMPENSATION};
inline constexpr AscendC::SinConfig kSine{AscendC::SinAlgo::RADIAN_REDUCTION};
inline constexpr AscendC::CosConfig kCosine{AscendC::CosAlgo::RADIAN_REDUCTION};
inline constexpr AscendC::AtanConfig kArctangent{AscendC::AtanAlgo::POLYNOMIAL_APPROXIMATION};
inline constexpr AscendC::ErfConfig kErrorFunction{AscendC::ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
inline constexpr AscendC::PowerConfig kPower{AscendC::PowerAlgo::DOUBLE_FLOAT_TECH};
inline constexpr AscendC::FmodConfig kExactRemainder{AscendC::FmodAlgo::ITERATION_COMPENSATION};

}  // namespace aivsim::atvoss

namespace Ops::Base {

using namespace AscendC;

// A placeholder's type for packed bits. Its nodes have the type uint8_t.
struct uint1_t {};

namespace Vec {

#define AIVSIM_OPTIONS int TempBuffers = 0, int FixedBuffer = 0, bool IsAdvanced = false
template <class R, class A, AIVSIM_OPTIONS>
struct ElemwiseUnaryOP : aivsim::atvoss::Signature<TempBuffers, R, A> {};
template <class R, class A, class B, AIVSIM_OPTIONS>
struct ElemwiseBinaryOP : aivsim::atvoss::Signature<TempBuffers, R, A, B> {};
template <class R, class A, class B, class C, AIVSIM_OPTIONS>
struct ElemwiseTernaryOP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C> {};
template <class R, class A, class B, class C, class D, AIVSIM_OPTIONS>
struct ElemwiseQuaternaryOP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D> {};
template <class R, class A, class B, class C, class D, class E, AIVSIM_OPTIONS>
struct ElemwiseQuinaryOP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E> {};
template <class R, class A, class B, class C, class D, class E, class F, AIVSIM_OPTIONS>
struct Elemwise6OP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E, F> {};
template <class R, class A, class B, class C, class D, class E, class F, class G, AIVSIM_OPTIONS>
struct Elemwise7OP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E, F, G> {};
template <class R, class A, class B, class C, class D, class E, class F, class G, class H, AIVSIM_OPTIONS>
struct Elemwise8OP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E, F, G, H> {};
template <class R, class A, class B, class C, class D, class E, class F, class G, class H, class J, AIVSIM_OPTIONS>
struct Elemwise9OP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E, F, G, H, J> {};
template <class R, class A, class B, class C, class D, class E, class F, class G, class H, class J, class K,
          AIVSIM_OPTIONS>
struct Elemwise10OP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E, F, G, H, J, K> {};
template <class R, class A, class B, class C, class D, class E, class F, class G, class H, class J, class K, class L,
          AIVSIM_OPTIONS>
struct Elemwise11OP : aivsim::atvoss::Signature<TempBuffers, R, A, B, C, D, E, F, G, H, J, K, L> {};
#undef AIVSIM_OPTIONS

template <class T>
struct CopyIn : ElemwiseUnaryOP<T, T> {
  CopyIn(const LocalTensor<T>& dst, const GlobalTensor<T>& source, uint64_t count, AIVSIM_CALLER) {
    DataCopyPad(dst, source, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>{}, site);
  }
};

template <class T>
struct CopyOut : ElemwiseUnaryOP<T, T> {
  CopyOut(const GlobalTensor<T>& dst, const LocalTensor<T>& source, uint64_t count, AIVSIM_CALLER) {
    DataCopyPad(dst, source, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), site);
  }
};

template <class T>
struct Duplicate : ElemwiseUnaryOP<T, T> {
  Duplicate(const LocalTensor<T>& dst, T scalar, uint64_t count, AIVSIM_CALLER) {
    AscendC::Duplicate(dst, scalar, count, site);
  }
};

template <class R, class T, int Rounding>
struct Cast : ElemwiseUnaryOP<R, T> {
  Cast(const LocalTensor<R>& dst, const LocalTensor<T>& source, uint64_t count, AIVSIM_CALLER) {
    AscendC::Cast(dst, source, static_cast<RoundMode>(Rounding), count, site);
  }
  Cast(R& result, T scalar, uint64_t /*count*/) { result = static_cast<R>(scalar); }
};

template <class T, int Rounding>
struct Truncate : ElemwiseUnaryOP<T, T> {
  Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& source, uint64_t count, AIVSIM_CALLER) {
    AscendC::Truncate<T, static_cast<RoundMode>(Rounding)>(dst, source, count, site);
  }
};

template <class U, class T>
struct Sqrt0ULP : ElemwiseUnaryOP<T, T> {
  static constexpr SqrtConfig kConfig{std::is_same_v<U, float> ? SqrtAlgo::PRECISION_0ULP_FTZ_FALSE
                                                               : SqrtAlgo::INTRINSIC};
  Sqrt0ULP(const LocalTensor<T>& dst, const LocalTensor<T>& source, uint64_t count, AIVSIM_CALLER) {
    AscendC::Sqrt<T, kConfig>(dst, source, count, site);
  }
};

#define AIVSIM_UNARY_NODE(Name, ...)                                                               \
  template <class T>                                                                               \
  struct Name : ElemwiseUnaryOP<T, T> {                                                            \
    Name(const LocalTensor<T>& dst, const LocalTensor<T>& source, uint64_t count, AIVSIM_CALLER) { \
      AscendC::__VA_ARGS__(dst, source, count, site);                                              \
    }                                                                                              \
  };

#define AIVSIM_BINARY_NODE(Name, ...)                                                                                  \
  template <class T>                                                                                                   \
  struct Name : ElemwiseBinaryOP<T, T, T> {                                                                            \
    Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t count, AIVSIM_CALLER) { \
      AscendC::__VA_ARGS__(dst, a, b, count, site);                                                                    \
    }                                                                                                                  \
  };

// The scalar may come first or second. `on_scalars` is the result when both are scalars.
#define AIVSIM_COMMUTING_NODE(Name, on_scalars)                                                    \
  template <class T>                                                                               \
  struct Name : ElemwiseBinaryOP<T, T, T> {                                                        \
    Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, T b, uint64_t count, AIVSIM_CALLER) { \
      AscendC::Name(dst, a, b, count, site);                                                       \
    }                                                                                              \
    Name(const LocalTensor<T>& dst, T a, const LocalTensor<T>& b, uint64_t count, AIVSIM_CALLER)   \
        : Name(dst, b, a, count, site) {}                                                          \
    Name(T& result, T a, T b, uint64_t /*count*/) { result = static_cast<T>(on_scalars); }         \
  };

// The scalar is first spread over the destination.
#define AIVSIM_SPREADING_NODE(Name, Call, on_scalars)                                              \
  template <class T>                                                                               \
  struct Name : ElemwiseBinaryOP<T, T, T> {                                                        \
    Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, T b, uint64_t count, AIVSIM_CALLER) { \
      AscendC::Duplicate(dst, b, count, site);                                                     \
      AscendC::Call(dst, a, dst, count, site);                                                     \
    }                                                                                              \
    Name(const LocalTensor<T>& dst, T a, const LocalTensor<T>& b, uint64_t count, AIVSIM_CALLER) { \
      AscendC::Duplicate(dst, a, count, site);                                                     \
      AscendC::Call(dst, dst, b, count, site);                                                     \
    }                                                                                              \
    Name(T& result, T a, T b, uint64_t /*count*/) { result = static_cast<T>(on_scalars); }         \
  };

AIVSIM_UNARY_NODE(Abs, Abs)
AIVSIM_UNARY_NODE(Not, Not)
AIVSIM_UNARY_NODE(Exp, Exp)
AIVSIM_UNARY_NODE(Log, Ln)
AIVSIM_UNARY_NODE(Sqrt, Sqrt)
AIVSIM_UNARY_NODE(Reciprocal, Reciprocal)
AIVSIM_UNARY_NODE(Relu, Relu)
AIVSIM_UNARY_NODE(Copy, Copy)
AIVSIM_UNARY_NODE(Sin, Sin<T, false, aivsim::atvoss::kSine>)
AIVSIM_UNARY_NODE(Cos, Cos<T, false, aivsim::atvoss::kCosine>)
AIVSIM_UNARY_NODE(AtanPolyApprox, Atan<T, false, aivsim::atvoss::kArctangent>)
AIVSIM_UNARY_NODE(Erf, Erf<T, false, aivsim::atvoss::kErrorFunction>)
AIVSIM_UNARY_NODE(Erfc, Erfc)
AIVSIM_BINARY_NODE(Fmod, Fmod)
AIVSIM_BINARY_NODE(FmodHighPrecision, Fmod<T, false, aivsim::atvoss::kExactRemainder>)
AIVSIM_BINARY_NODE(Add, Add)
AIVSIM_BINARY_NODE(Sub, Sub)
AIVSIM_BINARY_NODE(Mul, Mul)
AIVSIM_BINARY_NODE(Div, Div)
AIVSIM_BINARY_NODE(DivHighPrecision, Div<T, aivsim::atvoss::kExactDivision>)
AIVSIM_BINARY_NODE(Max, Max)
AIVSIM_BINARY_NODE(Min, Min)
AIVSIM_BINARY_NODE(And, And)
AIVSIM_BINARY_NODE(Or, Or)
AIVSIM_COMMUTING_NODE(Adds, (a + b))
AIVSIM_COMMUTING_NODE(Muls, (a * b))
AIVSIM_COMMUTING_NODE(Maxs, (a < b ? b : a))
AIVSIM_COMMUTING_NODE(Mins, (b < a ? b : a))
AIVSIM_COMMUTING_NODE(Ands, (a & b))
AIVSIM_COMMUTING_NODE(Ors, (a | b))
AIVSIM_SPREADING_NODE(Subs, Sub, (a - b))
AIVSIM_SPREADING_NODE(Divs, Div, (a / b))

#undef AIVSIM_UNARY_NODE
#undef AIVSIM_BINARY_NODE
#undef AIVSIM_COMMUTING_NODE
#undef AIVSIM_SPREADING_NODE

template <class T>
struct LeakyRelu : ElemwiseBinaryOP<T, T, T> {
  LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& source, T slope, uint64_t count, AIVSIM_CALLER) {
    AscendC::LeakyRelu(dst, source, slope, count, site);
  }
};

// Either operand may be a scalar.
template <class T>
struct Power : ElemwiseBinaryOP<T, T, T> {
  template <class Base, class Exponent>
  Power(const LocalTensor<T>& dst, const Base& base, const Exponent& exponent, uint64_t count, AIVSIM_CALLER) {
    AscendC::Power<T, false, aivsim::atvoss::kPower>(dst, base, exponent, count, site);
  }
};

template <class Bits, class T, int Mode>
struct Compare : ElemwiseBinaryOP<Bits, T, T> {
  Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t count,
          AIVSIM_CALLER) {
    AscendC::Compare(dst, a, b, static_cast<CMPMODE>(Mode), count, site);
  }
  Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& a, T b, uint64_t count, AIVSIM_CALLER) {
    AscendC::Compares(dst, a, b, static_cast<CMPMODE>(Mode), count, site);
  }
};

template <class Bits, class T, int Mode>
struct Select : ElemwiseTernaryOP<T, Bits, T, T> {
  template <class A, class B>
  Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits, const A& a, const B& b, uint64_t count,
         AIVSIM_CALLER) {
    const SELMODE mode = std::is_same_v<A, B> ? static_cast<SELMODE>(Mode) : SELMODE::VSEL_TENSOR_SCALAR_MODE;
    AscendC::Select(dst, bits, a, b, mode, count, site);
  }
};

// b * c + a. It overwrites b.
template <class T>
struct FusedMulAdd : ElemwiseTernaryOP<T, T, T, T> {
  FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
              uint64_t count, AIVSIM_CALLER) {
    AscendC::FusedMulAdd(b, c, a, count, site);
    AscendC::Copy(dst, b, count, site);
  }
};

// a + b * scalar. It overwrites a.
template <class T>
struct Axpy : ElemwiseTernaryOP<T, T, T, T> {
  Axpy(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, T scalar, uint64_t count,
       AIVSIM_CALLER) {
    AscendC::Axpy(a, b, scalar, count, site);
    AscendC::Copy(dst, a, count, site);
  }
  Axpy(const LocalTensor<T>& dst, T scalar, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t count,
       AIVSIM_CALLER)
      : Axpy(dst, a, b, scalar, count, site) {}
};

template <class T, int... Options>
struct CopyInBrc {
  static_assert(sizeof(T) == 0, "The ATVOSS broadcast schedule (BroadcastSch) is not simulated");
};
template <class T, int... Options>
using Brc = CopyInBrc<T, Options...>;

}  // namespace Vec
}  // namespace Ops::Base
