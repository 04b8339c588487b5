// Calls that move elements about in UB.
#pragma once

#include <cstdint>

#include "isa/ascendc/lowering.h"

namespace AscendC {

inline constexpr uint32_t NCHW_CONV_ADDR_LIST_SIZE = aivsim::isa::BlockTranspose::kBlocks;

// The first two are block strides and the last two repeat strides.
struct CopyRepeatParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(Wide dst_block, Wide src_block, Wide dst_repeat, Wide src_repeat)
      : dstStride(dst_block.value),
        srcStride(src_block.value),
        dstRepeatSize(dst_repeat.value),
        srcRepeatSize(src_repeat.value) {}

  int64_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct BrcbRepeatParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr BrcbRepeatParams() {}
  constexpr BrcbRepeatParams(Wide dst_block, Wide dst_repeat)
      : dstBlkStride(dst_block.value), dstRepStride(dst_repeat.value) {}

  int64_t dstBlkStride = 1, dstRepStride = 8;
};
using GatherRepeatParams = BrcbRepeatParams;

struct GatherMaskParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(Wide src_block, Wide repeats, Wide src_repeat, Wide pattern_repeat)
      : src0BlockStride(src_block.value),
        repeatTimes(repeats.value),
        src0RepeatStride(src_repeat.value),
        src1RepeatStride(pattern_repeat.value) {}

  int64_t src0BlockStride = 1, repeatTimes = 0, src0RepeatStride = 8, src1RepeatStride = 8;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

struct TransDataTo5HDParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, Wide repeats, Wide dst_repeat, Wide src_repeat)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats.value),
        dstRepStride(dst_repeat.value),
        srcRepStride(src_repeat.value) {}

  bool dstHighHalf = false, srcHighHalf = false;
  int64_t repeatTimes = 1, dstRepStride = 0, srcRepStride = 0;
};

}  // namespace AscendC

namespace aivsim::ascendc {

void copy_lanes(const Local& dst, const Local& src, Mask mask, bool set_mask, int64_t repeats,
                const AscendC::CopyRepeatParams& params, const Origin& origin);

// Opcode::broadcast_blocks, without offsets, or Opcode::gather_blocks.
void move_blocks(isa::Opcode opcode, const Local& dst, const Local& src, const Local* offsets, int64_t repeats,
                 const AscendC::BrcbRepeatParams& params, const Origin& origin);
// Opcode::gather or Opcode::scatter. The offsets are in bytes, from the start of the source or destination.
void move_by_offsets(isa::Opcode opcode, const Local& dst, const Local& src, const Local& offsets, const Level& level,
                     const Origin& origin);

// `pattern` is a tensor of bits or the number of a built-in pattern. Returns how many lanes were kept.
uint64_t compress(const Local& dst, const Local& src, const Source& pattern, bool counter_mode, int64_t count,
                  const AscendC::GatherMaskParams& params, const Origin& origin);

// Each list has the addresses of 16 blocks.
void transpose_blocks(isa::ElementType type, const uint64_t* dst, const uint64_t* src,
                      const AscendC::TransDataTo5HDParams& params, const Origin& origin);
// The lists are in UB.
void transpose_listed_blocks(isa::ElementType type, const Local& dst_list, const Local& src_list,
                             const AscendC::TransDataTo5HDParams& params, const Origin& origin);
// 16 by 16 elements of 16 bits.
void transpose_square(const Local& dst, const Local& src, const Origin& origin);

// 950. `first` and `second` together hold a0, b0, a1, b1...; each of the four tensors has `count` elements.
void interleave(const Local& first, const Local& second, const Local& a, const Local& b, int64_t count,
                const Origin& origin);
// 950. The reverse; `second` may be null, and a and b then get half as many elements.
void deinterleave(const Local& a, const Local& b, const Local& first, const Local* second, int64_t count,
                  const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename T, bool SetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, aivsim::ascendc::Mask mask, int64_t repeats,
          const CopyRepeatParams& params, AIVSIM_CALLER) {
  copy_lanes(dst, src, mask, SetMask, repeats, params, aivsim::reg::origin(site, "Copy"));
}

template <typename T, bool SetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, AIVSIM_CALLER) {
  const aivsim::isa::Origin call = aivsim::reg::origin(site, "Copy");
  aivsim::ascendc::require_950("the form with a count", call);
  unary(aivsim::isa::Opcode::move, dst, src, aivsim::ascendc::Level::counted(count), call);
}

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, const BrcbRepeatParams& params,
          AIVSIM_CALLER) {
  aivsim::ascendc::move_blocks(aivsim::isa::Opcode::broadcast_blocks, dst, src, nullptr, repeats, params,
                               aivsim::reg::origin(site, "Brcb"));
}

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             int64_t repeats, const GatherRepeatParams& params, AIVSIM_CALLER) {
  move_blocks(aivsim::isa::Opcode::gather_blocks, dst, src, aivsim::ascendc::view_of(offsets), repeats, params,
              aivsim::reg::origin(site, "Gatherb"));
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            int64_t count, AIVSIM_CALLER) {
  move_by_offsets(aivsim::isa::Opcode::gather, dst, src.template ReinterpretCast<uint8_t>()[base], offsets,
                  aivsim::ascendc::Level::counted(count), aivsim::reg::origin(site, "Gather"));
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            aivsim::ascendc::Mask mask, int64_t repeats, int64_t dst_repeat_stride, AIVSIM_CALLER) {
  auto level = aivsim::ascendc::Level::masked(mask, true, repeats, UnaryRepeatParams(1, 1, dst_repeat_stride, 8));
  level.repeat_stride_bits = 16;
  move_by_offsets(aivsim::isa::Opcode::gather, dst, src.template ReinterpretCast<uint8_t>()[base], offsets, level,
                  aivsim::reg::origin(site, "Gather"));
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             int64_t count, AIVSIM_CALLER) {
  move_by_offsets(aivsim::isa::Opcode::scatter, dst.template ReinterpretCast<uint8_t>()[base], src, offsets,
                  aivsim::ascendc::Level::counted(count), aivsim::reg::origin(site, "Scatter"));
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             aivsim::ascendc::Mask mask, int64_t repeats, int64_t src_repeat_stride, AIVSIM_CALLER) {
  move_by_offsets(aivsim::isa::Opcode::scatter, dst.template ReinterpretCast<uint8_t>()[base], src, offsets,
                  aivsim::ascendc::Level::masked(mask, true, repeats, UnaryRepeatParams(1, 1, 8, src_repeat_stride)),
                  aivsim::reg::origin(site, "Scatter"));
}

