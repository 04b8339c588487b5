// Bounds and alignment. Each check returns whether the instruction can still be carried out.
#pragma once

#include "sim/checks/allocation.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

class AddressChecks {
 public:
  AddressChecks(uint32_t ub_bytes, events::Findings& findings) : ub_bytes_(ub_bytes), findings_(findings) {}

  bool aligned(uint64_t offset, uint32_t alignment, semantics::OperandRole role, isa::ElementType type,
               const events::Place& place) const {
    if ((offset & (alignment - 1)) == 0) return true;
    report_misaligned(offset, alignment, role, type, place);
    return false;
  }

  // `buffer_end` is an offset, or 0. A read that passes it by less than a repeat is a tail whose surplus lanes go
  // unused, and is cut short there.
  bool inside_ub(semantics::Access& access, uint64_t buffer_end, const events::Place& place) const {
    const semantics::Range hull = access.region.hull();
    const uint64_t limit = buffer_end != 0 && buffer_end < ub_bytes_ ? buffer_end : ub_bytes_;
    return (hull.begin < limit && hull.end <= limit) || check_excess(access, buffer_end, place);
  }

  // An instruction without elements still faults on an address outside UB.
  void empty_inside_ub(uint64_t offset, const events::Place& place) const;

  // `hull` holds host addresses.
  void report_unallocated(semantics::Range hull, semantics::AccessKind kind, const events::Place& place) const;
  void report_outside(const Allocation& allocation, semantics::Range hull, semantics::AccessKind kind,
                      const events::Place& place) const;

 private:
  void report_misaligned(uint64_t offset, uint32_t alignment, semantics::OperandRole role, isa::ElementType type,
                         const events::Place& place) const;
  bool check_excess(semantics::Access& access, uint64_t buffer_end, const events::Place& place) const;

  uint64_t ub_bytes_;
  events::Findings& findings_;
};

}  // namespace aivsim::checks
