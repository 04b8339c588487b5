#include "sim/checks/byte_set.h"

#include <algorithm>
#include <new>

namespace aivsim::checks {

using semantics::Range;

ByteSet::ByteSet(uint64_t size, bool full)
    : any_(size / kWordBytes / 64 + 1),
      all_(any_.size()),
      detail_(static_cast<uint64_t*>(std::malloc(any_.size() * 64 * sizeof(uint64_t)))) {
  if (!detail_) throw std::bad_alloc();
  if (full) fill(true);
}

void ByteSet::fill(bool full) {
  std::ranges::fill(any_, full ? ~uint64_t{0} : 0);
  all_ = any_;
}

void ByteSet::set_word(uint64_t i, uint64_t members) {
  const uint64_t bit = uint64_t{1} << i % 64;
  any_[i / 64] = members != 0 ? any_[i / 64] | bit : any_[i / 64] & ~bit;
  all_[i / 64] = members == ~uint64_t{0} ? all_[i / 64] | bit : all_[i / 64] & ~bit;
  if (members != 0 && members != ~uint64_t{0}) detail_[i] = members;
}

void ByteSet::assign(Range range, bool member) {
  const auto in_detail = [&](Range part) {
    for_each_word(part,
                  [&](uint64_t i, uint64_t inside) { set_word(i, member ? word(i) | inside : word(i) & ~inside); });
  };
  const Range whole{(range.begin + kWordBytes - 1) / kWordBytes, range.end / kWordBytes};
  if (whole.begin >= whole.end) return in_detail(range);
  in_detail({range.begin, whole.begin * kWordBytes});
  in_detail({whole.end * kWordBytes, range.end});
  for_each_word(whole, [&](uint64_t i, uint64_t inside) {
    any_[i] = member ? any_[i] | inside : any_[i] & ~inside;
    all_[i] = member ? all_[i] | inside : all_[i] & ~inside;
  });
}

uint64_t ByteSet::count(Range range) const {
  uint64_t total = 0;
  for_each_word(range, [&](uint64_t i, uint64_t inside) {
    if (const uint64_t members = word(i) & inside; members != 0) total += std::popcount(members);
  });
  return total;
}

std::vector<Range> ByteSet::runs(Range range) const {
  std::vector<Range> found;
  if (!near(range)) return found;
  for_each_word(range, [&](uint64_t i, uint64_t inside) {
    for (uint64_t members = word(i) & inside; members != 0;) {
      const int skipped = std::countr_zero(members), length = std::countr_one(members >> skipped);
      const uint64_t begin = i * kWordBytes + skipped;
      if (found.empty() || found.back().end != begin) found.push_back({begin, begin});
      found.back().end += length;
      members = skipped + length < 64 ? members & ~uint64_t{0} << (skipped + length) : 0;
    }
  });
  return found;
}

}  // namespace aivsim::checks
