// The two ways to move single elements about: the transpose instruction, which needs rows that start on blocks, and a
// gather, which is slower and does not.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/rows.h"

namespace aivsim::ascendc::library {

inline constexpr int64_t kTileRows = isa::BlockTranspose::kBlocks;

// For 16-bit and 32-bit elements; `extent` is the source's. Rows of `dst` are filled up with zeros to a multiple of 16
// elements. An extent that is not whole tiles needs `edge`: a block of zeros, then one that is overwritten.
void transpose_tiles(const Rows& dst, const Rows& src, Extent extent, const Local& edge, const Origin& origin);

// An order in which to read a source, in elements. The last axis is the innermost.
struct Walk {
  struct Axis {
    int64_t size = 1, step = 0;
  };

  Axis axes[3];
  int64_t first = 0;
  int64_t limit = 0;  // if not 0, places outside a source of this length stand for its nearer end
};

// Writes the elements without gaps. The 950 takes its scratch space from the library's own area.
void gather(const Local& dst, const Local& src, const Walk& walk, const Scratch& scratch, const Origin& origin);

}  // namespace aivsim::ascendc::library
