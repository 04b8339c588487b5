#include "sim/machine/pipeline.h"

#include <algorithm>

namespace aivsim::machine {

using events::Activity;
using events::Cycle;
using isa::Pipe;

namespace {

using config::Use;

Use use_of(const Ticket& ticket) {
  switch (ticket.kind) {
    case TicketKind::work: return ticket.use;
    case TicketKind::copy: return ticket.pipe == Pipe::mte2 ? Use::load : Use::store;
    case TicketKind::state: return Use::state;
    case TicketKind::release:
    case TicketKind::acquire:
    case TicketKind::free_lock: return Use::flag;
    case TicketKind::barrier:
    case TicketKind::drain: return Use::barrier;
    default: return Use::cross_core;
  }
}

}  // namespace

Pipeline::Pipeline(Environment& environment, uint32_t core, MemoryPort& memory)
    : environment_(environment),
      sync_(environment.chip.sync),
      load_engine_(environment.chip, false, core, memory, environment.chip.memory.core_links == 1 ? &link_ : nullptr),
      store_engine_(environment.chip, true, core, memory, environment.chip.memory.core_links == 1 ? &link_ : nullptr) {
  event_.core = core;
  for (PipeState& pipe : pipes_) pipe.departures.resize(sync_.queue_depth);
}

void Pipeline::begin_block(uint32_t block, Cycle start) {
  event_.block = block;
  for (PipeState& pipe : pipes_) {
    pipe.free = pipe.done = start;
    pipe.last_work = 0;
    pipe.producers = {};
    pipe.woken = false;
    pipe.queue.clear();
    pipe.next_arrival = pipe.next_departure;
  }
  for (checks::Channel<Token>& channel : channels_) channel.clear();
  load_engine_.reset();
  store_engine_.reset();
  next_ = end_ = nullptr;
  arrived_ = false;
}

void Pipeline::feed(const Batch& batch) {
  next_ = batch.tickets.data();
  end_ = next_ + batch.tickets.size();
  for (const timing::Transfer& transfer : batch.transfers)
    (transfer.writes ? store_engine_ : load_engine_).expect(transfer);
}

Cycle Pipeline::advance(Cycle now) {
  now_ = now;
  for (bool progress = true; progress;) {
    wake_ = kNever;
    progress = run_queue(pipes_[index(Pipe::mte2)]);
    progress |= run_queue(pipes_[index(Pipe::v)]);
    progress |= run_queue(pipes_[index(Pipe::mte3)]);
    progress |= dispatch();
  }
  return wake_;
}

bool Pipeline::dispatch() {
  const Ticket* const first = next_;
  Cycle& scalar_free = pipes_[index(Pipe::s)].free;
  for (; next_ != end_; ++next_) {
    const Ticket& ticket = *next_;
    // The cores take turns, too many for the host to follow each one's batch by itself.
    constexpr ptrdiff_t kTicketsAhead = 24;
    if (end_ - next_ > kTicketsAhead) {
      __builtin_prefetch(&next_[kTicketsAhead].origin);
      __builtin_prefetch(&next_[kTicketsAhead].amount);
    }
    if (ticket.pipe == Pipe::s) {
      if (!run_on_scalar_unit(ticket)) break;
      continue;
    }
    PipeState& pipe = pipes_[index(ticket.pipe)];
    if (pipe.queue.size() == sync_.queue_depth) break;
    const Cycle room = std::max(scalar_free, pipe.departures[pipe.next_arrival]);
    if (++pipe.next_arrival == sync_.queue_depth) pipe.next_arrival = 0;
    const auto queue_full_cycles = static_cast<uint32_t>(room - scalar_free);
    scalar_free = room + ticket.dispatch_cycles;
    if (pipe.queue.empty() && run(pipe, ticket, scalar_free, queue_full_cycles)) continue;
    Queued& queued = pipe.queue.push();
    queued.ticket = ticket;
    queued.dispatched = scalar_free;
    queued.queue_full_cycles = queue_full_cycles;
  }
  return next_ != first;
}

bool Pipeline::run_queue(PipeState& pipe) {
  const size_t waiting = pipe.queue.size();
  for (; !pipe.queue.empty(); pipe.queue.pop()) {
    const Queued& head = pipe.queue.front();
    if (!run(pipe, head.ticket, head.dispatched, head.queue_full_cycles)) break;
  }
  return pipe.queue.size() != waiting;
}

bool Pipeline::run(PipeState& pipe, const Ticket& ticket, Cycle dispatched, uint32_t queue_full_cycles) {
  if (!settle(pipe, ticket, std::max(dispatched, pipe.free))) return false;
  pipe.departures[pipe.next_departure] = event_.activity == Activity::work ? event_.start : event_.end;
  if (++pipe.next_departure == sync_.queue_depth) pipe.next_departure = 0;
  announce(ticket, dispatched, queue_full_cycles);
  return true;
}

bool Pipeline::run_on_scalar_unit(const Ticket& ticket) {
  PipeState& scalar = pipes_[index(Pipe::s)];
  if (ticket.kind == TicketKind::catch_up) {
    if (scalar.free > now_) wake_ = std::min(wake_, scalar.free);
    return scalar.free <= now_;
  }
  Cycle start = scalar.free + ticket.dispatch_cycles;
  // A vector function may touch any of UB, so the scalar unit keeps out until it has ended.
  if (ticket.use == Use::ub_access && environment_.chip.generation == isa::Generation::a950) {
    start = std::max(start, pipes_[index(Pipe::v)].done);
  }
  if (ticket.kind < TicketKind::drain) {
    if (!settle(scalar, ticket, start)) return false;
  } else {
    if (ticket.kind != TicketKind::await && !drained()) return false;
    const std::optional<Cycle> end =
        meet_other_cores(ticket, ticket.kind == TicketKind::await ? start : std::max(start, horizon()));
    if (!end) return false;
    for (PipeState& pipe : pipes_) {
      for (uint32_t other = 0; other < isa::kPipeCount; ++other)
        pipe.producers[other] = &pipes_[other] != &pipe ? pipes_[other].last_work : 0;
    }
    const bool waits = ticket.kind == TicketKind::sync_all || ticket.kind == TicketKind::await;
    settle_hold(scalar, waits ? Activity::acquire : Activity::barrier, start, *end);
  }
  announce(ticket, start, 0);
  return true;
}

std::optional<Cycle> Pipeline::meet_other_cores(const Ticket& ticket, Cycle drained) {
  Rendezvous& rendezvous = environment_.rendezvous;
  if (ticket.kind == TicketKind::signal) rendezvous.signal(ticket.amount, drained);
  if (ticket.kind == TicketKind::signal || ticket.kind == TicketKind::drain) return drained + sync_.barrier_cycles;
  if (ticket.kind == TicketKind::sync_all && !std::exchange(arrived_, true)) {
    rendezvous.arrive(event_.core, static_cast<uint32_t>(ticket.amount), drained);
  }
  const std::optional<Cycle> release =
      ticket.kind == TicketKind::await ? rendezvous.take_signal(ticket.amount) : rendezvous.take_release(event_.core);
  if (!release) return std::nullopt;
  arrived_ = false;
  return std::max(drained, *release);
}

bool Pipeline::settle(PipeState& pipe, const Ticket& ticket, Cycle start) {
  switch (ticket.kind) {
    case TicketKind::work: {
      const bool wakes = std::exchange(pipe.woken, false) && ticket.pipe == Pipe::v;
      settle_work(pipe, ticket, start + ticket.lead_cycles,
                  ticket.occupancy + (wakes ? environment_.chip.vector.wake_cycles : 0), ticket.latency);
      return true;
    }
    case TicketKind::copy: return settle_copy(pipe, ticket, start);
    case TicketKind::acquire: return settle_acquire(pipe, ticket, start);
    case TicketKind::release:
      channels_[ticket.channel].release({std::max(start, pipe.done), pipe.last_work, ticket.pipe});
      last_releases_[ticket.channel] = ticket.origin;
      settle_hold(pipe, Activity::release, start, start);
      return true;
    case TicketKind::free_lock: settle_hold(pipe, Activity::acquire, start, start); return true;
    case TicketKind::barrier:
      settle_hold(pipe, Activity::barrier, start, std::max(start, pipe.done) + sync_.barrier_cycles);
      return true;
    default: settle_hold(pipe, Activity::state, start, start + ticket.occupancy); return true;
  }
}

bool Pipeline::settle_copy(PipeState& pipe, const Ticket& ticket, Cycle start) {
  if (start > now_) {
    wake_ = std::min(wake_, start);
    return false;
  }
  const CopyEngine::Time time = (ticket.pipe == Pipe::mte2 ? load_engine_ : store_engine_).start(ticket, start);
  settle_work(pipe, ticket, start, time.occupancy, time.latency + time.straggle);
  environment_.assumptions.note(Use::copy);
  event_.latency_cycles = time.latency;
  event_.contention_cycles = time.contention;
  return true;
}

bool Pipeline::settle_acquire(PipeState& pipe, const Ticket& ticket, Cycle start) {
  const Token* token = channels_[ticket.channel].acquire(ticket.turn);
  if (token == nullptr) return false;
  Cycle end = start;
  if (token->from != ticket.pipe) {
    end = std::max(start, token->time + sync_.handover_cycles);
    pipe.producers[index(token->from)] = token->producer;
    pipe.woken = true;
  }
  settle_hold(pipe, Activity::acquire, start, end);
  return true;
}

void Pipeline::settle_work(PipeState& pipe, const Ticket& ticket, Cycle start, uint32_t occupancy, uint32_t latency) {
  pipe.free = start + occupancy;
  pipe.done = std::max(pipe.done, pipe.free + latency);
  pipe.last_work = ticket.id;
  event_.activity = Activity::work;
  event_.start = start;
  event_.end = pipe.done;
  event_.occupancy_cycles = occupancy;
  event_.latency_cycles = latency;
  event_.contention_cycles = 0;
  event_.producers = std::exchange(pipe.producers, {});
}

void Pipeline::settle_hold(PipeState& pipe, Activity activity, Cycle start, Cycle end) {
  pipe.free = end;
  event_.activity = activity;
  event_.start = start;
  event_.end = end;
  event_.occupancy_cycles = event_.latency_cycles = event_.contention_cycles = 0;
  event_.producers = {};
}

void Pipeline::announce(const Ticket& ticket, Cycle dispatched, uint32_t queue_full_cycles) {
  environment_.assumptions.note(use_of(ticket));
  if (queue_full_cycles > 0) environment_.assumptions.note(Use::full_queue);
  event_.id = ticket.id;
  event_.name = ticket.name;
  event_.origin = ticket.origin;
  event_.pipe = ticket.pipe;
  event_.automatic = ticket.automatic;
  event_.sync = ticket.sync();
  event_.queue_full_cycles = queue_full_cycles;
  event_.dispatch_cycles = ticket.dispatch_cycles;
  event_.dispatched = dispatched;
  event_.instructions = ticket.instructions;
  event_.bytes = event_.activity == Activity::work ? ticket.amount : 0;
  event_.bank_conflict_cycles = ticket.bank_conflicts;
  for (events::Listener* listener : environment_.listeners) listener->executed(event_);
}

bool Pipeline::drained() const {
  return std::ranges::all_of(pipes_, [](const PipeState& pipe) { return pipe.queue.empty(); });
}

Cycle Pipeline::horizon() const {
  Cycle last = 0;
  for (const PipeState& pipe : pipes_) last = std::max({last, pipe.free, pipe.done});
  return last;
}

std::vector<Pipeline::Stall> Pipeline::stalls() const {
  std::vector<Stall> found;
  const auto add = [&](const Ticket& ticket) {
    const checks::Channel<Token>& channel = channels_[ticket.channel];
    found.push_back({ticket, channel.released(), ticket.turn + 1, last_releases_[ticket.channel]});
  };
  for (const PipeState& pipe : pipes_) {
    if (!pipe.queue.empty()) add(pipe.queue.front().ticket);
  }
  if (next_ != end_ && next_->pipe == Pipe::s) add(*next_);
  return found;
}

}  // namespace aivsim::machine
