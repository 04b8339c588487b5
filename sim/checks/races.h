// Races inside one core: two accesses share a byte, one writes, and neither is known to end before the other starts.
#pragma once

#include <memory>
#include <span>

#include "sim/checks/access_list.h"
#include "sim/checks/allocation.h"
#include "sim/checks/sync_rules.h"

namespace aivsim::checks {

class CrossCoreRaces;

// An instruction's accesses. GM regions hold device addresses.
struct Touches {
  events::Place place;
  std::span<const semantics::Access> accesses;
  std::span<const isa::Origin> origins{};  // of each access, where they differ from the place's
  const Allocation* allocation = nullptr;
  const Change* change = nullptr;  // of a store
  const isa::MemoryVector* vector = nullptr;
  const semantics::Lanes* lanes = nullptr;
  bool bypass_l2 = false;

  const isa::Origin& origin(size_t access) const { return origins.empty() ? place.origin : origins[access]; }
};

class Races {
 public:
  struct Conflicts {
    uint32_t automatic_pipes = 0;  // a bit for each pipe that the compiler would make the instruction wait for
    bool others = false;
  };

  Races(isa::Generation generation, bool auto_sync, events::Findings& findings)
      : generation_(generation), auto_sync_(auto_sync), findings_(findings) {}

  Ordering& ordering() { return ordering_; }

  Conflicts find(const Touches& touches) const;
  // Those that automatic synchronisation does not cover.
  void report(const Touches& touches) const;
  void record(const Touches& touches);
  // To explain a race that a nearby flag or barrier was meant to prevent.
  void note_wait(isa::Pipe pipe, SyncUse wait) { last_wait_[index(pipe)] = wait; }

  // The core's latest copy to any of the bytes, in this segment. `here` gives the core and block.
  std::optional<events::Place> last_store(const Allocation& allocation, semantics::Range bytes,
                                          events::Place here) const;

  // Passes the GM accesses so far on to the check between cores.
  void hand_over_global(CrossCoreRaces& cross_core, uint32_t core, uint32_t block);
  // After the core has drained: the same, and forgets the accesses to UB.
  void end_segment(CrossCoreRaces& cross_core, uint32_t core, uint32_t block);

 private:
  struct History {
    Clock last_read{}, last_write{};  // no list has a later epoch
    std::array<AccessList, isa::kPipeCount> reads, writes;
  };
  struct GlobalHistory {
    const Allocation* allocation;
    std::unique_ptr<History> history;
  };
  struct Conflict;

  const History* history_of(const Allocation* allocation) const;
  template <typename Visit>
  void for_each_conflict(const Touches& touches, Visit visit) const;
  bool is_automatic(const Touches& touches, const Conflict& conflict) const;
  events::Explanation explain(const Touches& touches, const Conflict& conflict) const;

  isa::Generation generation_;
  bool auto_sync_;
  events::Findings& findings_;
  Ordering ordering_;
  History ub_;
  std::vector<GlobalHistory> global_;
  std::array<SyncUse, isa::kPipeCount> last_wait_;
};

}  // namespace aivsim::checks
