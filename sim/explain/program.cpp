#include "sim/explain/program.h"

#include <cmath>
#include <deque>

#include "sim/machine/forms.h"
#include "sim/machine/pipeline.h"

namespace aivsim::explain {
namespace {

using machine::Demand;
using semantics::Region;

double hit_share(const config::Chip& chip, const Executed& load) {
  const config::Memory& memory = chip.memory;
  if (memory.hbm_read_ns <= memory.l2_read_ns) return 0;
  const double ns = chip.microseconds(load.latency_cycles) * 1e3;
  return std::clamp((memory.hbm_read_ns - ns) / (memory.hbm_read_ns - memory.l2_read_ns), 0.0, 1.0);
}

void describe_work(const config::Chip& chip, std::span<const Step> steps, const Step& step, Operation& operation) {
  const Executed& event = step.event;
  const Region* global = step.region_in(isa::MemorySpace::gm);
  if (is_copy_pipe(event.pipe) && global != nullptr) {
    operation.kind = TicketKind::copy;
    for (const semantics::Access& access : step.accesses) {
      if (access.space == isa::MemorySpace::gm) operation.global.run += access.region.bytes();
    }
    // A copy in several parts counts as one burst.
    if (operation.global.run == global->bytes()) operation.global = *global;
    operation.hit_share = event.pipe == Pipe::mte2 && !step.bypass_l2 ? hit_share(chip, event) : 0;
    operation.bypass_l2 = step.bypass_l2;
    return;
  }
  const Cycle free = step.previous != kNone ? free_at(steps[step.previous].event) : 0;
  operation.lead_cycles = static_cast<uint32_t>(event.start - std::max(event.dispatched, free));
  operation.occupancy = event.occupancy_cycles;
  operation.latency = event.latency_cycles;
}

// Gives copies addresses that are close together and are in L2 as much as the real ones were.
class AddressSpace {
 public:
  explicit AddressSpace(uint64_t line_bytes) : line_(line_bytes) {}

  Region place(const Operation& copy) {
    Region region = copy.global;
    const auto close_up = [&](Region::Level& level, uint64_t span) {
      if (level.stride > span + line_) level.stride -= (level.stride - span) / line_ * line_;
      return span + (level.count - 1) * level.stride;
    };
    const uint64_t offset = region.base % line_;
    const uint64_t lines = (offset + close_up(region.outer, close_up(region.inner, region.run)) + line_ - 1) / line_;
    const auto hits = static_cast<uint64_t>(std::lround(copy.hit_share * static_cast<double>(lines)));
    const uint64_t first = next_line_ - std::min(next_line_, hits);
    region.base = first * line_ + offset;
    next_line_ = first + lines;
    return region;
  }
  uint64_t size() const { return (next_line_ + 1) * line_; }

 private:
  uint64_t line_, next_line_ = 0;
};

// Each pair of pipes gets one channel. Pipes end their work in order, so only a wait for something later than the last
// is a wait at all.
class Lowering {
 public:
  Lowering(const config::Chip& chip, const Program& program) : chip_(chip), addresses_(chip.memory.line_bytes) {
    std::vector<uint8_t> sources(program.size()), targets(program.size());
    std::array<IndexByPipe, isa::kPipeCount> awaited{kNoneByPipe, kNoneByPipe, kNoneByPipe, kNoneByPipe};
    for (size_t position = 0; position < program.size(); ++position) {
      const Operation& operation = program[position];
      const uint32_t pipe = index(operation.pipe);
      for (uint32_t source = 0; source < isa::kPipeCount && !operation.removed; ++source) {
        const Index after = operation.after[source];
        if (after <= awaited[pipe][source]) continue;
        awaited[pipe][source] = after;
        sources[position] |= 1U << source;
        if (source != pipe) targets[after] |= 1U << pipe;
      }
    }
    batch_.tickets.reserve(program.size());
    for (size_t position = 0; position < program.size(); ++position) {
      lower(program[position], sources[position], targets[position]);
    }
  }

  const machine::Batch& batch() const { return batch_; }
  uint64_t global_bytes() const { return addresses_.size(); }

 private:
  void add(const Demand& demand, uint64_t amount = 0) {
    batch_.tickets.push_back({&forms_.of({}, "", demand), 0, amount});
  }
  void add_sync(TicketKind kind, Pipe pipe, uint16_t channel, uint64_t turn = 0) {
    add({.kind = kind, .pipe = pipe, .channel = channel, .dispatch_cycles = chip_.scalar.sync_dispatch_cycles}, turn);
  }

  void lower(const Operation& operation, uint32_t sources, uint32_t targets) {
    const Pipe pipe = operation.pipe;
    for (uint32_t source = 0; source < isa::kPipeCount; ++source) {
      if ((sources >> source & 1) == 0) continue;
      const uint16_t channel = checks::flag_channel(static_cast<Pipe>(source), pipe, 0);
      add_sync(source == index(pipe) ? TicketKind::barrier : TicketKind::acquire, pipe, channel, turns_[channel]++);
    }
    const bool synchronises = operation.kind == TicketKind::acquire || operation.kind == TicketKind::release;
    if (!operation.removed && !synchronises) lower_itself(operation);
    if (!operation.removed && synchronises && sources + targets == 0)
      add_sync(TicketKind::acquire, pipe, 0, checks::kNoTurn);
    for (uint32_t target = 0; target < isa::kPipeCount; ++target) {
      if ((targets >> target & 1) != 0)
        add_sync(TicketKind::release, pipe, checks::flag_channel(pipe, static_cast<Pipe>(target), 0));
    }
  }

