// DataCopy, which moves whole blocks, and DataCopyPad, which moves bytes. Their strides are gaps: from the end of one
// burst to the start of the next.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/tensor.h"

namespace AscendC {

struct DataCopyParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
  constexpr DataCopyParams(Wide count, Wide length, Wide src_gap, Wide dst_gap)
      : blockCount(count.value), blockLen(length.value), srcStride(src_gap.value), dstStride(dst_gap.value) {}

  int64_t blockCount, blockLen;
  union {
    int64_t srcStride, srcGap;
  };
  union {
    int64_t dstStride, dstGap;
  };
};

struct DataCopyExtParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr DataCopyExtParams() {}
  constexpr DataCopyExtParams(Wide count, Wide length, Wide src_gap, Wide dst_gap, Wide reserved)
      : blockCount(count.value),
        blockLen(length.value),
        srcStride(src_gap.value),
        dstStride(dst_gap.value),
        rsv(reserved.value) {}

  int64_t blockCount = 1, blockLen = 0, srcStride = 0, dstStride = 0, rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr DataCopyPadExtParams() {}
  constexpr DataCopyPadExtParams(bool use_value, Wide left, Wide right, T value)
      : isPad(use_value), leftPadding(left.value), rightPadding(right.value), paddingValue(value) {}

  bool isPad = false;
  int64_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};
};

// The value is raw bits.
struct DataCopyPadParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr DataCopyPadParams() {}
  constexpr DataCopyPadParams(bool use_value, Wide left, Wide right, uint64_t value)
      : isPad(use_value), leftPadding(left.value), rightPadding(right.value), paddingValue(value) {}

  bool isPad = false;
  int64_t leftPadding = 0, rightPadding = 0;
  uint64_t paddingValue = 0;
};

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Two loops around each copy; the strides are in bytes, from start to start.
struct LoopModeParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr LoopModeParams() {}
  constexpr LoopModeParams(Wide inner_size, Wide outer_size, Wide inner_src, Wide inner_dst, Wide outer_src,
                           Wide outer_dst)
      : loop1Size(inner_size.value),
        loop2Size(outer_size.value),
        loop1SrcStride(inner_src.value),
        loop1DstStride(inner_dst.value),
        loop2SrcStride(outer_src.value),
        loop2DstStride(outer_dst.value) {}

  int64_t loop1Size = 0, loop2Size = 0;
  int64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type, AIVSIM_CALLER);
void ResetLoopModePara(DataCopyMVType type, AIVSIM_CALLER);

}  // namespace AscendC

namespace aivsim::ascendc {

// The two ends of a copy.
struct Transfer {
  Transfer(const Local& dst, const Global& src, const Origin& call);
  Transfer(const Global& dst, const Local& src, const Origin& call);
  Transfer(const Local& dst, const Local& src, const Origin& call);

  // Rounds down to whole blocks, and reports what that leaves out.
  void copy_elements(int64_t count);
  void copy_blocks(const AscendC::DataCopyParams& params);
  void copy_bytes(const AscendC::DataCopyExtParams& params, const AscendC::DataCopyPadParams& pads = {},
                  AscendC::PaddingMode mode = AscendC::PaddingMode::Normal);
  void copy_bytes(const AscendC::DataCopyParams& params, const AscendC::DataCopyPadParams& pads = {},
                  AscendC::PaddingMode mode = AscendC::PaddingMode::Normal);

 private:
  void send();

  isa::Copy copy_;
  Origin origin_;
};

}  // namespace aivsim::ascendc

namespace AscendC {

#define AIVSIM_DATA_COPY(Dst, Src)                                                                   \
  template <typename T>                                                                              \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, int64_t count, AIVSIM_CALLER) {                \
    aivsim::ascendc::Transfer(dst, src, aivsim::reg::origin(site, "DataCopy")).copy_elements(count); \
  }                                                                                                  \
  template <typename T>                                                                              \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params, AIVSIM_CALLER) { \
    aivsim::ascendc::Transfer(dst, src, aivsim::reg::origin(site, "DataCopy")).copy_blocks(params);  \
  }
AIVSIM_DATA_COPY(LocalTensor, GlobalTensor)
AIVSIM_DATA_COPY(GlobalTensor, LocalTensor)
AIVSIM_DATA_COPY(LocalTensor, LocalTensor)
#undef AIVSIM_DATA_COPY

template <typename T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& pads, AIVSIM_CALLER) {
  aivsim::ascendc::Transfer(dst, src, aivsim::reg::origin(site, "DataCopyPad"))
      .copy_bytes(params, {pads.isPad, pads.leftPadding, pads.rightPadding, aivsim::isa::to_bits(pads.paddingValue)},
                  Mode);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pads, AIVSIM_CALLER) {
  aivsim::ascendc::Transfer(dst, src, aivsim::reg::origin(site, "DataCopyPad")).copy_bytes(params, pads, Mode);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 AIVSIM_CALLER) {
  aivsim::ascendc::Transfer(dst, src, aivsim::reg::origin(site, "DataCopyPad")).copy_bytes(params, {}, Mode);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, AIVSIM_CALLER) {
  aivsim::ascendc::Transfer(dst, src, aivsim::reg::origin(site, "DataCopyPad")).copy_bytes(params, {}, Mode);
}

// What pads are filled with when isPad is false.
template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value, AIVSIM_CALLER) {
  issue(aivsim::isa::StateWrite{aivsim::isa::StateRegister::pad_value, aivsim::isa::to_bits(value)},
        aivsim::reg::origin(site, "SetPadValue"));
}

}  // namespace AscendC
