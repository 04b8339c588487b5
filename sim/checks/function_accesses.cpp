#include "sim/checks/function_accesses.h"

#include <fmt/format.h>

#include "sim/checks/allocation.h"

namespace aivsim::checks {

using semantics::AccessKind;
using semantics::Range;

void FunctionAccesses::add_barrier(const isa::MemoryBarrier& barrier) {
  if (barrier.after_stores && barrier.holds_loads) barriers_.push_back(transfers_.size());
}

void FunctionAccesses::trim(std::span<const uint16_t> needed_bytes) {
  for (Transfer& transfer : transfers_) {
    if (!transfer.can_be_trimmed || !transfer.region.dense()) continue;
    transfer.region.run =
        (transfer.region.run * needed_bytes[transfer.step] + isa::kRepeatBytes - 1) / isa::kRepeatBytes;
  }
}

const FunctionAccesses::Summary& FunctionAccesses::summarise(uint32_t window, const events::Place& place,
                                                             events::Findings& findings) {
  auto barrier = barriers_.begin();
  for (size_t i = 0; i < transfers_.size(); ++i) {
    for (; barrier != barriers_.end() && *barrier == i; ++barrier) {
      first_unfenced_transfer_ = i;
      first_unfenced_joined_ = joined_.size();
      unfenced_stores_ = {};
    }
    const Transfer& transfer = transfers_[i];
    if (transfer.region.run == 0) continue;
    const Range hull = transfer.region.hull();
    if (transfer.kind != AccessKind::read) {
      unfenced_stores_ = {unfenced_stores_.end != 0 ? std::min(unfenced_stores_.begin, hull.begin) : hull.begin,
                          std::max(unfenced_stores_.end, hull.end)};
    } else if (transfer.step != 0 && hull.overlaps(unfenced_stores_)) {
      check_load(i, window, place, findings);
    }
    join(transfer);
  }
  for (const Transfer& joined : joined_) {
    summary_.accesses.push_back({joined.region, isa::MemorySpace::ub, joined.kind});
    summary_.origins.push_back(joined.origin);
  }
  return summary_;
}

// A loop's transfers take turns, so each looks for its own stream among the last few.
void FunctionAccesses::join(const Transfer& transfer) {
  constexpr size_t kMostStreams = 32;
  constexpr uint64_t kLongestGuessedStride = 2048;
  const size_t oldest = std::max(first_unfenced_joined_, joined_.size() - std::min(joined_.size(), kMostStreams));
  for (size_t i = joined_.size(); i-- > oldest;) {
    Transfer& stream = joined_[i];
    if (stream.origin.line != transfer.origin.line || stream.kind != transfer.kind || stream.reg != transfer.reg ||
        stream.origin.file != transfer.origin.file)
      continue;
    const uint64_t end = stream.region.base + stream.region.run;
    if (stream.region.dense() && transfer.region.dense() && transfer.region.base == end) {
      stream.region.run += transfer.region.run;
      return;
    }
    if ((!stream.region.dense() || transfer.region.base <= end + kLongestGuessedStride) &&
        extend(stream.region, transfer.region))
      return;
  }
  joined_.push_back(transfer);
}

void FunctionAccesses::check_load(size_t index, uint32_t window, const events::Place& place,
                                  events::Findings& findings) const {
  const Transfer& load = transfers_[index];
  const auto shared_with = [&](const Transfer& store) {
    return store.kind != AccessKind::read && store.step != 0 && store.reg != load.reg
               ? first_overlap(store.region, load.region)
               : std::nullopt;
  };
  const auto report = [&](const Transfer& store, Range bytes, bool near) {
    events::Place earlier = place, later = place;
    earlier.origin = store.origin;
    later.origin = load.origin;
    findings.add(events::FindingKind::race, near ? events::Severity::error : events::Severity::warning,
                 {earlier, later}, [&] {
                   return events::Explanation{
                       fmt::format("read after write in one vector function: {} reads {}, and nothing makes it wait "
                                   "for the store by {}{}",
                                   load.origin.call, describe_bytes(bytes, nullptr), store.origin.call,
                                   near ? "" : " (though that is normally far enough back to have ended)"),
                       fmt::format("put LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>() between lines {} and {}",
                                   store.origin.line, load.origin.line)};
                 });
  };
  for (size_t stream = first_unfenced_joined_; stream < joined_.size(); ++stream) {
    const std::optional<Range> shared = shared_with(joined_[stream]);
    if (!shared) continue;
    for (size_t i = index; i-- > first_unfenced_transfer_ && transfers_[i].step + window > load.step;) {
      if (const std::optional<Range> near = shared_with(transfers_[i])) return report(transfers_[i], *near, true);
    }
    return report(joined_[stream], *shared, false);
  }
}

void FunctionAccesses::clear() {
  transfers_.clear();
  barriers_.clear();
  joined_.clear();
  first_unfenced_transfer_ = first_unfenced_joined_ = 0;
  unfenced_stores_ = {};
  summary_.accesses.clear();
  summary_.origins.clear();
}

}  // namespace aivsim::checks
