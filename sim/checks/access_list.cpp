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
  if (next.epoch != epoch || next.kind != kind || next.origin.line != origin.line || next.origin.file != origin.file ||
      long_running || next.long_running || !extend(region, next.region)) {
    return false;
  }
  end = region.hull().end;
  change = together(change, next.change);
  return true;
}

void AccessList::add(const PastAccess& access, const Ordering& ordering, isa::Pipe pipe) {
  const bool may_repeat = hull_.contains({access.region.base, access.end});
  hull_ = {std::min(hull_.begin, access.region.base), std::max(hull_.end, access.end)};
  uint32_t& latest = latest_by_slot_[slot_of(access.region)];
  if (may_repeat && latest < accesses_.size()) {
    PastAccess& earlier = accesses_[latest];
    if (earlier.end == access.end && earlier.region == access.region && earlier.kind == access.kind &&
        earlier.change.last == 0) {
      if (earlier.epoch == access.epoch || latest + 1 == accesses_.size()) {
        newest_ = (earlier = access).epoch;
        return;
      }
      earlier.end = 0;
    }
  }
  // A loop's operands take turns, so each looks among the last few for the one that it continues.
  constexpr size_t kMostOperands = 3;
  for (size_t i = accesses_.size();
       i-- > 0 && i + kMostOperands >= accesses_.size() && accesses_[i].epoch == access.epoch;) {
    PastAccess& stream = accesses_[i];
    const bool continues = access.region.base > stream.region.base && access.region.base <= stream.end + kLongestGap;
    if (stream.end != 0 && continues && stream.absorb(access)) return;
  }
  if (accesses_.size() >= limit_) {
    std::erase_if(accesses_, [](const PastAccess& past) { return past.end == 0; });
    if (accesses_.size() > limit_ / 2) join(ordering.boundaries(pipe));
    limit_ = std::max(kLeastLimit, 3 * accesses_.size());
    for (uint32_t i = 0; i < accesses_.size(); ++i) latest_by_slot_[slot_of(accesses_[i].region)] = i;
  }
  latest = static_cast<uint32_t>(accesses_.size());
  accesses_.push_back(access);
  newest_ = access.epoch;
}

void AccessList::join(const std::vector<Epoch>& boundaries) {
  const auto sort_by = [this](auto key) {
    if (!std::ranges::is_sorted(accesses_, {}, key)) std::ranges::stable_sort(accesses_, {}, key);
  };
  const auto fold = [this](auto fold_into) {
    size_t kept = 0;
    for (size_t i = 1; i < accesses_.size(); ++i) {
      if (!fold_into(accesses_[kept], accesses_[i])) accesses_[++kept] = accesses_[i];
    }
    accesses_.resize(std::min(accesses_.size(), kept + 1));
  };

  sort_by(shape_key);
  fold([](PastAccess& earlier, PastAccess later) {
    if (shape_key(earlier) != shape_key(later)) return false;
    later.change = together(earlier.change, later.change);
    earlier = later;
    return true;
  });
  // An access moves up to the next boundary, unless that is the current epoch, which is still open.
  for (PastAccess& access : accesses_) {
    const Epoch boundary = *std::ranges::lower_bound(boundaries, access.epoch);
    access.epoch = boundary < boundaries.back() ? boundary : std::max(access.epoch, boundary - 1);
  }
  sort_by([](const PastAccess& access) { return std::tuple(access.epoch, access.origin.line, access.kind); });
  fold([](PastAccess& earlier, const PastAccess& later) { return earlier.absorb(later); });
}

std::vector<PastAccess> AccessList::take() {
  std::erase_if(accesses_, [](const PastAccess& past) { return past.end == 0; });
  join({newest_, newest_ + 1});
  std::vector<PastAccess> all = accesses_;
  clear();
  return all;
}

void AccessList::clear() {
  accesses_.clear();
  newest_ = 0;
  hull_ = {~uint64_t{0}, 0};
  limit_ = kLeastLimit;
}

}  // namespace aivsim::checks
