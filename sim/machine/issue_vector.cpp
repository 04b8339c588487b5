// Vector instructions in UB, and the 950's vector functions.
#include <fmt/format.h>

#include "isa/semantics/elements.h"
#include "isa/semantics/memory_vector.h"
#include "isa/semantics/registers.h"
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

uint64_t written_bytes(const semantics::Footprint& footprint) {
  uint64_t total = 0;
  for (const Access& access : footprint) {
    if (access.kind != semantics::AccessKind::read)
      total += access.region.run * access.region.inner.count * access.region.outer.count;
  }
  return total;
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
  if (available && (info(operation.opcode).shape > Shape::reduce_pair || semantics::has_rule(operation))) return;
  const std::string types = operation.type == operation.result
                                ? fmt::format("on {}", name(operation.type))
                                : fmt::format("from {} to {}", name(operation.type), name(operation.result));
  refuse(origin, fmt::format("{} {} is not available on the {}, which has no '{}' for it", origin.call, types,
                             chip_.name, name(operation.opcode)));
}

void FrontEnd::issue(const isa::MemoryVector& instruction, const isa::Origin& origin) {
  isa::MemoryVector resolved = instruction;
  for (isa::VectorOperand* operand : {&resolved.dst, &resolved.a, &resolved.b, &resolved.bits}) {
    operand->address = context_.ub_offset(operand->address);
    operand->buffer_end = context_.ub_offset(operand->buffer_end);
  }
  const isa::Operation& operation = resolved.operation;
  require(has_memory_form(operation.opcode) && environment_.vector_timer.supports(operation), operation, origin);
  const semantics::Lanes lanes = select_lanes(resolved, modes_);

  if (function_depth_ > 0 && chip_.generation == isa::Generation::a950) {
    last_origin_ = origin;
    if (function_.full()) end_function();
    if (!examine(resolved, lanes, modes_, place(origin, Pipe::v))) return;
    if (!environment_.function_listeners.empty()) function_.note_origin(origin);
    function_.add(resolved, lanes, footprint_, origin);
    return execute(resolved, lanes, modes_, storage_);
  }

  const Place place = begin_instruction(origin, Pipe::v);
  if (held_[index(Pipe::v)].empty()) {
    perform(resolved, lanes, modes_, place, false);
  } else {
    footprint_.clear();
    hold(Pipe::v, [=, this, modes = modes_](bool) {
      perform(resolved, lanes, modes, place, true);
      return true;
    });
  }
  // More repeats than UB has blocks are out of bounds, or rewrite the same blocks; no need to time them all.
  semantics::Lanes timed = lanes;
  timed.repeats = std::min(timed.repeats, storage_.ub_bytes);
  tell_of_loop(environment_, place, resolved, timed);
  Ticket& ticket = add_vector_ticket(name(operation.opcode), place, environment_.vector_timer.time(resolved, timed),
                                     written_bytes(footprint_));
  if (resolved.lanes == isa::LaneSource::count && chip_.generation == isa::Generation::a2) {
    ticket.instructions += kMaskWritesOfCountCall;
    ticket.dispatch_cycles += kMaskWritesOfCountCall * chip_.scalar.state_dispatch_cycles;
    ticket.lead_cycles = kMaskWritesOfCountCall * chip_.vector.state_cycles;
    modes_.counter_mode = false;
    modes_.mask[0] = modes_.mask[1] = ~uint64_t{0};
  }
}

