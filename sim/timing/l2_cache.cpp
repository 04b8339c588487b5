#include "sim/timing/l2_cache.h"

#include <algorithm>

namespace aivsim::timing {

L2Cache::L2Cache(uint64_t capacity_lines)
    : capacity_(capacity_lines), generation_size_(std::max<uint64_t>(capacity_lines / 2048, 1)) {
  generations_.push() = {};
}

void L2Cache::touch(uint64_t first, uint64_t end, bool writes, Outcome& outcome) {
  if (end > stamps_.size()) stamps_.resize(std::max<size_t>(end, 2 * stamps_.size()));
  // Cores stream through their own parts, each too seldom for the host to notice.
  constexpr uint64_t kLinesAhead = 16;
  __builtin_prefetch(&stamps_[std::min(end + kLinesAhead, stamps_.size() - 1)], 1);
  while (first < end) {
    Generation& current = generations_.back();
    const uint64_t stop = std::min(end, first + generation_size_ - current.lines);
    const auto stamp = static_cast<uint32_t>(oldest_ + generations_.size() - 1) * 2;
    // Lines that were used together have one stamp, and move together.
    while (first < stop) {
      const uint32_t old = stamps_[first];
      const bool hit = old / 2 >= oldest_;
      const bool was_dirty = hit && old % 2 != 0;
      const uint32_t fresh = stamp + (writes || was_dirty ? 1 : 0);
      uint64_t count = 0;
      for (; first < stop && stamps_[first] == old; ++first, ++count) stamps_[first] = fresh;
      if (hit) {
        Generation& previous = generations_[old / 2 - oldest_];
        previous.lines -= count;
        previous.dirty -= was_dirty ? count : 0;
      }
      (hit ? outcome.hits : outcome.misses) += count;
      resident_ += hit ? 0 : count;
      current.lines += count;
      current.dirty += fresh % 2 * count;
    }
    if (current.lines == generation_size_) generations_.push() = {};
    while (generations_.size() > 1 && (resident_ > capacity_ || generations_.front().lines == 0)) {
      resident_ -= generations_.front().lines;
      outcome.written_back += generations_.front().dirty;
      generations_.pop();
      ++oldest_;
    }
  }
}

}  // namespace aivsim::timing
