#pragma once

#include "tests/fuzz/choices.h"

namespace aivsim::fuzz {

// Register instructions on a few registers, with the operands that the dialects give each opcode.
class Registers {
 public:
  explicit Registers(Choices& choose) : choose_(choose) {}

  void compute(isa::Operation operation, const isa::Origin& origin);
  void transfer(const isa::Origin& origin);

 private:
  static constexpr size_t kCount = 4;

  isa::VectorRegister* vector() { return vectors_[choose_.below(kCount)]; }
  isa::MaskRegister* mask() { return &masks_[choose_.below(kCount)]; }
  uint8_t variant(const isa::Operation& operation);

  Choices& choose_;
  isa::VectorRegister vectors_[kCount][2] = {};
  isa::MaskRegister masks_[kCount] = {};
  isa::RegisterState carry_;
};

}  // namespace aivsim::fuzz
