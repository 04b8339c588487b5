// Calls that make much from little: broadcasts, progressions and fills of global memory.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/scratch.h"

namespace aivsim::ascendc::library {

void broadcast(const Local& dst, const Local& src, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape,
               const Scratch& scratch, const Origin& origin);
// For a destination whose last axis, of `columns` elements, is the one that is stretched.
ScratchBytes broadcast_scratch(int64_t rows, int64_t columns, uint32_t element_bytes);

// `first`, `step` and `value` are isa::to_bits() of an element.
void progression(const Local& dst, uint64_t first, uint64_t step, int64_t count, const Origin& origin);
// The TPipe's free space serves as the source of the copies.
void fill_global(const Global& dst, int64_t count, uint64_t value, const Origin& origin);

}  // namespace aivsim::ascendc::library

namespace AscendC {

// The shapes say which axis is stretched.
#define AIVSIM_BROADCAST(Name)                                                                                      \
  template <typename T, int32_t Rank, int32_t Axis, bool ReuseSource = false>                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,                        \
            const uint32_t* src_shape, aivsim::ascendc::library::Scratch temporary = {}, AIVSIM_CALLER) {           \
    static_assert((Rank == 1 || Rank == 2) && (Axis == 0 || Axis == 1), "the rank is 1 or 2, and the axis 0 or 1"); \
    broadcast(dst, src, Rank, dst_shape, src_shape, temporary, aivsim::reg::origin(site, #Name));                   \
  }
AIVSIM_BROADCAST(Broadcast)
AIVSIM_BROADCAST(BroadCast)
#undef AIVSIM_BROADCAST

struct BroadcastTiling {
  uint32_t oriRank = 0;
};

template <typename T, int Rank = -1, uint32_t* DstShape = nullptr, uint32_t* SrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dst_shape*/, const uint32_t* /*src_shape*/, bool padded,
                            BroadcastTiling& tiling, AIVSIM_CALLER) {
  if (padded) {
    stop(aivsim::isa::FindingKind::unsupported, aivsim::reg::origin(site, "GetBroadcastTilingInfo"),
         "srcInnerPad must be false");
  }
  tiling.oriRank = rank;
}

template <typename T, int Rank = -1, uint32_t* DstShape = nullptr, uint32_t* SrcShape = nullptr, bool Padded = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, const BroadcastTiling* tiling, AIVSIM_CALLER) {
  const aivsim::isa::Origin origin = aivsim::reg::origin(site, "Broadcast");
  aivsim::ascendc::require_950("a broadcast with a BroadcastTiling", origin);
  aivsim::ascendc::library::broadcast(dst, src, tiling->oriRank, dst_shape, src_shape, {}, origin);
}

#define AIVSIM_PROGRESSION(Name)                                                                                   \
  template <typename T>                                                                                            \
  void Name(const LocalTensor<T>& dst, std::type_identity_t<T> first, std::type_identity_t<T> step, int64_t count, \
            AIVSIM_CALLER) {                                                                                       \
    aivsim::ascendc::library::progression(dst, aivsim::isa::to_bits(first), aivsim::isa::to_bits(step), count,     \
                                          aivsim::reg::origin(site, #Name));                                       \
  }
AIVSIM_PROGRESSION(Arange)
AIVSIM_PROGRESSION(ArithProgression)
#undef AIVSIM_PROGRESSION

#define AIVSIM_FILL(Name)                                                                                             \
  template <typename T>                                                                                               \
  void Name(const GlobalTensor<T>& dst, int64_t count, std::type_identity_t<T> value = T{}, AIVSIM_CALLER) {          \
    aivsim::ascendc::library::fill_global(dst, count, aivsim::isa::to_bits(value), aivsim::reg::origin(site, #Name)); \
  }
AIVSIM_FILL(Fill)
AIVSIM_FILL(InitGlobalMemory)
AIVSIM_FILL(InitOutput)
#undef AIVSIM_FILL

}  // namespace AscendC
