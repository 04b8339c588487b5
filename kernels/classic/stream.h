// What the classic kernels share: a tensor is cut into a share for each block, and each share streams through UB in
// tiles, so that with two buffers one tile is loaded and another stored while a third is computed.
#pragma once

#include <cstdint>

#include "isa/core/host.h"
#include "kernel_operator.h"
#include "kernels/catalog.h"

namespace aivsim::kernels {

// The temporary space that a kernel wants: `tiles` times a tile if that fits, and always a multiple of `unit_bytes`.
struct ScratchNeed {
  uint32_t tiles = 0, unit_bytes = 0;
};

struct StreamTiling {
  uint64_t total_bytes = 0;
  uint64_t share_unit_bytes = 0;  // shares start at multiples of this
  uint32_t blocks = 0, buffers = 0;
  uint32_t tile_bytes = 0;
  uint32_t buffer_bytes = 0;  // whole repeats, since the A2's compares read no less
  uint32_t scratch_bytes = 0;
};

// For the active device. Throws std::invalid_argument as Kernel::launch does.
StreamTiling plan_stream(const Request& request, ScratchNeed scratch);

// Calls compute(dst, src, scratch, count) for each tile of this block's share, seen as elements of T.
template <typename T, typename Compute>
__aicore__ void stream(GM_ADDR x, GM_ADDR y, const StreamTiling& tiling, Compute compute) {
  using namespace AscendC;
  const uint64_t units = (tiling.total_bytes + tiling.share_unit_bytes - 1) / tiling.share_unit_bytes;
  const auto share_start = [&](uint64_t block) {
    const uint64_t earlier_units = block * (units / tiling.blocks) + min(block, units % tiling.blocks);
    return min(earlier_units * tiling.share_unit_bytes, tiling.total_bytes);
  };
  const uint64_t begin = share_start(GetBlockIdx()), end = share_start(GetBlockIdx() + 1);
  if (begin == end) return;

  GlobalTensor<uint8_t> input, output;
  input.SetGlobalBuffer(x, tiling.total_bytes);
  output.SetGlobalBuffer(y, tiling.total_bytes);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> loaded;
  TQue<TPosition::VECOUT, 1> computed;
  pipe.InitBuffer(loaded, tiling.buffers, tiling.buffer_bytes);
  pipe.InitBuffer(computed, tiling.buffers, tiling.buffer_bytes);
  LocalTensor<uint8_t> scratch;
  if (tiling.scratch_bytes > 0) {
    TBuf<TPosition::VECCALC> space;
    pipe.InitBuffer(space, tiling.scratch_bytes);
    scratch = space.Get<uint8_t>();
  }

  for (uint64_t offset = begin; offset < end; offset += tiling.tile_bytes) {
    const auto size = static_cast<uint32_t>(min(tiling.tile_bytes, end - offset));
    const DataCopyExtParams one_burst{1, size, 0, 0, 0};

    const LocalTensor<uint8_t> incoming = loaded.AllocTensor<uint8_t>();
    DataCopyPad(incoming, input[offset], one_burst, {});
    loaded.EnQue(incoming);

    const LocalTensor<T> src = loaded.DeQue<T>();
    const LocalTensor<T> dst = computed.AllocTensor<T>();
    compute(dst, src, scratch, DivCeil(size, sizeof(T)));
    loaded.FreeTensor(src);
    computed.EnQue(dst);

    const LocalTensor<uint8_t> outgoing = computed.DeQue<uint8_t>();
    DataCopyPad(output[offset], outgoing, one_burst);
    computed.FreeTensor(outgoing);
  }
}

template <typename T, typename Compute>
void launch_stream(const char* name, const Request& request, void* x, void* y, ScratchNeed scratch, Compute compute) {
  const StreamTiling tiling = plan_stream(request, scratch);
  isa::launch({name, tiling.blocks},
              [&] { stream<T>(static_cast<GM_ADDR>(x), static_cast<GM_ADDR>(y), tiling, compute); });
}

}  // namespace aivsim::kernels