template <typename T, typename U, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counter_mode,
                int64_t count, const GatherMaskParams& params, uint64_t& kept, AIVSIM_CALLER) {
  kept = aivsim::ascendc::compress(dst, src, pattern, counter_mode, count, params,
                                   aivsim::reg::origin(site, "GatherMask"));
}

template <typename T, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t pattern, bool counter_mode,
                int64_t count, const GatherMaskParams& params, uint64_t& kept, AIVSIM_CALLER) {
  kept = compress(dst, src, aivsim::ascendc::source_of<uint64_t>(pattern), counter_mode, count, params,
                  aivsim::reg::origin(site, "GatherMask"));
}

template <typename T>
void TransDataTo5HD(const uint64_t dst[], const uint64_t src[], const TransDataTo5HDParams& params, AIVSIM_CALLER) {
  aivsim::ascendc::transpose_blocks(aivsim::isa::element_type_of<T>(), dst, src, params,
                                    aivsim::reg::origin(site, "TransDataTo5HD"));
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params,
                    AIVSIM_CALLER) {
  uint64_t dst_blocks[NCHW_CONV_ADDR_LIST_SIZE], src_blocks[NCHW_CONV_ADDR_LIST_SIZE];
  for (uint32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst_blocks[i] = dst[i].GetPhyAddr();
    src_blocks[i] = src[i].GetPhyAddr();
  }
  TransDataTo5HD<T>(dst_blocks, src_blocks, params, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst_list, const LocalTensor<uint64_t>& src_list,
                    const TransDataTo5HDParams& params, AIVSIM_CALLER) {
  aivsim::ascendc::transpose_listed_blocks(aivsim::isa::element_type_of<T>(), dst_list, src_list, params,
                                           aivsim::reg::origin(site, "TransDataTo5HD"));
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, AIVSIM_CALLER) {
  aivsim::ascendc::transpose_square(dst, src, aivsim::reg::origin(site, "Transpose"));
}

template <typename T>
void Interleave(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& a,
                const LocalTensor<T>& b, int64_t count, AIVSIM_CALLER) {
  aivsim::ascendc::interleave(first, second, a, b, count, aivsim::reg::origin(site, "Interleave"));
}

template <typename T>
void DeInterleave(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& first,
                  const LocalTensor<T>& second, int64_t count, AIVSIM_CALLER) {
  deinterleave(a, b, first, aivsim::ascendc::view_of(second), count, aivsim::reg::origin(site, "DeInterleave"));
}

template <typename T>
void DeInterleave(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& src, int64_t count,
                  AIVSIM_CALLER) {
  aivsim::ascendc::deinterleave(a, b, src, nullptr, count, aivsim::reg::origin(site, "DeInterleave"));
}

}  // namespace AscendC
