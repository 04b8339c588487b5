#pragma once

#include <bit>
#include <cstdint>

namespace aivsim::semantics {

// A bit for each lane of a repeat, or for each byte of a register.
struct LaneMask {
  static constexpr uint32_t kBits = 256, kWords = kBits / 64;

  uint64_t words[kWords] = {};

  static LaneMask first(uint64_t lanes) {
    LaneMask mask;
    for (uint64_t word = 0; word < kWords; ++word) {
      const uint64_t here = lanes > word * 64 ? lanes - word * 64 : 0;
      mask.words[word] = here >= 64 ? ~uint64_t{0} : (uint64_t{1} << here) - 1;
    }
    return mask;
  }

  bool test(uint32_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }
  void set(uint32_t lane) { words[lane / 64] |= uint64_t{1} << lane % 64; }
  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(words); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(words); }
  bool operator==(const LaneMask&) const = default;

  // The first lane from `from` on whose bit is `value`, or kBits.
  uint32_t next(uint32_t from, bool value) const {
    for (; from < kBits; from = (from / 64 + 1) * 64) {
      const uint64_t rest = (value ? words[from / 64] : ~words[from / 64]) >> from % 64;
      if (rest != 0) return from + std::countr_zero(rest);
    }
    return kBits;
  }

  // One past the last set lane.
  uint32_t end() const {
    for (uint32_t word = kWords; word-- > 0;) {
      if (words[word] != 0) return word * 64 + std::bit_width(words[word]);
    }
    return 0;
  }

  template <typename Visit>
  void for_each_run(Visit visit) const {
    for (uint32_t begin = next(0, true); begin < kBits;) {
      const uint32_t stop = next(begin, false);
      visit(begin, stop);
      begin = next(stop, true);
    }
  }
};

}  // namespace aivsim::semantics
