// Vector instructions in UB.
#include <fmt/format.h>

#include "isa/semantics/elements.h"
#include "isa/semantics/memory_vector.h"
#include "sim/checks/self_overlap.h"
#include "sim/machine/front_end.h"
#include "sim/timing/register_loops.h"

namespace aivsim::machine {
namespace {

using events::Place;
using isa::Opcode;
using isa::Pipe;
using isa::Shape;
using semantics::Access;
using semantics::OperandRole;

// Counter mode on, the count, normal mode on, the full mask.
constexpr uint32_t kMaskWritesOfCountCall = 4;

const isa::VectorOperand& operand(const isa::MemoryVector& instruction, OperandRole role) {
  switch (role) {
    case OperandRole::dst: return instruction.dst;
    case OperandRole::a: return instruction.a;
    case OperandRole::b: return instruction.b;
    default: return instruction.bits;
  }
}

bool has_memory_form(Opcode opcode) { return opcode <= Opcode::store_compare_register && opcode != Opcode::transpose; }

bool may_hold_pointers(const isa::MemoryVector& instruction, const isa::BlockContext& context) {
  const auto both = [](const isa::VectorOperand& operand) { return operand.address | operand.buffer_end; };
  const uint64_t all = both(instruction.dst) | both(instruction.a) | both(instruction.b) | both(instruction.bits);
  return context.ub_offset(all) != all;
}

isa::MemoryVector with_offsets(isa::MemoryVector instruction, const isa::BlockContext& context) {
  for (isa::VectorOperand* operand : {&instruction.dst, &instruction.a, &instruction.b, &instruction.bits}) {
    operand->address = context.ub_offset(operand->address);
    operand->buffer_end = context.ub_offset(operand->buffer_end);
  }
  return instruction;
}

void describe(VectorPlan& plan, const semantics::Modes& modes, const semantics::VectorStorage& storage) {
  plan.footprint.clear();
  semantics::describe(plan.instruction, plan.lanes, modes, storage, plan.footprint);
  plan.written_bytes = semantics::written_bytes(plan.footprint);
}

bool writes_mask(const isa::MemoryVector& instruction, const config::Chip& chip) {
  return instruction.lanes == isa::LaneSource::count && chip.generation == isa::Generation::a2;
}

// More repeats than UB has blocks are out of bounds, or rewrite the same blocks; no need to time them all.
semantics::Lanes timed_lanes(const VectorPlan& plan, const semantics::VectorStorage& storage) {
  semantics::Lanes timed = plan.lanes;
  timed.repeats = std::min(timed.repeats, storage.ub_bytes);
  return timed;
}

// On the 950 a memory vector instruction outside any function is a function of one loop.
void tell_of_loop(const Environment& environment, const Place& place, const auto&... instruction) {
  if (environment.chip.generation == isa::Generation::a2) return;
  for (events::Listener* listener : environment.function_listeners) {
    listener->function_issued({place.instruction, place.core, [&] {
                                 timing::RegisterProgram loop;
                                 timing::append_loop(environment.chip, instruction..., loop);
                                 return register_steps(environment.chip, loop, place.origin);
                               }});
  }
}

}  // namespace

void FrontEnd::require(bool available, const isa::Operation& operation, const isa::Origin& origin) {
  if (available && semantics::can_execute(operation)) return;
  const std::string types = operation.type == operation.result
                                ? fmt::format("on {}", name(operation.type))
                                : fmt::format("from {} to {}", name(operation.type), name(operation.result));
  refuse(origin, fmt::format("{} {} is not available on the {}, which has no '{}' for it", origin.call, types,
                             chip_.name, name(operation.opcode)));
}

VectorPlan FrontEnd::make_plan(const isa::MemoryVector& instruction, const isa::Origin& origin) {
  const isa::Operation& operation = instruction.operation;
  require(has_memory_form(operation.opcode) && environment_.vector_timer.supports(operation), operation, origin);
  return {instruction, origin, select_lanes(instruction, modes_)};
}

// It lasts until another core runs.
VectorPlan& FrontEnd::plan_of(const isa::MemoryVector& instruction, const isa::Origin& origin) {
  const auto register_address =
      static_cast<uint32_t>(instruction.bits_place == isa::BitsPlace::address_in_register
                                ? context_.ub_offset(static_cast<uint32_t>(storage_.compare_register[0]))
                                : 0);
  const auto key = [&instruction, &origin, &modes = modes_, register_address]() __attribute__((always_inline)) {
    return plan_key(instruction, origin, modes, register_address);
  };
  VectorPlan* plan = environment_.vector_plans.find(key);
  if (plan == nullptr) [[unlikely]]
    plan = &environment_.vector_plans.add(key(), make_plan(instruction, origin));
  plan->instruction.operation.scalar = instruction.operation.scalar;
  note_origin(plan->origin);
  return *plan;
}

// Completes the plan, and makes the checks that need no other instruction. False if the instruction would fault.
bool FrontEnd::examine(VectorPlan& plan, const semantics::Modes& modes, const Place& place) {
  const isa::MemoryVector& instruction = plan.instruction;
  const checks::AddressChecks& addresses = environment_.addresses;
  const uint64_t earlier_findings = findings().occurrences();
  describe(plan, modes, storage_);
  if (plan.footprint.empty()) addresses.empty_inside_ub(instruction.dst.address, place);
  bool valid = true;
  for (Access& access : plan.footprint) {
    const isa::VectorOperand& given = operand(instruction, access.role);
    valid = valid && addresses.inside_ub(access, given.buffer_end, place);
    if (valid && given.address % isa::kBlockBytes != 0) {
      const isa::Operation& operation = instruction.operation;
      // The values are still computed, so that one fault does not bring others.
      addresses.aligned(given.address, semantics::alignment(instruction, access.role), access.role,
                        access.role == OperandRole::dst ? operation.result : operation.type, place);
    }
  }
  if (!valid) return false;
  const Shape shape = info(instruction.operation.opcode).shape;
  if (shape <= Shape::accumulating || shape == Shape::select)
    checks::check_self_overlap(instruction, plan.lanes, plan.footprint, place, findings());
  plan.executor = semantics::choose_executor({instruction, plan.lanes, modes}, storage_);
  plan.always_passes =
      findings().occurrences() == earlier_findings && !semantics::footprint_depends_on_values(instruction);
  return true;
}

inline void FrontEnd::perform(VectorPlan& plan, const semantics::Modes& modes, const Place& place, bool held) {
  if (!plan.always_passes && !examine(plan, modes, place)) return;
  taint_.follow(plan.instruction, plan.lanes, modes, storage_, plan.footprint, place);
  check_races({.place = place, .accesses = plan.footprint, .vector = &plan.instruction, .lanes = &plan.lanes}, held);
  plan.executor({plan.instruction, plan.lanes, modes}, storage_);
}

void FrontEnd::add_to_function(VectorPlan& plan) {
  const Place place = this->place(plan.origin, Pipe::v);
  if (function_.full()) end_function();
  if (!plan.always_passes && !examine(plan, modes_, place)) return;
  taint_.follow(plan.instruction, plan.lanes, modes_, storage_, plan.footprint, place);
  if (!environment_.function_listeners.empty()) function_.note_origin(plan.origin);
  function_.add(plan.instruction, plan.lanes, plan.footprint, plan.origin);
  plan.executor({plan.instruction, plan.lanes, modes_}, storage_);
}

Demand FrontEnd::vector_demand(const timing::VectorTime& time) const {
  return {.pipe = Pipe::v,
          .dispatch_cycles = chip_.scalar.vector_dispatch_cycles,
          .occupancy = time.occupancy,
          .latency = time.latency,
          .bank_conflicts = time.bank_conflicts,
          .instructions = time.instructions};
}

void FrontEnd::time(VectorPlan& plan) {
  const timing::VectorTime time = environment_.vector_timer.time(plan.instruction, timed_lanes(plan, storage_));
  Demand demand = vector_demand(time);
  if (writes_mask(plan.instruction, chip_)) {
    demand.instructions += kMaskWritesOfCountCall;
    demand.dispatch_cycles += kMaskWritesOfCountCall * chip_.scalar.state_dispatch_cycles;
    demand.lead_cycles = kMaskWritesOfCountCall * chip_.vector.state_cycles;
  }
  plan.form = &environment_.forms.of(plan.origin, name(plan.instruction.operation.opcode), demand);
  plan.assumed_rows = time.assumed_rows;
}

void FrontEnd::issue(const isa::MemoryVector& instruction, const isa::Origin& origin) {
  const bool on_950 = chip_.generation == isa::Generation::a950, in_function = on_950 && function_depth_ > 0;
  if (!in_function) make_room();
  VectorPlan& plan = may_hold_pointers(instruction, context_) ? plan_of(with_offsets(instruction, context_), origin)
                                                              : plan_of(instruction, origin);
  if (in_function) return add_to_function(plan);

  const Place place = this->place(plan.origin, Pipe::v, ++last_id_);
  if (is_held(Pipe::v)) [[unlikely]] {
    if (!plan.always_passes) describe(plan, modes_, storage_);
    hold(Pipe::v, [this, place, modes = modes_, own = VectorPlan{plan.instruction, origin, plan.lanes}](bool) mutable {
      perform(own, modes, place, true);
      return true;
    });
  } else {
    perform(plan, modes_, place, false);
  }
  if (on_950) tell_of_loop(environment_, place, plan.instruction, timed_lanes(plan, storage_));
  if (plan.form == nullptr) time(plan);
  environment_.assumptions.note_rows(plan.assumed_rows);
  add_ticket(*plan.form, place.instruction, plan.written_bytes);
  if (writes_mask(plan.instruction, chip_)) {
    modes_.counter_mode = false;
    modes_.mask[0] = modes_.mask[1] = ~uint64_t{0};
  }
}

void FrontEnd::issue(const isa::BlockTranspose& instruction, const isa::Origin& origin) {
  const isa::Operation operation{Opcode::transpose, instruction.type};
  require(bits(instruction.type) >= 8 && bits(instruction.type) <= 32 && environment_.vector_timer.supports(operation),
          operation, origin);
  const Place place = begin_instruction(origin, Pipe::v);
  isa::BlockTranspose resolved = instruction;
  for (uint32_t i = 0; i < isa::BlockTranspose::kBlocks; ++i) {
    environment_.addresses.aligned(resolved.dst[i] = context_.ub_offset(resolved.dst[i]), isa::kBlockBytes,
                                   OperandRole::dst, resolved.type, place);
    environment_.addresses.aligned(resolved.src[i] = context_.ub_offset(resolved.src[i]), isa::kBlockBytes,
                                   OperandRole::a, resolved.type, place);
  }
  in_pipe_order(Pipe::v, [=, this](bool held) {
    footprint_.clear();
    semantics::describe(resolved, footprint_);
    if (!std::ranges::all_of(footprint_,
                             [&](Access& access) { return environment_.addresses.inside_ub(access, 0, place); }))
      return true;
    check_races({place, footprint_}, held);
    taint_.follow(resolved, footprint_, place);
    execute(resolved, storage_);
    return true;
  });
  tell_of_loop(environment_, place, resolved);
  add_ticket("transpose", place, vector_demand(environment_.vector_timer.time(resolved)),
             uint64_t{resolved.repeats} * isa::BlockTranspose::kBlocks * isa::kBlockBytes);
}

}  // namespace aivsim::machine
