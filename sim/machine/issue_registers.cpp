// The 950's vector functions, and the register instructions in them.
#include <fmt/format.h>

#include "isa/semantics/elements.h"
#include "isa/semantics/registers.h"
#include "sim/machine/front_end.h"

namespace aivsim::machine {

using events::Place;
using isa::Opcode;
using isa::Pipe;
using semantics::Access;

void FrontEnd::refuse_in_registers(const isa::Operation& operation, const isa::Origin& origin) {
  if (chip_.generation == isa::Generation::a2)
    refuse(origin, fmt::format("{} works on vector registers, and the {} has none", origin.call, chip_.name));
  require(false, operation, origin);
}

// Returns the instruction's row of the cost table.
[[gnu::always_inline]] inline uint16_t FrontEnd::enter_function(const isa::Operation& operation,
                                                                const isa::Origin& origin) {
  const config::OperationCost* cost = chip_.vector.costs.find(operation);
  if (chip_.generation == isa::Generation::a2 || cost == nullptr || !semantics::can_execute(operation)) [[unlikely]]
    refuse_in_registers(operation, origin);
  if (function_.full()) {
    end_function();
    wait_for_pipeline();
  }
  if (function_.empty() && function_depth_ == 0) function_origin_ = origin;
  note_origin(origin);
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
  if (!is_held(Pipe::v)) {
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
  add_ticket("vector_function", place, vector_demand(function_.time()), semantics::written_bytes(summary.accesses));
  function_.clear();
  register_taint_.end_function();
}

}  // namespace aivsim::machine
