// CreateVecIndex: numbers that count up.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc {

// dst[i] = first + i
void sequence(const Local& dst, const Source& first, const Level& level, const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> first, int64_t count, AIVSIM_CALLER) {
  sequence(dst, aivsim::ascendc::source_of<T>(first), aivsim::ascendc::Level::counted(count),
           aivsim::reg::origin(site, "CreateVecIndex"));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> first, aivsim::ascendc::Mask mask,
                    int64_t repeats, int64_t block_stride, int64_t repeat_stride, AIVSIM_CALLER) {
  const UnaryRepeatParams strides(block_stride, block_stride, repeat_stride, repeat_stride);
  sequence(dst, aivsim::ascendc::source_of<T>(first), aivsim::ascendc::Level::masked(mask, true, repeats, strides),
           aivsim::reg::origin(site, "CreateVecIndex"));
}

}  // namespace AscendC
