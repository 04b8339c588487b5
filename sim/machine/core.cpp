#include "sim/machine/core.h"

namespace aivsim::machine {

using events::Cycle;

Core::Core(const sc_core::sc_module_name& name, Environment& environment, uint32_t index, MemoryPort& memory,
           sc_core::sc_event& cores_met)
    : sc_module(name),
      environment_(environment),
      index_(index),
      memory_(memory),
      clock_(environment.chip.clock_mhz),
      cores_met_(cores_met) {
  SC_METHOD(activate);
  sensitive << wake_ << cores_met_;
  dont_initialize();
}

void Core::start(uint32_t block, Cycle cycle) {
  if (!parts_) parts_ = std::make_unique<Parts>(environment_, index_, memory_);
  begin_block(block, cycle);
  wake_at(cycle);
}

void Core::wake_at(Cycle cycle) {
  environment_.launch.last_wake = std::max(environment_.launch.last_wake, cycle);
  wake_.notify(clock_.until(cycle, index_));
}

void Core::begin_block(uint32_t block, Cycle cycle) {
  busy_ = true;
  block_ = block;
  block_start_ = cycle;
  parts_->pipeline.begin_block(block, cycle);
  parts_->front_end.begin_block(block);
}

void Core::activate() {
  LaunchState& launch = environment_.launch;
  if (!busy_ || launch.failure) return;
  try {
    const Cycle next = run(clock_.now());
    if (next != kNever) wake_at(next);
    if (environment_.rendezvous.take_change()) cores_met_.notify(sc_core::SC_ZERO_TIME);
  } catch (...) {
    // SystemC would turn it into a report of its own.
    launch.failure = std::current_exception();
    launch.halted = true;
  }
}

// Returns when the core has more to do.
Cycle Core::run(Cycle now) {
  auto& [pipeline, front_end] = *parts_;
  LaunchState& launch = environment_.launch;
  for (;;) {
    const Cycle next = pipeline.advance(now);
    if (!pipeline.dispatched_all()) return next;
    if (!front_end.finished()) {
      if (launch.halted) return next;
      pipeline.feed(front_end.next_batch());
      continue;
    }
    if (!pipeline.drained()) return next;
    if (pipeline.horizon() > now) return pipeline.horizon();
    end_block();
    if (launch.halted || launch.next_block == launch.request.blocks) return kNever;
    begin_block(launch.next_block++, now);
  }
}

void Core::end_block() {
  busy_ = false;
  const events::BlockEnded event{index_, block_, block_start_, parts_->pipeline.horizon()};
  environment_.launch.end = std::max(environment_.launch.end, event.end);
  if (environment_.launch.failure) return;
  for (events::Listener* listener : environment_.listeners) listener->block_ended(event);
}

void Core::abandon_block() {
  parts_->front_end.abandon_block();
  end_block();
}

}  // namespace aivsim::machine
