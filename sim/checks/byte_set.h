// A set of byte offsets with a bit for each, summarised by two bits for every 64. Whole stretches are tested and
// changed in the summaries alone, so the full bitmap is touched, and takes memory, only where the set has an edge.
#pragma once

#include <bit>
#include <cstdlib>
#include <memory>
#include <vector>

#include "isa/semantics/region.h"

namespace aivsim::checks {

class ByteSet {
 public:
  static constexpr uint64_t kWordBytes = 64;

  ByteSet(uint64_t size, bool full);

  void fill(bool full);
  // Ranges must lie below the size.
  bool intersects(semantics::Range range) const { return near(range) && count(range) > 0; }
  uint64_t count(semantics::Range range) const;
  void insert(semantics::Range range) { assign(range, true); }
  void erase(semantics::Range range) {
    if (near(range)) assign(range, false);
  }

  // Whether any member shares a word with the range.
  bool near(semantics::Range range) const {
    if (range.begin >= range.end) return false;
    const uint64_t first = range.begin / kWordBytes, last = (range.end - 1) / kWordBytes;
    uint64_t found = any_[first / 64] & ~uint64_t{0} << first % 64;
    for (uint64_t i = first / 64; i < last / 64; found = any_[++i]) {
      if (found != 0) return true;
    }
    return (found & ~uint64_t{0} >> (63 - last % 64)) != 0;
  }

  // The members among bytes 64 i to 64 i + 63.
  uint64_t word(uint64_t i) const {
    if ((any_[i / 64] >> i % 64 & 1) == 0) return 0;
    return (all_[i / 64] >> i % 64 & 1) != 0 ? ~uint64_t{0} : detail_[i];
  }
  void set_word(uint64_t i, uint64_t members);

  // Calls visit(i, bits of word i that are in the range).
  template <typename Visit>
  static void for_each_word(semantics::Range range, Visit visit) {
    for (uint64_t i = range.begin / kWordBytes; range.begin < range.end && i * kWordBytes < range.end; ++i) {
      uint64_t inside = ~uint64_t{0};
      if (range.begin > i * kWordBytes) inside <<= range.begin % kWordBytes;
      if (range.end < (i + 1) * kWordBytes) inside &= ~uint64_t{0} >> (kWordBytes - range.end % kWordBytes);
      visit(i, inside);
    }
  }

  // Calls visit(range) for the words that lack any member, neighbours together. The last may pass the size.
  template <typename Visit>
  void for_each_stretch_not_full(Visit visit) const {
    for (uint64_t i = 0; i < all_.size(); ++i) {
      for (uint64_t lacking = ~all_[i]; lacking != 0; lacking &= lacking + (lacking & -lacking)) {
        const uint64_t first = std::countr_zero(lacking), begin = (i * 64 + first) * kWordBytes;
        visit(semantics::Range{begin, begin + std::countr_one(lacking >> first) * kWordBytes});
      }
    }
  }

  // The members in the range, as maximal runs.
  std::vector<semantics::Range> runs(semantics::Range range) const;

 private:
  struct Free {
    void operator()(uint64_t* words) const { std::free(words); }
  };

  void assign(semantics::Range range, bool member);

  std::vector<uint64_t> any_, all_;
  std::unique_ptr<uint64_t[], Free> detail_;  // valid where a word has some members but not all
};

}  // namespace aivsim::checks
