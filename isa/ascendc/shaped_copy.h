// Copies of several dimensions: the 950's element-strided load, and slices.
#pragma once

#include <cstdint>

#include "isa/ascendc/copy.h"

namespace AscendC {

// In elements; index 0 is the innermost dimension.
template <uint8_t Rank>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[Rank] = {};
  uint32_t loopDstStride[Rank] = {};
  uint32_t loopSize[Rank] = {};
  uint8_t loopLpSize[Rank] = {};
  uint8_t loopRpSize[Rank] = {};
};

template <typename T, uint8_t Rank>
struct NdDmaParams {
  NdDmaLoopInfo<Rank> loopInfo;
  T constantValue{};
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // if set, for every dimension
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig;

template <uint8_t Rank>
using MultiCopyLoopInfo = NdDmaLoopInfo<Rank>;
template <typename T, uint8_t Rank>
using MultiCopyParams = NdDmaParams<T, Rank>;
using MultiCopyConfig = NdDmaConfig;

template <typename T, uint8_t Rank, const NdDmaConfig& Config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, Rank>& params,
              AIVSIM_CALLER) {
  using namespace aivsim;
  static_assert(Rank >= 1 && Rank <= isa::StridedLoad::kMaxRank, "NdDmaParams has 1 to 5 dimensions");
  const isa::Origin call = reg::origin(site, "DataCopy");
  ascendc::require_950("DataCopy with NdDmaParams", call);
  isa::StridedLoad load{.type = isa::element_type_of<T>(),
                        .dst = static_cast<const ascendc::Local&>(dst).checked_address(call),
                        .src = reinterpret_cast<uintptr_t>(src.GetPhyAddr()),
                        .pad_with_edge = Config.isNearestValueMode,
                        .pad_value = isa::to_bits(params.constantValue)};
  const auto pad = [](uint16_t common, uint8_t own) {
    return common == NdDmaConfig::unsetPad ? own : uint32_t{common};
  };
  const NdDmaLoopInfo<Rank>& loops = params.loopInfo;
  for (uint8_t i = 0; i < Rank; ++i) {
    load.dimensions[i] = {loops.loopSize[i], pad(Config.loopLpSize, loops.loopLpSize[i]),
                          pad(Config.loopRpSize, loops.loopRpSize[i]), loops.loopDstStride[i], loops.loopSrcStride[i]};
  }
  issue(load, call);
}

// Drops the strided loads' cache. That cache is not simulated, so they never see stale data.
inline void NdDmaDci(AIVSIM_CALLER) {
  aivsim::ascendc::require_950("this call", aivsim::reg::origin(site, "NdDmaDci"));
}

// One dimension of a slice: pieces from startIndex to endIndex with `stride` elements between them. A piece is
// burstLen blocks in the innermost dimension, which comes first, and one element in the others.
struct SliceInfo {
  uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

}  // namespace AscendC

namespace aivsim::ascendc {

void copy_slice(const Local& local, const Global& global, isa::CopyDirection direction, const AscendC::SliceInfo* dst,
                const AscendC::SliceInfo* src, uint32_t rank, const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dst_slice[],
              const SliceInfo src_slice[], uint32_t rank = 1, AIVSIM_CALLER) {
  aivsim::ascendc::copy_slice(dst, src, aivsim::isa::CopyDirection::load, dst_slice, src_slice, rank,
                              aivsim::reg::origin(site, "DataCopy"));
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dst_slice[],
              const SliceInfo src_slice[], uint32_t rank = 1, AIVSIM_CALLER) {
  aivsim::ascendc::copy_slice(src, dst, aivsim::isa::CopyDirection::store, dst_slice, src_slice, rank,
                              aivsim::reg::origin(site, "DataCopy"));
}

}  // namespace AscendC
