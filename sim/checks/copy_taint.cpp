// How copies and the scalar unit pass uninitialised bytes on.
#include <algorithm>

#include "isa/semantics/copy.h"
#include "sim/checks/ub_taint.h"

namespace aivsim::checks {
namespace {

using events::Place;
using events::Severity;
using isa::CopyDirection;
using semantics::Access;
using semantics::AccessKind;
using semantics::Range;

Range shifted(Range range, uint64_t from, uint64_t to) { return {range.begin - from + to, range.end - from + to}; }

TaintSource source_in(const TaintedAllocation& global, Range tainted, const Place& place) {
  if (const TaintSource* stored = global.taint.reload(tainted)) return *stored;
  return {place, describe_bytes(shifted(tainted, 0, global.allocation.device), &global.allocation)};
}

// Garbage that was computed with, or that is all a store has, is a fault. Garbage that only fills up a block is
// padding.
std::optional<Severity> severity_of(const TaintSource& source, Range tainted, Range burst) {
  const bool has_whole_block =
      (tainted.begin + isa::kBlockBytes - 1) / isa::kBlockBytes < tainted.end / isa::kBlockBytes;
  if (tainted == burst || (source.computed && (has_whole_block || tainted.begin == burst.begin)))
    return Severity::error;
  return has_whole_block || source.computed ? std::optional(Severity::warning) : std::nullopt;
}

}  // namespace

void UbTaint::follow(const isa::Copy& copy, const semantics::Footprint& footprint, const TaintedAllocation* global,
                     const Place& place) {
  if (footprint.empty()) return;
  if (copy.direction == CopyDirection::local) {
    if (!reads_taint(footprint)) return define_writes(footprint);
    const Cause cause = to_shadow(footprint, place);
    semantics::execute(copy, {}, shadow().ub);
    return from_shadow(footprint, cause);
  }
  const uint64_t host = global->allocation.host, device = global->allocation.device;
  const bool near_taint = std::ranges::any_of(footprint, [&](const Access& access) {
    return access.space == isa::MemorySpace::gm && global->taint.near(shifted(access.region.hull(), device, 0));
  });
  if (copy.direction == CopyDirection::store) {
    if (near_taint || reads_taint(footprint))
      follow_store(copy, footprint.back().kind == AccessKind::atomic, *global, place);
    return;
  }
  define_writes(footprint);
  if (!near_taint) return;
  Cause cause = 0;
  semantics::for_each_burst(copy, [&](uint64_t dst, uint64_t src) {
    for (const Range run : global->taint.runs_read({src - host, src - host + copy.burst_bytes}, global->allocation)) {
      if (cause == 0) cause = intern(source_in(*global, run, place));
      taint(shifted(run, src - host, dst), cause);
    }
  });
}

void UbTaint::follow_store(const isa::Copy& copy, bool atomic, const TaintedAllocation& global, const Place& place) {
  semantics::for_each_burst(copy, [&](uint64_t dst, uint64_t src) {
    const Range source{src, src + copy.burst_bytes}, target = shifted(source, src, dst - global.allocation.host);
    if (atomic) {
      for (const Range run : global.taint.runs_read(target, global.allocation)) {
        TaintSource accumulated{place, describe_bytes(shifted(run, 0, global.allocation.device), &global.allocation),
                                true};
        global.taint.spill(run, accumulated, place, severity_of(accumulated, run, target));
      }
    } else {
      global.taint.define(target);
    }
    if (!bytes_.near(source)) return;
    forgive_raw_writes(source);
    const std::vector<Range> runs = bytes_.runs(source);
    for (const Range run : runs) {
      // Flags mark some bytes of a lane, not always all: judge by the span of them.
      const TaintSource& cause = sources_[cause_of(run, place)];
      const Range judged = cause.computed ? Range{runs.front().begin, runs.back().end} : run;
      global.taint.spill(shifted(run, src, target.begin), cause, place, severity_of(cause, judged, source));
    }
  });
}

void UbTaint::follow_scalar(const Access& access, const TaintedAllocation* global, const Place& place) {
  const Range range =
      global != nullptr ? shifted(access.region.hull(), global->allocation.device, 0) : access.region.hull();
  if (access.kind == AccessKind::write) return global != nullptr ? global->taint.define(range) : bytes_.erase(range);
  if (global != nullptr) {
    const std::vector<Range> runs = global->taint.runs_read(range, global->allocation);
    if (!runs.empty()) report("the scalar unit", intern(source_in(*global, runs.front(), place)), place);
    return;
  }
  if (!bytes_.near(range)) return;
  forgive_raw_writes(range);
  // Kernels fetch a wide word to get at a few defined bits or bytes in it.
  const std::vector<Range> runs = bytes_.runs(range);
  if (!runs.empty() && runs.front().begin == range.begin)
    report("the scalar unit", cause_of(runs.front(), place), place);
}

}  // namespace aivsim::checks
