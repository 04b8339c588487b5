// The rules for using flags, mutexes and barriers, applied in program order.
#pragma once

#include <array>
#include <optional>

#include "sim/checks/channels.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

// "flag MTE2 to V, id 0", or "mutex 3".
std::string describe_channel(const isa::Sync& sync);

// 0 for a barrier.
uint16_t channel_of(const isa::Sync& sync);

// An instruction of the core, in less room than a Place. What `event` points to lasts as long as the device.
struct SyncUse {
  const events::Executed* event = nullptr;
  events::InstructionId id = 0;
};

class SyncRules {
 public:
  SyncRules(isa::Generation generation, uint32_t core, events::Findings& findings)
      : generation_(generation), core_(core), findings_(findings) {}

  void begin_block(uint32_t block);
  // Reports what is left up or locked.
  void end_block();

  // Whether the instruction is legal anywhere in a program; if not, that is reported. Cuts the id to its field.
  bool admit(isa::Sync& sync, const events::Place& place);

  // These take admitted instructions. An acquire gets its turn at the channel.
  void set_flag(uint16_t channel, SyncUse set) {
    Uses& uses = uses_[channel];
    if (uses.releases++ > uses.acquires) [[unlikely]]
      report_second_set(uses, set);
    uses.last = set;
  }
  uint64_t wait_flag(uint16_t channel) { return uses_[channel].acquires++; }
  // Nothing, or false, if the instruction is to be left out.
  std::optional<uint64_t> lock(uint16_t channel, SyncUse lock) {
    Uses& uses = uses_[channel];
    if (uses.acquires > uses.releases) [[unlikely]]
      return report_held(uses, lock), std::nullopt;
    uses.last = lock;
    static_assert(kNoTurn + 1 == 0);
    return uses.acquires++ - 1;
  }
  bool unlock(uint16_t channel, SyncUse unlock) {
    Uses& uses = uses_[channel];
    if (uses.acquires <= uses.releases) [[unlikely]]
      return report_not_held(unlock), false;
    if (uses.last.event->pipe != unlock.event->pipe) [[unlikely]]
      report_held(uses, unlock);
    ++uses.releases;
    return true;
  }

 private:
  struct Uses {
    uint64_t releases = 0, acquires = 0;
    SyncUse last;  // the latest set, or lock
    bool was_reported = false;
  };

  events::Place place(SyncUse use) const { return {use.event->origin, core_, block_, use.event->pipe, use.id}; }
  bool has_pipe(isa::Pipe pipe, const events::Place& place);
  void cut_id(isa::Sync& sync, uint32_t ids, const events::Place& place);
  bool admit_barrier(const isa::Sync& sync, const events::Place& place);
  bool admit_flag(isa::Sync& sync, const events::Place& place);
  bool refuse(const events::Place& place, const std::string& message, const char* repair);
  void report_second_set(Uses& uses, SyncUse set);
  void report_held(const Uses& uses, SyncUse use);
  void report_not_held(SyncUse unlock);

  isa::Generation generation_;
  uint32_t core_, block_ = 0;
  events::Findings& findings_;
  std::array<Uses, kChannels> uses_;
};

}  // namespace aivsim::checks
