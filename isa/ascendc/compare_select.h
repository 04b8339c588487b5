// Comparisons, which give a bit for each lane, and selections, which use such bits.
#pragma once

#include <cstdint>

#include "isa/ascendc/lanewise.h"

namespace AscendC {

#define AIVSIM_COMPARE_FORM(Name, unused, trailing, level)                                              \
  template <typename T, typename U, bool SetMask = true>                                                \
  void Name(const LocalTensor<U>& bits, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, \
            AIVSIM_LIST trailing, AIVSIM_CALLER) {                                                      \
    compare(bits, a, b, mode, level, aivsim::reg::origin(site, #Name));                                 \
  }
AIVSIM_BOTH_FORMS(AIVSIM_COMPARE_FORM, Compare, , BinaryRepeatParams)

#define AIVSIM_COMPARE_SCALAR_FORM(Name, unused, trailing, level)                                                    \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool SetMask = true,                         \
            const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, typename U, typename A, typename B>                  \
  void Name(const LocalTensor<U>& bits, const A& a, const B& b, CMPMODE mode, AIVSIM_LIST trailing, AIVSIM_CALLER) { \
    const aivsim::ascendc::MixedSources sources(a, b, Config);                                                       \
    compare(bits, sources.a, sources.b, mode, level, aivsim::reg::origin(site, #Name));                              \
  }
AIVSIM_BOTH_FORMS(AIVSIM_COMPARE_SCALAR_FORM, Compares, , UnaryRepeatParams)
AIVSIM_BOTH_FORMS(AIVSIM_COMPARE_SCALAR_FORM, CompareScalar, , UnaryRepeatParams)
#undef AIVSIM_COMPARE_FORM
#undef AIVSIM_COMPARE_SCALAR_FORM

// One repeat, into the compare register.
template <typename T, bool SetMask = true>
void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, aivsim::ascendc::Mask mask,
             const BinaryRepeatParams& params, AIVSIM_CALLER) {
  compare_into_register(a, b, mode, aivsim::ascendc::Level::masked(mask, SetMask, 1, params),
                        aivsim::reg::origin(site, "Compare"));
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, AIVSIM_CALLER) {
  aivsim::ascendc::store_compare_register(dst, aivsim::reg::origin(site, "GetCmpMask"));
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, AIVSIM_CALLER) {
  aivsim::ascendc::load_compare_register(src, aivsim::reg::origin(site, "SetCmpMask"));
}

}  // namespace AscendC

namespace aivsim::ascendc {

// Of two tensors, one stands for a scalar only in the scalar mode.
template <typename A, typename B>
void select_either(const Local& dst, const Local& bits, const A& a, const B& b, AscendC::SELMODE mode,
                   const AscendC::BinaryConfig& config, const Level& level, Site site) {
  MixedSources sources(a, b, config);
  if (kIsTensor<A> && kIsTensor<B> && mode != AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    sources.a.kind = sources.b.kind = Source::Kind::vector;
  }
  select(dst, bits, sources.a, sources.b, mode, level, origin(site, "Select"));
}

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename A, typename B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode, int64_t count,
            AIVSIM_CALLER) {
  select_either(dst, bits, a, b, mode, Config, aivsim::ascendc::Level::counted(count), site);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool SetMask = true,
          const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename A, typename B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode,
            aivsim::ascendc::Mask mask, int64_t repeats, const BinaryRepeatParams& params, AIVSIM_CALLER) {
  select_either(dst, bits, a, b, mode, Config, aivsim::ascendc::Level::masked(mask, SetMask, repeats, params), site);
}

// The compare register holds the bits, or in the tensor mode their address.
template <typename T, SELMODE Mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t repeats,
            const BinaryRepeatParams& params, AIVSIM_CALLER) {
  select_by_register(dst, a, b, Mode, aivsim::ascendc::Level::masked(0, false, repeats, params),
                     aivsim::reg::origin(site, "Select"));
}

// The compare register holds the scalar.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, int64_t repeats,
            const BinaryRepeatParams& params, AIVSIM_CALLER) {
  select_by_register(dst, a, bits, SELMODE::VSEL_TENSOR_SCALAR_MODE,
                     aivsim::ascendc::Level::masked(0, false, repeats, params), aivsim::reg::origin(site, "Select"));
}

}  // namespace AscendC
