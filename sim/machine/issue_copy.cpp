// Copies between GM and UB, and within UB.
#include <fmt/format.h>

#include <cstring>

#include "isa/semantics/copy.h"
#include "sim/machine/front_end.h"

namespace aivsim::machine {
namespace {

using events::Place;
using isa::CopyDirection;
using isa::MemorySpace;
using isa::Pipe;
using semantics::Access;
using semantics::AccessKind;
using semantics::OperandRole;
using semantics::Range;

void describe_copy(const isa::Copy& copy, const semantics::Modes& modes, semantics::Footprint& footprint) {
  describe(copy, modes, footprint);
}
void describe_copy(const isa::StridedLoad& load, const semantics::Modes& /*modes*/, semantics::Footprint& footprint) {
  describe(load, footprint);
}
void execute_copy(const isa::Copy& copy, const semantics::Modes& modes, uint8_t* ub) { execute(copy, modes, ub); }
void execute_copy(const isa::StridedLoad& load, const semantics::Modes& /*modes*/, uint8_t* ub) {
  semantics::execute(load, ub);
}

// The span of host addresses whose values a store is about to change. Only the ends of a single burst are examined,
// which is where neighbouring blocks' stores overlap.
Range changed_bytes(const isa::Copy& store, const uint8_t* ub) {
  constexpr Range kEverything{0, ~uint64_t{0} >> 1};
  if (semantics::moved_bytes(store) != store.burst_bytes) return kEverything;
  const uint8_t *now = reinterpret_cast<const uint8_t*>(store.dst), *next = ub + store.src;
  uint64_t begin = 0, end = store.burst_bytes;
  const auto skip_equal = [&](auto step) {
    while (begin + step <= end && std::memcmp(now + begin, next + begin, step) == 0) begin += step;
    while (begin + step <= end && std::memcmp(now + end - step, next + end - step, step) == 0) end -= step;
  };
  constexpr std::integral_constant<size_t, 512> kLongStep;
  if (end > kLongStep && std::memcmp(now, next, isa::kBlockBytes) == 0) skip_equal(kLongStep);
  skip_equal(std::integral_constant<size_t, isa::kBlockBytes>());
  skip_equal(std::integral_constant<size_t, 1>());
  return begin < end ? Range{store.dst + begin, store.dst + end} : Range{};
}

}  // namespace

GlobalBuffer* FrontEnd::locate(Access& access, const Place& place) {
  const Range hull = access.region.hull();
  GlobalBuffer* buffer = environment_.global_memory.find(hull.begin);
  if (buffer == nullptr) {
    environment_.addresses.report_unallocated(hull, access.kind, place);
    return nullptr;
  }
  if (!Range{buffer->host, buffer->host + buffer->size}.contains(hull) || hull.end < hull.begin) {
    environment_.addresses.report_outside(*buffer, hull, access.kind, place);
    if (environment_.global_memory.find(hull.end - 1) != buffer || hull.end < hull.begin) return nullptr;
    if (hull.begin < buffer->host || hull.end > buffer->host + buffer->padded_size()) buffer->mapping->open_guards();
  }
  access.region.base += buffer->device - buffer->host;
  return buffer;
}

void FrontEnd::keep_step(const Access& access, bool past_cache, const Place& place) {
  constexpr uint32_t kMostFlagWrites = 64;
  const Range bytes = access.region.hull();
  bool waits = access.kind == AccessKind::atomic && place.pipe == Pipe::s;
  if (access.kind != AccessKind::read) {
    if (!waits) polling_.forget();
    // Were it done early, whoever polls for it would not be seen to wait.
    waits = waits || (bytes.size() <= 2 * isa::kBlockBytes && ++possible_flag_writes_ <= kMostFlagWrites);
  }
  if ((access.kind == AccessKind::read || place.pipe == Pipe::s) && past_cache &&
      polling_.repeats(bytes, place.origin)) {
    environment_.cross_core.note_poll(place.origin);
    waits = true;
  }
  if (!waits || context_.blocks == 1) return;
  add_ticket("", this->place(place.origin, Pipe::s), {.kind = TicketKind::catch_up});
  wait_for_pipeline();
}

const Form& FrontEnd::copy_form(const Place& place, uint64_t moved, uint64_t bursts, uint32_t transfers,
                                uint64_t& assumed_rows) {
  if (place.pipe == Pipe::v) {
    const isa::Operation move{isa::Opcode::move, isa::ElementType::uint16};
    require(environment_.vector_timer.supports(move), move, place.origin);
    // Timed as a contiguous move of the same size, each burst being at least a repeat.
    const auto repeats =
        static_cast<uint32_t>(bursts > 0 ? (moved / bursts + isa::kRepeatBytes - 1) / isa::kRepeatBytes * bursts : 0);
    const isa::MemoryVector equivalent{.operation = move, .lanes = isa::LaneSource::whole, .repeats = repeats};
    const timing::VectorTime time = environment_.vector_timer.time(equivalent, select_lanes(equivalent, modes_));
    assumed_rows = time.assumed_rows;
    return environment_.forms.of(place.origin, "move", vector_demand(time));
  }
  const bool loads = place.pipe == Pipe::mte2;
  return environment_.forms.of(place.origin, loads ? "load" : "store",
                               {.kind = TicketKind::copy,
                                .pipe = place.pipe,
                                .use = loads ? config::Use::load : config::Use::store,
                                .dispatch_cycles = chip_.scalar.copy_dispatch_cycles,
                                .occupancy = CopyEngine::stream_cycles(loads ? chip_.load : chip_.store, moved, bursts),
                                .transfers = transfers});
}

// The instruction's address in GM is 0.
template <typename Instruction>
CopyPlan FrontEnd::plan_copy(const Instruction& instruction, const Place& place, uint64_t buffer_end, uint64_t bursts) {
  CopyPlan plan{.moved_bytes = semantics::moved_bytes(instruction)};
  describe_copy(instruction, modes_, plan.footprint);
  uint32_t transfers = 0;
  for (Access& access : plan.footprint) {
    const bool in_buffer = place.pipe != Pipe::v || access.role == OperandRole::dst;
    if (access.space == MemorySpace::gm) {
      ++transfers;
    } else if (!environment_.addresses.inside_ub(access, in_buffer ? buffer_end : 0, place)) {
      return plan;
    }
  }
  plan.form = &copy_form(place, plan.moved_bytes, bursts, transfers, plan.assumed_rows);
  return plan;
}

CopyPlan FrontEnd::plan_copy(isa::Copy copy, const Place& place) {
  const auto check_alignment = [&](uint64_t address, int64_t pitch, OperandRole role) {
    const bool steps = copy.bursts.count > 1 && !copy.padding.compact;
    if (copy.burst_bytes > 0 && environment_.addresses.aligned(address, isa::kBlockBytes, role, copy.type, place) &&
        steps)
      environment_.addresses.aligned(address + pitch, isa::kBlockBytes, role, copy.type, place);
  };
  if (copy.direction == CopyDirection::store)
    copy.dst = 0;
  else
    check_alignment(copy.dst, copy.bursts.dst_pitch, OperandRole::dst);
  if (copy.direction == CopyDirection::load)
    copy.src = 0;
  else
    check_alignment(copy.src, copy.bursts.src_pitch, OperandRole::a);
  return plan_copy(copy, place, copy.buffer_end, uint64_t{copy.bursts.count} * copy.inner.count * copy.outer.count);
}

// Another core may run before it ends, so it is done with the plan first.
template <typename Instruction>
[[gnu::always_inline]] inline void FrontEnd::issue_copy(const Instruction& instruction, const CopyPlan& plan,
                                                        uint64_t global_address, bool bypass_l2, const Place& place) {
  const Form* const form = plan.form;
  const uint64_t moved = plan.moved_bytes;
  environment_.assumptions.note_rows(plan.assumed_rows);
  footprint_.clear();
  GlobalBuffer* buffer = nullptr;
  bool valid = form != nullptr;
  for (const Access& planned : plan.footprint) {
    Access& access = footprint_.emplace_back(planned);
    if (access.space != MemorySpace::gm) continue;
    access.region.base += global_address;
    buffer = locate(access, place);
    if (buffer != nullptr) continue;
    valid = false;
    break;
  }
  if (!valid) [[unlikely]] {
    uint64_t assumed_rows = 0;
    return add_ticket(copy_form(place, 0, 0, 0, assumed_rows), place.instruction, 0);
  }
  if (buffer != nullptr) keep_step(place.pipe == Pipe::mte2 ? footprint_.front() : footprint_.back(), true, place);
  for (const Access& access : footprint_) {
    if (access.space == MemorySpace::gm)
      batch_.transfers.push_back({access.region, access.kind != AccessKind::read, bypass_l2});
  }
  if (!is_held(place.pipe)) {
    perform_copy(instruction, modes_, buffer, place, false);
  } else {
    hold(place.pipe, [=, this, modes = modes_, footprint = footprint_](bool) {
      footprint_ = footprint;
      perform_copy(instruction, modes, buffer, place, true);
      return true;
    });
  }
  add_ticket(*form, place.instruction, moved);
}

void FrontEnd::issue(const isa::Copy& instruction, const isa::Origin& origin) {
  static constexpr Pipe kPipes[] = {Pipe::mte2, Pipe::mte3, Pipe::v};
  const Place place = begin_instruction(origin, kPipes[static_cast<int>(instruction.direction)]);
  isa::Copy copy = instruction;
  if (copy.direction != CopyDirection::store) copy.dst = context_.ub_offset(copy.dst);
  if (copy.direction != CopyDirection::load) copy.src = context_.ub_offset(copy.src);
  copy.buffer_end = context_.ub_offset(copy.buffer_end);
  const auto key = [&copy, &origin, &modes = modes_]()
                       __attribute__((always_inline)) { return plan_key(copy, origin, modes); };
  const CopyPlan* plan = environment_.copy_plans.find(key);
  if (plan == nullptr) [[unlikely]] {
    const uint64_t earlier_findings = findings().occurrences();
    CopyPlan made = plan_copy(copy, place);
    plan = findings().occurrences() == earlier_findings ? &environment_.copy_plans.add(key(), std::move(made))
                                                        : &(faulty_copy_ = std::move(made));
  }
  issue_copy(copy, *plan, copy.direction == CopyDirection::load ? copy.src : copy.dst, copy.bypass_l2, place);
}

void FrontEnd::issue(const isa::StridedLoad& instruction, const isa::Origin& origin) {
  if (chip_.generation == isa::Generation::a2) {
    refuse(origin, fmt::format("{} over several dimensions is not available on the {}", origin.call, chip_.name));
  }
  const Place place = begin_instruction(origin, Pipe::mte2);
  isa::StridedLoad load = instruction;
  load.dst = context_.ub_offset(load.dst);
  load.src = 0;
  const isa::StridedLoad::Dimension& row = load.dimensions[0];
  const uint64_t elements = semantics::moved_bytes(load) / bytes(load.type);
  const CopyPlan plan = plan_copy(load, place, 0, row.src_stride == 1 ? elements / std::max(row.size, 1U) : elements);
  load.src = instruction.src;
  issue_copy(load, plan, load.src, false, place);
}

template <typename Instruction>
void FrontEnd::perform_copy(const Instruction& instruction, const semantics::Modes& modes, GlobalBuffer* buffer,
                            const Place& place, bool held) {
  checks::Change change;
  checks::Touches touches{.place = place, .accesses = footprint_, .allocation = buffer};
  if constexpr (std::is_same_v<Instruction, isa::Copy>) {
    touches.bypass_l2 = instruction.bypass_l2;
    if (place.pipe == Pipe::mte3 && buffer != nullptr) {
      const Range changed = changed_bytes(instruction, storage_.ub);
      const uint64_t shift = changed.begin != 0 ? buffer->device - buffer->host : 0;
      const uint32_t order = ++environment_.global_stores;
      touches.change = &(change = {{changed.begin + shift, changed.end + shift}, order, order});
    }
  }
  check_races(touches, held);
  if (buffer == nullptr) {
    taint_.follow(instruction, footprint_, nullptr, place);
  } else {
    const checks::TaintedAllocation global{*buffer, buffer->taint};
    taint_.follow(instruction, footprint_, &global, place);
    for (const Access& access : footprint_) {
      if (access.space == MemorySpace::gm) environment_.cache_lines.copy(access, place);
    }
  }
  execute_copy(instruction, modes, storage_.ub);
  if (buffer != nullptr)
    buffer->expect_next_copy((place.pipe == Pipe::mte2 ? footprint_.front() : footprint_.back()).region);
}

}  // namespace aivsim::machine
