// Flags, mutexes, barriers and waits for other cores.
#include <fmt/format.h>

#include "sim/machine/front_end.h"

namespace aivsim::machine {
namespace {

using events::InstructionId;
using events::Place;
using isa::Pipe;
using isa::Sync;
using isa::SyncKind;

const char* name(SyncKind kind) {
  constexpr const char* kNames[] = {"set_flag", "wait_flag", "barrier", "lock",
                                    "unlock",   "sync_all",  "signal",  "await"};
  return kNames[static_cast<int>(kind)];
}

Forms::Words words_of(const Sync& sync, bool automatic) {
  return {timing::packed_bytes(sync.kind, sync.pipe, sync.target, automatic), static_cast<uint64_t>(sync.id)};
}

TicketKind ticket_kind(const Sync& sync) {
  switch (sync.kind) {
    case SyncKind::set_flag:
    case SyncKind::unlock: return TicketKind::release;
    case SyncKind::wait_flag:
    case SyncKind::lock: return TicketKind::acquire;
    case SyncKind::barrier: return sync.pipe == Pipe::all ? TicketKind::drain : TicketKind::barrier;
    case SyncKind::sync_all: return TicketKind::sync_all;
    case SyncKind::signal: return TicketKind::signal;
    default: return TicketKind::await;
  }
}

config::Use use_of(SyncKind kind) {
  if (kind >= SyncKind::sync_all) return config::Use::cross_core;
  return kind == SyncKind::barrier ? config::Use::barrier : config::Use::flag;
}

Pipe queue_of(const Sync& sync) {
  const Pipe pipe = sync.kind == SyncKind::wait_flag ? sync.target : sync.pipe;
  return sync.kind < SyncKind::sync_all && index(pipe) < isa::kPipeCount ? pipe : Pipe::s;
}

}  // namespace

inline void FrontEnd::release(const Form& form, InstructionId id) {
  add_ticket(form, id, 0);
  in_pipe_order(form.pipe, [this, &form](bool) {
    races_.ordering().release(form.pipe, form.channel);
    return true;
  });
  if (any_held_) run_held();
}

inline void FrontEnd::acquire(const Form& form, InstructionId id, uint64_t turn) {
  add_ticket(form, id, turn);
  if (turn == checks::kNoTurn) return;
  if (form.pipe == Pipe::s) return acquire_on_scalar_unit(form.channel, turn);
  in_pipe_order(form.pipe,
                [this, &form, turn](bool) { return races_.ordering().acquire(form.pipe, form.channel, turn); });
}

inline void FrontEnd::barrier(const Form& form, InstructionId id) {
  add_ticket(form, id, 0);
  if (form.kind == TicketKind::drain) return drain();
  in_pipe_order(form.pipe, [this, pipe = form.pipe](bool) {
    races_.ordering().barrier(pipe);
    return true;
  });
}

[[gnu::always_inline]] inline void FrontEnd::synchronise(const Form& form) {
  const checks::SyncUse use{&form.event, ++last_id_};
  const SyncKind kind = form.event.sync.kind;
  if ((kind == SyncKind::wait_flag || kind == SyncKind::barrier) && !form.event.automatic)
    races_.note_wait(form.pipe, use);
  if (kind == SyncKind::set_flag) {
    sync_rules_.set_flag(form.channel, use);
    release(form, use.id);
  } else if (kind == SyncKind::wait_flag) {
    acquire(form, use.id, sync_rules_.wait_flag(form.channel));
  } else if (kind == SyncKind::barrier) {
    barrier(form, use.id);
  } else if (kind == SyncKind::lock) {
    if (const std::optional<uint64_t> turn = sync_rules_.lock(form.channel, use)) acquire(form, use.id, *turn);
  } else if (kind == SyncKind::unlock) {
    if (sync_rules_.unlock(form.channel, use)) release(form, use.id);
  } else {
    meet_other_cores(form, use.id);
  }
}

void FrontEnd::issue(const Sync& instruction, const isa::Origin& origin) {
  if (environment_.omit_sync && environment_.omit_sync(instruction, origin)) return;
  make_room();
  const Form* form = environment_.forms.find(origin, [&instruction] { return words_of(instruction, false); });
  if (form == nullptr) form = admit(instruction, origin);
  if (form == nullptr) return;
  last_origin_ = &form->origin();
  synchronise(*form);
}

// Null if the instruction is illegal.
const Form* FrontEnd::admit(Sync sync, const isa::Origin& origin) {
  note_origin(origin);
  if (sync.kind == SyncKind::sync_all && sync.id <= 0) sync.id = context_.blocks;
  if (sync.kind >= SyncKind::sync_all) return &form_of(sync, origin, false);
  if (sync.kind >= SyncKind::lock && chip_.generation == isa::Generation::a2)
    refuse(origin, fmt::format("{} needs a mutex, and the {} has none", origin.call, chip_.name));
  if (sync_rules_.admit(sync, place(origin, queue_of(sync), last_id_ + 1))) return &form_of(sync, origin, false);
  ++last_id_;
  return nullptr;
}

const Form& FrontEnd::form_of(const Sync& sync, const isa::Origin& origin, bool automatic) {
  Forms& forms = environment_.forms;
  if (const Form* known = forms.find(origin, [&] { return words_of(sync, automatic); })) return *known;
  const Demand demand{.kind = ticket_kind(sync),
                      .pipe = queue_of(sync),
                      .use = use_of(sync.kind),
                      .channel = checks::channel_of(sync),
                      .dispatch_cycles = chip_.scalar.sync_dispatch_cycles};
  return forms.remember(origin, words_of(sync, automatic), forms.of(origin, name(sync.kind), demand, sync, automatic));
}

void FrontEnd::acquire_on_scalar_unit(uint16_t channel, uint64_t turn) {
  checks::Ordering& ordering = races_.ordering();
  // Only the scalar unit could issue the missing set, so it waits for ever.
  while (!ordering.acquire(Pipe::s, channel, turn)) wait_for_pipeline();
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

void FrontEnd::drain() {
  while (any_held_) wait_for_pipeline();
  races_.ordering().drain();
}

void FrontEnd::meet_other_cores(const Form& form, InstructionId id) {
  checks::CrossCoreRaces& cross_core = environment_.cross_core;
  const Sync& sync = form.event.sync;
  const uint32_t block = context_.block;
  add_ticket(form, id, 0);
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
    const auto insert = [&](const Sync& sync) { synchronise(form_of(sync, place.origin, true)); };
    if (source == place.pipe) {
      insert({SyncKind::barrier, source});
    } else {
      for (const SyncKind kind : {SyncKind::set_flag, SyncKind::wait_flag})
        insert({kind, source, place.pipe, checks::kAutomaticFlagId});
    }
  }
}

}  // namespace aivsim::machine
