#include "isa/ascendc/sync.h"

#include <bit>

namespace aivsim::ascendc {

using isa::FindingKind;
using isa::Pipe;
using isa::SyncKind;

namespace {

constexpr uint32_t kAllocatableMutexes = 28;  // the rest are reserved

uint8_t& taken_flags(Route route, const Origin& origin) {
  if (index(route.source) >= isa::kPipeCount || index(route.target) >= isa::kPipeCount) {
    stop(FindingKind::flag, origin, "a vector core has no flags from %s to %s", name(route.source), name(route.target));
  }
  return core_state().taken_flags[index(route.source)][index(route.target)];
}

// The A2's library turns a flag from V to V into a barrier.
bool stands_for_barrier(Route route) { return route.source == Pipe::v && route.target == Pipe::v && on_a2(); }

}  // namespace

void raise_flag(Route route, int64_t id, const Origin& origin) {
  if (stands_for_barrier(route)) return vector_barrier(origin);
  issue(isa::Sync{SyncKind::set_flag, route.source, route.target, id}, origin);
}

void await_flag(Route route, int64_t id, const Origin& origin) {
  if (!stands_for_barrier(route)) issue(isa::Sync{SyncKind::wait_flag, route.source, route.target, id}, origin);
}

AscendC::TEventID lowest_free_flag(Route route, const Origin& origin) {
  const int id = std::countr_one(taken_flags(route, origin));
  if (id == isa::kFlagIds) {
    stop(FindingKind::queue, origin,
         "all %u flags from %s to %s are in use; each queued or freed buffer holds one, as does each AllocEventID",
         isa::kFlagIds, name(route.source), name(route.target));
  }
  return static_cast<AscendC::TEventID>(id);
}

AscendC::TEventID take_flag(Route route, const Origin& origin) {
  const AscendC::TEventID id = lowest_free_flag(route, origin);
  taken_flags(route, origin) |= 1U << id;
  return id;
}

void return_flag(Route route, int64_t id, const Origin& origin) {
  taken_flags(route, origin) &= ~(1U << isa::narrow_field(id, 3, "the event id", origin));
}

void hand_over(Pipe source, Pipe target, const Origin& origin) {
  const Route route{source, target};
  // Kernels without a TPipe choose ids by hand and leave the last two to the library.
  const int64_t id = core_state().pipe != nullptr ? lowest_free_flag(route, origin) : isa::kFlagIds - 1;
  raise_flag(route, id, origin);
  await_flag(route, id, origin);
}

void barrier(Pipe pipe, const Origin& origin) {
  if (pipe != Pipe::v || on_a2()) issue(isa::Sync{SyncKind::barrier, pipe}, origin);
}

void use_mutex(SyncKind kind, pipe_t pipe, int64_t id, const Origin& origin) {
  require_950("Mutex", origin);
  issue(isa::Sync{.kind = kind, .pipe = isa::to_pipe(pipe), .id = id}, origin);
}

}  // namespace aivsim::ascendc

namespace AscendC {

using namespace aivsim::ascendc;

MutexID AllocMutexID(Site site) {
  const Origin call = origin(site, "AllocMutexID");
  require_950("Mutex", call);
  uint32_t& taken = core_state().taken_mutexes;
  const auto id = static_cast<uint32_t>(std::countr_one(taken));
  if (id >= kAllocatableMutexes) stop(FindingKind::queue, call, "all %u mutex ids are in use", kAllocatableMutexes);
  taken |= 1U << id;
  return static_cast<MutexID>(id);
}

void ReleaseMutexID(MutexID id, Site site) {
  uint32_t& taken = core_state().taken_mutexes;
  if (id >= kAllocatableMutexes || (taken >> id & 1U) == 0) {
    return report(FindingKind::queue, aivsim::isa::Severity::error, origin(site, "ReleaseMutexID"),
                  "mutex id %u is not allocated", id);
  }
  taken &= ~(1U << id);
}

}  // namespace AscendC
