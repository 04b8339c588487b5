#include "sim/checks/cache_lines.h"

#include <fmt/format.h>

#include <cstring>

namespace aivsim::checks {
namespace {

using events::Explanation;
using events::FindingKind;
using events::Place;
using events::Severity;
using semantics::Range;

const uint8_t* host_bytes(const Allocation& allocation, uint64_t address) {
  return reinterpret_cast<const uint8_t*>(address - allocation.device + allocation.host);
}

std::string flush_advice(const char* when, const Place& place) {
  return fmt::format("call {} {} line {}",
                     place.origin.auto_sync == isa::AutoSync::eligible ? "DataCacheCleanAndInvalid" : "dcci", when,
                     place.origin.line);
}

}  // namespace

CacheLines::Cached& CacheLines::slot(uint32_t core, uint64_t line) {
  std::vector<Cached>& lines = caches_[core].lines;
  lines.resize(lines_);
  return lines[line % lines_];
}

void CacheLines::report_unflushed(const Dirty& dirty, const char* verb, const Place& place) {
  findings_.add(FindingKind::cache_line, Severity::error, {dirty.place, place}, [&] {
    return Explanation{
        fmt::format("{} in block {} {} a line whose {} are still in the data cache of block {}, where {} left them",
                    place.origin.call, place.block, verb, describe_bytes(dirty.bytes, dirty.allocation),
                    dirty.place.block, dirty.place.origin.call),
        flush_advice("after", dirty.place)};
  });
}

void CacheLines::scalar_read(const Allocation& allocation, Range bytes, const Place& place) {
  const Range line = line_of(bytes.begin);
  if (bytes.end > line.end || line.begin < allocation.device) return;
  const uint64_t number = line.begin / line_bytes_;
  if (const auto dirty = dirty_.find(number); dirty != dirty_.end()) {
    if (dirty->second.place.core == place.core) return;
    if (dirty->second.bytes.overlaps(bytes)) return report_unflushed(dirty->second, "reads", place);
  }
  Cached& cached = slot(place.core, number);
  const uint8_t* now = host_bytes(allocation, line.begin);
  if (cached.line == number) {
    const uint64_t offset = bytes.begin - line.begin;
    if (std::memcmp(&cached.bytes[offset], now + offset, bytes.size()) == 0) return;
    findings_.add(FindingKind::cache_line, Severity::error, {cached.filled_at, place}, [&] {
      return Explanation{
          fmt::format("{} may get stale {}: they have changed in memory since line {} brought them into the data cache",
                      place.origin.call, describe_bytes(bytes, &allocation), cached.filled_at.origin.line),
          flush_advice("before", place)};
    });
  }
  caches_[place.core].filled.insert(number % lines_);
  cached.line = number;
  cached.bytes.assign(now, now + line_bytes_);
  cached.filled_at = place;
}

void CacheLines::scalar_write(const Allocation& allocation, Range bytes, const Place& place, const Place* last_store) {
  const uint64_t number = bytes.begin / line_bytes_;
  Cache& cache = caches_[place.core];
  Cached& cached = slot(place.core, number);
  const events::InstructionId flushed_by =
      std::max(cache.flushed_by, cached.flushed_line == number ? cached.flushed_by : 0);
  if (last_store != nullptr && last_store->instruction > flushed_by) {
    // A line fetched after the copy is fresh, unless it was fetched ahead of need.
    const bool stale = cached.line == number && cached.filled_at.instruction < last_store->instruction;
    findings_.add(FindingKind::cache_line, stale ? Severity::error : Severity::warning, {*last_store, place}, [&] {
      return Explanation{
          fmt::format("{} on MTE3 and {} on S write to one cache line, {}; the scalar store writes back the whole line "
                      "as its cache holds it",
                      last_store->origin.call, place.origin.call, describe_bytes(line_of(bytes.begin), &allocation)),
          flush_advice("before", place)};
    });
  }
  if (cached.line == number) cached.line = 0;
  cache.dirty.insert(number);
  Dirty& dirty = dirty_.try_emplace(number, Dirty{&allocation, bytes, place}).first->second;
  if (dirty.place.core != place.core) dirty = {&allocation, bytes, place};
  dirty.bytes = {std::min(dirty.bytes.begin, bytes.begin), std::max(dirty.bytes.end, bytes.end)};
}

void CacheLines::check_copy(const semantics::Access& access, const Place& place) {
  const bool reads = access.kind == semantics::AccessKind::read;
  const Range hull = access.region.hull();
  for (auto entry = dirty_.lower_bound(hull.begin / line_bytes_);
       entry != dirty_.end() && entry->first * line_bytes_ < hull.end; ++entry) {
    const Dirty& dirty = entry->second;
    // Writes to a line by different blocks are found by the check between cores.
    if (!reads && dirty.place.core != place.core) continue;
    const Range at_risk = reads ? dirty.bytes : line_of(dirty.bytes.begin);
    if (first_overlap({at_risk.begin, at_risk.size()}, access.region))
      return report_unflushed(dirty, reads ? "reads" : "writes", place);
  }
}

void CacheLines::flush(uint64_t address, const Place& place) {
  const uint64_t number = address / line_bytes_;
  Cached& cached = slot(place.core, number);
  if (cached.line == number) cached.line = 0;
  cached.flushed_line = number;
  cached.flushed_by = place.instruction;
  caches_[place.core].dirty.erase(number);
  if (const auto dirty = dirty_.find(number); dirty != dirty_.end() && dirty->second.place.core == place.core)
    dirty_.erase(dirty);
}

void CacheLines::empty(Cache& cache, uint32_t core) {
  for (const uint64_t number : cache.dirty) {
    if (const auto dirty = dirty_.find(number); dirty != dirty_.end() && dirty->second.place.core == core)
      dirty_.erase(dirty);
  }
  cache.dirty.clear();
  for (const uint32_t index : cache.filled) cache.lines[index].line = 0;
  cache.filled.clear();
}

void CacheLines::flush_all(const Place& place) {
  Cache& cache = caches_[place.core];
  empty(cache, place.core);
  cache.flushed_by = place.instruction;
}

void CacheLines::end_block(uint32_t core, bool ended) {
  const auto cache = caches_.find(core);
  if (cache == caches_.end()) return;
  for (const uint64_t number : cache->second.dirty) {
    const auto found = dirty_.find(number);
    if (!ended || found == dirty_.end() || found->second.place.core != core) continue;
    const Dirty& dirty = found->second;
    const bool compiler_flushes = dirty.place.origin.auto_sync == isa::AutoSync::eligible;
    findings_.add(FindingKind::cache_line, compiler_flushes ? Severity::warning : Severity::error, {dirty.place}, [&] {
      return Explanation{
          fmt::format(
              "{} leaves {} in the data cache when the kernel ends{}", dirty.place.origin.call,
              describe_bytes(dirty.bytes, dirty.allocation),
              compiler_flushes ? " (though the compiler adds a flush, unless it is given --cce-no-dcache-flush)" : ""),
          flush_advice("after", dirty.place)};
    });
  }
  empty(cache->second, core);
}

}  // namespace aivsim::checks
