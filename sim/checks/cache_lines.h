// The scalar unit reaches GM through a write-back cache that is coherent with neither the copy engines nor other cores.
// Its stores are seen only after a flush, and its reads stay stale until one.
#pragma once

#include <map>
#include <set>

#include "sim/checks/allocation.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

// All addresses are device addresses.
class CacheLines {
 public:
  CacheLines(uint32_t line_bytes, uint32_t lines, events::Findings& findings)
      : line_bytes_(line_bytes), lines_(lines), findings_(findings) {}

  // Each is called before the access has its effect.
  void scalar_read(const Allocation& allocation, semantics::Range bytes, const events::Place& place);
  // `last_store` is the core's latest copy to the line, if any.
  void scalar_write(const Allocation& allocation, semantics::Range bytes, const events::Place& place,
                    const events::Place* last_store);
  void copy(const semantics::Access& access, const events::Place& place) {
    if (!dirty_.empty()) check_copy(access, place);
  }

  bool is_dirty(uint64_t address) const { return dirty_.contains(address / line_bytes_); }
  semantics::Range line_of(uint64_t address) const {
    return {address / line_bytes_ * line_bytes_, (address / line_bytes_ + 1) * line_bytes_};
  }

  void flush(uint64_t address, const events::Place& place);
  void flush_all(const events::Place& place);
  // `ended` is false for a block that was cut short.
  void end_block(uint32_t core, bool ended);

 private:
  struct Dirty {
    const Allocation* allocation;
    semantics::Range bytes;
    events::Place place;
  };
  struct Cached {
    uint64_t line = 0;  // no allocation is in line 0
    std::vector<uint8_t> bytes;
    events::Place filled_at;
    uint64_t flushed_line = 0;
    events::InstructionId flushed_by = 0;
  };
  struct Cache {
    std::vector<Cached> lines;  // direct-mapped
    std::set<uint32_t> filled;
    std::set<uint64_t> dirty;
    events::InstructionId flushed_by = 0;
  };

  Cached& slot(uint32_t core, uint64_t line);
  void check_copy(const semantics::Access& access, const events::Place& place);
  void report_unflushed(const Dirty& dirty, const char* verb, const events::Place& place);
  void empty(Cache& cache, uint32_t core);

  uint32_t line_bytes_, lines_;
  events::Findings& findings_;
  std::map<uint64_t, Dirty> dirty_;  // by line, for all cores; where two share a line, that is reported apart
  std::map<uint32_t, Cache> caches_;
};

}  // namespace aivsim::checks
