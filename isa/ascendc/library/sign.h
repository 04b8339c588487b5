// Sign: 1, -1 or +0 for each element. NaN gives 0.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace aivsim::ascendc {

// The A2 works in chunks that fit `temporary`, or the TPipe's free space if that is null. The 950 needs neither.
void sign(const Local& dst, const Local& src, const Local* temporary, int64_t count, const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename T, bool ReuseSource = false>
void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary, int64_t count,
          AIVSIM_CALLER) {
  sign(dst, src, aivsim::ascendc::view_of(temporary), count, aivsim::reg::origin(site, "Sign"));
}

template <typename T, bool ReuseSource = false>
void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary, AIVSIM_CALLER) {
  Sign(dst, src, temporary, src.GetSize(), site);
}

template <typename T, bool ReuseSource = false>
void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, AIVSIM_CALLER) {
  aivsim::ascendc::sign(dst, src, nullptr, count, aivsim::reg::origin(site, "Sign"));
}

template <typename T, bool ReuseSource = false>
void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, AIVSIM_CALLER) {
  Sign(dst, src, src.GetSize(), site);
}

}  // namespace AscendC
