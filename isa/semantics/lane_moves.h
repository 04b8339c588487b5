// Moving lanes about, whatever they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "isa/semantics/host_vectors.h"

namespace aivsim::semantics {

// Calls visit(Lane{}) with the unsigned type of 1, 2, 4 or 8 bytes, so that loops over lanes vectorise.
template <typename Visit>
void with_lane_type(uint32_t width, Visit visit) {
  switch (width) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    default: return visit(uint64_t{});
  }
}

// Copies `count` lanes of `width` bytes to somewhere else. The steps are in bytes, from lane to lane.
inline void copy_lanes(uint8_t* dst, size_t dst_step, const uint8_t* source, size_t source_step, size_t count,
                       uint32_t width) {
  with_lane_type(width, [=]<typename Lane>(Lane) {
    const auto copy = [=](auto to, auto from) {
      uint8_t* const target = dst;
      const uint8_t* const lanes = source;
      const size_t total = count;
      AIVSIM_LANES_ARE_INDEPENDENT
      for (size_t i = 0; i < total; ++i) store_lane(target + i * to, 0, load_lane<Lane>(lanes + i * from, 0));
    };
    const std::integral_constant<size_t, sizeof(Lane)> once;
    const std::integral_constant<size_t, 2 * sizeof(Lane)> twice;
    if (dst_step == once && source_step == twice) return copy(once, twice);
    if (dst_step == twice && source_step == once) return copy(twice, once);
    if (dst_step == once && source_step == 0) return copy(once, std::integral_constant<size_t, 0>());
    copy(dst_step, source_step);
  });
}

// `woven` gets even[0], odd[0], even[1]..., from `size` bytes of each. It is apart from both.
inline void interleave(uint8_t* woven, const uint8_t* even, const uint8_t* odd, size_t size, uint32_t width) {
  with_lane_type(width, [=]<typename Lane>(Lane) {
    const auto weave = [](uint8_t* __restrict to, const uint8_t* a, const uint8_t* b, size_t lanes) {
      for (size_t i = 0; i < lanes; ++i) {
        store_lane(to, 2 * i, load_lane<Lane>(a, i));
        store_lane(to, 2 * i + 1, load_lane<Lane>(b, i));
      }
    };
    weave(woven, even, odd, size / sizeof(Lane));
  });
}

inline void deinterleave(uint8_t* even, uint8_t* odd, const uint8_t* woven, size_t size, uint32_t width) {
  copy_lanes(even, width, woven, 2 * width, size / width, width);
  copy_lanes(odd, width, woven + width, 2 * width, size / width, width);
}

// Zero-extended.
inline uint64_t get_lane(const uint8_t* lanes, size_t index, uint32_t width) {
  uint64_t value = 0;
  with_lane_type(width, [&]<typename Lane>(Lane) { value = load_lane<Lane>(lanes, index); });
  return value;
}

inline void set_lane(uint8_t* lanes, size_t index, uint32_t width, uint64_t value) {
  with_lane_type(width, [&]<typename Lane>(Lane) { store_lane(lanes, index, static_cast<Lane>(value)); });
}

}  // namespace aivsim::semantics
