// The rules for using flags, mutexes and barriers, applied in program order.
#pragma once

#include <array>
#include <optional>

#include "sim/checks/channels.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

// "flag MTE2 to V, id 0", or "mutex 3".
std::string describe_channel(const isa::Sync& sync);

class SyncRules {
 public:
  struct Route {
    uint16_t channel = 0;
    uint32_t turn = 0;  // of an acquire
    bool waits = true;  // the first lock of a mutex has nothing to wait for
  };

  SyncRules(isa::Generation generation, events::Findings& findings) : generation_(generation), findings_(findings) {}

  // Cuts the id to its field. Nothing if the instruction is illegal, which is reported.
  std::optional<Route> route(isa::Sync& sync, const events::Place& place);
  Route route_automatic(isa::Pipe source, isa::Pipe target);

  // Reports what is left up or locked.
  void end_block();
  void reset() { uses_.fill({}); }

 private:
  struct Use {
    uint32_t releases = 0, acquires = 0;
    bool was_reported = false;
    isa::Sync last_sync;
    events::Place last;  // the latest set, or lock
  };

  bool has_pipe(isa::Pipe pipe, const events::Place& place);
  void cut_id(isa::Sync& sync, uint32_t ids, const events::Place& place);
  std::optional<Route> route_barrier(const isa::Sync& sync, const events::Place& place);
  std::optional<Route> route_flag(isa::Sync& sync, const events::Place& place);
  std::optional<Route> route_mutex(isa::Sync& sync, const events::Place& place);
  std::nullopt_t refuse(const events::Place& place, const char* message, const char* repair);

  isa::Generation generation_;
  events::Findings& findings_;
  std::array<Use, kChannels> uses_;
};

}  // namespace aivsim::checks
