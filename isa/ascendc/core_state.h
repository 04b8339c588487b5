// What the Ascend C library keeps for each core, and the questions that every call asks about that core.
#pragma once

#include <cstdint>

#include "isa/core/diagnostics.h"
#include "isa/core/spellings.h"
#include "isa/reg/lowering.h"

namespace AscendC {
class TPipe;
}

namespace aivsim::ascendc {

using isa::Origin;
using isa::Site;
using reg::origin;

// The library's own area: the top of UB on the A2, and above what a kernel may allocate on the 950.
inline constexpr uint32_t kScratchBytes = 8 * 1024;

// What the field of a vector instruction holds.
inline constexpr int64_t kMostRepeats = 255;

// All zero when a block starts.
struct CoreState {
  struct HardwareLoops {
    bool enabled;
    isa::CopyLoop inner, outer;
  };

  AscendC::TPipe* pipe;
  uint32_t allocated_end;                                 // of the last buffer that `pipe` gave out
  uint32_t placed_end;                                    // of the highest tensor that the kernel placed itself
  uint32_t taken_mutexes;                                 // a bit for each id
  uint8_t taken_flags[isa::kPipeCount][isa::kPipeCount];  // by source and target, a bit for each id
  HardwareLoops loops[2];                                 // by DataCopyMVType
  isa::AtomicMode atomic_mode;
  uint64_t last_sum;  // the 950 has no accumulator register
};

// The register API keeps its state at the other end.
inline CoreState& core_state() {
  static_assert(sizeof(CoreState) + 2 * sizeof(reg::AppendState) <= sizeof(isa::BlockContext::dialect_state));
  return *reinterpret_cast<CoreState*>(isa::block_context().dialect_state);
}

inline Site site_of(const Origin& origin) { return Site::here(origin.file, origin.line); }

inline bool on_a2() { return isa::block_context().generation == isa::Generation::a2; }

inline void require_950(const char* feature, const Origin& origin) {
  if (on_a2()) stop(isa::FindingKind::unsupported, origin, "%s exists only on the 950", feature);
}

// A parameter structure's constructor takes any integer in braces and keeps all of it, so that a value which the
// hardware's field cannot hold is reported instead of being lost on the way.
struct Wide {
  template <typename Integer>
    requires std::is_convertible_v<Integer, int64_t>
  constexpr Wide(Integer given) : value(static_cast<int64_t>(given)) {}

  int64_t value;
};

constexpr int64_t divide_up(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr int64_t round_up(int64_t value, int64_t multiple) { return divide_up(value, multiple) * multiple; }
constexpr int64_t round_up_to_block(int64_t bytes) { return round_up(bytes, isa::kBlockBytes); }

}  // namespace aivsim::ascendc
