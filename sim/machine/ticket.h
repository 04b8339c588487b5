#pragma once

#include <vector>

#include "sim/events/events.h"
#include "sim/timing/memory_system.h"

namespace aivsim::machine {

enum class TicketKind : uint8_t {
  work,
  copy,
  state,
  release,
  acquire,
  free_lock,  // the first lock of a mutex
  barrier,
  drain,  // a barrier on all pipes
  sync_all,
  signal,
  await,
  catch_up,  // no instruction: holds the kernel's code until the other cores have reached this core's time
};

// What is left of an instruction once its values are computed: just enough to time it and to tell of it.
struct Ticket {
  isa::Origin origin;
  const char* name = "";
  events::InstructionId id = 0;
  TicketKind kind = TicketKind::work;
  isa::Pipe pipe = isa::Pipe::s;
  bool automatic = false;
  config::Use use = config::Use::vector;  // of work
  isa::SyncKind sync_kind = isa::SyncKind::barrier;
  isa::Pipe sync_pipe = isa::Pipe::all, sync_target = isa::Pipe::all;
  uint16_t channel = 0;
  uint32_t dispatch_cycles = 0;
  uint32_t lead_cycles = 0;  // mask writes that go with it
  uint32_t occupancy = 0, latency = 0, bank_conflicts = 0;
  uint32_t instructions = 1;
  uint32_t turn = 0;   // of an acquire; for a copy, the number of its transfers
  int64_t amount = 0;  // bytes; for synchronisation, the id

  isa::Sync sync() const { return {sync_kind, sync_pipe, sync_target, amount}; }
};

// The next stretch of a core's program, and the transfers of its copies, both in program order.
struct Batch {
  std::vector<Ticket> tickets;
  std::vector<timing::Transfer> transfers;
};

}  // namespace aivsim::machine
