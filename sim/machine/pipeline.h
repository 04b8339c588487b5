// The times of one core's instructions. The scalar unit dispatches them in program order to the bounded queues of V,
// MTE2 and MTE3, and each pipe starts its own in order. Every time follows by arithmetic from earlier ones, as far
// ahead of the simulated clock as they are known. Only a copy must wait for the clock, to meet the other cores in
// memory.
#pragma once

#include <array>

#include "sim/checks/channels.h"
#include "sim/machine/agenda.h"
#include "sim/machine/copy_engine.h"
#include "sim/machine/environment.h"

namespace aivsim::machine {

class Pipeline {
 public:
  // Something that a pipe waits for and has not got.
  struct Stall {
    Ticket ticket;
    uint32_t releases = 0;  // of its channel
    const Form* last_release = nullptr;
  };

  Pipeline(Environment& environment, uint32_t core, MemoryPort& memory);

  void begin_block(uint32_t block, events::Cycle start);
  // The batch must stay as it is until all of it has been dispatched.
  void feed(const Batch& batch);
  // Settles whatever can be settled at `now`. Returns when there will be more, or kNever.
  events::Cycle advance(events::Cycle now);

  bool dispatched_all() const { return next_ == end_; }
  bool drained() const;
  events::Cycle scalar_time() const { return pipes_[0].free; }
  // The end of everything settled so far.
  events::Cycle horizon() const;
  // For each pipe that is stuck.
  std::vector<Stall> stalls() const;

 private:
  // A place in a pipe's queue.
  struct Slot {
    Ticket ticket;
    events::Cycle time = 0;  // when its instruction was dispatched and, once that has left, when it left
    uint32_t queue_full_cycles = 0;
  };
  struct Token {
    events::Cycle time = 0;
    events::InstructionId producer = 0;
    const Form* release = nullptr;
  };
  struct PipeState {
    events::Cycle free = 0;      // when the next instruction may start
    events::Cycle done = 0;      // when all so far have ended
    events::Cycle due = kNever;  // if it waits for the clock
    events::InstructionId last_work = 0;
    std::array<events::InstructionId, isa::kPipeCount> producers{};
    bool has_producers = false, woken = false;
    uint32_t waiting = 0;
    Slot *head = nullptr, *tail = nullptr, *last = nullptr;
    std::vector<Slot> queue;  // a ring

    void step(Slot*& slot) { slot = slot == last ? queue.data() : slot + 1; }
  };

  void dispatch();
  void run_queue(PipeState& pipe);
  // These return false, having changed nothing, if the instruction's times cannot be settled yet.
  bool run_on_scalar_unit(const Ticket& ticket);
  bool is_due(PipeState& pipe, events::Cycle time) const;
  bool settle(PipeState& pipe, const Ticket& ticket, events::Cycle start);
  bool settle_acquire(PipeState& pipe, const Ticket& ticket, events::Cycle start);
  bool settle_meeting(const Form& form, events::Cycle start);
  std::optional<events::Cycle> meet_other_cores(const Form& form, events::Cycle drained);
  void settle_copy(PipeState& pipe, const Ticket& ticket, events::Cycle start);
  static void settle_work(PipeState& pipe, const Ticket& ticket, events::Cycle start, uint32_t occupancy,
                          uint32_t latency);
  static void settle_hold(PipeState& pipe, const Form& form, events::Cycle start, events::Cycle end);
  void announce(const Ticket& ticket, events::Cycle dispatched, uint32_t queue_full_cycles);

  Environment& environment_;
  const config::Synchronisation& sync_;
  const Ticket *next_ = nullptr, *end_ = nullptr;
  events::Cycle now_ = 0;
  uint32_t stirred_ = 0;  // a bit for each pipe that may be able to go on
  uint32_t core_, block_ = 0;
  bool arrived_ = false;
  std::array<PipeState, isa::kPipeCount> pipes_;
  Link link_;
  CopyEngine load_engine_, store_engine_;
  std::array<checks::Channel<Token>, checks::kChannels> channels_;
};

}  // namespace aivsim::machine
