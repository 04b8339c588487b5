#include "sim/explain/recording.h"

#include <utility>

#include "sim/checks/sync_rules.h"

namespace aivsim::explain {
namespace {

using isa::SyncKind;

// A vector function may have any number; one that finds no room is known only by its times.
constexpr size_t kRecordedAccesses = 8 * kRecordedInstructions;
// Past these, room is made for all at once: pages cost nothing until they are used, and growing would copy them.
constexpr size_t kFewInstructions = 256;

bool uses_channel(const Executed& event) {
  return (event.activity == Activity::release || event.activity == Activity::acquire) &&
         event.sync.kind < SyncKind::sync_all;
}

// The n-th wait takes the n-th set, and a lock follows the unlock before it.
void pair_releases(std::vector<Step>& steps) {
  struct Uses {
    std::vector<Index> releases, acquires;
  };
  std::map<std::pair<uint32_t, uint16_t>, Uses> channels;
  for (Index index = 0; index < std::ssize(steps); ++index) {
    const Executed& event = steps[index].event;
    if (!uses_channel(event)) continue;
    const bool is_mutex = event.sync.kind >= SyncKind::lock;
    Uses& uses = channels[{event.block, checks::channel_of(event.sync)}];
    if (is_mutex && uses.releases.empty()) uses.releases.push_back(kNone);
    (event.activity == Activity::release ? uses.releases : uses.acquires).push_back(index);
  }
  for (const auto& [channel, uses] : channels) {
    for (size_t turn = 0; turn < std::min(uses.releases.size(), uses.acquires.size()); ++turn) {
      Step& acquire = steps[uses.acquires[turn]];
      const Index release = uses.releases[turn];
      if (release != kNone && steps[release].event.pipe != acquire.event.pipe) acquire.release = release;
    }
  }
}

void link_pipes(std::vector<Step>& steps) {
  IndexByPipe last = kNoneByPipe, last_work = kNoneByPipe;
  for (Index position = 0; position < std::ssize(steps); ++position) {
    Step& step = steps[position];
    step.previous = std::exchange(last[index(step.event.pipe)], position);
    step.last_work = last_work;
    if (step.event.activity == Activity::work) last_work[index(step.event.pipe)] = position;
  }
}

}  // namespace

const semantics::Region* Step::region_in(isa::MemorySpace space) const {
  const auto found = std::ranges::find(accesses, space, &semantics::Access::space);
  return found != accesses.end() ? &found->region : nullptr;
}

uint32_t Recorder::find_line(const Executed& event) {
  const isa::Origin& origin = event.origin;
  const bool waits = event.activity == Activity::acquire && uses_channel(event);
  const Key key{origin.file,
                origin.line,
                origin.call,
                event.name,
                event.pipe,
                waits ? event.sync.pipe : Pipe::all,
                waits ? event.sync.id : 0};
  const auto [place, is_new] = line_indices_.emplace(key, lines_.size());
  if (is_new) {
    lines_.push_back({.file = origin.file,
                      .line = origin.line,
                      .call = origin.call,
                      .instruction = event.name,
                      .pipe = event.pipe,
                      .waits_for = waits ? checks::describe_channel(event.sync) : ""});
  }
  return place->second;
}

inline uint32_t Recorder::line_of(const Executed& event) {
  constexpr uint32_t kUnknown = ~0U;
  if (event.form >= lines_by_form_.size()) lines_by_form_.resize(event.form + 1, kUnknown);
  uint32_t& line = lines_by_form_[event.form];
  return line != kUnknown ? line : line = find_line(event);
}

void Recorder::executed(const Executed& event) {
  const uint32_t line = line_of(event), pipe = index(event.pipe);
  report::LineFigures& figures = lines_[line];
  ++figures.count;
  figures.bytes += event.bytes;
  add_dispatch(event, figures.dispatch);
  accounts_[pipe].add(event, figures.cycles, lines_[last_work_lines_[pipe]].cycles);
  if (event.activity == Activity::work) last_work_lines_[pipe] = line;

  if (instructions_ == kFewInstructions) events_.reserve(2 * kRecordedInstructions);
  if (instructions_++ < kRecordedInstructions) last_id_ = std::max(last_id_, event.id);
  if (event.id <= last_id_) events_.emplace_back(event, line);
}

void Recorder::accessed(const events::Accessed& event) {
  if (instructions_ >= kRecordedInstructions && event.id > last_id_) return;
  if (accesses_.size() + event.accesses.size() > kRecordedAccesses) return;
  touches_.push_back({event.id, accesses_.size(), event.accesses.size(), std::nullopt, event.bypass_l2});
  accesses_.insert(accesses_.end(), event.accesses.begin(), event.accesses.end());
  if (event.vector == nullptr) return;
  touches_.back().vector = vectors_.size();
  vectors_.push_back({*event.vector, *event.lanes});
}

void Recorder::attach_accesses(std::vector<Step>& steps) {
  std::ranges::sort(touches_, {}, &Touch::id);
  for (Step& step : steps) {
    if (step.event.activity != Activity::work) continue;
    const auto touch = std::ranges::lower_bound(touches_, step.event.id, {}, &Touch::id);
    if (touch == touches_.end() || touch->id != step.event.id) continue;
    step.accesses = std::span(accesses_).subspan(touch->first_access, touch->accesses);
    step.vector = touch->vector ? &vectors_[*touch->vector] : nullptr;
    step.bypass_l2 = touch->bypass_l2;
  }
}

Recording Recorder::finish(Cycle start, Cycle end) {
  Recording recording{{}, {}, instructions_, start};
  if (lines_.empty()) return recording;
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    accounts_[pipe].close(static_cast<Pipe>(pipe), end, lines_[last_work_lines_[pipe]].cycles);
  }
  std::vector<uint32_t> sorted_places(lines_.size());
  for (const auto& [key, line] : line_indices_) {
    sorted_places[line] = static_cast<uint32_t>(recording.lines.size());
    recording.lines.push_back(lines_[line]);
  }

  // The compiler's synchronisation has later ids than the instruction that it comes before, so time decides.
  std::vector<std::tuple<Cycle, bool, events::InstructionId, uint32_t>> order;
  order.reserve(events_.size());
  for (const auto& [event, line] : events_) {
    order.emplace_back(event.dispatched, event.dispatch_cycles == 0, event.id, order.size());
  }
  std::ranges::sort(order);
  recording.steps.reserve(order.size());
  for (const auto& entry : order) {
    const auto& [event, line] = events_[std::get<3>(entry)];
    recording.steps.push_back({event, sorted_places[line]});
  }
  link_pipes(recording.steps);
  pair_releases(recording.steps);
  attach_accesses(recording.steps);
  return recording;
}

}  // namespace aivsim::explain
