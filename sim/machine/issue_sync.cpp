// Flags, mutexes, barriers and waits for other cores.
#include <fmt/format.h>

#include "sim/machine/front_end.h"

namespace aivsim::machine {
namespace {

using events::Place;
using isa::Pipe;
using isa::Sync;
using isa::SyncKind;

const char* name(SyncKind kind) {
  constexpr const char* kNames[] = {"set_flag", "wait_flag", "barrier", "lock",
                                    "unlock",   "sync_all",  "signal",  "await"};
  return kNames[static_cast<int>(kind)];
}

Pipe queue_of(const Sync& sync) {
  const Pipe pipe = sync.kind == SyncKind::wait_flag ? sync.target : sync.pipe;
  return sync.kind < SyncKind::sync_all && index(pipe) < isa::kPipeCount ? pipe : Pipe::s;
}

}  // namespace

void FrontEnd::issue(const Sync& instruction, const isa::Origin& origin) {
  if (environment_.omit_sync && environment_.omit_sync(instruction, origin)) return;
  const Place place = begin_instruction(origin, queue_of(instruction));
  if (instruction.kind >= SyncKind::sync_all) return meet_other_cores(instruction, place);
  if (instruction.kind >= SyncKind::lock && chip_.generation == isa::Generation::a2) {
    refuse(origin, fmt::format("{} needs a mutex, and the {} has none", origin.call, chip_.name));
  }
  Sync sync = instruction;
  const std::optional<checks::SyncRules::Route> route = sync_rules_.route(sync, place);
  if (!route) return;
  switch (sync.kind) {
    case SyncKind::set_flag:
    case SyncKind::unlock: return release(sync, place, route->channel);
    case SyncKind::wait_flag: races_.note_wait(place, sync.pipe); return acquire(sync, place, *route);
    case SyncKind::lock: return acquire(sync, place, *route);
    default: races_.note_wait(place, sync.pipe); return barrier(sync, place);
  }
}

Ticket& FrontEnd::add_sync_ticket(TicketKind kind, const Sync& sync, const Place& place) {
  Ticket& ticket = add_ticket(kind, name(sync.kind), place, chip_.scalar.sync_dispatch_cycles);
  ticket.sync_kind = sync.kind;
  ticket.sync_pipe = sync.pipe;
  ticket.sync_target = sync.target;
  ticket.amount = sync.id;
  return ticket;
}

void FrontEnd::release(const Sync& sync, const Place& place, uint16_t channel) {
  add_sync_ticket(TicketKind::release, sync, place).channel = channel;
  in_pipe_order(place.pipe, [this, pipe = place.pipe, channel](bool) {
    races_.ordering().release(pipe, channel);
    return true;
  });
  if (any_held_) run_held();
}

void FrontEnd::acquire(const Sync& sync, const Place& place, const checks::SyncRules::Route& route) {
  Ticket& ticket = add_sync_ticket(route.waits ? TicketKind::acquire : TicketKind::free_lock, sync, place);
  ticket.channel = route.channel;
  ticket.turn = route.turn;
  if (!route.waits) return;
  checks::Ordering& ordering = races_.ordering();
  if (place.pipe != Pipe::s) {
    return in_pipe_order(place.pipe, [&ordering, pipe = place.pipe, route](bool) {
      return ordering.acquire(pipe, route.channel, route.turn);
    });
  }
  // Only the scalar unit could issue the missing set, so it waits for ever.
  while (!ordering.acquire(Pipe::s, route.channel, route.turn)) wait_for_pipeline();
  // What it has waited for precedes everything that it issues afterwards.
  const checks::Clock known = ordering.known(Pipe::s);
  if (any_held_) ordering.will_learn(known);
  for (const Pipe pipe : {Pipe::v, Pipe::mte2, Pipe::mte3}) {
    in_pipe_order(pipe, [&ordering, pipe, known](bool) {
      ordering.learn(pipe, known);
      return true;
    });
  }
}

void FrontEnd::barrier(const Sync& sync, const Place& place) {
  add_sync_ticket(sync.pipe == Pipe::all ? TicketKind::drain : TicketKind::barrier, sync, place);
  if (sync.pipe == Pipe::all) return drain();
  in_pipe_order(sync.pipe, [this, pipe = sync.pipe](bool) {
    races_.ordering().barrier(pipe);
    return true;
  });
}

void FrontEnd::drain() {
  while (any_held_) wait_for_pipeline();
  races_.ordering().drain();
}

void FrontEnd::meet_other_cores(Sync sync, const Place& place) {
  checks::CrossCoreRaces& cross_core = environment_.cross_core;
  const uint32_t block = context_.block;
  if (sync.kind == SyncKind::sync_all && sync.id <= 0) sync.id = context_.blocks;
  add_sync_ticket(sync.kind == SyncKind::sync_all ? TicketKind::sync_all
                  : sync.kind == SyncKind::signal ? TicketKind::signal
                                                  : TicketKind::await,
                  sync, place);
  if (sync.kind == SyncKind::await) {
    // Work already issued goes on, and knows nothing of what the wait brings.
    races_.hand_over_global(cross_core, core_, block);
    wait_for_pipeline();
    return cross_core.take_signal(block, sync.id);
  }
  drain();
  races_.end_segment(cross_core, core_, block);
  if (sync.kind == SyncKind::signal) return cross_core.signal(block, sync.id);
  const auto meeting = cross_core.arrive(block, static_cast<uint32_t>(sync.id));
  wait_for_pipeline();
  cross_core.learn(block, *meeting);
}

void FrontEnd::synchronise_automatically(uint32_t source_pipes, const Place& place) {
  for (const Pipe source : {Pipe::s, Pipe::v, Pipe::mte2, Pipe::mte3}) {
    if ((source_pipes >> index(source) & 1) == 0) continue;
    const size_t first = batch_.tickets.size();
    if (source == place.pipe) {
      barrier({SyncKind::barrier, source}, this->place(place.origin, source, ++last_id_));
    } else {
      const checks::SyncRules::Route route = sync_rules_.route_automatic(source, place.pipe);
      release({SyncKind::set_flag, source, place.pipe, checks::kAutomaticFlagId},
              this->place(place.origin, source, ++last_id_), route.channel);
      acquire({SyncKind::wait_flag, source, place.pipe, checks::kAutomaticFlagId},
              this->place(place.origin, place.pipe, ++last_id_), route);
    }
    for (size_t i = first; i < batch_.tickets.size(); ++i) batch_.tickets[i].automatic = true;
  }
}

}  // namespace aivsim::machine
