// The UB accesses of one vector function of the 950. Its engine tracks registers only, so a load may pass an earlier
// store to the same bytes unless a memory barrier lies between them or they use the same register.
#pragma once

#include <span>
#include <vector>

#include "isa/core/register_vector.h"
#include "isa/semantics/region.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

class FunctionAccesses {
 public:
  struct Transfer {
    semantics::Region region;
    isa::Origin origin;
    const void* reg = nullptr;
    uint32_t step = 0;  // 0 for the library's own loops, which are taken to be ordered
    semantics::AccessKind kind = semantics::AccessKind::read;
    bool can_be_trimmed = false;
  };
  struct Summary {
    semantics::Footprint accesses;
    std::vector<isa::Origin> origins;
  };

  void add(const Transfer& transfer) { transfers_.push_back(transfer); }
  void add_barrier(const isa::MemoryBarrier& barrier);
  // Cuts each load to the share of its register, out of 256, that its step needs.
  void trim(std::span<const uint16_t> needed_bytes);
  // Steps fewer than `window` apart can be in the engine together.
  const Summary& summarise(uint32_t window, const events::Place& place, events::Findings& findings);
  void clear();

 private:
  void join(const Transfer& transfer);
  void check_load(size_t index, uint32_t window, const events::Place& place, events::Findings& findings) const;

  std::vector<Transfer> transfers_;
  std::vector<size_t> barriers_;  // the transfers that a store-to-load barrier comes before
  std::vector<Transfer> joined_;
  size_t first_unfenced_transfer_ = 0, first_unfenced_joined_ = 0;
  semantics::Range unfenced_stores_{};
  Summary summary_;
};

}  // namespace aivsim::checks
