#include "sim/checks/sync_rules.h"

#include <fmt/format.h>

namespace aivsim::checks {
namespace {

using events::Explanation;
using events::FindingKind;
using events::Place;
using events::Severity;
using isa::Pipe;
using isa::SyncKind;

}  // namespace

std::string describe_channel(const isa::Sync& sync) {
  if (sync.kind == SyncKind::lock || sync.kind == SyncKind::unlock) return fmt::format("mutex {}", sync.id);
  if (sync.id == kAutomaticFlagId)
    return fmt::format("the compiler's flag from {} to {}", name(sync.pipe), name(sync.target));
  return fmt::format("flag {} from {} to {}", sync.id, name(sync.pipe), name(sync.target));
}

std::optional<SyncRules::Route> SyncRules::route(isa::Sync& sync, const Place& place) {
  if (sync.kind == SyncKind::barrier) return route_barrier(sync, place);
  return sync.kind == SyncKind::set_flag || sync.kind == SyncKind::wait_flag ? route_flag(sync, place)
                                                                             : route_mutex(sync, place);
}

SyncRules::Route SyncRules::route_automatic(Pipe source, Pipe target) {
  const uint16_t channel = flag_channel(source, target, kAutomaticFlagId);
  ++uses_[channel].releases;
  return {channel, uses_[channel].acquires++};
}

std::nullopt_t SyncRules::refuse(const Place& place, const char* message, const char* repair) {
  findings_.add(FindingKind::flag, Severity::error, {place}, [&] { return Explanation{message, repair}; });
  return std::nullopt;
}

bool SyncRules::has_pipe(Pipe pipe, const Place& place) {
  if (index(pipe) < isa::kPipeCount) return true;
  findings_.add(FindingKind::flag, Severity::error, {place}, [&] {
    return Explanation{pipe == Pipe::all
                           ? "a flag or mutex names one pipe, not ALL"
                           : fmt::format("pipe {} belongs to the cube core; on a vector core this hangs", name(pipe)),
                       "use S, V, MTE2 or MTE3"};
  });
  return false;
}

void SyncRules::cut_id(isa::Sync& sync, uint32_t ids, const Place& place) {
  const int64_t given = sync.id;
  sync.id &= ids - 1;
  if (sync.id == given) return;
  findings_.add(FindingKind::truncation, Severity::error, {place}, [&] {
    return Explanation{fmt::format("the id is {}, but its field keeps {}", given, sync.id),
                       fmt::format("use ids 0 to {}", ids - 1)};
  });
}

std::optional<SyncRules::Route> SyncRules::route_barrier(const isa::Sync& sync, const Place& place) {
  if (sync.pipe != Pipe::all && !has_pipe(sync.pipe, place)) return std::nullopt;
  if (sync.pipe == Pipe::s) return refuse(place, "there is no barrier on pipe S, which orders itself", "remove it");
  if (sync.pipe == Pipe::v && generation_ == isa::Generation::a950) {
    return refuse(place, "the 950 has no barrier on pipe V, which orders itself",
                  "remove it, or keep it for the A2 alone");
  }
  return Route{};
}

std::optional<SyncRules::Route> SyncRules::route_flag(isa::Sync& sync, const Place& place) {
  if (!has_pipe(sync.pipe, place) || !has_pipe(sync.target, place)) return std::nullopt;
  if (sync.pipe == sync.target) {
    if (sync.kind == SyncKind::wait_flag) return std::nullopt;
    return refuse(
        place, fmt::format("a flag from {0} to {0} is an illegal pair of pipes, and can hang", name(sync.pipe)).c_str(),
        "use a barrier within a pipe; the 950's V needs none");
  }
  cut_id(sync, isa::kFlagIds, place);
  const uint16_t channel = flag_channel(sync.pipe, sync.target, static_cast<uint32_t>(sync.id));
  Use& use = uses_[channel];
  if (sync.kind == SyncKind::wait_flag) return Route{channel, use.acquires++};
  if (use.releases > use.acquires) {
    findings_.add(FindingKind::flag, Severity::error, {use.last, place}, [&] {
      return Explanation{
          fmt::format("{} is set twice with no wait between; it is one bit, so the device can lose a set and hang",
                      describe_channel(sync)),
          "wait for it before setting it again, or use another id"};
    });
    // Both sets are kept, so that the run goes on and this is the one finding.
    use.was_reported = true;
  }
  ++use.releases;
  use.last = place;
  use.last_sync = sync;
  return Route{channel};
}

std::optional<SyncRules::Route> SyncRules::route_mutex(isa::Sync& sync, const Place& place) {
  if (!has_pipe(sync.pipe, place)) return std::nullopt;
  cut_id(sync, isa::kMutexIds, place);
  const uint16_t channel = mutex_channel(static_cast<uint32_t>(sync.id));
  Use& use = uses_[channel];
  const bool held = use.acquires > use.releases;
  if (sync.kind == SyncKind::unlock && !held) {
    return refuse(place, fmt::format("{} is unlocked without being locked", describe_channel(sync)).c_str(),
                  "lock it first, on the same pipe");
  }
  if (held && (sync.kind == SyncKind::lock || use.last_sync.pipe != sync.pipe)) {
    findings_.add(FindingKind::flag, Severity::error, {use.last, place}, [&] {
      return Explanation{
          fmt::format("{} is {} on {} while {} holds it", describe_channel(sync),
                      sync.kind == SyncKind::lock ? "locked" : "unlocked", name(sync.pipe), name(use.last_sync.pipe)),
          "let locks and unlocks alternate, each pair on one pipe"};
    });
    if (sync.kind == SyncKind::lock) return std::nullopt;
  }
  if (sync.kind == SyncKind::unlock) {
    ++use.releases;
    return Route{channel};
  }
  use.last = place;
  use.last_sync = sync;
  const uint32_t earlier_locks = use.acquires++;
  return Route{channel, earlier_locks - 1, earlier_locks > 0};
}

void SyncRules::end_block() {
  for (uint32_t channel = 0; channel < kChannels; ++channel) {
    const Use& use = uses_[channel];
    const bool is_mutex = channel >= kFlagChannels;
    if (use.was_reported || (is_mutex ? use.acquires <= use.releases : use.releases <= use.acquires)) continue;
    findings_.add(FindingKind::flag, Severity::error, {use.last}, [&] {
      return Explanation{fmt::format("{} is still {} when the kernel ends, and stays so for the next kernel",
                                     describe_channel(use.last_sync), is_mutex ? "locked" : "set"),
                         is_mutex ? "unlock it" : "wait for it before returning"};
    });
  }
}

}  // namespace aivsim::checks
