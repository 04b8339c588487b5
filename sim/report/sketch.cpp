#include "sim/report/sketch.h"

#include <algorithm>

namespace aivsim::report {
namespace {

// Instructions kept for each pipe: on the first and the last core, one of which the critical path follows; and shared
// among the others.
constexpr size_t kRoomOfOuterCores = 2048, kSharedRoom = 4096;
constexpr size_t kMostAccesses = 20'000, kMostRanges = 64;

void include(std::vector<semantics::Range>& ranges, semantics::Range added) {
  if (std::ranges::any_of(ranges, [&](const semantics::Range& range) { return range.contains(added); })) return;
  const auto absorb = [&](const semantics::Range& range) {
    added = {std::min(added.begin, range.begin), std::max(added.end, range.end)};
    return true;
  };
  // A loop over single elements has more ranges than can be drawn, so the last grows.
  if (ranges.size() == kMostRanges) absorb(ranges.back());
  std::erase_if(ranges, [&](const semantics::Range& range) { return range.overlaps(added) && absorb(range); });
  ranges.push_back(added);
}

}  // namespace

void Lane::add(const Work& work) {
  work_.push_back(work);
  busy_until_ = work.end;
}

void Lane::add_to_stretches(Cycle start, Cycle end) {
  start = std::max(start, busy_until_);
  busy_until_ = end = std::max(start, end);
  if (stretches_.empty() || start - stretches_.back().start >= width_) [[unlikely]] {
    while (stretches_.size() == kMostStretches) widen();
    stretches_.push_back({start});
  }
  Stretch& last = stretches_.back();
  last.end = end;
  last.busy += end - start;
  ++last.instructions;
}

void Lane::widen() {
  width_ *= 2;
  size_t kept = 0;
  for (size_t i = 1; i < stretches_.size(); ++i) {
    const Stretch next = stretches_[i];
    Stretch& last = stretches_[kept];
    if (next.start - last.start < width_) {
      last = {last.start, next.end, last.busy + next.busy, last.instructions + next.instructions};
    } else {
      stretches_[++kept] = next;
    }
  }
  stretches_.resize(kept + 1);
}

void Sketcher::launch_begun(const events::LaunchBegun& event) {
  const size_t launch = launches_++;
  const bool is_new = std::ranges::count(sketches_, event.kernel, &LaunchSketch::kernel) == 0;
  current_ = nullptr;
  if (sketches_.size() == kMostLaunches || (launch >= kFirstLaunches && !is_new)) return;
  current_ = &sketches_.emplace_back(LaunchSketch{launch, event.kernel});
  start_ = event.start;
  accesses_ = 0;
  labels_.clear();
  add_cores(event.cores);
}

void Sketcher::add_cores(uint32_t cores) {
  for (size_t core = current_->lanes.size() / isa::kPipeCount; core < cores; ++core) {
    const size_t room = core == 0 || core + 1 == cores ? kRoomOfOuterCores : kSharedRoom / cores;
    current_->lanes.insert(current_->lanes.end(), isa::kPipeCount, Lane(room));
  }
}

uint32_t Sketcher::label(const char* name, const isa::Origin& origin) {
  const auto [known, is_new] = labels_.try_emplace({origin.line, name, origin.call, origin.file}, labels_.size());
  if (is_new) current_->labels.push_back({name, origin.call, origin.file, origin.line});
  return known->second;
}

template <typename Event>
void Sketcher::add_work(Lane& lane, const Event& event, const char* name, uint64_t bytes) {
  if (lane.has_room()) [[unlikely]] {
    lane.add({event.start - start_, event.end - start_, bytes, label(name, event.origin)});
  } else {
    lane.add_to_stretches(event.start - start_, event.end - start_);
  }
}

void Sketcher::executed(const events::Executed& event) {
  if (event.activity != events::Activity::work || current_ == nullptr) return;
  add_work(current_->lanes[event.core * isa::kPipeCount + isa::index(event.pipe)], event, event.name, event.bytes);
}

void Sketcher::cpu_shard(const events::CpuShard& event) {
  if (current_ == nullptr) return;
  add_cores(event.cpu + 1);
  add_work(current_->lanes[event.cpu * isa::kPipeCount + isa::index(isa::Pipe::s)], event, "shard", 0);
}

void Sketcher::accessed(const events::Accessed& event) {
  if (accesses_ >= kMostAccesses) {
    current_->ub_complete = false;
    return;
  }
  accesses_ += event.accesses.size();
  const uint32_t user = label("", event.origin);
  for (const semantics::Access& access : event.accesses) {
    if (access.space != isa::MemorySpace::ub || access.region.run == 0) continue;
    include(current_->ub[{user, event.pipe, access.kind != semantics::AccessKind::read}], access.region.hull());
  }
}

}  // namespace aivsim::report
