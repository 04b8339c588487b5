// The values and footprints of copies. UB addresses here are offsets; GM addresses are host addresses.
#pragma once

#include "isa/core/copy.h"
#include "isa/semantics/core_state.h"
#include "isa/semantics/region.h"

namespace aivsim::semantics {

// The bytes taken from the source.
uint64_t moved_bytes(const isa::Copy& copy);
uint64_t moved_bytes(const isa::StridedLoad& load);

// Appends the bytes that the copy touches, reads first.
void describe(const isa::Copy& copy, const Modes& modes, Footprint& footprint);
void describe(const isa::StridedLoad& load, Footprint& footprint);

// Calls visit(dst, src) for each burst, with where its data, after any left pad, goes and comes from.
template <typename Visit>
void for_each_burst(const isa::Copy& copy, Visit visit) {
  const bool loads = copy.direction == isa::CopyDirection::load, compact = loads && copy.padding.compact;
  const int64_t dst_pitch = compact ? int64_t{copy.burst_bytes} : copy.bursts.dst_pitch;
  const uint64_t first = copy.dst + (loads && !compact ? copy.padding.left_bytes : 0);
  for (int64_t outer = 0; outer < copy.outer.count; ++outer) {
    for (int64_t inner = 0; inner < copy.inner.count; ++inner) {
      const uint64_t dst = first + outer * copy.outer.dst_pitch + inner * copy.inner.dst_pitch;
      const uint64_t src = copy.src + outer * copy.outer.src_pitch + inner * copy.inner.src_pitch;
      for (int64_t burst = 0; burst < copy.bursts.count; ++burst)
        visit(dst + burst * dst_pitch, src + burst * copy.bursts.src_pitch);
    }
  }
}

// The footprint must lie inside UB and inside allocations.
void execute(const isa::Copy& copy, const Modes& modes, uint8_t* ub);
void execute(const isa::StridedLoad& load, uint8_t* ub);

}  // namespace aivsim::semantics
