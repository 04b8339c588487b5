// The uninitialised bytes of one core's UB. An instruction that reads none only clears what it writes. One that does is
// run a second time, on a shadow UB that holds a non-zero flag for each such byte, with an operation that spreads flags
// as the real one spreads values; so every mask, stride and layout is followed by the code that defines it.
#pragma once

#include "isa/core/copy.h"
#include "isa/semantics/lanes.h"
#include "sim/checks/taint.h"

namespace aivsim::checks {

// Comparing these two tells whether either source is flagged.
inline constexpr uint8_t kFlag = 1, kOtherFlag = 2;

// The operation that does to flags what `operation` does to values.
isa::Operation on_flags(const isa::Operation& operation);

// An allocation as a copy sees it.
struct TaintedAllocation {
  const Allocation& allocation;
  GlobalTaint& taint;
};

class UbTaint {
 public:
  // An index into the sources; 0 for bytes that were never written at all.
  using Cause = uint16_t;

  // `shadow` is scratch that cores may share.
  UbTaint(uint8_t* ub, uint32_t size, std::vector<uint8_t>& shadow, events::Findings& findings);

  // Everything becomes uninitialised, and zero.
  void reset();

  bool reads_taint(const semantics::Footprint& footprint) const {
    for (const semantics::Access& access : footprint) {
      if (access.kind == semantics::AccessKind::read && access.space == isa::MemorySpace::ub &&
          bytes_.near(access.region.hull()) && intersects(access.region))
        return true;
    }
    return false;
  }
  void define_writes(const semantics::Footprint& footprint) {
    for (const semantics::Access& access : footprint) {
      if (access.kind != semantics::AccessKind::read && access.space == isa::MemorySpace::ub &&
          bytes_.near(access.region.hull()))
        define(access.region);
    }
  }

  // Each is called before the instruction has its effect. GM regions of footprints hold device addresses.
  void follow(const isa::MemoryVector& instruction, const semantics::Lanes& lanes, const semantics::Modes& modes,
              const semantics::VectorStorage& storage, const semantics::Footprint& footprint,
              const events::Place& place);
  void follow(const isa::BlockTranspose& instruction, const semantics::Footprint& footprint,
              const events::Place& place);
  void follow(const isa::Copy& copy, const semantics::Footprint& footprint, const TaintedAllocation* global,
              const events::Place& place);
  void follow(const isa::StridedLoad& /*load*/, const semantics::Footprint& footprint,
              const TaintedAllocation* /*global*/, const events::Place& /*place*/) {
    define_writes(footprint);
  }
  void follow_scalar(const semantics::Access& access, const TaintedAllocation* global, const events::Place& place);
  void follow_scalar(const semantics::Access& access, const events::Place& place) {
    if (bytes_.near(access.region.hull())) follow_scalar(access, nullptr, place);
  }
  void read_accumulator(const events::Place& place);

  // For following data through registers: the flags of what a footprint reads go to the shadow UB, and those of what it
  // writes come back.
  Cause to_shadow(const semantics::Footprint& footprint, const events::Place& place);
  void from_shadow(const semantics::Footprint& footprint, Cause cause);
  semantics::VectorStorage& shadow();
  Cause computed_from(Cause cause);
  void report(const char* what, Cause cause, const events::Place& place);

 private:
  bool intersects(const semantics::Region& region) const;
  void define(const semantics::Region& region);
  void forgive_raw_writes(semantics::Range range);
  Cause cause_of(semantics::Range tainted, const events::Place& place);
  Cause intern(const TaintSource& source);
  void taint(semantics::Range range, Cause cause);
  void expand(semantics::Range range, uint8_t flag);
  void follow_slowly(const isa::MemoryVector& instruction, const semantics::Lanes& lanes, const semantics::Modes& modes,
                     const semantics::VectorStorage& storage, const semantics::Footprint& footprint,
                     const events::Place& place);
  void unflag_cleared(const isa::MemoryVector& instruction, const semantics::Lanes& lanes);
  void follow_store(const isa::Copy& copy, bool atomic, const TaintedAllocation& global, const events::Place& place);

  uint8_t* ub_;
  uint32_t size_;
  std::vector<uint8_t>& shadow_bytes_;
  events::Findings& findings_;
  ByteSet bytes_;
  std::vector<Cause> causes_;  // by word; empty while all are 0
  std::vector<TaintSource> sources_{1};
  semantics::VectorStorage shadow_;
  Cause accumulator_ = 0;
};

}  // namespace aivsim::checks
