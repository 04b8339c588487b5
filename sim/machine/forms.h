// Makes each Form once. There are no more of them than lines of source times the different costs that a line has had.
#pragma once

#include "sim/machine/ticket.h"
#include "sim/timing/memo.h"

namespace aivsim::machine {

inline uint64_t address_of(const char* literal) { return reinterpret_cast<uintptr_t>(literal); }

class Forms {
 public:
  [[gnu::always_inline]] const Form& of(const isa::Origin& origin, const char* name, const Demand& demand) {
    using timing::two_words;
    const decltype(others_)::Key key{
        address_of(origin.file),
        address_of(origin.call),
        two_words(origin.line, timing::packed_bytes(origin.auto_sync, demand.kind, demand.pipe, demand.use)),
        address_of(name),
        two_words(demand.dispatch_cycles, demand.lead_cycles),
        two_words(demand.occupancy, demand.latency),
        two_words(demand.bank_conflicts, demand.instructions),
        two_words(demand.transfers, demand.channel)};
    const Form* known = others_.find(key);
    return known != nullptr ? *known : others_.add(key, make(origin, name, demand));
  }

  // Synchronisation is known by the instruction itself, so that a legal one is validated only once. Null if it is new.
  [[gnu::always_inline]] const Form* find(const isa::Origin& origin, const isa::Sync& sync, bool automatic) const {
    return syncs_.find(key_of(origin, sync, automatic));
  }
  const Form& add(const isa::Origin& origin, const isa::Sync& sync, bool automatic, const Demand& demand);

 private:
  using SyncMemo = timing::Memo<5, Form>;

  [[gnu::always_inline]] static SyncMemo::Key key_of(const isa::Origin& origin, const isa::Sync& sync, bool automatic) {
    return {address_of(origin.file), address_of(origin.call),
            timing::two_words(origin.line, timing::packed_bytes(origin.auto_sync, automatic)),
            timing::packed_bytes(sync.kind, 0, sync.pipe, 0, sync.target), static_cast<uint64_t>(sync.id)};
  }
  static Form make(const isa::Origin& origin, const char* name, Demand demand);

  SyncMemo syncs_{SyncMemo::kUnlimited};
  timing::Memo<8, Form> others_{SyncMemo::kUnlimited};
};

}  // namespace aivsim::machine
