// A core's loop over its tiles, with the locks that order the pipes.
#pragma once

#include <cstdint>

#include "isa/atvoss/plan.h"
#include "isa/atvoss/tiling.h"
#include "isa/core/origin.h"

namespace aivsim::atvoss {

// What Init and SetVar give a schedule, by placeholder position.
struct Operands {
  uint8_t *inputs[kMaxInputs] = {}, *outputs[kMaxOutputs] = {};
  uint64_t variables[kMaxVariables] = {};
};

// What a node sees when it runs.
struct Tile {
  const Operands& operands;
  isa::Site site;
  uint32_t buffer_bytes = 0;
  int64_t first = 0;  // element of the whole tensor
  uint64_t count = 0;
  uint64_t results[kMaxNodes] = {};  // by node: the UB offset of a tensor, or the bits of a scalar
};

struct Program {
  using Step = void (*)(Tile&);

  int size = 0;
  const Node* nodes = nullptr;
  const Step* steps = nullptr;
  BufferCounts counts;
  Buffers buffers;
};

// Stops the launch if `split` is not one that the host could have made. Resolves kTileFromGraph.
Ops::Base::EleBaseTilingData tiling_on_core(Ops::Base::EleBaseTilingData16B split, const Buffers& buffers,
                                            isa::Site site);

// The buffers lie one after another from the UB offset `pool`.
void run_tiles(const Program& program, const Ops::Base::EleBaseTilingData& tiling, uint32_t pool,
               const Operands& operands, isa::Site site);

}  // namespace aivsim::atvoss
