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
  barrier,
  drain,  // a barrier on all pipes
  sync_all,
  signal,
  await,
  catch_up,  // no instruction: holds the kernel's code until the other cores have reached this core's time
};

constexpr uint32_t bit(isa::Pipe pipe) { return 1U << index(pipe); }

// What an instruction asks of the pipeline.
struct Demand {
  TicketKind kind = TicketKind::work;
  isa::Pipe pipe = isa::Pipe::s;
  config::Use use = config::Use::vector;
  uint16_t channel = 0;
  uint32_t dispatch_cycles = 0;
  uint32_t lead_cycles = 0;  // mask writes that go with it
  uint32_t occupancy = 0, latency = 0, bank_conflicts = 0;
  uint32_t instructions = 1;
  uint32_t transfers = 0;  // of a copy
};

// What all executions of an instruction have in common, on every core.
struct Form : Demand {
  uint32_t partners = 0;  // a bit for each other pipe with a queue that may be waiting for it
  // What listeners are shown. Each execution overwrites its own part: the id, the core, the bytes and the times.
  mutable events::Executed event;

  const isa::Origin& origin() const { return event.origin; }
};

// What is left of an instruction once its values are computed: just enough to time it and to tell of it.
struct Ticket {
  const Form* form = nullptr;
  events::InstructionId id = 0;
  uint64_t amount = 0;  // the bytes of work; the turn of an acquire
};

// The next stretch of a core's program, and the transfers of its copies, both in program order.
struct Batch {
  std::vector<Ticket> tickets;
  std::vector<timing::Transfer> transfers;
};

}  // namespace aivsim::machine
