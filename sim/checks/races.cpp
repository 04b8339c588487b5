#include "sim/checks/races.h"

#include <fmt/format.h>

#include "sim/checks/cross_core.h"

namespace aivsim::checks {
namespace {

using isa::Pipe;
using semantics::Access;
using semantics::AccessKind;

// The vendor's PTO compiler drops the V barrier after a producer of this many repeats.
constexpr uint32_t kLongProducerRepeats = 16;

bool is_long_producer(const Touches& touches) {
  return touches.vector != nullptr && touches.lanes->repeats >= kLongProducerRepeats &&
         info(touches.vector->operation.opcode).shape != isa::Shape::accumulating;
}

// As in x * x.
bool repeats_previous(const Touches& touches, size_t i) {
  const Access* access = &touches.accesses[i];
  return i > 0 && access[-1].region == access->region && access[-1].kind == access->kind &&
         access[-1].space == access->space;
}

// A byte of 1 for each pipe whose epoch is past what is known.
uint32_t pipes_ahead(Clock epochs, Clock known) {
  using Bytes = uint8_t __attribute__((vector_size(isa::kPipeCount)));
  return std::bit_cast<uint32_t>(__builtin_convertvector(epochs > known, Bytes)) & 0x01010101;
}

const char* verb(AccessKind kind) { return kind == AccessKind::read ? "reads" : "writes"; }
const char* noun(AccessKind kind) { return kind == AccessKind::read ? "read" : "write"; }

std::string repair_text(Pipe earlier, Pipe later, const isa::Origin& first, const isa::Origin& second) {
  const bool classic = second.auto_sync == isa::AutoSync::eligible;
  if (earlier == later) {
    return fmt::format(fmt::runtime(classic ? "put PipeBarrier<PIPE_{}>() before line {}"
                                            : "put pipe_barrier(PIPE_{}) before line {}"),
                       name(later), second.line);
  }
  return fmt::format(fmt::runtime(classic ? "put SetFlag<HardEvent::{0}_{1}>(id) after line {2}, and "
                                            "WaitFlag<HardEvent::{0}_{1}>(id) before line {3}"
                                          : "put set_flag(PIPE_{0}, PIPE_{1}, id) after line {2}, and "
                                            "wait_flag(PIPE_{0}, PIPE_{1}, id) before line {3}"),
                     name(earlier), name(later), first.line, second.line);
}

}  // namespace

struct Races::Conflict {
  const PastAccess& past;
  Pipe past_pipe;
  const Access& access;
  const isa::Origin& origin;
  semantics::Range bytes;

