// Uninitialised data is followed, not reported where it is read: tails and padding are read all the time. It becomes a
// finding when it reaches an output, an address or the scalar unit.
#pragma once

#include <optional>
#include <vector>

#include "sim/checks/allocation.h"
#include "sim/checks/byte_set.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

// The instruction that first took bytes which nobody had written.
struct TaintSource {
  events::Place place;
  std::string bytes;      // described
  bool computed = false;  // something has been worked out from them, rather than their being moved about
};

// "Add at line 7 read UB bytes 0 to 31, which nothing had written"
std::string describe(const TaintSource& source);

// The uninitialised bytes of an allocation. Ranges are offsets in it.
class GlobalTaint {
 public:
  GlobalTaint(uint64_t size, bool initialised);

  // Only the part inside the allocation counts.
  bool near(semantics::Range range) const { return bytes_ && bytes_->near(inside(range)); }
  // For a kernel that reads the range. Stores through raw pointers are looked for first.
  std::vector<semantics::Range> runs_read(semantics::Range range, const Allocation& allocation);
  void define(semantics::Range range) {
    if (bytes_) bytes_->erase(inside(range));
    if (range.contains({0, size_})) spills_.clear();
  }

  // A store has put uninitialised data there.
  void spill(semantics::Range range, const TaintSource& source, const events::Place& store,
             std::optional<events::Severity> severity);
  // A kernel takes data back, so this was a workspace and no output. Null if no store put it there.
  const TaintSource* reload(semantics::Range range);
  // The host is about to look at the range.
  void report_outputs(semantics::Range range, const Allocation& allocation, events::Findings& findings);

 private:
  struct Spill {
    semantics::Range hull;
    TaintSource source;
    events::Place store;
    std::optional<events::Severity> severity;  // none for padding
    bool settled = false;                      // reported, or reloaded
  };

  std::vector<semantics::Range> runs(semantics::Range range) const;
  semantics::Range inside(semantics::Range range) const {
    return {std::min(range.begin, size_), std::min(range.end, size_)};
  }

  uint64_t size_;
  std::optional<ByteSet> bytes_;
  std::vector<Spill> spills_;
};

}  // namespace aivsim::checks
