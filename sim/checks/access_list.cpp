#include "sim/checks/access_list.h"

#include <tuple>
#include <utility>

namespace aivsim::checks {
namespace {

constexpr uint64_t kLongestGap = 1024;

Change together(const Change& a, const Change& b) {
  semantics::Range bytes = a.bytes.size() > 0 ? a.bytes : b.bytes;
  if (b.bytes.size() > 0) bytes = {std::min(bytes.begin, b.bytes.begin), std::max(bytes.end, b.bytes.end)};
  return {bytes, std::min(a.first, b.first), std::max(a.last, b.last)};
}

auto shape_key(const PastAccess& access) {
  const semantics::Region& region = access.region;
  return std::tuple(region.base, region.run, region.inner.count, region.inner.stride, region.outer.count,
                    region.outer.stride, access.kind);
}

}  // namespace

bool PastAccess::absorb(const PastAccess& next) {
  if (next.epoch != epoch || next.long_running || !is_like(next.kind, next.origin) || !extend(region, next.region))
    return false;
  end = region.hull().end;
  change = together(change, next.change);
  return true;
}

void AccessList::add(const PastAccess& access, Ordering& ordering, isa::Pipe pipe) {
  hull_ = {std::min(hull_.begin, access.region.base), std::max(hull_.end, access.end)};
  const auto absorbs = [&](Entry& stream) {
    return access.region.base > stream.region.base && access.region.base <= stream.end + kLongestGap &&
           stream.absorb(access);
  };
  if (any_recent(access.epoch, absorbs)) return;
  if (entries_.size() >= limit_) {
    join(ordering.boundaries(pipe));
    limit_ = std::max(kLeastLimit, 3 * entries_.size());
    newest_ = kNone;
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      latest_by_slot_[slot_of(entries_[i].region)] = i;
      link_as_newest(i);
    }
  }
  const uint32_t at = latest_by_slot_[slot_of(access.region)] = static_cast<uint32_t>(entries_.size());
  entries_.push_back({access});
  link_as_newest(at);
}

// Puts the entries in the order of their links, which are then void.
void AccessList::straighten() {
  auto rank = static_cast<uint32_t>(entries_.size());
  for (uint32_t at = newest_; at != kNone; at = entries_[at].older) entries_[at].newer = --rank;
  if (!std::ranges::is_sorted(entries_, {}, &Entry::newer)) std::ranges::sort(entries_, {}, &Entry::newer);
}

void AccessList::join(const std::vector<Epoch>& boundaries) {
  const auto sort_by = [this](auto key) {
    if (!std::ranges::is_sorted(entries_, {}, key)) std::ranges::stable_sort(entries_, {}, key);
  };
  const auto fold = [this](auto fold_into) {
    size_t kept = 0;
    for (size_t i = 1; i < entries_.size(); ++i) {
      if (!fold_into(entries_[kept], entries_[i])) entries_[++kept] = entries_[i];
    }
    entries_.resize(std::min(entries_.size(), kept + 1));
  };

  straighten();
  // A stream through memory repeats nothing.
  const auto turns_back = [](const PastAccess& a, const PastAccess& b) { return a.region.base >= b.region.base; };
  if (std::ranges::adjacent_find(entries_, turns_back) != entries_.end()) {
    sort_by(shape_key);
    fold([](PastAccess& earlier, PastAccess later) {
      if (shape_key(earlier) != shape_key(later)) return false;
      later.change = together(earlier.change, later.change);
      earlier = later;
      return true;
    });
  }
  // An access moves up to the next boundary, unless that is the current epoch, which is still open.
  for (PastAccess& access : entries_) {
    const Epoch boundary = *std::ranges::lower_bound(boundaries, access.epoch);
    access.epoch = boundary < boundaries.back() ? boundary : std::max(access.epoch, boundary - 1);
  }
  sort_by([](const PastAccess& access) { return std::tuple(access.epoch, access.origin.line, access.kind); });
  fold([](PastAccess& earlier, const PastAccess& later) { return earlier.absorb(later); });
}

std::vector<PastAccess> AccessList::take() {
  if (entries_.empty()) return {};
  join({entries_[newest_].epoch, entries_[newest_].epoch + 1});
  std::vector<PastAccess> all(entries_.begin(), entries_.end());
  clear();
  return all;
}

void AccessList::clear() {
  entries_.clear();
  newest_ = kNone;
  hull_ = {~uint64_t{0}, 0};
  limit_ = kLeastLimit;
}

}  // namespace aivsim::checks
