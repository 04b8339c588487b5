// The past reads, or the past writes, of one pipe in one memory, oldest first. A later access of the same bytes stands
// for an earlier one, and accesses that nothing can tell apart are joined, so the list does not grow with the run.
#pragma once

#include <array>
#include <vector>

#include "isa/semantics/region.h"
#include "sim/checks/ordering.h"
#include "sim/events/events.h"

namespace aivsim::checks {

// For telling whether two cores wrote the same values: the bytes that stores really changed, and when the simulator
// performed the first and last of those stores.
struct Change {
  semantics::Range bytes{};
  uint32_t first = 0, last = 0;
};

struct PastAccess {
  semantics::Region region;
  uint64_t end = 0;  // of its hull; 0 once a later access stands for it
  Epoch epoch = 0;
  semantics::AccessKind kind = semantics::AccessKind::read;
  bool long_running = false;
  isa::Origin origin;
  events::InstructionId instruction = 0;
  Change change;

  // Takes in `next` if the two together are a region, and are alike in what a finding would say of them.
  bool absorb(const PastAccess& next);
};

class AccessList {
 public:
  void add(const PastAccess& access, const Ordering& ordering, isa::Pipe pipe);
  void clear();

  // Those after epoch `known` whose hull meets `hull`, newest first.
  template <typename Visit>
  void for_each_unordered(Epoch known, semantics::Range hull, Visit visit) const {
    if (newest_ <= known || !hull.overlaps(hull_)) return;
    for (auto past = accesses_.rbegin(); past != accesses_.rend() && past->epoch > known; ++past) {
      if (past->region.base < hull.end && hull.begin < past->end) visit(*past);
    }
  }

  // Everything, joined regardless of epochs. The list is left empty.
  std::vector<PastAccess> take();

 private:
  static constexpr size_t kLeastLimit = 24;

  static size_t slot_of(const semantics::Region& region) {
    return (region.base * 0x9e3779b97f4a7c15 + region.run * 0xc2b2ae3d27d4eb4f) >> 58;
  }
  void join(const std::vector<Epoch>& boundaries);

  Epoch newest_ = 0;
  semantics::Range hull_{~uint64_t{0}, 0};
  std::vector<PastAccess> accesses_;
  size_t limit_ = kLeastLimit;
  std::array<uint32_t, 64> latest_by_slot_{};  // guesses, checked before use
};

}  // namespace aivsim::checks
