#include "sim/checks/function_accesses.h"

#include <fmt/format.h>

#include "sim/checks/allocation.h"

namespace aivsim::checks {

using semantics::AccessKind;
using semantics::Range;

namespace {

constexpr size_t kMostStreams = 32;

void report(const FunctionAccesses::Transfer& first, const FunctionAccesses::Transfer& second, Range bytes,
            const char* excuse, const events::Place& place, events::Findings& findings) {
  events::Place earlier = place, later = place;
  earlier.origin = first.origin;
  later.origin = second.origin;
  findings.add(
      events::FindingKind::race, excuse == nullptr ? events::Severity::error : events::Severity::warning,
      {earlier, later}, [&] {
        const bool first_reads = first.kind == AccessKind::read, second_reads = second.kind == AccessKind::read;
        return events::Explanation{
            fmt::format(
                "{0} after {1} in one vector function: {2} {0}s {3}, and nothing makes it wait for the {1} by {4}{5}",
                second_reads ? "read" : "write", first_reads ? "read" : "write", second.origin.call,
                describe_bytes(bytes, nullptr), first.origin.call,
                excuse != nullptr ? fmt::format(" (though {})", excuse) : ""),
            fmt::format("put LocalMemBar<MemType::VEC_{}, MemType::VEC_{}>() between lines {} and {}",
                        first_reads ? "LOAD" : "STORE", second_reads ? "LOAD" : "STORE", first.origin.line,
                        second.origin.line)};
      });
}

}  // namespace

void FunctionAccesses::pass(const isa::MemoryBarrier& barrier, size_t next) {
  if (barrier.after_loads && barrier.holds_stores) after_load_store_ = next;
  if (barrier.after_stores && barrier.holds_stores) after_store_store_ = next;
  if (!barrier.after_stores || !barrier.holds_loads) return;
  after_store_load_ = next;
  first_unfenced_joined_ = joined_.size();
  unfenced_stores_ = {};
}

void FunctionAccesses::trim(std::span<const uint16_t> needed_bytes) {
  for (Transfer& transfer : transfers_) {
    if (!transfer.can_be_trimmed || !transfer.region.dense()) continue;
    transfer.region.run =
        (transfer.region.run * needed_bytes[transfer.step] + isa::kRepeatBytes - 1) / isa::kRepeatBytes;
  }
}

const FunctionAccesses::Summary& FunctionAccesses::summarise(const Engine& engine, const events::Place& place,
                                                             events::Findings& findings) {
  auto barrier = barriers_.begin();
  for (size_t i = 0; i < transfers_.size(); ++i) {
    for (; barrier != barriers_.end() && barrier->first == i; ++barrier) pass(barrier->second, i);
    const Transfer& transfer = transfers_[i];
    if (transfer.region.run == 0) continue;
    const Range hull = transfer.region.hull();
    if (transfer.kind != AccessKind::read) {
      if (transfer.step != 0 && meets_a_stream(hull)) check_store(i, engine, place, findings);
      unfenced_stores_ = {unfenced_stores_.end != 0 ? std::min(unfenced_stores_.begin, hull.begin) : hull.begin,
                          std::max(unfenced_stores_.end, hull.end)};
    } else if (transfer.step != 0 && hull.overlaps(unfenced_stores_)) {
      check_load(i, engine.window, place, findings);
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
  for (size_t stream = first_unfenced_joined_; stream < joined_.size(); ++stream) {
    const std::optional<Range> shared = shared_with(joined_[stream]);
    if (!shared) continue;
    for (size_t i = index; i-- > after_store_load_ && transfers_[i].step + window > load.step;) {
      if (const std::optional<Range> near = shared_with(transfers_[i]))
        return report(transfers_[i], load, *near, nullptr, place, findings);
    }
    return report(joined_[stream], load, *shared, "that is normally far enough back to have ended", place, findings);
  }
}

bool FunctionAccesses::meets_a_stream(Range hull) const {
  for (size_t i = joined_.size() - std::min(joined_.size(), kMostStreams); i < joined_.size(); ++i) {
    if (joined_[i].region.hull().overlaps(hull)) return true;
  }
  return false;
}

// The latest access to the same bytes decides: the earlier ones were checked against that.
void FunctionAccesses::check_store(size_t index, const Engine& engine, const events::Place& place,
                                   events::Findings& findings) const {
  const Transfer& store = transfers_[index];
  for (size_t i = index; i-- > 0 && transfers_[i].step + engine.window > store.step;) {
    const Transfer& earlier = transfers_[i];
    const std::optional<Range> shared = earlier.region.run > 0 && earlier.step != store.step
                                            ? first_overlap(earlier.region, store.region)
                                            : std::nullopt;
    if (!shared) continue;
    const bool fenced = i < (earlier.kind == AccessKind::read ? after_load_store_ : after_store_store_);
    if (fenced || earlier.step == 0 || earlier.reg == store.reg || engine.depends(store.step, earlier.step)) return;
    return report(earlier, store, *shared, "a store seldom passes an earlier access", place, findings);
  }
}

void FunctionAccesses::clear() {
  transfers_.clear();
  barriers_.clear();
  joined_.clear();
  after_store_load_ = after_load_store_ = after_store_store_ = first_unfenced_joined_ = 0;
  unfenced_stores_ = {};
  summary_.accesses.clear();
  summary_.origins.clear();
}

}  // namespace aivsim::checks
