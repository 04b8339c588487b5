// The host's side of an elementwise operator: how many cores, and how large a tile.
#pragma once

#include <cstdint>

#include "atvoss/elewise/elewise_base_struct.h"

namespace aivsim::atvoss {

struct Buffers {
  uint32_t count = 0, widest_bytes = 0, narrowest_bytes = 0;

  template <typename Dag>
  static constexpr Buffers of() {
    return {Dag::BufferNum, Dag::MaxDtypeBytes, Dag::MinDtypeBytes};
  }
};

// The most elements that a tile can have: whole registers of the narrowest type.
int32_t largest_tile(const Buffers& buffers, uint32_t ub_bytes);

// The rest of the tiling from its first three fields, which must be positive. Launch `blockNum` blocks.
Ops::Base::EleBaseTilingData complete(const Ops::Base::EleBaseTilingData16B& split);

// For the active device. Throws std::invalid_argument if there are no elements.
Ops::Base::EleBaseTilingData host_tiling(int64_t elements, const Buffers& buffers);

template <typename Dag>
Ops::Base::EleBaseTilingData host_tiling(int64_t elements) {
  return host_tiling(elements, Buffers::of<Dag>());
}

// As `ubFormer`, it makes the schedule choose the tile and work out the fields that follow.
inline constexpr int32_t kTileFromGraph = -1;

// For a caller that does not know which graph the kernel will pick. Fills the first 16 bytes of any of the tiling
// structs and returns the blocks to launch: at most `blocks`, if that is not 0.
uint32_t request_tiling(void* tiling, int64_t elements, uint32_t narrowest_bytes, uint32_t blocks = 0);

}  // namespace aivsim::atvoss
