#include "kernels/classic/stream.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "op_kernel/math_util.h"

namespace aivsim::kernels {
namespace {

using isa::kBlockBytes;
using isa::kRepeatBytes;
using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;
using Ops::Base::FloorAlign;

constexpr uint64_t kLeastBytesPerCore = 4096;  // less is not worth a core's start
constexpr uint64_t kLineBytes = 512;           // of L2; two cores should not share one

}  // namespace

StreamTiling plan_stream(const Request& request, ScratchNeed scratch) {
  const isa::Platform platform = isa::platform();
  StreamTiling tiling{.total_bytes = static_cast<uint64_t>(request.elements()) * bytes(request.type),
                      .buffers = request.buffers.value_or(2)};
  if (tiling.buffers != 1 && tiling.buffers != 2) throw std::invalid_argument("buffers: must be 1 or 2");
  tiling.blocks =
      request.blocks.value_or(std::min<uint64_t>(platform.cores, CeilDiv(tiling.total_bytes, kLeastBytesPerCore)));
  if (tiling.blocks == 0) throw std::invalid_argument("blocks: must be at least 1");
  const uint64_t even_share = CeilDiv<uint64_t>(tiling.total_bytes, tiling.blocks);
  tiling.share_unit_bytes = even_share >= kLineBytes ? kLineBytes : kBlockBytes;

  const uint32_t tile_buffers = 2 * tiling.buffers;
  const uint32_t room = platform.ub_bytes - std::min(platform.ub_bytes, scratch.unit_bytes);
  const uint32_t largest = FloorAlign(room / tile_buffers, kRepeatBytes);
  if (largest == 0) throw std::invalid_argument("chip: its unified buffer is too small for this kernel");
  const uint32_t roomy = std::max(FloorAlign(room / (tile_buffers + scratch.tiles), kRepeatBytes), kRepeatBytes);
  tiling.tile_bytes =
      request.tile_bytes.value_or(std::min<uint64_t>(roomy, CeilAlign(even_share, tiling.share_unit_bytes)));
  if (tiling.tile_bytes == 0 || tiling.tile_bytes % kBlockBytes != 0 || tiling.tile_bytes > largest) {
    throw std::invalid_argument("tile_bytes: must be a multiple of 32 from 32 to " + std::to_string(largest) +
                                ", for " + std::to_string(tile_buffers) + " buffers to fit in UB");
  }
  tiling.buffer_bytes = CeilAlign(tiling.tile_bytes, kRepeatBytes);
  tiling.scratch_bytes =
      std::min(CeilAlign(scratch.tiles * tiling.buffer_bytes, scratch.unit_bytes),
               FloorAlign(platform.ub_bytes - tile_buffers * tiling.buffer_bytes, scratch.unit_bytes));
  return tiling;
}

}  // namespace aivsim::kernels
