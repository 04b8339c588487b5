#include "isa/atvoss/tiling.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "isa/ascendc/core_state.h"
#include "isa/core/host.h"

namespace aivsim::atvoss {
namespace {

using ascendc::divide_up;
using Ops::Base::EleBaseTilingData;
using Ops::Base::EleBaseTilingData16B;

constexpr int64_t kLeastBytesPerCore = 4096, kShareMultiple = 512;

int32_t useful_cores(int64_t elements, uint32_t narrowest_bytes) {
  if (elements <= 0) throw std::invalid_argument("shape: an elementwise operator needs at least one element");
  return static_cast<int32_t>(
      std::min<int64_t>(isa::platform().cores, divide_up(elements * narrowest_bytes, kLeastBytesPerCore)));
}

}  // namespace

int32_t largest_tile(const Buffers& buffers, uint32_t ub_bytes) {
  const uint32_t granule = isa::kRepeatBytes / buffers.narrowest_bytes;
  return static_cast<int32_t>(ub_bytes / (buffers.count * buffers.widest_bytes) / granule * granule);
}

EleBaseTilingData complete(const EleBaseTilingData16B& split) {
  const int64_t share = ascendc::round_up(divide_up(split.dim0, split.coreNum), kShareMultiple);
  const int64_t blocks = divide_up(split.dim0, share), last_share = split.dim0 - (blocks - 1) * share;
  const int64_t tile = split.ubFormer;
  return {.dim0 = split.dim0,
          .coreNum = split.coreNum,
          .ubFormer = split.ubFormer,
          .blockFormer = share,
          .blockNum = blocks,
          .ubLoopOfFormerBlock = divide_up(share, tile),
          .ubLoopOfTailBlock = divide_up(last_share, tile),
          .ubTailOfFormerBlock = (share - 1) % tile + 1,
          .ubTailOfTailBlock = (last_share - 1) % tile + 1,
          .elemNum = tile,
          .scheMode = 1};
}

EleBaseTilingData host_tiling(int64_t elements, const Buffers& buffers) {
  const int32_t tile = largest_tile(buffers, isa::platform().ub_bytes);
  if (tile == 0) throw std::invalid_argument("chip: the unified buffer is too small for the graph's buffers");
  return complete({elements, useful_cores(elements, buffers.narrowest_bytes), tile});
}

uint32_t request_tiling(void* tiling, int64_t elements, uint32_t narrowest_bytes, uint32_t blocks) {
  const int32_t cores = useful_cores(elements, narrowest_bytes);
  const EleBaseTilingData16B split{elements, blocks != 0 ? static_cast<int32_t>(blocks) : cores, kTileFromGraph};
  std::memcpy(tiling, &split, sizeof split);
  return static_cast<uint32_t>(complete({split.dim0, split.coreNum, 1}).blockNum);
}

}  // namespace aivsim::atvoss
