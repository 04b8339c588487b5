// A vector function of the 950 as its engine sees it: unrolled, without values, with dependences for names.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/semantics/region.h"
#include "sim/config/chip.h"
#include "sim/timing/banks.h"

namespace aivsim::timing {

enum class StepKind : uint8_t { compute, load, store, barrier };

// Counted from 1, so that 0 is no step.
using StepNumber = uint32_t;

// How a load or store uses the banks.
struct BankUse {
  uint8_t cycles = 1;  // the most blocks that it has in one bank, or for a store in one group
  uint8_t bank = 0;    // which bank of its group the first block is in
};

// Without padding, so that programs can be compared and hashed as bytes.
struct Step {
  std::array<StepNumber, 4> sources{};
  uint16_t cost = 0;  // an index into CostTable::costs(); for a barrier, the kBarrier bits
  StepKind kind = StepKind::compute;
  uint8_t results = 0;  // vector registers that it takes from the free list
  BankUse banks{};
  isa::Opcode opcode{};  // only to name it
  uint8_t unused = 0;
  uint32_t line = 0;  // of the source, by which loops are recognised
};

// Of a load or store: the source that is its alignment register.
inline constexpr size_t kCarrySource = 1;

inline constexpr uint16_t kBarrierAfterLoads = 1, kBarrierAfterStores = 2, kBarrierHoldsLoads = 4,
                          kBarrierHoldsStores = 8;

using RegisterProgram = std::vector<Step>;

// The region lies inside UB.
uint8_t bank_cycles(const Banks& banks, const semantics::Region& region, StepKind kind);
inline BankUse bank_use(const Banks& banks, const semantics::Region& region, StepKind kind) {
  const bool one_sweep = region.dense() && region.run <= isa::kRepeatBytes;
  return {one_sweep ? uint8_t{1} : bank_cycles(banks, region, kind),
          static_cast<uint8_t>(banks.bank_in_group(region.base))};
}

}  // namespace aivsim::timing
