// One vector function of the 950, with element types as run-time tags.
#pragma once

#include <cstdint>

#include "isa/ascendc/view.h"
#include "isa/reg/vector_function.h"

namespace aivsim::ascendc {

// The second part is for 64-bit lanes that are split into a pair.
struct Register {
  isa::VectorRegister parts[2];
};

class RegisterCode {
 public:
  // Elements narrower than `lane_bytes` lie at the start of their lanes. With `pairs`, 64-bit elements take two
  // registers of 4-byte lanes.
  RegisterCode(uint32_t lane_bytes, bool pairs, const Origin& origin);

  int64_t lanes() const { return isa::kRepeatBytes / bytes(lane_type_); }
  isa::MaskRegister first_lanes(int64_t count) const;
  // Completes `instruction` with whether it works on pairs.
  void compute(isa::RegisterVector instruction) const;

  // Addresses that are not multiples of a block take the slower unaligned instructions, which do not serve pairs.
  void load(Register& dst, const Local& src) const;
  void load_everywhere(Register& dst, const Local& element) const;
  void store(const Local& dst, Register& src, int64_t count) const;
  void store_first(const Local& element, Register& src) const;

  // Loads and stores do not know their buffers, so whoever starts a function calls this for each tensor.
  void check(const Local& tensor, int64_t count, bool written) const;

 private:
  isa::RegisterTransfer transfer(isa::Opcode opcode, const Local& memory, Register& reg) const;

  isa::ElementType lane_type_;
  bool pairs_;
  const Origin& origin_;
  reg::VectorFunction scope_;
};

}  // namespace aivsim::ascendc
