#include "kernels/classic/stream.h"

#include <algorithm>

#include "kernels/choices.h"
#include "op_kernel/math_util.h"

namespace aivsim::kernels {
namespace {

using isa::kBlockBytes;
using isa::kRepeatBytes;
using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;
using Ops::Base::FloorAlign;

constexpr uint64_t kLineBytes = 512;  // of L2; two cores should not share one

}  // namespace

StreamTiling plan_stream(const Request& request, ScratchNeed scratch) {
  const isa::Platform platform = isa::platform();
  StreamTiling tiling{.total_bytes = static_cast<uint64_t>(request.elements()) * bytes(request.type),
                      .blocks = chosen_blocks(request),
                      .buffers = chosen_buffers(request)};
  const uint64_t even_share = CeilDiv<uint64_t>(tiling.total_bytes, tiling.blocks);
  tiling.share_unit_bytes = even_share >= kLineBytes ? kLineBytes : kBlockBytes;

  const uint32_t tile_buffers = 2 * tiling.buffers;
  const uint32_t room = platform.ub_bytes - std::min(platform.ub_bytes, scratch.unit_bytes);
  const uint32_t largest = FloorAlign(room / tile_buffers, kRepeatBytes);
  const uint32_t roomy = std::max(FloorAlign(room / (tile_buffers + scratch.tiles), kRepeatBytes), kRepeatBytes);
  const uint64_t preferred = std::min<uint64_t>(roomy, CeilAlign(even_share, tiling.share_unit_bytes));
  tiling.tile_bytes = chosen_tile_bytes(request, preferred, kBlockBytes, largest);
  tiling.buffer_bytes = CeilAlign(tiling.tile_bytes, kRepeatBytes);
  tiling.scratch_bytes =
      std::min(CeilAlign(scratch.tiles * tiling.buffer_bytes, scratch.unit_bytes),
               FloorAlign(platform.ub_bytes - tile_buffers * tiling.buffer_bytes, scratch.unit_bytes));
  return tiling;
}

}  // namespace aivsim::kernels
