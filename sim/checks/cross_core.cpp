#include "sim/checks/cross_core.h"

#include <fmt/format.h>

namespace aivsim::checks {
namespace {

using events::FindingKind;
using events::Severity;
using semantics::AccessKind;
using semantics::Range;
using Knowledge = CrossCoreRaces::Knowledge;

uint32_t segments_ended(const std::shared_ptr<const Knowledge>& knowledge, uint32_t block) {
  if (!knowledge) return 0;
  const auto found = knowledge->find(block);
  return found != knowledge->end() ? found->second : 0;
}

void merge(Knowledge& into, const Knowledge& from) {
  for (const auto& [block, segments] : from) into[block] = std::max(into[block], segments);
}

bool dirties_cache(const PastAccess& access, isa::Pipe pipe) {
  return pipe == isa::Pipe::s && access.kind == AccessKind::write;
}

// The later of two stores left the bytes as the earlier one had made them.
bool repeats_values(const Change& later, const Change& earlier, Range shared) {
  return later.last > earlier.first && !later.bytes.overlaps(shared);
}

}  // namespace

void CrossCoreRaces::begin_launch(uint32_t blocks) {
  blocks_ = blocks;
  entries_.clear();
  knowledge_.clear();
  signals_.clear();
  polls_.clear();
  arrived_ = 0;
}

void CrossCoreRaces::add(const Allocation& allocation, const PastAccess& access, const events::Place& place) {
  Range reach = access.region.hull();
  if (dirties_cache(access, place.pipe)) {
    reach = {reach.begin / cache_line_bytes_ * cache_line_bytes_,
             (reach.end + cache_line_bytes_ - 1) / cache_line_bytes_ * cache_line_bytes_};
  }
  const auto known = knowledge_.find(place.block);
  entries_.push_back({access, &allocation, place, known != knowledge_.end() ? known->second : nullptr, reach});
}

Knowledge CrossCoreRaces::end_segment(uint32_t block) {
  learn(block, {{block, segments_ended(knowledge_[block], block) + 1}});
  return *knowledge_[block];
}

void CrossCoreRaces::learn(uint32_t block, const Knowledge& knowledge) {
  auto merged = std::make_shared<Knowledge>(knowledge);
  if (knowledge_[block]) merge(*merged, *knowledge_[block]);
  knowledge_[block] = std::move(merged);
}

std::shared_ptr<const Knowledge> CrossCoreRaces::arrive(uint32_t block, uint32_t parties) {
  if (arrived_ == 0) meeting_ = std::make_shared<Knowledge>();
  merge(*meeting_, end_segment(block));
  if (++arrived_ >= parties) {
    arrived_ = 0;
    if (parties == blocks_) settle();
  }
  return meeting_;
}

void CrossCoreRaces::signal(uint32_t block, int64_t counter) { signals_[counter].push_back(end_segment(block)); }

void CrossCoreRaces::take_signal(uint32_t block, int64_t counter) {
  learn(block, signals_[counter].front());
  signals_[counter].pop_front();
}

void CrossCoreRaces::note_poll(const isa::Origin& origin) { polls_.emplace(origin.file, origin.line); }

bool CrossCoreRaces::is_poll(const Entry& entry) const {
  return entry.access.kind != AccessKind::write && polls_.contains({entry.place.origin.file, entry.place.origin.line});
}

void CrossCoreRaces::find_handshakes() {
  handshakes_.clear();
  if (polls_.empty()) return;
  std::vector<Range> flags;
  for (const Entry& entry : entries_) {
    if (!is_poll(entry)) continue;
    flags.push_back(entry.access.region.hull());
    events::InstructionId& first = handshakes_[entry.place.block].first_poll;
    first = std::min(first, entry.place.instruction);
  }
  for (const Entry& entry : entries_) {
    const auto is_written = [&](Range flag) { return flag.overlaps(entry.access.region.hull()); };
    if (entry.access.kind == AccessKind::read || std::ranges::none_of(flags, is_written)) continue;
    events::InstructionId& last = handshakes_[entry.place.block].last_signal;
    last = std::max(last, entry.place.instruction);
  }
}

// Which poll saw which write is not known, so any write of a flag is taken to come before any poll.
bool CrossCoreRaces::precedes(const Entry& first, const Entry& second) const {
  if (segments_ended(second.knowledge, first.place.block) > segments_ended(first.knowledge, first.place.block))
    return true;
  const auto signaller = handshakes_.find(first.place.block), poller = handshakes_.find(second.place.block);
  return signaller != handshakes_.end() && poller != handshakes_.end() &&
         first.place.instruction <= signaller->second.last_signal &&
         second.place.instruction >= poller->second.first_poll;
}

// A sweep from low addresses to high, in which each access meets those that reach it.
void CrossCoreRaces::settle() {
  find_handshakes();
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.reach.begin; });
  std::vector<const Entry*> reaching[3];
  for (const Entry& entry : entries_) {
    const AccessKind kind = entry.access.kind;
    for (const AccessKind other : {AccessKind::read, AccessKind::write, AccessKind::atomic}) {
      if (other == kind && kind != AccessKind::write) continue;
      std::vector<const Entry*>& earlier = reaching[static_cast<int>(other)];
      std::erase_if(earlier, [&](const Entry* passed) { return passed->reach.end <= entry.reach.begin; });
      // A fault that many blocks share is plain after a few pairs.
      constexpr size_t kMostPairs = 256;
      for (size_t i = earlier.size() - std::min(earlier.size(), kMostPairs); i < earlier.size(); ++i)
        compare(*earlier[i], entry);
    }
    reaching[static_cast<int>(kind)].push_back(&entry);
  }
  entries_.clear();
}

