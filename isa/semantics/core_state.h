#pragma once

#include <cstdint>

#include "isa/core/control.h"
#include "isa/core/geometry.h"

namespace aivsim::semantics {

// What the program has set. An instruction uses the values current at its place in program order.
struct Modes {
  isa::Generation generation = isa::Generation::a2;
  bool counter_mode = false;
  uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
  uint64_t control = isa::kControlAtReset;
  isa::AtomicMode atomic_mode = isa::AtomicMode::none;
  isa::ElementType atomic_type = isa::ElementType::float32;
  uint64_t pad_value = 0;
  float dequant_scale = 1;
};

// What vector instructions read and write.
struct VectorStorage {
  uint8_t* ub = nullptr;
  uint32_t ub_bytes = 0;
  uint64_t compare_register[2] = {};
  uint64_t accumulator = 0;
  uint64_t kept_lanes = 0;
};

}  // namespace aivsim::semantics
