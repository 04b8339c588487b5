#include "isa/ascendc/cross_core.h"

namespace aivsim::ascendc {

using isa::FindingKind;
using isa::SyncKind;

namespace {

// The vendor's polling loops use the copy engines and drain the core around them.
void poll(SyncKind kind, int64_t counter, const Origin& origin) {
  if (kind == SyncKind::await) issue(isa::Sync{SyncKind::barrier}, origin);
  issue(isa::Sync{.kind = kind, .id = counter}, origin);
}

}  // namespace

void software_barrier(const Local& workspace, int64_t cores, const Origin& origin) {
  const int64_t blocks = isa::block_context().blocks, parties = cores == 0 ? blocks : cores;
  if (parties < 0 || parties > blocks) {
    stop(FindingKind::deadlock, origin, "it waits for %lld cores, but the launch has %lld blocks",
         static_cast<long long>(parties), static_cast<long long>(blocks));
  }
  const auto room = static_cast<int64_t>(workspace.buffer_end - workspace.checked_address(origin));
  if (room < parties * isa::kBlockBytes) {
    report(FindingKind::bounds, isa::Severity::error, origin,
           "the UB workspace has %lld bytes, and needs %u for each of %lld cores", static_cast<long long>(room),
           isa::kBlockBytes, static_cast<long long>(parties));
  }
  issue(isa::Sync{.kind = SyncKind::sync_all, .id = parties}, origin);
}

// The counters are numbered by event and then by block; the turns come first.
void use_block_event(SyncKind kind, int64_t block, int64_t event, const Origin& origin) {
  const int64_t blocks = isa::block_context().blocks;
  if (block < 0 || block >= blocks) {
    stop(FindingKind::bounds, origin, "it names block %lld, but the launch has %lld", static_cast<long long>(block),
         static_cast<long long>(blocks));
  }
  poll(kind, (isa::narrow_field(event, 31, "eventID", origin) + 1) * blocks + block, origin);
}

void use_turn(SyncKind kind, const Origin& origin) {
  const isa::BlockContext& context = isa::block_context();
  const int64_t waiter = context.block + (kind == SyncKind::signal ? 1 : 0);
  if (waiter > 0 && waiter < context.blocks) return poll(kind, waiter, origin);
  issue(isa::Sync{SyncKind::barrier}, origin);
}

// A counter for each pair of an arriving and a waiting core, numbered from the workspace's address.
void Group::meet(SyncKind kind, uint32_t member, const Origin& origin) const {
  const bool arriving = kind == SyncKind::signal;
  const uint32_t own_side = arriving ? arrivers : waiters, other_side = arriving ? waiters : arrivers;
  if (member >= own_side) stop(FindingKind::bounds, origin, "the index is %u, but the group has %u", member, own_side);
  for (int64_t other = 0; other < other_side; ++other) {
    const int64_t pair = arriving ? member * waiters + other : other * waiters + member;
    issue(isa::Sync{.kind = kind, .id = reinterpret_cast<intptr_t>(workspace) + pair}, origin);
  }
}

}  // namespace aivsim::ascendc