void CrossCoreRaces::compare(const Entry& a, const Entry& b) {
  if (a.place.block == b.place.block || precedes(a, b) || precedes(b, a)) return;
  if (std::tuple(a.place.origin.line, a.place.block) > std::tuple(b.place.origin.line, b.place.block))
    return compare(b, a);
  const std::optional<Range> shared = first_overlap(a.access.region, b.access.region);
  if (!shared) return compare_cache_lines(a, b);

  const bool both_write = a.access.kind == AccessKind::write && b.access.kind == AccessKind::write;
  const Range hulls{shared->begin, std::min(a.access.end, b.access.end)};
  const bool same_values = both_write && (repeats_values(a.access.change, b.access.change, hulls) ||
                                          repeats_values(b.access.change, a.access.change, hulls));
  findings_.add(FindingKind::race, same_values ? Severity::warning : Severity::error, {a.place, b.place}, [&] {
    const auto action = [](const Entry& entry) {
      constexpr const char* kVerbs[] = {"reads", "writes", "updates"};
      return fmt::format("{} in block {} {}", entry.place.origin.call, entry.place.block,
                         kVerbs[static_cast<int>(entry.access.kind)]);
    };
    return events::Explanation{
        fmt::format("between cores: {} and {} {}, in no order{}", action(a), action(b),
                    describe_bytes(*shared, a.allocation), same_values ? " (the same bytes are written)" : ""),
        both_write ? "give each block bytes of its own, or put SyncAll() between the two"
                   : "put SyncAll() between the two"};
  });
}

// A core writes its data cache back in whole lines, stale neighbours included.
void CrossCoreRaces::compare_cache_lines(const Entry& a, const Entry& b) {
  if (a.access.kind == AccessKind::read || b.access.kind == AccessKind::read) return;
  const bool a_is_scalar = dirties_cache(a.access, a.place.pipe);
  if (!a_is_scalar && !dirties_cache(b.access, b.place.pipe)) return;
  std::optional<Range> line;
  (a_is_scalar ? a : b).access.region.for_each_run([&](Range run) {
    const uint64_t first = run.begin / cache_line_bytes_ * cache_line_bytes_;
    const uint64_t size = (run.end - first + cache_line_bytes_ - 1) / cache_line_bytes_ * cache_line_bytes_;
    const std::optional<Range> shared =
        line ? std::nullopt : first_overlap({first, size}, (a_is_scalar ? b : a).access.region);
    if (shared)
      line = Range{shared->begin / cache_line_bytes_ * cache_line_bytes_,
                   (shared->begin / cache_line_bytes_ + 1) * cache_line_bytes_};
  });
  if (!line) return;
  findings_.add(FindingKind::cache_line, Severity::error, {a.place, b.place}, [&] {
    return events::Explanation{
        fmt::format("blocks {} and {} write to one cache line, {}; a scalar store writes back the whole line, so one "
                    "of them can be lost",
                    a.place.block, b.place.block, describe_bytes(*line, a.allocation)),
        fmt::format("keep different blocks' results {} bytes apart, or write them with DataCopyPad",
                    cache_line_bytes_)};
  });
}

}  // namespace aivsim::checks
