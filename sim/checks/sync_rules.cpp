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

uint16_t channel_of(const isa::Sync& sync) {
  const auto id = static_cast<uint32_t>(sync.id);
  if (sync.kind == SyncKind::lock || sync.kind == SyncKind::unlock) return mutex_channel(id);
  return sync.kind <= SyncKind::wait_flag ? flag_channel(sync.pipe, sync.target, id) : 0;
}

void SyncRules::begin_block(uint32_t block) {
  block_ = block;
  uses_.fill({});
}

bool SyncRules::admit(isa::Sync& sync, const Place& place) {
  if (sync.kind == SyncKind::barrier) return admit_barrier(sync, place);
  if (sync.kind <= SyncKind::wait_flag) return admit_flag(sync, place);
  if (!has_pipe(sync.pipe, place)) return false;
  cut_id(sync, isa::kMutexIds, place);
  return true;
}

bool SyncRules::refuse(const Place& place, const std::string& message, const char* repair) {
  findings_.add(FindingKind::flag, Severity::error, {place}, [&] { return Explanation{message, repair}; });
  return false;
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

bool SyncRules::admit_barrier(const isa::Sync& sync, const Place& place) {
  if (sync.pipe != Pipe::all && !has_pipe(sync.pipe, place)) return false;
  if (sync.pipe == Pipe::s) return refuse(place, "there is no barrier on pipe S, which orders itself", "remove it");
  if (sync.pipe == Pipe::v && generation_ == isa::Generation::a950) {
    return refuse(place, "the 950 has no barrier on pipe V, which orders itself",
                  "remove it, or keep it for the A2 alone");
  }
  return true;
}

bool SyncRules::admit_flag(isa::Sync& sync, const Place& place) {
  if (!has_pipe(sync.pipe, place) || !has_pipe(sync.target, place)) return false;
  if (sync.pipe == sync.target) {
    if (sync.kind == SyncKind::wait_flag) return false;
    return refuse(place,
                  fmt::format("a flag from {0} to {0} is an illegal pair of pipes, and can hang", name(sync.pipe)),
                  "use a barrier within a pipe; the 950's V needs none");
  }
  cut_id(sync, isa::kFlagIds, place);
  return true;
}

// Both sets are kept, so that the run goes on and this is the one finding.
void SyncRules::report_second_set(Uses& uses, SyncUse set) {
  findings_.add(FindingKind::flag, Severity::error, {place(uses.last), place(set)}, [&] {
    return Explanation{
        fmt::format("{} is set twice with no wait between; it is one bit, so the device can lose a set and hang",
                    describe_channel(set.event->sync)),
        "wait for it before setting it again, or use another id"};
  });
  uses.was_reported = true;
}

void SyncRules::report_held(const Uses& uses, SyncUse use) {
  const isa::Sync& sync = use.event->sync;
  findings_.add(FindingKind::flag, Severity::error, {place(uses.last), place(use)}, [&] {
    return Explanation{
        fmt::format("{} is {} on {} while {} holds it", describe_channel(sync),
                    sync.kind == SyncKind::lock ? "locked" : "unlocked", name(sync.pipe), name(uses.last.event->pipe)),
        "let locks and unlocks alternate, each pair on one pipe"};
  });
}

void SyncRules::report_not_held(SyncUse unlock) {
  refuse(place(unlock), fmt::format("{} is unlocked without being locked", describe_channel(unlock.event->sync)),
         "lock it first, on the same pipe");
}

void SyncRules::end_block() {
  for (uint32_t channel = 0; channel < kChannels; ++channel) {
    const Uses& uses = uses_[channel];
    const bool is_mutex = channel >= kFlagChannels;
    if (uses.was_reported || (is_mutex ? uses.acquires <= uses.releases : uses.releases <= uses.acquires)) continue;
    findings_.add(FindingKind::flag, Severity::error, {place(uses.last)}, [&] {
      return Explanation{fmt::format("{} is still {} when the kernel ends, and stays so for the next kernel",
                                     describe_channel(uses.last.event->sync), is_mutex ? "locked" : "set"),
                         is_mutex ? "unlock it" : "wait for it before returning"};
    });
  }
}

}  // namespace aivsim::checks
