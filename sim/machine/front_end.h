// The side of a core that the kernel's code runs on. Each instruction is validated, checked against earlier ones and
// given its values at once; a ticket goes to the pipeline, which times it later.
#pragma once

#include <deque>
#include <functional>

#include "isa/core/issue.h"
#include "isa/semantics/lanes.h"
#include "sim/checks/polling.h"
#include "sim/checks/races.h"
#include "sim/checks/register_taint.h"
#include "sim/checks/sync_rules.h"
#include "sim/machine/data_cache.h"
#include "sim/machine/faults.h"
#include "sim/machine/fiber.h"
#include "sim/machine/pipeline.h"
#include "sim/machine/vector_function.h"

namespace aivsim::machine {

class FrontEnd {
 public:
  FrontEnd(Environment& environment, uint32_t core, const Pipeline& pipeline);

  // The one whose kernel code is executing; null outside a launch.
  static FrontEnd* running() { return running_; }

  void begin_block(uint32_t block);
  // Runs the kernel until it has issued a batch, must wait for the pipeline, or ends.
  const Batch& next_batch();
  bool finished() const { return fiber_.finished(); }
  // Ends the checks of a block that will not finish.
  void abandon_block();

  // What isa/core/issue.h promises.
  isa::BlockContext& context() { return context_; }
  void issue(const isa::MemoryVector& instruction, const isa::Origin& origin);
  void issue(const isa::BlockTranspose& instruction, const isa::Origin& origin);
  void issue(const isa::Copy& instruction, const isa::Origin& origin);
  void issue(const isa::StridedLoad& instruction, const isa::Origin& origin);
  void issue(const isa::Sync& instruction, const isa::Origin& origin);
  void issue(const isa::StateWrite& instruction, const isa::Origin& origin);
  void issue(isa::ScalarWork work, const isa::Origin& origin);
  void* issue(const isa::ScalarAccess& instruction, const isa::Origin& origin);
  uint64_t read_state(isa::StateRegister source, const isa::Origin& origin);
  void issue(const isa::RegisterVector& instruction, const isa::Origin& origin);
  void issue(const isa::RegisterTransfer& instruction, const isa::Origin& origin);
  void issue(const isa::MemoryBarrier& instruction, const isa::Origin& origin);
  void open_function(const isa::Origin& origin);
  void close_function();

  events::Findings& findings() { return environment_.findings; }
  events::Place place(const isa::Origin& origin, isa::Pipe pipe, events::InstructionId id = 0) const {
    return {origin, core_, context_.block, pipe, id};
  }
  // Ends the launch.
  [[noreturn]] void halt();

 private:
  static constexpr size_t kBatchTickets = 512;

  // front_end.cpp
  void run_block();
  void end_block();
  void report_modes_left();
  void report_fault(const std::string& what);
  [[noreturn]] void refuse(const isa::Origin& origin, const std::string& message);
  void make_room();
  void note_origin(const isa::Origin& origin) { last_origin_ = &(copied_origin_ = origin); }
  events::Place begin_instruction(const isa::Origin& origin, isa::Pipe pipe);
  void add_ticket(const Form& form, events::InstructionId id, uint64_t amount);
  void add_ticket(const char* name, const events::Place& place, const Demand& demand, uint64_t amount = 0);
  void wait_for_pipeline();
  void check_races(const checks::Touches& touches, bool held);

  // A wait may come before its set in program order. The waiting pipe's instructions then take effect only once the
  // set has been issued. `effect(held)` returns false if it must wait longer.
  template <typename Effect>
  void in_pipe_order(isa::Pipe pipe, const Effect& effect) {
    if (is_held(pipe) || !effect(false)) [[unlikely]]
      hold(pipe, effect);
  }
  bool is_held(isa::Pipe pipe) const { return any_held_ && !held_[index(pipe)].empty(); }
  void hold(isa::Pipe pipe, std::function<bool(bool)> effect);
  void run_held();

  // issue_sync.cpp
  const Form* admit(isa::Sync sync, const isa::Origin& origin);
  const Form& form_of(const isa::Sync& sync, const isa::Origin& origin, bool automatic);
  void synchronise(const Form& form);
  void release(const Form& form, events::InstructionId id);
  void acquire(const Form& form, events::InstructionId id, uint64_t turn);
  void acquire_on_scalar_unit(uint16_t channel, uint64_t turn);
  void barrier(const Form& form, events::InstructionId id);
  void drain();
  void meet_other_cores(const Form& form, events::InstructionId id);
  void synchronise_automatically(uint32_t source_pipes, const events::Place& place);

