// The A2's way through a formula: an instruction and a barrier for each step, in chunks that fit the scratch space.
#pragma once

#include "isa/ascendc/library/placement.h"
#include "isa/ascendc/library/scratch.h"

namespace aivsim::ascendc::library {

class FormulaInMemory {
 public:
  FormulaInMemory(const Formula& formula, const Local& dst);

  // What a chunk of that many elements takes.
  int64_t scratch_bytes(int64_t elements) const;
  void run(const Scratch& scratch, int64_t count, const Origin& origin);

 private:
  int64_t longest_chunk(int64_t available_bytes, int64_t count) const;
  void check_apart(const Local& tensor, int64_t count, const Origin& origin) const;
  Local buffer(StepIndex step, int64_t done) const;
  void issue_step(StepIndex index, int64_t done, const Origin& origin) const;
  void prepare_select(isa::MemoryVector& select, int64_t done, const Step& step, const Origin& origin) const;

  const Formula& formula_;
  Local dst_;
  uint32_t lane_bytes_;
  Placement placement_;
  uint32_t buffers_;  // the destination, where it can serve as one, is not counted
  Local space_;
  int64_t chunk_ = 0;
};

}  // namespace aivsim::ascendc::library
