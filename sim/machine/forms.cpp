#include "sim/machine/forms.h"

#include "sim/checks/channels.h"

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

// A flag goes to one pipe. Any may be next in line for a mutex.
uint32_t partners_of(const Demand& demand) {
  const uint32_t others = (bit(isa::Pipe::v) | bit(isa::Pipe::mte2) | bit(isa::Pipe::mte3)) & ~bit(demand.pipe);
  return demand.channel < checks::kFlagChannels ? bit(checks::flag_target(demand.channel)) & others : others;
}

}  // namespace

const Form& Forms::of(const isa::Origin& origin, const char* name, const Demand& demand, const isa::Sync& sync,
                      bool automatic) {
  using timing::packed_bytes, timing::two_words;
  const auto& [kind, pipe, use, channel, dispatch, lead, occupancy, latency, conflicts, instructions, transfers] =
      demand;
  const decltype(all_)::Key key{line_word(origin),
                                address_of(origin.call),
                                address_of(origin.file),
                                address_of(name),
                                packed_bytes(kind, pipe, use, sync.kind, sync.pipe, sync.target, automatic),
                                two_words(dispatch, lead),
                                two_words(occupancy, latency),
                                two_words(conflicts, instructions),
                                two_words(transfers, channel),
                                static_cast<uint64_t>(sync.id)};
  if (const Form* known = all_.find([&] { return key; })) return *known;
  return all_.add(key, {demand,
                        partners_of(demand),
                        {.name = name,
                         .origin = origin,
                         .pipe = pipe,
                         .activity = activity_of(kind),
                         .automatic = automatic,
                         .sync = sync,
                         .form = ++made_,
                         .dispatch_cycles = dispatch,
                         .instructions = instructions,
                         .bank_conflict_cycles = conflicts}});
}

}  // namespace aivsim::machine
