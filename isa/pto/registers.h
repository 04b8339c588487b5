// The 950's registers, for tile instructions that keep values in them from one operation to the next.
#pragma once

#include <algorithm>
#include <cstdint>

#include "isa/pto/steps.h"

namespace aivsim::pto {

using Register = isa::VectorRegister;

// Register instructions on one element type, all governed by the latest enable(), in the vector function of `steps`.
class Registers {
 public:
  Registers(const Steps& steps, ElementType type) : origin_(steps.origin()), type_(type) {}

  uint32_t lanes() const { return isa::kRepeatBytes / bytes(type_); }
  void enable(uint32_t count);

  Register load(isa::UbAddress address, isa::Distribution distribution = isa::Distribution::normal) const;
  // Lane i is element indices[i] from `address`.
  Register gather(isa::UbAddress address, const Register& indices, isa::Distribution distribution) const;
  void store(isa::UbAddress address, Register value, isa::Distribution distribution = isa::Distribution::normal) const;
  void store_first(isa::UbAddress address, Register value) const;

  // For Opcode::fill and Opcode::sequence.
  Register generate(Opcode opcode, uint64_t scalar) const;
  Register constant(uint64_t scalar) const { return generate(Opcode::fill, scalar); }
  Register apply(const Operation& operation, const Register& a, const Register* b = nullptr) const;
  Register apply(Opcode opcode, const Register& a, const Register& b) const {
    return apply(operation(opcode, type_), a, &b);
  }
  isa::MaskRegister compare(isa::Comparison comparison, const Register& a, const Register& b) const;
  Register select(const isa::MaskRegister& mask, const Register& a, const Register& b) const;
  // `a` in the enabled lanes, `b` in the others.
  Register merge(const Register& a, const Register& b) const { return select(mask_, a, b); }

  // Stores value(col) at each register's worth of one row.
  template <typename Value>
  void write_row(const View& dst, uint32_t row, Value value) {
    for (uint32_t col = 0; col < dst.cols; col += lanes()) {
      enable(std::min(lanes(), dst.cols - col));
      store(dst.at(row, col), value(col));
    }
  }
  // Stores value(row, col) throughout the valid region.
  template <typename Value>
  void write(const View& dst, Value value) {
    for (uint32_t row = 0; row < dst.rows; ++row) write_row(dst, row, [&](uint32_t col) { return value(row, col); });
  }

 private:
  const Origin& origin_;
  ElementType type_;
  isa::MaskRegister mask_;
  const isa::MaskRegister* governing_ = nullptr;
};

}  // namespace aivsim::pto
