// Logical not on tensors in UB, of up to five strided dimensions: 1 where the input is zero, and 0 elsewhere.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "utils/tile_tensor.h"

namespace aivsim::kernels::logical_not {

inline constexpr int kChunkElements = 2048;

template <typename T, int Capacity = kChunkElements>
using Row = ::pto::Tile<::pto::TileType::Vec, T, 1, Capacity, ::pto::BLayout::RowMajor, 1, ::pto::DYNAMIC>;

template <typename T, int Capacity = kChunkElements>
Row<T, Capacity> row_at(uint64_t address, uint64_t elements) {
  Row<T, Capacity> row(elements);
  ::pto::TASSIGN(row, address);
  return row;
}

// Where a chunk's intermediate values lie in the scratch tensor. Bytes are compared as float16.
template <typename Input>
struct Scratch {
  using Real = std::conditional_t<std::is_same_v<Input, float>, float, half>;

  static constexpr uint32_t kBits = 0, kZeros = kBits + kChunkElements / 8,
                            kOnes = kZeros + kChunkElements * sizeof(Real),
                            kHalves = kOnes + kChunkElements * sizeof(Real),
                            kSelect = kHalves + kChunkElements * sizeof(half),
                            kBytes = kSelect + ::pto::BLOCK_BYTE_SIZE;
};

// Only the A2 needs `barriers` between dependent vector instructions.
template <typename Input>
void logical_not_chunk(uint64_t dst, uint64_t src, uint64_t scratch, uint32_t elements, bool barriers) {
  using namespace ::pto;
  using Layout = Scratch<Input>;
  using Real = typename Layout::Real;
  const auto output = row_at<uint8_t>(dst, elements);
  const auto input = row_at<Input>(src, elements);
  const auto bits = row_at<uint8_t, kChunkElements / 8>(scratch + Layout::kBits, (elements + 7) / 8);
  const auto zeros = row_at<Real>(scratch + Layout::kZeros, elements);
  const auto ones = row_at<Real>(scratch + Layout::kOnes, elements);
  const auto halves = row_at<half>(scratch + Layout::kHalves, elements);
  const auto spare = row_at<uint8_t, BLOCK_BYTE_SIZE>(scratch + Layout::kSelect, BLOCK_BYTE_SIZE);

  if constexpr (sizeof(Input) == 1) TCVT(halves, input, RoundMode::CAST_NONE);
  TEXPANDS(ones, 1);
  TEXPANDS(zeros, 0);
  if (barriers) pipe_barrier(PIPE_V);
  if constexpr (sizeof(Input) == 1) {
    TCMP(bits, halves, zeros, CmpMode::EQ);
  } else {
    TCMP(bits, input, zeros, CmpMode::EQ);
  }
  if (barriers) pipe_barrier(PIPE_V);
  TSEL(ones, bits, ones, zeros, spare);
  if (barriers) pipe_barrier(PIPE_V);
  if constexpr (std::is_same_v<Real, float>) {
    TCVT(halves, ones, RoundMode::CAST_NONE);
    if (barriers) pipe_barrier(PIPE_V);
    TCVT(output, halves, RoundMode::CAST_NONE);
  } else {
    TCVT(output, ones, RoundMode::CAST_NONE);
    // The next chunk starts by overwriting the ones.
    if (barriers) pipe_barrier(PIPE_V);
  }
}

// The extents are those of dst. Rows start at multiples of 32 bytes, and on the A2 the last repeat of a source row is
// read whole.
template <size_t Dimension = DIM_1ST, typename Dst, typename Src>
void logical_not(Dst dst, Src src, uint64_t scratch, bool barriers) {
  using Input = typename Src::Type;
  const size_t extent = dst.GetLayout().template GetShapeDim<Dimension, MAX_DIMS>();
  if constexpr (Dimension == DIM_5TH) {
    for (size_t done = 0; done < extent; done += kChunkElements) {
      logical_not_chunk<Input>(dst.GetAddr() + done, src.GetAddr() + done * sizeof(Input), scratch,
                               std::min<size_t>(kChunkElements, extent - done), barriers);
    }
  } else {
    for (size_t i = 0; i < extent; ++i) {
      logical_not<Dimension + 1>(dst, src, scratch, barriers);
      dst.SetAddr(dst.GetAddr() + dst.GetLayout().template GetStrideDim<Dimension, MAX_DIMS>());
      src.SetAddr(src.GetAddr() + src.GetLayout().template GetStrideDim<Dimension, MAX_DIMS>() * sizeof(Input));
    }
  }
}

}  // namespace aivsim::kernels::logical_not
