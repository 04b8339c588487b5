#include "sim/machine/pipeline.h"

#include <algorithm>

namespace aivsim::machine {

using config::Use;
using events::Cycle;
using isa::Pipe;

Pipeline::Pipeline(Environment& environment, uint32_t core, MemoryPort& memory)
    : environment_(environment),
      sync_(environment.chip.sync),
      core_(core),
      load_engine_(environment.chip, false, core, memory, environment.chip.memory.core_links == 1 ? &link_ : nullptr),
      store_engine_(environment.chip, true, core, memory, environment.chip.memory.core_links == 1 ? &link_ : nullptr) {
  for (PipeState& pipe : pipes_) pipe.queue.resize(sync_.queue_depth);
}

void Pipeline::begin_block(uint32_t block, Cycle start) {
  block_ = block;
  for (PipeState& pipe : pipes_) {
    pipe.free = pipe.done = start;
    pipe.last_work = 0;
    pipe.producers = {};
    pipe.woken = pipe.has_producers = false;
    pipe.waiting = 0;
    pipe.due = kNever;
    pipe.head = pipe.tail = pipe.queue.data();
    pipe.last = &pipe.queue.back();
    for (Slot& slot : pipe.queue) slot.time = 0;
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

inline void Pipeline::announce(const Ticket& ticket, Cycle dispatched, uint32_t queue_full_cycles) {
  environment_.assumptions.note(ticket.form->use);
  events::Executed& event = ticket.form->event;
  event.id = ticket.id;
  event.core = core_;
  event.block = block_;
  event.queue_full_cycles = queue_full_cycles;
  event.dispatched = dispatched;
  for (events::Listener* listener : environment_.listeners) listener->executed(event);
}

inline void Pipeline::settle_work(PipeState& pipe, const Ticket& ticket, Cycle start, uint32_t occupancy,
                                  uint32_t latency) {
  pipe.free = start + occupancy;
  pipe.done = std::max(pipe.done, pipe.free + latency);
  pipe.last_work = ticket.id;
  events::Executed& event = ticket.form->event;
  event.start = start;
  event.end = pipe.done;
  event.bytes = ticket.amount;
  event.occupancy_cycles = occupancy;
  event.latency_cycles = latency;
  event.producers = {};
  if (std::exchange(pipe.has_producers, false)) event.producers.swap(pipe.producers);
}

inline void Pipeline::settle_hold(PipeState& pipe, const Form& form, Cycle start, Cycle end) {
  pipe.free = end;
  form.event.start = start;
  form.event.end = end;
}

void Pipeline::settle_copy(PipeState& pipe, const Ticket& ticket, Cycle start) {
  const CopyEngine::Time time = (ticket.form->pipe == Pipe::mte2 ? load_engine_ : store_engine_).start(ticket, start);
  settle_work(pipe, ticket, start, time.occupancy, time.latency + time.straggle);
  environment_.assumptions.note(Use::copy);
  ticket.form->event.latency_cycles = time.latency;
  ticket.form->event.contention_cycles = time.contention;
}

inline bool Pipeline::settle_acquire(PipeState& pipe, const Ticket& ticket, Cycle start) {
  const Form& form = *ticket.form;
  Cycle end = start;
  if (ticket.amount != checks::kNoTurn) {
    const Token* token = channels_[form.channel].acquire(ticket.amount);
    if (token == nullptr) return false;
    stirred_ |= form.partners;
    if (const Pipe from = token->release->pipe; from != form.pipe) {
      end = std::max(start, token->time + sync_.handover_cycles);
      pipe.producers[index(from)] = token->producer;
      pipe.woken = pipe.has_producers = true;
    }
  }
  settle_hold(pipe, form, start, end);
  return true;
}

inline bool Pipeline::is_due(PipeState& pipe, Cycle time) const {
  pipe.due = time > now_ ? time : kNever;
  return time <= now_;
}

[[gnu::always_inline]] inline bool Pipeline::settle(PipeState& pipe, const Ticket& ticket, Cycle start) {
  const Form& form = *ticket.form;
  if (form.kind == TicketKind::acquire) return settle_acquire(pipe, ticket, start);
  if (form.kind == TicketKind::release) {
    channels_[form.channel].release() = {std::max(start, pipe.done), pipe.last_work, &form};
    stirred_ |= form.partners;
    settle_hold(pipe, form, start, start);
  } else if (form.kind == TicketKind::copy) {
    if (!is_due(pipe, start)) return false;
    settle_copy(pipe, ticket, start);
  } else if (form.kind == TicketKind::work) {
    const bool wakes = std::exchange(pipe.woken, false) && form.pipe == Pipe::v;
    settle_work(pipe, ticket, start + form.lead_cycles,
                form.occupancy + (wakes ? environment_.chip.vector.wake_cycles : 0), form.latency);
  } else if (form.kind == TicketKind::barrier) {
    settle_hold(pipe, form, start, std::max(start, pipe.done) + sync_.barrier_cycles);
  } else {
    settle_hold(pipe, form, start, start + form.occupancy);
  }
  return true;
}

[[gnu::always_inline]] inline void Pipeline::run_queue(PipeState& pipe) {
  for (; pipe.waiting > 0; --pipe.waiting, pipe.step(pipe.head)) {
    Slot& slot = *pipe.head;
    const Cycle dispatched = slot.time;
    if (!settle(pipe, slot.ticket, std::max(dispatched, pipe.free))) break;
    const events::Executed& event = slot.ticket.form->event;
    slot.time = event.activity == events::Activity::work ? event.start : event.end;
    if (slot.queue_full_cycles > 0) environment_.assumptions.note(Use::full_queue);
    announce(slot.ticket, dispatched, slot.queue_full_cycles);
  }
}

inline void Pipeline::dispatch() {
  Cycle& scalar_free = pipes_[index(Pipe::s)].free;
  for (; next_ != end_; ++next_) {
    const Ticket& ticket = *next_;
    // The cores take turns, too many for the host to follow each one's batch by itself.
    constexpr ptrdiff_t kTicketsAhead = 24;
    __builtin_prefetch(next_ + std::min(kTicketsAhead, end_ - next_));
    const Form& form = *ticket.form;
    if (form.pipe == Pipe::s) {
      if (!run_on_scalar_unit(ticket)) break;
      continue;
    }
    PipeState& pipe = pipes_[index(form.pipe)];
    if (pipe.waiting == sync_.queue_depth) break;
    Slot& slot = *pipe.tail;
    pipe.step(pipe.tail);
    const Cycle room = std::max(scalar_free, slot.time);
    slot.ticket = ticket;
    slot.queue_full_cycles = static_cast<uint32_t>(room - scalar_free);
    slot.time = scalar_free = room + form.dispatch_cycles;
    if (++pipe.waiting == 1) run_queue(pipe);
  }
}

Cycle Pipeline::advance(Cycle now) {
  now_ = now;
  const auto take = [this](Pipe pipe) { return (std::exchange(stirred_, stirred_ & ~bit(pipe)) & bit(pipe)) != 0; };
  auto& [scalar, vector, loads, stores] = pipes_;
  stirred_ = (loads.due <= now ? bit(Pipe::mte2) : 0) | (stores.due <= now ? bit(Pipe::mte3) : 0);
  do {
    if (take(Pipe::mte2)) run_queue(loads);
    if (take(Pipe::v)) run_queue(vector);
    if (take(Pipe::mte3)) run_queue(stores);
    dispatch();
  } while (stirred_ != 0);
  return std::min({scalar.due, loads.due, stores.due});
}

bool Pipeline::run_on_scalar_unit(const Ticket& ticket) {
  const Form& form = *ticket.form;
  PipeState& scalar = pipes_[index(Pipe::s)];
  if (form.kind == TicketKind::catch_up) return is_due(scalar, scalar.free);
  Cycle start = scalar.free + form.dispatch_cycles;
  // A vector function may touch any of UB, so the scalar unit keeps out until it has ended.
  if (form.use == Use::ub_access && environment_.chip.generation == isa::Generation::a950) {
    start = std::max(start, pipes_[index(Pipe::v)].done);
  }
  if (!(form.kind < TicketKind::drain ? settle(scalar, ticket, start) : settle_meeting(form, start))) return false;
  announce(ticket, start, 0);
  return true;
}

// Of the core's own pipes, or with other cores.
bool Pipeline::settle_meeting(const Form& form, Cycle start) {
  if (form.kind != TicketKind::await && !drained()) return false;
  const std::optional<Cycle> end =
      meet_other_cores(form, form.kind == TicketKind::await ? start : std::max(start, horizon()));
  if (!end) return false;
  for (PipeState& pipe : pipes_) {
    for (uint32_t other = 0; other < isa::kPipeCount; ++other)
      pipe.producers[other] = &pipes_[other] != &pipe ? pipes_[other].last_work : 0;
    pipe.has_producers = true;
  }
  settle_hold(pipes_[index(Pipe::s)], form, start, *end);
  return true;
}

std::optional<Cycle> Pipeline::meet_other_cores(const Form& form, Cycle drained) {
  Rendezvous& rendezvous = environment_.rendezvous;
  const int64_t id = form.event.sync.id;
  if (form.kind == TicketKind::signal) rendezvous.signal(id, drained);
  if (form.kind == TicketKind::signal || form.kind == TicketKind::drain) return drained + sync_.barrier_cycles;
  if (form.kind == TicketKind::sync_all && !std::exchange(arrived_, true))
    rendezvous.arrive(core_, static_cast<uint32_t>(id), drained);
  const std::optional<Cycle> release =
      form.kind == TicketKind::await ? rendezvous.take_signal(id) : rendezvous.take_release(core_);
  if (!release) return std::nullopt;
  arrived_ = false;
  return std::max(drained, *release);
}

bool Pipeline::drained() const {
  return std::ranges::all_of(pipes_, [](const PipeState& pipe) { return pipe.waiting == 0; });
}

Cycle Pipeline::horizon() const {
  Cycle last = 0;
  for (const PipeState& pipe : pipes_) last = std::max({last, pipe.free, pipe.done});
  return last;
}

std::vector<Pipeline::Stall> Pipeline::stalls() const {
  std::vector<Stall> found;
  const auto add = [&](const Ticket& ticket) {
    const checks::Channel<Token>& channel = channels_[ticket.form->channel];
    found.push_back({ticket, channel.released(), channel.released() > 0 ? channel.last_released().release : nullptr});
  };
  for (const PipeState& pipe : pipes_) {
    if (pipe.waiting > 0) add(pipe.head->ticket);
  }
  if (next_ != end_ && next_->form->pipe == Pipe::s) add(*next_);
  return found;
}

}  // namespace aivsim::machine
