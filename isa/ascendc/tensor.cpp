#include "isa/ascendc/tensor.h"

#include <algorithm>

namespace aivsim::ascendc {

using AscendC::TPosition;

void require_vector_position(TPosition position, const Origin& origin) {
  if (position >= TPosition::VECIN && position <= TPosition::VECCALC) return;
  static constexpr const char* kNames[] = {"GM",  "A1",   "A2",        "B1",           "B2",     "C1",
                                           "C2",  "CO1",  "CO2",       "VECIN",        "VECOUT", "VECCALC",
                                           "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};
  stop(isa::FindingKind::unsupported, origin,
       "TPosition::%s is not in the vector core's buffer, and the cube core is not simulated",
       kNames[static_cast<int>(std::clamp(position, TPosition::GM, TPosition::MAX))]);
}

Local place_buffer(TPosition position, uint32_t address, int64_t elements, isa::ElementType type,
                   const Origin& origin) {
  require_vector_position(position, origin);
  const int64_t bytes = divide_up(elements * bits(type), 8);
  const int64_t end = round_up_to_block(address + bytes);
  const uint32_t capacity = isa::block_context().ub_bytes;
  if (elements < 0 || end > addressable_ub_bytes()) {
    stop(isa::FindingKind::bounds, origin,
         "a tensor of %lld bytes at byte %u of UB ends %lld bytes past its capacity of %u",
         static_cast<long long>(bytes), address, static_cast<long long>(end - capacity), capacity);
  }
  core_state().placed_end = std::max<uint32_t>(core_state().placed_end, end);
  return {address, static_cast<uint32_t>(bytes), static_cast<uint32_t>(end), type};
}

}  // namespace aivsim::ascendc
