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
  uint64_t end = 0;  // of its hull
  Epoch epoch = 0;
  semantics::AccessKind kind = semantics::AccessKind::read;
  bool long_running = false;
  isa::Origin origin;
  events::InstructionId instruction = 0;
  Change change;

  bool is_like(semantics::AccessKind other_kind, const isa::Origin& other) const {
    return other.line == origin.line && other.file == origin.file && other_kind == kind && !long_running;
  }
  // Takes in `next` if the two together are a region, and are alike in what a finding would say of them.
  bool absorb(const PastAccess& next);
};

class AccessList {
 public:
  // The entry of an earlier access to the same bytes, moved up to be the newest, for the caller to write its own epoch
  // and place in. Null if there is none to hand.
  PastAccess* renew(const semantics::Region& region, semantics::AccessKind kind) {
    const uint32_t at = latest_by_slot_[slot_of(region)];
    if (at >= entries_.size()) return nullptr;
    Entry& entry = entries_[at];
    if (entry.region != region || entry.kind != kind || entry.change.last != 0) return nullptr;
    if (at != newest_) {
      entries_[entry.newer].older = entry.older;
      if (entry.older != kNone) entries_[entry.older].newer = entry.newer;
      link_as_newest(at);
    }
    return &entry;
  }
  // Takes in an access that starts where a recent one from the same line ends, as add() would.
  bool lengthen(semantics::Range bytes, Epoch epoch, semantics::AccessKind kind, const isa::Origin& origin) {
    return any_recent(epoch, [&](Entry& stream) {
      if (stream.end != bytes.begin || !stream.region.dense() || !stream.is_like(kind, origin)) return false;
      stream.region.run += bytes.size();
      stream.end = bytes.end;
      hull_.end = std::max(hull_.end, bytes.end);
      return true;
    });
  }
  void add(const PastAccess& access, Ordering& ordering, isa::Pipe pipe);
  void clear();

  // Those after epoch `known` whose hull meets `hull`, newest first.
  template <typename Visit>
  void for_each_unordered(Epoch known, semantics::Range hull, Visit visit) const {
    if (!hull.overlaps(hull_)) return;
    for (uint32_t at = newest_; at != kNone && entries_[at].epoch > known; at = entries_[at].older) {
      const PastAccess& past = entries_[at];
      if (past.region.base < hull.end && hull.begin < past.end) visit(past);
    }
  }

  // Everything, joined regardless of epochs. The list is left empty.
  std::vector<PastAccess> take();

 private:
  static constexpr size_t kLeastLimit = 24;
  static constexpr uint32_t kNone = ~0U;

  // Entries stay where they are, and are linked in the order of their epochs.
  struct Entry : PastAccess {
    uint32_t older = kNone, newer = kNone;
  };

  static size_t slot_of(const semantics::Region& region) {
    return (region.base * 0x9e3779b97f4a7c15 + region.run * 0xc2b2ae3d27d4eb4f) >> 58;
  }
  // A loop's operands take turns, so each looks among the last few for the one that it continues.
  template <typename Test>
  bool any_recent(Epoch epoch, Test test) {
    constexpr size_t kMostOperands = 3;
    uint32_t at = newest_;
    for (size_t i = 0; i < kMostOperands && at != kNone && entries_[at].epoch == epoch; ++i, at = entries_[at].older) {
      if (test(entries_[at])) return true;
    }
    return false;
  }
  void link_as_newest(uint32_t at) {
    entries_[at].older = newest_;
    if (newest_ != kNone) entries_[newest_].newer = at;
    newest_ = at;
  }
  void straighten();
  void join(const std::vector<Epoch>& boundaries);

  semantics::Range hull_{~uint64_t{0}, 0};
  std::vector<Entry> entries_;
  uint32_t newest_ = kNone;
  size_t limit_ = kLeastLimit;
  std::array<uint32_t, 64> latest_by_slot_{};  // guesses, checked before use
};

}  // namespace aivsim::checks
