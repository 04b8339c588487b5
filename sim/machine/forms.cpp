#include "sim/machine/forms.h"

namespace aivsim::machine {
namespace {

using events::Activity;

Activity activity_of(TicketKind kind) {
  switch (kind) {
    case TicketKind::work:
    case TicketKind::copy: return Activity::work;
    case TicketKind::state: return Activity::state;
    case TicketKind::release: return Activity::release;
    case TicketKind::acquire:
    case TicketKind::sync_all:
    case TicketKind::await: return Activity::acquire;
    default: return Activity::barrier;
  }
}

const char* name(isa::SyncKind kind) {
  constexpr const char* kNames[] = {"set_flag", "wait_flag", "barrier", "lock",
                                    "unlock",   "sync_all",  "signal",  "await"};
  return kNames[static_cast<int>(kind)];
}

}  // namespace

Form Forms::make(const isa::Origin& origin, const char* name, Demand demand) {
  return {demand,
          {.name = name,
           .origin = origin,
           .pipe = demand.pipe,
           .activity = activity_of(demand.kind),
           .sync = {},
           .dispatch_cycles = demand.dispatch_cycles,
           .instructions = demand.instructions,
           .bank_conflict_cycles = demand.bank_conflicts}};
}

const Form& Forms::add(const isa::Origin& origin, const isa::Sync& sync, bool automatic, const Demand& demand) {
  const Form form = make(origin, name(sync.kind), demand);
  form.event.sync = sync;
  form.event.automatic = automatic;
  return syncs_.add(key_of(origin, sync, automatic), form);
}

}  // namespace aivsim::machine
