#include "kernels/graph_launch.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

namespace aivsim::kernels {
namespace {

Ops::Base::EleBaseTilingData tile(const Request& request, const atvoss::Buffers& buffers) {
  const auto chosen = atvoss::host_tiling(request.elements(), buffers);
  Ops::Base::EleBaseTilingData16B split{chosen.dim0, chosen.coreNum, chosen.ubFormer};
  if (request.blocks) {
    if (*request.blocks == 0) throw std::invalid_argument("blocks: must be at least 1");
    split.coreNum = static_cast<int32_t>(std::min<uint32_t>(*request.blocks, INT32_MAX));
  }
  if (request.tile_bytes) {
    const uint32_t size = *request.tile_bytes, largest = chosen.ubFormer * buffers.narrowest_bytes;
    if (size == 0 || size % isa::kRepeatBytes != 0 || size > largest) {
      throw std::invalid_argument("tile_bytes: must be a multiple of 256 from 256 to " + std::to_string(largest) +
                                  ", for " + std::to_string(buffers.count) + " buffers to fit in UB");
    }
    split.ubFormer = static_cast<int32_t>(size / buffers.narrowest_bytes);
  }
  return atvoss::complete(split);
}

}  // namespace

void launch_graph(isa::Launch launch, const CompiledGraph& single_buffered, const CompiledGraph& double_buffered,
                  const Request& request, void* x, void* y) {
  const uint32_t buffers = request.buffers.value_or(2);
  if (buffers != 1 && buffers != 2) throw std::invalid_argument("buffers: must be 1 or 2");
  const CompiledGraph& graph = buffers == 1 ? single_buffered : double_buffered;
  const auto tiling = tile(request, graph.buffers);

  void* const on_device = std::memcpy(isa::allocate_global(sizeof tiling, "tiling"), &tiling, sizeof tiling);
  launch.blocks = static_cast<uint32_t>(tiling.blockNum);
  isa::launch(launch,
              [&] { graph.entry(static_cast<GM_ADDR>(x), static_cast<GM_ADDR>(y), static_cast<GM_ADDR>(on_device)); });
  isa::free_global(on_device);
}

}  // namespace aivsim::kernels
