#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sim/events/events.h"

namespace aivsim::machine {

// When cores that wait for each other may go on.
class Rendezvous {
 public:
  explicit Rendezvous(uint32_t latency) : latency_(latency) {}

  void reset() { *this = Rendezvous(latency_); }

  void arrive(uint32_t core, uint32_t parties, events::Cycle time) {
    waiting_.push_back(core);
    latest_ = std::max(latest_, time);
    if (waiting_.size() < parties) return;
    for (const uint32_t party : std::exchange(waiting_, {})) released_[party] = latest_ + latency_;
    changed_ = true;
  }

  std::optional<events::Cycle> take_release(uint32_t core) {
    const auto release = released_.extract(core);
    return release ? std::optional(release.mapped()) : std::nullopt;
  }

  void signal(int64_t counter, events::Cycle time) {
    signals_[counter].push_back(time + latency_);
    changed_ = true;
  }

  std::optional<events::Cycle> take_signal(int64_t counter) {
    std::deque<events::Cycle>& times = signals_[counter];
    if (times.empty()) return std::nullopt;
    const events::Cycle time = times.front();
    times.pop_front();
    return time;
  }

  // Whether some core may have been let go since the last call.
  bool take_change() { return std::exchange(changed_, false); }

 private:
  uint32_t latency_;
  std::vector<uint32_t> waiting_;
  events::Cycle latest_ = 0;
  std::map<uint32_t, events::Cycle> released_;
  std::map<int64_t, std::deque<events::Cycle>> signals_;
  bool changed_ = false;
};

}  // namespace aivsim::machine
