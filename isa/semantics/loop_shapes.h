// The loop shapes behind memory_vector.h. Each describes and executes the opcodes of some Shapes.
#pragma once

#include "isa/semantics/memory_vector.h"

namespace aivsim::semantics {

// One repeat's lanes, side by side.
struct alignas(64) Packed {
  uint8_t bytes[isa::kRepeatBytes] = {};
};

inline Access reading(const Region& region, OperandRole role) {
  return {region, isa::MemorySpace::ub, AccessKind::read, role};
}
inline Access writing(const Region& region) {
  return {region, isa::MemorySpace::ub, AccessKind::write, OperandRole::dst};
}

// What one repeat of a reduction writes.
uint32_t reduction_bytes(const isa::MemoryVector& instruction);
void describe_reduction(const VectorWork& work, Footprint& footprint);
void execute_reduction(const VectorWork& work, VectorStorage& storage);

void describe_rearrangement(const VectorWork& work, const VectorStorage& storage, Footprint& footprint);
void execute_rearrangement(const VectorWork& work, VectorStorage& storage);

}  // namespace aivsim::semantics