// Fills footprint_ and makes every check but that against other instructions. False if the instruction would fault.
bool FrontEnd::examine(const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                       const semantics::Modes& modes, const Place& place) {
  const checks::AddressChecks& addresses = environment_.addresses;
  footprint_.clear();
  semantics::describe(instruction, lanes, modes, storage_, footprint_);
  if (footprint_.empty()) addresses.empty_inside_ub(instruction.dst.address, place);
  bool valid = true;
  for (Access& access : footprint_) {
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
    checks::check_self_overlap(instruction, lanes, footprint_, place, findings());
  taint_.follow(instruction, lanes, modes, storage_, footprint_, place);
  return true;
}

void FrontEnd::perform(const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                       const semantics::Modes& modes, const Place& place, bool held) {
  if (!examine(instruction, lanes, modes, place)) return;
  check_races({.place = place, .accesses = footprint_, .vector = &instruction, .lanes = &lanes}, held);
  execute(instruction, lanes, modes, storage_);
}

Ticket& FrontEnd::add_vector_ticket(const char* name, const Place& place, const timing::VectorTime& time,
                                    uint64_t bytes) {
  Ticket& ticket = add_ticket(TicketKind::work, name, place, chip_.scalar.vector_dispatch_cycles);
  ticket.occupancy = time.occupancy;
  ticket.latency = time.latency;
  ticket.bank_conflicts = time.bank_conflicts;
  ticket.instructions = time.instructions;
  ticket.amount = static_cast<int64_t>(bytes);
  return ticket;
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
  add_vector_ticket("transpose", place, environment_.vector_timer.time(resolved),
                    uint64_t{resolved.repeats} * isa::BlockTranspose::kBlocks * isa::kBlockBytes);
}

// Returns the instruction's row of the cost table.
uint16_t FrontEnd::enter_function(const isa::Operation& operation, const isa::Origin& origin) {
  if (chip_.generation == isa::Generation::a2) {
    refuse(origin, fmt::format("{} works on vector registers, and the {} has none", origin.call, chip_.name));
  }
  const config::OperationCost* cost = chip_.vector.costs.find(operation);
  require(cost != nullptr, operation, origin);
  if (function_.full()) {
    end_function();
    wait_for_pipeline();
  }
  if (function_.empty() && function_depth_ == 0) function_origin_ = origin;
  last_origin_ = origin;
  if (!environment_.function_listeners.empty()) function_.note_origin(origin);
  return static_cast<uint16_t>(cost - chip_.vector.costs.costs().data());
}

void FrontEnd::issue(const isa::RegisterVector& instruction, const isa::Origin& origin) {
  function_.add(instruction, enter_function(instruction.operation, origin), origin);
  register_taint_.follow(instruction, modes_);
  execute(instruction, modes_, storage_);
}

void FrontEnd::issue(const isa::RegisterTransfer& instruction, const isa::Origin& origin) {
  const uint16_t cost = enter_function({instruction.opcode, instruction.type}, origin);
  const uint64_t offset = context_.ub_offset(instruction.address);
  const Place place = this->place(origin, Pipe::v);
  footprint_.clear();
  semantics::describe(instruction, offset, footprint_);
  bool valid = true;
  for (Access& access : footprint_) valid = valid && environment_.addresses.inside_ub(access, 0, place);
  if (!valid) footprint_.clear();
  if (!footprint_.empty() && offset % isa::kBlockBytes != 0) {
    environment_.addresses.aligned(offset, semantics::alignment(instruction), footprint_.front().role, instruction.type,
                                   place);
  }
  function_.add(instruction, cost, footprint_, origin);
  if (!valid) return;
  register_taint_.follow(instruction, offset, footprint_, place);
  execute(instruction, offset, storage_);
}

void FrontEnd::issue(const isa::MemoryBarrier& instruction, const isa::Origin& origin) {
  enter_function({Opcode::load, isa::ElementType::uint8}, origin);
  function_.add(instruction);
}

void FrontEnd::open_function(const isa::Origin& origin) {
  if (function_depth_++ > 0) return;
  if (!function_.empty()) end_function();
  function_origin_ = origin;
}

void FrontEnd::close_function() {
  if (--function_depth_ > 0 || function_.empty()) return;
  end_function();
  if (batch_.tickets.size() >= kBatchTickets) wait_for_pipeline();
}

void FrontEnd::end_function() {
  const Place place = this->place(function_origin_, Pipe::v, ++last_id_);
  const checks::FunctionAccesses::Summary& summary = function_.summarise(place);
  if (held_[index(Pipe::v)].empty()) {
    check_races({place, summary.accesses, summary.origins}, false);
  } else {
    hold(Pipe::v, [this, place, summary](bool) {
      function_out_of_turn_ = place.origin;
      check_races({place, summary.accesses, summary.origins}, true);
      return true;
    });
  }
  for (events::Listener* listener : environment_.function_listeners)
    listener->function_issued({place.instruction, core_, [this] { return function_.steps(); }});
  add_vector_ticket("vector_function", place, function_.time(), written_bytes(summary.accesses));
  function_.clear();
  register_taint_.end_function();
}

}  // namespace aivsim::machine
