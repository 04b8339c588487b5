#include "sim/machine/core.h"

namespace aivsim::machine {

using events::Cycle;

void Core::begin_block(uint32_t block, Cycle cycle) {
  if (!parts_) parts_ = std::make_unique<Parts>(environment_, index_, memory_);
  busy_ = true;
  block_ = block;
  block_start_ = cycle;
  parts_->pipeline.begin_block(block, cycle);
  parts_->front_end.begin_block(block);
}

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