  void lower_itself(const Operation& operation) {
    Demand demand{.kind = operation.kind,
                  .pipe = operation.pipe,
                  .dispatch_cycles = operation.dispatch_cycles,
                  .lead_cycles = operation.lead_cycles,
                  .occupancy = operation.occupancy,
                  .latency = operation.latency};
    const uint64_t bytes = operation.global.bytes();
    if (operation.kind == TicketKind::copy) {
      const bool stores = operation.pipe == Pipe::mte3;
      demand.occupancy =
          machine::CopyEngine::stream_cycles(stores ? chip_.store : chip_.load, bytes, operation.global.runs());
      demand.transfers = 1;
      batch_.transfers.push_back({addresses_.place(operation), stores, operation.bypass_l2});
    }
    add(demand, bytes);
    if (operation.kind == TicketKind::drain && operation.occupancy > 0) add({.occupancy = operation.occupancy});
  }

  const config::Chip& chip_;
  AddressSpace addresses_;
  machine::Forms forms_;
  machine::Batch batch_;
  std::array<uint32_t, checks::kChannels> turns_{};
};

// Every core runs the same batch, on global memory of its own.
struct ReplayedCore final : machine::MemoryPort {
  ReplayedCore(machine::Environment& environment, uint32_t core, timing::MemorySystem& shared, uint64_t own_bytes)
      : memory(shared), offset(core * own_bytes), pipeline(environment, core, *this) {}

  timing::Service request(const timing::Transfer& transfer) override {
    timing::Transfer moved = transfer;
    moved.region.base += offset;
    return memory.serve(next, moved);
  }

  timing::MemorySystem& memory;
  uint64_t offset;
  machine::Pipeline pipeline;
  Cycle next = 0;
};

}  // namespace

Program make_program(const config::Chip& chip, std::span<const Step> steps) {
  Program program;
  program.reserve(steps.size());
  for (const Step& step : steps) {
    const Executed& event = step.event;
    Operation& operation = program.emplace_back();
    operation.pipe = event.pipe;
    operation.dispatch_cycles = event.dispatch_cycles;
    if (event.activity == Activity::work) {
      describe_work(chip, steps, step, operation);
    } else if (event.activity == Activity::state || event.sync.kind == isa::SyncKind::await) {
      operation.kind = TicketKind::state;
      operation.occupancy = static_cast<uint32_t>(event.end - event.start);
    } else if (event.sync.kind == isa::SyncKind::sync_all) {
      operation.kind = TicketKind::drain;
      operation.occupancy = chip.sync.cross_core_cycles;
    } else if (event.activity == Activity::barrier) {
      operation.kind = event.pipe == Pipe::s ? TicketKind::drain : TicketKind::barrier;
    } else {
      operation.kind = event.activity == Activity::release ? TicketKind::release : TicketKind::acquire;
      if (step.release != kNone && step.release < std::ssize(steps)) {
        operation.after[index(steps[step.release].event.pipe)] = step.release;
      }
    }
    // A block starts when the one before it has ended.
    if (&step != steps.data() && (&step - 1)->event.block != event.block) {
      for (const Pipe pipe : {Pipe::v, Pipe::mte2, Pipe::mte3})
        operation.after[index(pipe)] = step.last_work[index(pipe)];
    }
  }
  return program;
}

std::optional<Cycle> replay(const config::Chip& chip, const Program& program, double cores) {
  const uint32_t replayed = std::clamp(static_cast<uint32_t>(std::lround(cores)), 1U, kMostReplayedCores);
  const double share = replayed / std::max(cores, 1.0);
  config::Chip part = chip;
  part.memory.l2_bytes = static_cast<uint64_t>(static_cast<double>(part.memory.l2_bytes) * share);
  for (double* rate : {&part.memory.l2_gb_per_s, &part.memory.hbm_read_gb_per_s, &part.memory.hbm_write_gb_per_s}) {
    *rate *= share;
  }

  const Lowering lowered(chip, program);
  events::Findings findings;
  machine::Environment environment(chip, false, findings, {});
  timing::MemorySystem memory(part);
  std::deque<ReplayedCore> running;
  for (uint32_t core = 0; core < replayed; ++core) {
    machine::Pipeline& pipeline = running.emplace_back(environment, core, memory, lowered.global_bytes()).pipeline;
    pipeline.begin_block(core, 0);
    pipeline.feed(lowered.batch());
  }
  for (;;) {
    ReplayedCore& core = *std::ranges::min_element(running, {}, &ReplayedCore::next);
    if (core.next == machine::kNever) break;
    core.next = core.pipeline.advance(core.next);
  }
  Cycle end = 0;
  for (const ReplayedCore& core : running) {
    if (!core.pipeline.dispatched_all() || !core.pipeline.drained()) return std::nullopt;
    end = std::max(end, core.pipeline.horizon());
  }
  return end;
}

}  // namespace aivsim::explain
