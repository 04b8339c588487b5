// Events made by hand, so that the expected figures owe nothing to the machine.
#pragma once

#include "sim/config/chip.h"
#include "sim/events/events.h"

namespace aivsim::test {

// A cycle is half a nanosecond.
inline config::Chip plain_chip() {
  config::Chip chip;
  chip.name = "plain";
  chip.clock_mhz = 2000;
  chip.memory.hbm_read_gb_per_s = chip.memory.hbm_write_gb_per_s = 1000;
  chip.memory.l2_gb_per_s = 4000;
  return chip;
}

inline events::Executed work(isa::Pipe pipe, events::Cycle start, events::Cycle end, uint32_t core = 0) {
  static events::InstructionId last_id = 0;
  events::Executed event;
  event.id = ++last_id;
  event.name = "work";
  event.core = core;
  event.pipe = pipe;
  event.start = start;
  event.end = end;
  return event;
}

inline events::LaunchBegun launch_of(uint32_t cores, events::Cycle start = 0) {
  return {"kernel", events::Processor::vector_cores, cores, cores, start};
}

inline events::LaunchEnded end_at(events::Cycle end) { return {end, 0, true, {}}; }

}  // namespace aivsim::test
