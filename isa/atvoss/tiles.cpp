#include "isa/atvoss/tiles.h"

#include "isa/core/diagnostics.h"
#include "isa/core/issue.h"

namespace aivsim::atvoss {
namespace {

isa::Pipe pipe_of(NodeKind kind) {
  return kind == NodeKind::copy_in ? isa::Pipe::mte2 : kind == NodeKind::copy_out ? isa::Pipe::mte3 : isa::Pipe::v;
}

// Each buffer is guarded by the mutex with its number.
void run_tile(const Program& program, uint32_t pool, int second_buffers, Tile& tile) {
  const isa::Origin locking{tile.site, "Mutex::Lock", isa::AutoSync::eligible};
  const isa::Origin unlocking{tile.site, "Mutex::Unlock", isa::AutoSync::eligible};
  const auto buffer = [&](int node) {
    const int first = program.nodes[node].buffer;
    return first < program.counts.doubled() ? first + second_buffers : first;
  };
  for (int step = 0; step < program.size; ++step) {
    const Node& node = program.nodes[step];
    if (node.kind == NodeKind::scalar) continue;
    const auto sync = [&](isa::SyncKind kind, int holder, const isa::Origin& origin) {
      issue(isa::Sync{.kind = kind, .pipe = pipe_of(node.kind), .id = buffer(holder)}, origin);
    };
    const int sources = node.kind == NodeKind::compute ? node.source_count : 0;
    tile.results[step] = pool + buffer(step) * tile.buffer_bytes;
    sync(isa::SyncKind::lock, step, locking);
    for (int i = 0; i < sources; ++i) sync(isa::SyncKind::lock, node.sources[i], locking);
    program.steps[step](tile);
    for (int i = 0; i < sources; ++i) sync(isa::SyncKind::unlock, node.sources[i], unlocking);
    sync(isa::SyncKind::unlock, step, unlocking);
  }
}

}  // namespace

Ops::Base::EleBaseTilingData tiling_on_core(Ops::Base::EleBaseTilingData16B split, const Buffers& buffers,
                                            isa::Site site) {
  if (split.ubFormer == kTileFromGraph) split.ubFormer = largest_tile(buffers, isa::block_context().ub_bytes);
  if (split.dim0 <= 0 || split.coreNum <= 0 || split.ubFormer <= 0) {
    stop(isa::FindingKind::trap, {site, "ElementwiseSch", isa::AutoSync::eligible},
         "the tiling has dim0 %lld, coreNum %d and ubFormer %d, but all three must be positive",
         static_cast<long long>(split.dim0), split.coreNum, split.ubFormer);
  }
  return complete(split);
}

void run_tiles(const Program& program, const Ops::Base::EleBaseTilingData& tiling, uint32_t pool,
               const Operands& operands, isa::Site site) {
  const int64_t block = isa::block_context().block;
  const bool last_block = block == tiling.blockNum - 1;
  const int64_t tiles = last_block ? tiling.ubLoopOfTailBlock : tiling.ubLoopOfFormerBlock;
  const int64_t tail = last_block ? tiling.ubTailOfTailBlock : tiling.ubTailOfFormerBlock;
  const bool double_buffered = static_cast<int>(program.buffers.count) == program.counts.total();

  Tile tile{operands, site, tiling.ubFormer * program.buffers.widest_bytes};
  for (int step = 0; step < program.size; ++step) {
    if (program.nodes[step].kind == NodeKind::scalar) program.steps[step](tile);
  }
  for (int64_t index = 0; index < tiles; ++index) {
    tile.first = block * tiling.blockFormer + index * tiling.ubFormer;
    tile.count = index + 1 < tiles ? tiling.ubFormer : tail;
    run_tile(program, pool, double_buffered && index % 2 == 1 ? program.counts.single() : 0, tile);
  }
}

}  // namespace aivsim::atvoss
