// The 950's calls with a count that keep a value in a register from repeat to repeat, and so need no space in UB.
#pragma once

#include <cstdint>

#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc {

// A lanewise operation whose sources are vectors or tensors' elements. `b` is null for a move.
void compute_with_element(const isa::Operation& operation, const Local& dst, const Source& a, const Source* b,
                          int64_t count, const Origin& origin);

// Combines the repeats lane by lane, then reduces the lanes to dst[0]. `count` is more than one repeat.
void reduce_lanes_last(AscendC::ReduceType type, const Local& dst, const Local& src, int64_t count,
                       const Origin& origin);

}  // namespace aivsim::ascendc
