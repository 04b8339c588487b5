// The host side of the built-in kernels that are ATVOSS graphs.
#pragma once

#include <cstdint>

#include "atvoss/elewise/elewise_tiling.h"
#include "atvoss/util/dag.h"
#include "isa/core/host.h"
#include "kernels/catalog.h"

namespace aivsim::kernels {

using GraphEntry = void (*)(GM_ADDR x, GM_ADDR y, GM_ADDR tiling);

// A kernel compiled for one graph.
struct CompiledGraph {
  GraphEntry entry;
  atvoss::Buffers buffers;
};

// The input must be of the graph's narrowest type.
void launch_graph(isa::Launch launch, const CompiledGraph& single_buffered, const CompiledGraph& double_buffered,
                  const Request& request, void* x, void* y);

// Entry<Dag>::run is the kernel.
template <template <typename> typename Entry, typename Dag>
void launch_graph(const isa::Launch& launch, const Request& request, void* x, void* y) {
  using Single = atvoss::SingleBuffered<Dag>;
  launch_graph(launch, {Entry<Single>::run, atvoss::Buffers::of<Single>()},
               {Entry<Dag>::run, atvoss::Buffers::of<Dag>()}, request, x, y);
}

}  // namespace aivsim::kernels
