// The work on one tile of UB that several measured kernels share. It is also measured alone.
#pragma once

#include "kernel_operator.h"

namespace aivsim::accuracy {

using Floats = AscendC::LocalTensor<float>;

template <typename T>
AscendC::GlobalTensor<T> global(T* data) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

template <typename T>
AscendC::LocalTensor<T> local(uint32_t address, uint32_t count) {
  return {AscendC::TPosition::VECCALC, address, count};
}

template <typename T>
T* pointer(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

inline constexpr uint32_t kGeluTile = 8192;

// Ways to compute GELU, and in the last three an exponential of it as well.
enum class Gelu : uint8_t { eight_calls, one_loop, then_exp_half_lanes, then_exp_one_loop, then_exp_two_loops };

void gelu_tile(Gelu way, const Floats& y, const Floats& x);
// The cube and the linear term are computed side by side.
void forked_gelu_tile(bool one_loop, const Floats& y, const Floats& x, const Floats& cube, const Floats& linear);

void add_unaligned(half* z, half* x, half* y, uint32_t count);
void spread_rows(half* dst, half* source, uint16_t rows, uint32_t block_stride);
void divide_longs(bool pairs, int64_t* z, int64_t* x, int64_t* y, uint32_t count);
void floor_mod(int32_t* z, int32_t* x, int32_t* y, uint32_t count);

}  // namespace aivsim::accuracy
