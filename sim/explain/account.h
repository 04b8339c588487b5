// Gives each cycle of a pipe to one cause. Work that streams comes first: the latency of earlier work counts only where
// the pipe has nothing else to do.
#pragma once

#include <algorithm>

#include "sim/report/explanation.h"

namespace aivsim::explain {

using events::Activity;
using events::Cycle;
using events::Executed;
using isa::Pipe;
using report::Breakdown;
using report::Cause;

constexpr bool is_copy_pipe(Pipe pipe) { return pipe == Pipe::mte2 || pipe == Pipe::mte3; }

// When its pipe can take the next instruction.
inline Cycle free_at(const Executed& event) {
  return event.activity == Activity::work ? event.start + event.occupancy_cycles : event.end;
}

// The part of a copy's contention that comes after it has left the engine.
inline Cycle late_contention(const Executed& work) {
  const Cycle tail = work.end - free_at(work);
  return std::min<Cycle>(work.contention_cycles, tail - std::min<Cycle>(tail, work.latency_cycles));
}

inline void add_occupancy(const Executed& work, Breakdown& to) {
  const Cycle conflicts = std::min(work.bank_conflict_cycles, work.occupancy_cycles);
  const Cycle shared = std::min(work.contention_cycles - late_contention(work), work.occupancy_cycles - conflicts);
  to[Cause::bank_conflict] += conflicts;
  to[Cause::shared_bandwidth] += shared;
  to[Cause::busy] += work.occupancy_cycles - conflicts - shared;
}

constexpr Cause latency_cause(Pipe pipe) { return is_copy_pipe(pipe) ? Cause::memory_latency : Cause::drain; }

// Of an acquire or a barrier.
constexpr Cause wait_cause(isa::SyncKind kind) {
  switch (kind) {
    case isa::SyncKind::wait_flag: return Cause::flag;
    case isa::SyncKind::lock: return Cause::mutex;
    case isa::SyncKind::barrier:
    case isa::SyncKind::signal: return Cause::barrier;
    default: return Cause::other_cores;
  }
}

inline void add_dispatch(const Executed& event, Breakdown& scalar) {
  scalar[Cause::busy] += event.dispatch_cycles;
  scalar[Cause::queue_full] += event.queue_full_cycles;
}

// Idle cycles are what it leaves over.
class PipeAccount {
 public:
  // The event's own cycles go to `own`, and what shows of the pipe's last work before it to `earlier`.
  void add(const Executed& event, Breakdown& own, Breakdown& earlier) {
    const Cycle ready = std::max(until_, event.dispatched);
    // A barrier is to blame for the drain that it waits for; a flag is not.
    const Cycle from = event.activity == Activity::acquire ? std::clamp(done_, ready, event.end) : ready;
    close(event.pipe, from, earlier);
    if (event.activity == Activity::work) {
      own[Cause::busy] += event.start - from;  // the mask writes that go with it
      add_occupancy(event, own);
      shared_until_ = free_at(event) + late_contention(event);
      done_ = event.end;
    } else {
      own[event.activity == Activity::state ? Cause::busy : wait_cause(event.sync.kind)] += event.end - from;
    }
    until_ = free_at(event);
  }

  // Accounts for the last work's latency up to `time`.
  void close(Pipe pipe, Cycle time, Breakdown& earlier) const {
    const Cycle end = std::min(time, done_);
    if (end <= until_) return;
    const Cycle shared_end = std::clamp(shared_until_, until_, end);
    earlier[Cause::shared_bandwidth] += shared_end - until_;
    earlier[latency_cause(pipe)] += end - shared_end;
  }

 private:
  Cycle until_ = 0, shared_until_ = 0, done_ = 0;
};

}  // namespace aivsim::explain