  // issue_vector.cpp
  void require(bool available, const isa::Operation& operation, const isa::Origin& origin);
  VectorPlan& plan_of(const isa::MemoryVector& instruction, const isa::Origin& origin);
  VectorPlan make_plan(const isa::MemoryVector& instruction, const isa::Origin& origin);
  bool examine(VectorPlan& plan, const semantics::Modes& modes, const events::Place& place);
  void perform(VectorPlan& plan, const semantics::Modes& modes, const events::Place& place, bool held);
  void add_to_function(VectorPlan& plan);
  void time(VectorPlan& plan);
  Demand vector_demand(const timing::VectorTime& time) const;

  // issue_registers.cpp
  void refuse_in_registers(const isa::Operation& operation, const isa::Origin& origin);
  uint16_t enter_function(const isa::Operation& operation, const isa::Origin& origin);
  void end_function();

  // issue_copy.cpp
  CopyPlan plan_copy(isa::Copy copy, const events::Place& place);
  template <typename Instruction>
  CopyPlan plan_copy(const Instruction& instruction, const events::Place& place, uint64_t buffer_end, uint64_t bursts);
  const Form& copy_form(const events::Place& place, uint64_t moved, uint64_t bursts, uint32_t transfers,
                        uint64_t& assumed_rows);
  template <typename Instruction>
  void issue_copy(const Instruction& instruction, const CopyPlan& plan, uint64_t global_address, bool bypass_l2,
                  const events::Place& place);
  template <typename Instruction>
  void perform_copy(const Instruction& instruction, const semantics::Modes& modes, GlobalBuffer* buffer,
                    const events::Place& place, bool held);
  // Null if the access cannot go ahead. Otherwise its region now holds device addresses.
  GlobalBuffer* locate(semantics::Access& access, const events::Place& place);

  // Lets the other cores reach this one's time first, if the access may be part of a wait for one of them.
  void keep_step(const semantics::Access& access, bool past_cache, const events::Place& place);

  // issue_scalar.cpp
  const Form& scalar_form(const char* name, const isa::Origin& origin, const Demand& demand);
  void add_scalar_work(const char* name, config::Use use, const events::Place& place, uint32_t cycles, uint32_t bytes);
  void issue_plain(const char* name, const isa::Origin& origin, const Demand& demand);
  void flush(const isa::ScalarAccess& instruction, const events::Place& place);
  void* access_global(const isa::ScalarAccess& instruction, const events::Place& place);

  static FrontEnd* running_;

  Environment& environment_;
  const config::Chip& chip_;
  uint32_t core_;
  const Pipeline& pipeline_;
  Mapping ub_;
  Fiber fiber_;
  isa::BlockContext context_;
  semantics::Modes modes_;
  semantics::VectorStorage storage_;
  DataCache data_cache_;
  checks::Polling polling_;
  bool cache_was_flushed_ = false;
  uint32_t possible_flag_writes_ = 0;

  Batch batch_;
  std::vector<events::Listener*> access_listeners_;  // of this batch
  events::InstructionId last_id_;
  // For a crash: that of a form, which need not be copied, or else the copy.
  const isa::Origin* last_origin_ = &copied_origin_;
  isa::Origin copied_origin_;
  // Where the kernel itself set what it should put back.
  isa::Origin counter_mode_origin_, mask_origin_, atomic_mode_origin_;
  semantics::Footprint footprint_;
  CopyPlan faulty_copy_;  // its faults are reported each time, so it is not kept
  checks::Races races_;
  checks::SyncRules sync_rules_;
  checks::UbTaint taint_;
  checks::RegisterTaint register_taint_{taint_};
  bool ub_was_used_ = false;
  std::array<std::deque<std::function<bool(bool)>>, isa::kPipeCount> held_;
  bool any_held_ = false;

  VectorFunction function_;
  isa::Origin function_origin_;
  uint32_t function_depth_ = 0;
  std::optional<isa::Origin> function_out_of_turn_;
};

inline void FrontEnd::make_room() {
  if (!function_.empty()) end_function();
  if (batch_.tickets.size() >= kBatchTickets) wait_for_pipeline();
}

inline events::Place FrontEnd::begin_instruction(const isa::Origin& origin, isa::Pipe pipe) {
  make_room();
  note_origin(origin);
  return place(origin, pipe, ++last_id_);
}

inline void FrontEnd::add_ticket(const Form& form, events::InstructionId id, uint64_t amount) {
  Ticket& ticket = batch_.tickets.emplace_back();
  ticket.form = &form;
  ticket.id = id;
  ticket.amount = amount;
}

inline void FrontEnd::add_ticket(const char* name, const events::Place& place, const Demand& demand, uint64_t amount) {
  add_ticket(environment_.forms.of(place.origin, name, demand), place.instruction, amount);
}

}  // namespace aivsim::machine
