#include "sim/machine/deadlock.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/checks/sync_rules.h"

namespace aivsim::machine {
namespace {

// "0-3, 7"
template <typename Predicate>
std::string list_blocks(uint32_t blocks, Predicate chosen) {
  std::string text;
  for (uint32_t first = 0; first < blocks; ++first) {
    if (!chosen(first)) continue;
    uint32_t last = first;
    while (last + 1 < blocks && chosen(last + 1)) ++last;
    text += (text.empty() ? "" : ", ") + (last == first ? std::to_string(first) : fmt::format("{}-{}", first, last));
    first = last;
  }
  return text;
}

bool at_sync_all(const StuckCore& core) {
  return core.stalls.size() == 1 && core.stalls.front().ticket.form->kind == TicketKind::sync_all;
}

std::string describe_meeting(const events::Executed& meeting, const std::vector<StuckCore>& stuck,
                             const LaunchState& launch) {
  enum Fate : uint8_t { arrived, elsewhere, finished, unstarted };
  std::vector<Fate> fates(launch.request.blocks, unstarted);
  std::fill_n(fates.begin(), launch.next_block, finished);
  for (const StuckCore& core : stuck) fates[core.block] = at_sync_all(core) ? arrived : elsewhere;
  std::string text =
      fmt::format("{} at line {} waits for {} blocks", meeting.origin.call, meeting.origin.line, meeting.sync.id);
  constexpr const char* kPhrases[] = {"arrived", "stuck elsewhere", "finished without it",
                                      "never started, for want of a free core"};
  for (const Fate fate : {arrived, elsewhere, finished, unstarted}) {
    const std::string blocks = list_blocks(launch.request.blocks, [&](uint32_t block) { return fates[block] == fate; });
    if (!blocks.empty()) text += fmt::format("; {}: {}", kPhrases[fate], blocks);
  }
  return text;
}

std::string describe_wait(const Pipeline::Stall& stall) {
  const Form& form = *stall.ticket.form;
  const isa::Sync& sync = form.event.sync;
  const std::string pipe = fmt::format("{} waits at line {}", name(form.pipe), form.origin().line);
  if (form.kind == TicketKind::await) return pipe + " for a signal from another core";
  if (form.kind != TicketKind::acquire) return pipe + " for the other pipes";
  if (sync.kind == isa::SyncKind::lock)
    return fmt::format("{} for {}, whose holder is stuck", pipe, checks::describe_channel(sync));
  const std::string last =
      stall.releases > 0 ? fmt::format(", the last set at line {}", stall.last_release->origin().line) : "";
  return fmt::format("{} for {} (sets: {}, waits: {}{})", pipe, checks::describe_channel(sync), stall.releases,
                     stall.ticket.amount + 1, last);
}

}  // namespace

void report_deadlock(const std::vector<StuckCore>& stuck, const LaunchState& launch, events::Findings& findings) {
  for (const StuckCore& core : stuck) {
    // In program order: the first wait is the likeliest cause of the others.
    std::vector<Pipeline::Stall> stalls = core.stalls;
    std::ranges::sort(stalls, {}, [](const Pipeline::Stall& stall) { return stall.ticket.id; });
    std::vector<events::Place> places;
    places.reserve(stalls.size());
    for (const Pipeline::Stall& stall : stalls)
      places.push_back({stall.ticket.form->origin(), core.core, core.block, stall.ticket.form->pipe, stall.ticket.id});
    findings.add(events::FindingKind::deadlock, events::Severity::error, places, [&] {
      if (at_sync_all(core)) {
        return events::Explanation{describe_meeting(stalls.front().ticket.form->event, stuck, launch),
                                   "let every block reach it, and launch no more blocks than there are cores"};
      }
      std::string message = fmt::format("core {} can never go on", core.core);
      for (const Pipeline::Stall& stall : stalls)
        message += (&stall == &stalls.front() ? ": " : "; ") + describe_wait(stall);
      return events::Explanation{message, "give every wait one set, on every path through the kernel"};
    });
  }
}

}  // namespace aivsim::machine
