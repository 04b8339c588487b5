// Records the vector function that a 950 kernel is issuing: its program for the engine, and its accesses to UB.
#pragma once

#include <optional>

#include "isa/core/register_vector.h"
#include "sim/checks/function_accesses.h"
#include "sim/machine/environment.h"

namespace aivsim::machine {

class VectorFunction {
 public:
  explicit VectorFunction(Environment& environment) : environment_(environment), banks_(environment.chip.ub) {}

  bool empty() const { return program_.empty() && !lone_loop_; }
  // Long enough to be timed as a function of its own, which bounds the memory that a recording takes.
  bool full() const { return program_.size() >= kMostSteps; }

  // `cost` is the instruction's row of the cost table.
  void add(const isa::RegisterVector& instruction, uint16_t cost, const isa::Origin& origin);
  void add(const isa::RegisterTransfer& instruction, uint16_t cost, const semantics::Footprint& footprint,
           const isa::Origin& origin);
  void add(const isa::MemoryBarrier& instruction);
  void add(const isa::MemoryVector& instruction, const semantics::Lanes& lanes, const semantics::Footprint& footprint,
           const isa::Origin& origin);

  // Says where the instruction that is added next comes from. Only steps() needs to know.
  void note_origin(const isa::Origin& origin);
  std::vector<events::RegisterStep> steps();

  timing::VectorTime time();
  // Reports the races inside the function, and gives its accesses joined into as few regions as they allow.
  const checks::FunctionAccesses::Summary& summarise(const events::Place& place);
  void clear();

 private:
  static constexpr size_t kMostSteps = 1 << 18;
  // About what the engine's queues hold.
  static constexpr uint32_t kWindowSteps = 64;

  struct Loop {
    isa::MemoryVector instruction;
    semantics::Lanes lanes;
  };
  // How a step's need for lanes passes to its sources.
  struct LaneFlow {
    uint16_t enabled_bytes = isa::kRepeatBytes;
    bool lanewise = false;
    bool keeps_old = false;  // its last source is the old destination
  };

  timing::StepNumber number_of(const isa::RegisterState* source) const;
  timing::StepNumber number_of(const isa::VectorRegister* source, bool pair) const;
  timing::Step& append(const std::array<timing::StepNumber, 4>& sources, uint16_t cost, const LaneFlow& flow);
  void expand_lone_loop();
  void trim_loads();
  bool depends(timing::StepNumber step, timing::StepNumber earlier) const;

  Environment& environment_;
  timing::Banks banks_;
  uint64_t steps_before_ = 0;
  timing::RegisterProgram program_;
  std::vector<LaneFlow> flows_;
  // Each with the number of steps before it.
  std::vector<std::pair<size_t, isa::Origin>> origins_;
  std::vector<uint16_t> needed_bytes_;
  bool has_partial_mask_ = false;
  // A function that is just one memory vector instruction is timed without being written out.
  std::optional<Loop> lone_loop_;
  checks::FunctionAccesses accesses_;
};

// When and where the steps of a program run, all said to come from `origin`.
std::vector<events::RegisterStep> register_steps(const config::Chip& chip, const timing::RegisterProgram& program,
                                                 const isa::Origin& origin);

}  // namespace aivsim::machine