  // Why shipped kernels get away with it; null if they do not.
  const char* excuse(Pipe pipe) const {
    const bool after_read = past.kind == AccessKind::read;
    if (past_pipe == Pipe::s && after_read)
      return "a scalar read is normally over before the next instruction is issued";
    if (past_pipe != Pipe::v || pipe != Pipe::v) return nullptr;
    if (after_read) return "V normally reads its sources before a later instruction writes";
    return past.long_running && past.region == access.region ? "a long producer normally stays ahead of its consumer"
                                                             : nullptr;
  }
};

const Races::History* Races::history_of(const Allocation* allocation) const {
  for (const GlobalHistory& known : global_) {
    if (known.allocation == allocation) return known.history.get();
  }
  return nullptr;
}

template <typename Visit>
void Races::for_each_conflict(const Touches& touches, Visit visit) const {
  const Pipe pipe = touches.place.pipe;
  // S orders itself, and so does the 950's V from one vector function to the next.
  const bool orders_itself = pipe == Pipe::s || (pipe == Pipe::v && generation_ == isa::Generation::a950);
  const Clock known = orders_itself ? ordering_.known(pipe) | only(pipe) : ordering_.known(pipe);
  for (size_t i = 0; i < touches.accesses.size(); ++i) {
    const Access& access = touches.accesses[i];
    const History* history = access.space == isa::MemorySpace::ub ? &ub_ : history_of(touches.allocation);
    if (history == nullptr) continue;
    const semantics::Range hull = access.region.hull();
    const uint32_t writers = pipes_ahead(history->last_write, known);
    const uint32_t readers = access.kind != AccessKind::read ? pipes_ahead(history->last_read, known) : 0;
    for (uint32_t pipes = writers | readers; pipes != 0; pipes &= pipes - 1) {
      const int shift = std::countr_zero(pipes), other = shift / 8;
      const auto compare = [&](const PastAccess& past) {
        if (past.kind == AccessKind::atomic && access.kind == AccessKind::atomic) return;
        const bool dense = past.region.dense() && access.region.dense();
        const std::optional<semantics::Range> shared =
            dense ? semantics::Range{std::max(hull.begin, past.region.base), std::min(hull.end, past.end)}
                  : first_overlap(past.region, access.region);
        if (shared) visit(Conflict{past, static_cast<Pipe>(other), access, touches.origin(i), *shared});
      };
      if ((writers >> shift & 1) != 0) history->writes[other].for_each_unordered(known[other], hull, compare);
      if ((readers >> shift & 1) != 0) history->reads[other].for_each_unordered(known[other], hull, compare);
    }
  }
}

// The compiler adds V barriers and every flag to or from S.
bool Races::is_automatic(const Touches& touches, const Conflict& conflict) const {
  const Pipe pipe = touches.place.pipe;
  return auto_sync_ && conflict.origin.auto_sync == isa::AutoSync::eligible &&
         conflict.past.origin.auto_sync == isa::AutoSync::eligible &&
         (pipe == Pipe::s || conflict.past_pipe == Pipe::s || (pipe == Pipe::v && conflict.past_pipe == Pipe::v));
}

Races::Conflicts Races::find(const Touches& touches) const {
  Conflicts found;
  for_each_conflict(touches, [&](const Conflict& conflict) {
    if (is_automatic(touches, conflict)) {
      found.automatic_pipes |= 1U << index(conflict.past_pipe);
    } else {
      found.others = true;
    }
  });
  return found;
}

void Races::report(const Touches& touches) const {
  // An instruction that reads and writes the same bytes is one fault, as bad as its worse half.
  const PastAccess* reported = nullptr;
  for_each_conflict(touches, [&](const Conflict& conflict) {
    if (is_automatic(touches, conflict) || (reported != nullptr && reported->instruction == conflict.past.instruction))
      return;
    const bool excused = conflict.excuse(touches.place.pipe) != nullptr;
    if (!excused) reported = &conflict.past;
    events::Place earlier = touches.place, later = touches.place;
    earlier.origin = conflict.past.origin;
    earlier.pipe = conflict.past_pipe;
    earlier.instruction = conflict.past.instruction;
    later.origin = conflict.origin;
    findings_.add(events::FindingKind::race, excused ? events::Severity::warning : events::Severity::error,
                  {earlier, later}, [&] { return explain(touches, conflict); });
  });
}

events::Explanation Races::explain(const Touches& touches, const Conflict& conflict) const {
  const Pipe pipe = touches.place.pipe;
  const PastAccess& past = conflict.past;
  const Allocation* allocation = conflict.access.space == isa::MemorySpace::gm ? touches.allocation : nullptr;
  std::string message = fmt::format("{} after {}: {} on {} {} {}, and nothing makes it wait for the {} by {} on {}",
                                    noun(conflict.access.kind), noun(past.kind), conflict.origin.call, name(pipe),
                                    verb(conflict.access.kind), describe_bytes(conflict.bytes, allocation),
                                    noun(past.kind), past.origin.call, name(conflict.past_pipe));
  if (const char* excuse = conflict.excuse(pipe)) message += fmt::format(" (though {})", excuse);
  const auto since_then = [&](Pipe waiter) {
    const SyncUse& wait = last_wait_[index(waiter)];
    return wait.id > past.instruction ? wait.event : nullptr;
  };
  if (const events::Executed* wait = since_then(pipe);
      wait != nullptr && wait->sync.pipe != conflict.past_pipe && wait->sync.pipe != pipe) {
    message += fmt::format("; the {} at line {} waits for {}, not {}", wait->origin.call, wait->origin.line,
                           name(wait->sync.pipe), name(conflict.past_pipe));
  } else if (const events::Executed* barrier = since_then(conflict.past_pipe);
             barrier != nullptr && barrier->sync.pipe == conflict.past_pipe) {
    message += fmt::format("; the barrier at line {} holds only {}", barrier->origin.line, name(conflict.past_pipe));
  }
  return {message, repair_text(conflict.past_pipe, pipe, past.origin, conflict.origin)};
}

void Races::record(const Touches& touches) {
  const Pipe pipe = touches.place.pipe;
  const Epoch epoch = ordering_.current(pipe);
  const Clock now = ordering_.current() & only(pipe);
  for (size_t i = 0; i < touches.accesses.size(); ++i) {
    const Access& access = touches.accesses[i];
    if (repeats_previous(touches, i)) continue;
    const bool in_ub = access.space == isa::MemorySpace::ub;
    auto* history = in_ub ? &ub_ : const_cast<History*>(history_of(touches.allocation));
    if (history == nullptr)
      history = global_.emplace_back(GlobalHistory{touches.allocation, std::make_unique<History>()}).history.get();
    const bool reads = access.kind == AccessKind::read;
    Clock& last = reads ? history->last_read : history->last_write;
    last = later(last, now);
    AccessList& list = (reads ? history->reads : history->writes)[index(pipe)];
    if (in_ub && pipe == Pipe::s && list.lengthen(access.region.hull(), epoch, access.kind, touches.origin(i)))
      continue;
    const bool changes = !in_ub && touches.change != nullptr;
    const bool long_running = !reads && is_long_producer(touches);
    if (PastAccess* earlier = list.renew(access.region, access.kind)) {
      earlier->epoch = epoch;
      earlier->long_running = long_running;
      earlier->origin = touches.origin(i);
      earlier->instruction = touches.place.instruction;
      if (changes) earlier->change = *touches.change;
    } else {
      list.add({access.region, access.region.hull().end, epoch, access.kind, long_running, touches.origin(i),
                touches.place.instruction, changes ? *touches.change : Change{}},
               ordering_, pipe);
    }
  }
}

std::optional<events::Place> Races::last_store(const Allocation& allocation, semantics::Range bytes,
                                               events::Place here) const {
  const History* history = history_of(&allocation);
  std::optional<events::Place> latest;
  if (history == nullptr) return latest;
  history->writes[index(Pipe::mte3)].for_each_unordered(0, bytes, [&](const PastAccess& store) {
    if (!latest && first_overlap({bytes.begin, bytes.size()}, store.region))
      latest = {store.origin, here.core, here.block, Pipe::mte3, store.instruction};
  });
  return latest;
}

void Races::end_segment(CrossCoreRaces& cross_core, uint32_t core, uint32_t block) {
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    ub_.reads[pipe].clear();
    ub_.writes[pipe].clear();
  }
  ub_.last_read = ub_.last_write = Clock{};
  hand_over_global(cross_core, core, block);
}

void Races::hand_over_global(CrossCoreRaces& cross_core, uint32_t core, uint32_t block) {
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    for (const auto& [allocation, history] : global_) {
      for (AccessList* list : {&history->reads[pipe], &history->writes[pipe]}) {
        for (const PastAccess& access : list->take())
          cross_core.add(*allocation, access,
                         {access.origin, core, block, static_cast<Pipe>(pipe), access.instruction});
      }
    }
  }
  global_.clear();
}

}  // namespace aivsim::checks
