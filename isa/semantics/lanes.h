// Which lanes a memory vector instruction works on, and where in UB they are.
#pragma once

#include <cstdint>

#include "isa/core/memory_vector.h"
#include "isa/semantics/core_state.h"
#include "isa/semantics/lane_mask.h"
#include "isa/semantics/region.h"

namespace aivsim::semantics {

struct Lanes {
  uint32_t per_repeat = 0;
  uint32_t repeats = 0;
  // Either the first `count` lanes of all the repeats together, or the same `mask` in every repeat.
  bool counted = true;
  uint32_t count = 0;
  LaneMask mask;

  bool empty() const { return repeats == 0; }
  LaneMask active(uint32_t repeat) const { return counted ? LaneMask::first(in_repeat(repeat)) : mask; }
  uint32_t in_repeat(uint32_t repeat) const { return repeat + 1 < repeats ? per_repeat : count - repeat * per_repeat; }
  // One past the last active lane, counting through all repeats.
  uint32_t end() const { return counted ? count : (repeats - 1) * per_repeat + mask.end(); }
};

Lanes select_lanes(const isa::MemoryVector& instruction, const Modes& modes);

// An operand whose address is an offset in UB, with the width of its lanes.
struct Layout {
  uint64_t base = 0;
  uint64_t block_pitch = 0, repeat_pitch = 0;  // bytes
  uint32_t lane_bits = 0;

  Layout(const isa::VectorOperand& operand, uint32_t bits)
      : base(operand.address),
        block_pitch(uint64_t{operand.block_stride} * isa::kBlockBytes),
        repeat_pitch(uint64_t{operand.repeat_stride} * isa::kBlockBytes),
        lane_bits(bits) {}

  uint64_t bytes(uint64_t lanes) const { return (lanes * lane_bits + 7) / 8; }
  bool contiguous(const Lanes& lanes) const {
    return block_pitch == isa::kBlockBytes && (lanes.repeats == 1 || repeat_pitch == bytes(lanes.per_repeat));
  }
  // Of byte `byte` of a repeat's packed lanes.
  uint64_t offset(uint32_t repeat, uint64_t byte) const {
    return base + repeat * repeat_pitch + byte / isa::kBlockBytes * block_pitch + byte % isa::kBlockBytes;
  }

  // Appends the bytes of the active lanes.
  void describe(const Lanes& lanes, AccessKind kind, OperandRole role, Footprint& footprint) const;
  // Between UB and a repeat's packed lanes. Reading may fetch inactive lanes that lie between active ones.
  void read(const uint8_t* ub, uint32_t repeat, const LaneMask& active, uint8_t* packed) const;
  void write(uint8_t* ub, uint32_t repeat, const LaneMask& active, const uint8_t* packed) const;
};

}  // namespace aivsim::semantics
