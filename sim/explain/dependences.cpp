#include "sim/explain/dependences.h"

#include <utility>

namespace aivsim::explain {
namespace {

using semantics::AccessKind;
using semantics::Range;

constexpr uint64_t kMostSegmentVisits = 1 << 20;

// One address space: UB, the vector unit's result registers, and global memory.
constexpr Range kRegisters{uint64_t{1} << 32, (uint64_t{1} << 32) + 1};
constexpr uint64_t kGlobalBase = kRegisters.end;
// Another core may be watching a store this small, and take it to mean that all before it has ended.
constexpr uint64_t kSignalBytes = 64;

struct Use {
  Range range;
  bool writes = false;
};

template <typename Visit>
void for_each_use(const Step& step, Visit visit) {
  const Executed& event = step.event;
  bool writes = false;
  for (const semantics::Access& access : step.accesses) {
    const Range hull = access.region.hull();
    const uint64_t base = access.space == isa::MemorySpace::gm ? kGlobalBase : 0;
    visit(Use{{base + hull.begin, base + hull.end}, access.kind != AccessKind::read});
    writes |= access.kind != AccessKind::read;
  }
  if (event.activity == Activity::work && event.pipe == Pipe::v) visit(Use{kRegisters, !writes});
  if (event.activity == Activity::state && event.pipe == Pipe::s) visit(Use{kRegisters, false});
}

bool may_signal(const Step& step) {
  const auto is_small_store = [](const semantics::Access& access) {
    return access.space == isa::MemorySpace::gm && access.kind != AccessKind::read &&
           access.region.bytes() <= kSignalBytes;
  };
  return std::string_view(step.event.name) == "flush" || std::ranges::any_of(step.accesses, is_small_store);
}

void raise(IndexByPipe& clock, const IndexByPipe& other) {
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) clock[pipe] = std::max(clock[pipe], other[pipe]);
}

// Bytes that every access covers wholly or not at all.
struct Segment {
  void need(Pipe pipe, bool writes, bool in_ub, IndexByPipe& as_written, IndexByPipe& double_buffered) {
    for (uint32_t other = 0; other < isa::kPipeCount; ++other) {
      Index last = writes ? std::max(read[other], written[other]) : written[other];
      as_written[other] = std::max(as_written[other], last);
      if (writes && in_ub && waits_for_buffer(pipe, static_cast<Pipe>(other))) {
        if (last != freed[other]) freed_before[other] = std::exchange(freed[other], last);
        last = freed_before[other];
      }
      // A write that follows another pipe's use begins the next tile, in the other buffer.
      if (writes && in_ub && other == index(pipe) && last_user != pipe) last = kNone;
      double_buffered[other] = std::max(double_buffered[other], last);
    }
  }

  IndexByPipe read = kNoneByPipe, written = kNoneByPipe;
  IndexByPipe freed = kNoneByPipe, freed_before = kNoneByPipe;  // the last uses of the previous two tiles
  Pipe last_user = Pipe::s;
};

// Happens-before, by the rules of checks::Ordering, in places of the program.
class Clocks {
 public:
  const IndexByPipe& known(Pipe pipe) const { return known_[index(pipe)]; }

  void wait(Pipe pipe, Index after) {
    if (after == kNone) return;
    raise(known_[index(pipe)], ended_[after]);
    if (pipe != Pipe::s) return;
    for (IndexByPipe& clock : known_) raise(clock, known(Pipe::s));
  }

  void begin(const Operation& operation) {
    if (operation.removed) return;
    for (const Index after : operation.after) wait(operation.pipe, after);
    if (operation.kind == TicketKind::barrier) wait(operation.pipe, last_[index(operation.pipe)]);
    if (operation.kind == TicketKind::drain) known_.fill(last_);
  }

  void end(const Operation& operation) {
    const uint32_t pipe = index(operation.pipe);
    last_[pipe] = static_cast<Index>(ended_.size());
    ended_.push_back(known_[pipe]);
    ended_.back()[pipe] = last_[pipe];
  }

