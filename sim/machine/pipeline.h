// The times of one core's instructions. The scalar unit dispatches them in program order to the bounded queues of V,
// MTE2 and MTE3, and each pipe starts its own in order. Every time follows by arithmetic from earlier ones, as far
// ahead of the simulated clock as they are known. Only a copy must wait for the clock, to meet the other cores in
// memory.
#pragma once

#include <array>
#include <limits>

#include "sim/checks/channels.h"
#include "sim/machine/copy_engine.h"
#include "sim/machine/environment.h"

namespace aivsim::machine {

inline constexpr events::Cycle kNever = std::numeric_limits<events::Cycle>::max();

class Pipeline {
 public:
  // Something that a pipe waits for and has not got.
  struct Stall {
    Ticket ticket;
    uint32_t releases = 0, acquires = 0;  // of its channel, this acquire included
    isa::Origin last_release;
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
  struct Queued {
    Ticket ticket;
    events::Cycle dispatched = 0;
    uint32_t queue_full_cycles = 0;
  };
  struct Token {
    events::Cycle time = 0;
    events::InstructionId producer = 0;
    isa::Pipe from = isa::Pipe::s;
  };
  struct PipeState {
    events::Cycle free = 0;  // when the next instruction may start
    events::Cycle done = 0;  // when all so far have ended
    events::InstructionId last_work = 0;
    std::array<events::InstructionId, isa::kPipeCount> producers{};
    bool woken = false;
    Fifo<Queued> queue;
    // When each of the last `queue_depth` instructions left the queue.
    std::vector<events::Cycle> departures;
    uint32_t next_arrival = 0, next_departure = 0;
  };

  bool dispatch();
  bool run_queue(PipeState& pipe);
  // These return false, having changed nothing, if the instruction's times cannot be settled yet.
  bool run(PipeState& pipe, const Ticket& ticket, events::Cycle dispatched, uint32_t queue_full_cycles);
  bool run_on_scalar_unit(const Ticket& ticket);
  bool settle(PipeState& pipe, const Ticket& ticket, events::Cycle start);
  bool settle_copy(PipeState& pipe, const Ticket& ticket, events::Cycle start);
  bool settle_acquire(PipeState& pipe, const Ticket& ticket, events::Cycle start);
  std::optional<events::Cycle> meet_other_cores(const Ticket& ticket, events::Cycle drained);
  void settle_work(PipeState& pipe, const Ticket& ticket, events::Cycle start, uint32_t occupancy, uint32_t latency);
  void settle_hold(PipeState& pipe, events::Activity activity, events::Cycle start, events::Cycle end);
  void announce(const Ticket& ticket, events::Cycle dispatched, uint32_t queue_full_cycles);

  Environment& environment_;
  const config::Synchronisation& sync_;
  std::array<PipeState, isa::kPipeCount> pipes_;
  std::array<checks::Channel<Token>, checks::kChannels> channels_;
  std::array<isa::Origin, checks::kChannels> last_releases_;
  Link link_;
  CopyEngine load_engine_, store_engine_;
  const Ticket *next_ = nullptr, *end_ = nullptr;
  events::Executed event_;
  events::Cycle now_ = 0, wake_ = kNever;
  bool arrived_ = false;
};

}  // namespace aivsim::machine
