#include "sim/timing/register_program.h"

#include <algorithm>

namespace aivsim::timing {

BankUse bank_use(const Banks& banks, const semantics::Region& region, StepKind kind) {
  BankUse use{1, static_cast<uint8_t>(banks.bank_in_group(region.base))};
  if (region.dense() && region.run <= isa::kRepeatBytes) return use;
  // A read conflicts within a bank, a write within a group.
  std::array<uint8_t, Banks::kMostBanks> blocks{};
  uint64_t previous = ~uint64_t{0};
  region.for_each_run([&](semantics::Range run) {
    for (uint64_t block = run.begin / isa::kBlockBytes; block * isa::kBlockBytes < run.end; ++block) {
      if (block == previous) continue;
      const uint64_t offset = (previous = block) * isa::kBlockBytes;
      use.cycles = std::max(use.cycles, ++blocks[kind == StepKind::store ? banks.group(offset) : banks.bank(offset)]);
    }
  });
  return use;
}

}  // namespace aivsim::timing
