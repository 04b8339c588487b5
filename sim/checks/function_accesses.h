// The UB accesses of one vector function of the 950. Its engine tracks registers only, so a load or store may pass an
// earlier one unless a memory barrier lies between them, they use the same register, or one needs the other's value.
#pragma once

#include <functional>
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

  struct Engine {
    uint32_t window;  // steps fewer than this apart can be in it together
    std::function<bool(uint32_t step, uint32_t earlier)> depends;
  };

  void add(const Transfer& transfer) { transfers_.push_back(transfer); }
  void add_barrier(const isa::MemoryBarrier& barrier) { barriers_.emplace_back(transfers_.size(), barrier); }
  // Cuts each load to the share of its register, out of 256, that its step needs.
  void trim(std::span<const uint16_t> needed_bytes);
  const Summary& summarise(const Engine& engine, const events::Place& place, events::Findings& findings);
  void clear();

 private:
  void join(const Transfer& transfer);
  void pass(const isa::MemoryBarrier& barrier, size_t next);
  bool meets_a_stream(semantics::Range hull) const;
  void check_load(size_t index, uint32_t window, const events::Place& place, events::Findings& findings) const;
  void check_store(size_t index, const Engine& engine, const events::Place& place, events::Findings& findings) const;

  std::vector<Transfer> transfers_;
  std::vector<std::pair<size_t, isa::MemoryBarrier>> barriers_;  // with the transfer that each comes before
  std::vector<Transfer> joined_;
  // The first transfer after the latest barrier of each kind.
  size_t after_store_load_ = 0, after_load_store_ = 0, after_store_store_ = 0;
  size_t first_unfenced_joined_ = 0;
  semantics::Range unfenced_stores_{};
  Summary summary_;
};

}  // namespace aivsim::checks
