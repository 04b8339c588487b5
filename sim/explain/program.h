// A core's recorded instructions as something to edit and time again. Nothing is executed: the machine's own pipeline
// and memory model get the costs alone.
#pragma once

#include "sim/config/chip.h"
#include "sim/explain/recording.h"
#include "sim/machine/ticket.h"

namespace aivsim::explain {

using machine::TicketKind;

struct Operation {
  TicketKind kind = TicketKind::work;  // none past `drain`
  Pipe pipe = Pipe::s;
  bool removed = false;
  uint32_t dispatch_cycles = 0, lead_cycles = 0, occupancy = 0, latency = 0;
  // It waits until each of these, and all before it on that pipe, has ended.
  IndexByPipe after = kNoneByPipe;

  // Of a copy.
  semantics::Region global{};
  double hit_share = 0;  // of its lines in L2
  bool bypass_l2 = false;
};

// An operation for each step, at the same index.
using Program = std::vector<Operation>;

Program make_program(const config::Chip& chip, std::span<const Step> steps);

// So many cores stand for all, with that part of L2 and of the bandwidth.
inline constexpr uint32_t kMostReplayedCores = 8;

// The cycles that the program takes if `cores` run it at once. Nothing if it deadlocks.
std::optional<Cycle> replay(const config::Chip& chip, const Program& program, double cores);

}  // namespace aivsim::explain
