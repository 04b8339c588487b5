// Ordering between the pipes of a core.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace AscendC {

// source, target
#define AIVSIM_HARD_EVENTS(ROW)                                                                                       \
  ROW(MTE2, MTE1), ROW(MTE1, MTE2), ROW(MTE1, M), ROW(M, MTE1), ROW(MTE2, V), ROW(V, MTE2), ROW(MTE3, V),             \
      ROW(V, MTE3), ROW(M, V), ROW(V, M), ROW(V, V), ROW(MTE3, MTE1), ROW(MTE1, MTE3), ROW(MTE1, V), ROW(MTE2, M),    \
      ROW(M, MTE2), ROW(V, MTE1), ROW(M, FIX), ROW(FIX, M), ROW(MTE3, MTE2), ROW(MTE2, MTE3), ROW(S, V), ROW(V, S),   \
      ROW(S, MTE2), ROW(MTE2, S), ROW(S, MTE3), ROW(MTE3, S), ROW(MTE2, FIX), ROW(FIX, MTE2), ROW(FIX, S), ROW(M, S), \
      ROW(FIX, MTE3), ROW(MTE1, FIX), ROW(FIX, MTE1), ROW(FIX, FIX)

#define AIVSIM_ENUMERATOR(source, target) source##_##target
enum class HardEvent : uint8_t { AIVSIM_HARD_EVENTS(AIVSIM_ENUMERATOR), MAX };
#undef AIVSIM_ENUMERATOR

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

using TEventID = int8_t;
using MutexID = uint8_t;

}  // namespace AscendC

namespace aivsim::ascendc {

// The flags from one pipe to another.
struct Route {
  isa::Pipe source = isa::Pipe::all, target = isa::Pipe::all;

  constexpr Route reversed() const { return {target, source}; }
};

#define AIVSIM_ROUTE(source, target) {isa::to_pipe(PIPE_##source), isa::to_pipe(PIPE_##target)}
inline constexpr Route kRoutes[] = {AIVSIM_HARD_EVENTS(AIVSIM_ROUTE), {}};
#undef AIVSIM_ROUTE

constexpr Route route_of(AscendC::HardEvent event) { return kRoutes[static_cast<int>(event)]; }

void raise_flag(Route route, int64_t id, const Origin& origin);
void await_flag(Route route, int64_t id, const Origin& origin);

// The TPipe's pool of flag ids.
AscendC::TEventID lowest_free_flag(Route route, const Origin& origin);
AscendC::TEventID take_flag(Route route, const Origin& origin);
void return_flag(Route route, int64_t id, const Origin& origin);

// A set and a wait on a free id: later work of `target` follows earlier work of `source`.
void hand_over(isa::Pipe source, isa::Pipe target, const Origin& origin);
// Emits nothing for V on the 950, where vector calls are ordered anyway.
void barrier(isa::Pipe pipe, const Origin& origin);
inline void vector_barrier(const Origin& origin) { barrier(isa::Pipe::v, origin); }

void use_mutex(isa::SyncKind kind, pipe_t pipe, int64_t id, const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <HardEvent Event>
void SetFlag(int64_t id, AIVSIM_CALLER) {
  raise_flag(aivsim::ascendc::route_of(Event), id, aivsim::reg::origin(site, "SetFlag"));
}

template <HardEvent Event>
void WaitFlag(int64_t id, AIVSIM_CALLER) {
  await_flag(aivsim::ascendc::route_of(Event), id, aivsim::reg::origin(site, "WaitFlag"));
}

template <pipe_t Source, pipe_t Target>
class TQueSync {
  static constexpr aivsim::ascendc::Route kRoute{aivsim::isa::to_pipe(Source), aivsim::isa::to_pipe(Target)};

 public:
  void SetFlag(int64_t id, AIVSIM_CALLER) { raise_flag(kRoute, id, aivsim::reg::origin(site, "SetFlag")); }
  void WaitFlag(int64_t id, AIVSIM_CALLER) { await_flag(kRoute, id, aivsim::reg::origin(site, "WaitFlag")); }
};

template <pipe_t Pipe>
void PipeBarrier(AIVSIM_CALLER) {
  aivsim::ascendc::barrier(aivsim::isa::to_pipe(Pipe), aivsim::reg::origin(site, "PipeBarrier"));
}

template <MemDsbT>
void DataSyncBarrier(AIVSIM_CALLER) {
  aivsim::ascendc::barrier(aivsim::isa::Pipe::all, aivsim::reg::origin(site, "DataSyncBarrier"));
}

// Orders only the compiler's own loads and stores.
inline void Barrier() { __asm__ volatile("" ::: "memory"); }

class Mutex {
 public:
  template <pipe_t Pipe>
  static void Lock(int64_t id, AIVSIM_CALLER) {
    aivsim::ascendc::use_mutex(aivsim::isa::SyncKind::lock, Pipe, id, aivsim::reg::origin(site, "Mutex::Lock"));
  }
  template <pipe_t Pipe>
  static void Unlock(int64_t id, AIVSIM_CALLER) {
    aivsim::ascendc::use_mutex(aivsim::isa::SyncKind::unlock, Pipe, id, aivsim::reg::origin(site, "Mutex::Unlock"));
  }
};

MutexID AllocMutexID(AIVSIM_CALLER);
void ReleaseMutexID(MutexID id, AIVSIM_CALLER);

}  // namespace AscendC
