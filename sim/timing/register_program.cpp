#include "sim/timing/register_program.h"

#include <algorithm>

namespace aivsim::timing {

uint8_t bank_cycles(const Banks& banks, const semantics::Region& region, StepKind kind) {
  uint8_t cycles = 1;
  // A read conflicts within a bank, a write within a group.
  std::array<uint8_t, Banks::kMostBanks> blocks{};
  uint64_t previous = ~uint64_t{0};
  region.for_each_run([&](semantics::Range run) {
    for (uint64_t block = run.begin / isa::kBlockBytes; block * isa::kBlockBytes < run.end; ++block) {
      if (block == previous) continue;
      const uint64_t offset = (previous = block) * isa::kBlockBytes;
      cycles = std::max(cycles, ++blocks[kind == StepKind::store ? banks.group(offset) : banks.bank(offset)]);
    }
  });
  return cycles;
}

}  // namespace aivsim::timing
