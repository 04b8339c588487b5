#include "isa/semantics/region.h"

#include <algorithm>
#include <utility>

namespace aivsim::semantics {
namespace {

// The lowest part of `range` inside one row of runs. Runs of a level never touch, or grid() would have folded them.
std::optional<Range> overlap_with_row(uint64_t base, uint64_t run, Region::Level level, Range range) {
  const uint64_t first =
      range.begin < base + run ? 0 : (range.begin - base - run) / std::max<uint64_t>(level.stride, 1) + 1;
  const uint64_t begin = base + first * level.stride;
  if (first >= level.count || begin >= range.end) return std::nullopt;
  return Range{std::max(begin, range.begin), std::min(begin + run, range.end)};
}

void keep_lowest(std::optional<Range>& lowest, const std::optional<Range>& found) {
  if (found && (!lowest || found->begin < lowest->begin)) lowest = found;
}

std::optional<Range> overlap_with_range(const Region& region, Range range) {
  const uint64_t row_bytes = (region.inner.count - 1) * region.inner.stride + region.run;
  uint64_t row = 0;
  if (region.outer.count > 1 && range.begin >= region.base + row_bytes) {
    row = (range.begin - region.base - row_bytes) / region.outer.stride + 1;
  }
  std::optional<Range> lowest;
  for (; row < region.outer.count; ++row) {
    const uint64_t base = region.base + row * region.outer.stride;
    if (base >= (lowest ? lowest->begin : range.end)) break;
    keep_lowest(lowest, overlap_with_row(base, region.run, region.inner, range));
  }
  return lowest;
}

}  // namespace

Region Region::grid(uint64_t base, uint64_t run, Level inner, Level outer) {
  if (outer.count == 1 || outer.stride == 0) outer = {};
  if (inner.count == 1 || inner.stride == 0) inner = std::exchange(outer, {});
  if (outer.count > 1 && outer.stride < inner.stride) std::swap(inner, outer);
  while (inner.count > 1 && inner.stride <= run) {
    run += (inner.count - 1) * inner.stride;
    inner = std::exchange(outer, {});
  }
  if (outer.count > 1 && outer.stride == inner.count * inner.stride) inner.count *= std::exchange(outer, {}).count;
  return {base, run, inner, outer};
}

std::optional<Range> first_overlap(const Region& a, const Region& b) {
  if (!a.hull().overlaps(b.hull())) return std::nullopt;
  const bool a_has_fewer_runs = a.runs() < b.runs();
  std::optional<Range> lowest;
  (a_has_fewer_runs ? a : b).for_each_run([&](Range run) {
    keep_lowest(lowest, overlap_with_range(a_has_fewer_runs ? b : a, run));
  });
  return lowest;
}

uint64_t written_bytes(const Footprint& footprint) {
  uint64_t total = 0;
  for (const Access& access : footprint) total += access.kind != AccessKind::read ? access.region.bytes() : 0;
  return total;
}

bool extend(Region& region, const Region& next) {
  if (region.dense() && next.dense() && next.base <= region.base + region.run && region.base <= next.base + next.run) {
    const uint64_t end = std::max(region.base + region.run, next.base + next.run);
    region.base = std::min(region.base, next.base);
    region.run = end - region.base;
    return true;
  }
  if (next.run != region.run || next.outer.count > 1 || next.base <= region.base) return region == next;
  // `next` is one run, or one row of runs, further along the level above it.
  const bool is_row = !next.dense();
  if (is_row ? next.inner != region.inner : region.outer.count > 1) return false;
  Region::Level level = is_row ? region.outer : region.inner;
  if (level.count == 1) level.stride = next.base - region.base;
  if (next.base != region.base + level.count * level.stride) return false;
  ++level.count;
  region = is_row ? Region::grid(region.base, region.run, region.inner, level) : Region{region.base, region.run, level};
  return true;
}

void append_strided(Footprint& footprint, const Access& access) {
  if (!footprint.empty()) {
    Access& last = footprint.back();
    const bool alike = last.space == access.space && last.kind == access.kind && last.role == access.role;
    if (alike && extend(last.region, access.region)) return;
  }
  footprint.push_back(access);
}

}  // namespace aivsim::semantics