 private:
  std::array<IndexByPipe, isa::kPipeCount> known_{kNoneByPipe, kNoneByPipe, kNoneByPipe, kNoneByPipe};
  IndexByPipe last_ = kNoneByPipe;
  std::vector<IndexByPipe> ended_;  // what has ended once each operation has
};

std::optional<Dependences> find_conflicts(std::span<const Step> steps) {
  std::vector<uint64_t> edges;
  for (const Step& step : steps) {
    for_each_use(step, [&](const Use& use) { edges.insert(edges.end(), {use.range.begin, use.range.end}); });
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  std::vector<Segment> segments(edges.size());

  Dependences found{Needs(steps.size(), kNoneByPipe), Needs(steps.size(), kNoneByPipe)};
  uint64_t visits = 0;
  for (Index position = 0; position < std::ssize(steps); ++position) {
    const Step& step = steps[position];
    const Pipe pipe = step.event.pipe;
    const auto for_each_segment = [&](auto visit) {
      for_each_use(step, [&](const Use& use) {
        for (size_t i = std::ranges::lower_bound(edges, use.range.begin) - edges.begin(); edges[i] < use.range.end;
             ++i) {
          visit(segments[i], use);
          ++visits;
        }
      });
    };
    if (may_signal(step)) found.as_written[position] = found.double_buffered[position] = step.last_work;
    for_each_segment([&](Segment& segment, const Use& use) {
      segment.need(pipe, use.writes, use.range.end < kRegisters.begin, found.as_written[position],
                   found.double_buffered[position]);
    });
    for_each_segment([&](Segment& segment, const Use& use) {
      (use.writes ? segment.written : segment.read)[index(pipe)] = position;
      segment.last_user = pipe;
    });
    if (visits > kMostSegmentVisits) return std::nullopt;
  }
  return found;
}

}  // namespace

std::optional<Dependences> find_dependences(isa::Generation generation, std::span<const Step> steps,
                                            const Program& program) {
  for (Index position = 0; position < std::ssize(steps); ++position) {
    const Step& step = steps[position];
    const bool unknown = step.event.bytes > 0 && step.accesses.empty();
    if (step.release > position || unknown) return std::nullopt;
  }
  std::optional<Dependences> found = find_conflicts(steps);
  Clocks clocks;
  for (size_t position = 0; found && position < program.size(); ++position) {
    const Pipe pipe = program[position].pipe;
    clocks.begin(program[position]);
    // Where the last conflict is not ordered, an earlier one may be: all that is ordered there counts as needed.
    for (IndexByPipe* needs : {&found->as_written[position], &found->double_buffered[position]}) {
      for (uint32_t other = 0; other < isa::kPipeCount; ++other) {
        (*needs)[other] = std::min((*needs)[other], clocks.known(pipe)[other]);
      }
      if (pipe == Pipe::s || (pipe == Pipe::v && generation == isa::Generation::a950)) (*needs)[index(pipe)] = kNone;
    }
    clocks.end(program[position]);
  }
  return found;
}

size_t meet_needs(const Needs& needs, Program& program) {
  size_t added = 0;
  Clocks clocks;
  for (size_t position = 0; position < program.size(); ++position) {
    Operation& operation = program[position];
    clocks.begin(operation);
    // Its own pipe comes last, since a wait for another often covers it.
    for (uint32_t turn = 1; turn <= isa::kPipeCount; ++turn) {
      const uint32_t other = (index(operation.pipe) + turn) % isa::kPipeCount;
      const Index need = needs[position][other];
      if (need <= clocks.known(operation.pipe)[other]) continue;
      operation.after[other] = need;
      clocks.wait(operation.pipe, need);
      ++added;
    }
    clocks.end(operation);
  }
  return added;
}

}  // namespace aivsim::explain
