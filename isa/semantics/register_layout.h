// Moving lanes about, whatever they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace aivsim::semantics {

// Calls visit(width) with the width, which is 1, 2, 4 or 8 bytes, as a constant, so that loops over lanes vectorise.
template <typename Visit>
void with_constant_width(uint32_t width, Visit visit) {
  switch (width) {
    case 1: visit(std::integral_constant<size_t, 1>{}); break;
    case 2: visit(std::integral_constant<size_t, 2>{}); break;
    case 4: visit(std::integral_constant<size_t, 4>{}); break;
    default: visit(std::integral_constant<size_t, 8>{});
  }
}

// Copies `count` lanes of `width` bytes. The steps are in bytes, from lane to lane.
inline void copy_lanes(uint8_t* __restrict dst, size_t dst_step, const uint8_t* __restrict source, size_t source_step,
                       size_t count, uint32_t width) {
  with_constant_width(width, [&](auto size) {
    const auto copy = [&](auto to, auto from) {
      for (size_t i = 0; i < count; ++i) std::memcpy(dst + i * to, source + i * from, size);
    };
    const std::integral_constant<size_t, 2 * size> twice;
    if (dst_step == size && source_step == twice) {
      copy(size, twice);
    } else {
      copy(dst_step, source_step);
    }
  });
}

// `woven` gets even[0], odd[0], even[1]..., from `size` bytes of each.
inline void interleave(uint8_t* __restrict woven, const uint8_t* even, const uint8_t* odd, size_t size,
                       uint32_t width) {
  with_constant_width(width, [&](auto lane) {
    for (size_t i = 0; i < size / lane; ++i) {
      std::memcpy(woven + 2 * i * lane, even + i * lane, lane);
      std::memcpy(woven + (2 * i + 1) * lane, odd + i * lane, lane);
    }
  });
}

inline void deinterleave(uint8_t* __restrict even, uint8_t* __restrict odd, const uint8_t* woven, size_t size,
                         uint32_t width) {
  with_constant_width(width, [&](auto lane) {
    for (size_t i = 0; i < size / lane; ++i) {
      std::memcpy(even + i * lane, woven + 2 * i * lane, lane);
      std::memcpy(odd + i * lane, woven + (2 * i + 1) * lane, lane);
    }
  });
}

// Zero-extended.
inline uint64_t get_lane(const uint8_t* lanes, size_t index, uint32_t width) {
  uint64_t value = 0;
  with_constant_width(width, [&](auto size) { std::memcpy(&value, lanes + index * size, size); });
  return value;
}

inline void set_lane(uint8_t* lanes, size_t index, uint32_t width, uint64_t value) {
  with_constant_width(width, [&](auto size) { std::memcpy(lanes + index * size, &value, size); });
}

}  // namespace aivsim::semantics
