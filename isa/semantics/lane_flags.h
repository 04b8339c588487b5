// A byte for each lane, 0 or not, is the form of a bit string that loops over lanes can use.
#pragma once

#include "isa/semantics/host_vectors.h"

namespace aivsim::semantics {

inline constexpr uint64_t kBitOfEachByte = 0x8040201008040201, kEachByte = 0x0101010101010101;

// Eight flags of 0 or 0xff.
inline uint8_t flags_to_bits(uint64_t flags) {
  return static_cast<uint8_t>((flags & kBitOfEachByte) * kEachByte >> 56);
}

inline uint64_t bits_to_flags(uint8_t packed) { return packed * kEachByte & kBitOfEachByte; }

}  // namespace aivsim::semantics
