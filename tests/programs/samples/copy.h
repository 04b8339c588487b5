// Kernels for the samples, with a launch of their own so that an included file is rewritten too.
#pragma once

#include "kernel_operator.h"

constexpr uint32_t kCount = 64;

template <typename T, bool synchronised = true>
__global__ __vector__ void copy_through(__gm__ T* x, __gm__ T* y) {
  using namespace AscendC;
  GlobalTensor<T> input, output;
  input.SetGlobalBuffer(x + GetBlockIdx() * kCount, kCount);
  output.SetGlobalBuffer(y + GetBlockIdx() * kCount, kCount);
  LocalTensor<T> local(TPosition::VECCALC, 0, kCount);
  DataCopy(local, input, kCount);
  if constexpr (synchronised) PipeBarrier<PIPE_ALL>();
  DataCopy(output, local, kCount);
}

inline void launch_racy(float* x, float* y) { copy_through<float, false><<<1, nullptr, nullptr>>>(x, y); }
