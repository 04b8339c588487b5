#include "sim/checks/taint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace aivsim::checks {

using semantics::Range;

std::string describe(const TaintSource& source) {
  return fmt::format("{} at line {} read {}, which nothing had written", source.place.origin.call,
                     source.place.origin.line, source.bytes);
}

GlobalTaint::GlobalTaint(uint64_t size, bool initialised) : size_(size) {
  if (!initialised) bytes_.emplace(size, true);
}

std::vector<Range> GlobalTaint::runs(Range range) const {
  return bytes_ ? bytes_->runs(inside(range)) : std::vector<Range>{};
}

// An allocation starts as zeros, so any other value shows such a store. Its zeros cannot be seen, so the page around it
// counts as written.
std::vector<Range> GlobalTaint::runs_read(Range range, const Allocation& allocation) {
  constexpr uint64_t kPageBytes = 4096;
  if (!near(range)) return {};
  const auto* const contents = reinterpret_cast<const uint8_t*>(allocation.host);
  std::vector<Range> untouched =
      runs({range.begin / kPageBytes * kPageBytes, (range.end + kPageBytes - 1) / kPageBytes * kPageBytes});
  std::erase_if(untouched, [&](Range run) {
    return std::ranges::any_of(spills_, [&](const Spill& spill) { return spill.hull.overlaps(run); });
  });
  const auto is_written = [&](Range run) {
    return contents[run.begin] != 0 || std::memcmp(contents + run.begin, contents + run.begin + 1, run.size() - 1) != 0;
  };
  if (std::ranges::any_of(untouched, is_written)) {
    for (const Range run : untouched) bytes_->erase(run);
  }
  return runs(range);
}

void GlobalTaint::spill(Range range, const TaintSource& source, const events::Place& store,
                        std::optional<events::Severity> severity) {
  range = inside(range);
  if (range.begin >= range.end) return;
  if (!bytes_) bytes_.emplace(size_, false);
  bytes_->insert(range);
  for (Spill& known : spills_) {
    if (known.store.origin.line != store.origin.line || known.source.place.origin.line != source.place.origin.line ||
        known.severity != severity)
      continue;
    known.hull = {std::min(known.hull.begin, range.begin), std::max(known.hull.end, range.end)};
    known.settled = false;
    return;
  }
  spills_.push_back({range, source, store, severity});
}

const TaintSource* GlobalTaint::reload(Range range) {
  const TaintSource* source = nullptr;
  for (Spill& spill : spills_) {
    if (!spill.hull.overlaps(range)) continue;
    spill.settled = true;
    source = &spill.source;
  }
  return source;
}

void GlobalTaint::report_outputs(Range range, const Allocation& allocation, events::Findings& findings) {
  for (Spill& spill : spills_) {
    if (!spill.severity || spill.settled) continue;
    const std::vector<Range> remaining =
        runs({std::max(range.begin, spill.hull.begin), std::min(range.end, spill.hull.end)});
    if (remaining.empty()) continue;
    spill.settled = true;
    const bool same_line = spill.source.place.origin.line == spill.store.origin.line;
    const events::Place places[] = {spill.source.place, spill.store};
    findings.add(
        events::FindingKind::uninitialized, *spill.severity, std::span(places).subspan(same_line ? 1 : 0), [&] {
          const Range first{allocation.device + remaining.front().begin, allocation.device + remaining.front().end};
          return events::Explanation{fmt::format("{} puts uninitialised data in an output, {}{}: {}",
                                                 spill.store.origin.call, describe_bytes(first, &allocation),
                                                 remaining.size() > 1 ? " and more" : "", describe(spill.source)),
                                     "write those bytes first, or leave them out of the count"};
        });
  }
}

}  // namespace aivsim::checks
