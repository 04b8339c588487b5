#include "kernels/graph_launch.h"

#include <algorithm>
#include <cstring>

#include "kernels/choices.h"

namespace aivsim::kernels {
namespace {

Ops::Base::EleBaseTilingData tile(const Request& request, const atvoss::Buffers& buffers) {
  const auto chosen = atvoss::host_tiling(request.elements(), buffers);
  const uint32_t blocks = std::min<uint32_t>(chosen_blocks(request, chosen.coreNum), INT32_MAX);
  const uint32_t largest = chosen.ubFormer * buffers.narrowest_bytes;
  const uint32_t tile_bytes = chosen_tile_bytes(request, largest, isa::kRepeatBytes, largest);
  return atvoss::complete(Ops::Base::EleBaseTilingData16B{chosen.dim0, static_cast<int32_t>(blocks),
                                                          static_cast<int32_t>(tile_bytes / buffers.narrowest_bytes)});
}

}  // namespace

void launch_graph(isa::Launch launch, const CompiledGraph& single_buffered, const CompiledGraph& double_buffered,
                  const Request& request, void* x, void* y) {
  const CompiledGraph& graph = chosen_buffers(request) == 1 ? single_buffered : double_buffered;
  const auto tiling = tile(request, graph.buffers);

  void* const on_device = std::memcpy(isa::allocate_global(sizeof tiling, "tiling"), &tiling, sizeof tiling);
  launch.blocks = static_cast<uint32_t>(tiling.blockNum);
  isa::launch(launch,
              [&] { graph.entry(static_cast<GM_ADDR>(x), static_cast<GM_ADDR>(y), static_cast<GM_ADDR>(on_device)); });
  isa::free_global(on_device);
}

}  // namespace aivsim::kernels
