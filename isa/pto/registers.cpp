#include "isa/pto/registers.h"

namespace aivsim::pto {

using isa::RegisterTransfer;
using isa::RegisterVector;

void Registers::enable(uint32_t count) {
  issue(RegisterVector{.operation = {.opcode = Opcode::mask_count, .type = type_, .scalar = count}, .mask_dst = &mask_},
        origin_);
  governing_ = &mask_;
}

Register Registers::load(isa::UbAddress address, isa::Distribution distribution) const {
  Register value;
  // The hardware loads a whole register; under the mask, the lanes past a row's end do not count as reads.
  const isa::MaskRegister* mask = distribution == isa::Distribution::normal ? governing_ : nullptr;
  issue(RegisterTransfer{.type = type_, .distribution = distribution, .address = address, .reg = &value, .mask = mask},
        origin_);
  return value;
}

Register Registers::gather(isa::UbAddress address, const Register& indices, isa::Distribution distribution) const {
  Register value;
  issue(RegisterTransfer{.opcode = Opcode::load_gather,
                         .type = type_,
                         .distribution = distribution,
                         .address = address,
                         .reg = &value,
                         .mask = governing_,
                         .indices = &indices,
                         .index_type = isa::integer_type(bytes(type_), false)},
        origin_);
  return value;
}

void Registers::store(isa::UbAddress address, Register value, isa::Distribution distribution) const {
  issue(RegisterTransfer{.opcode = Opcode::store,
                         .type = type_,
                         .distribution = distribution,
                         .address = address,
                         .reg = &value,
                         .mask = governing_},
        origin_);
}

void Registers::store_first(isa::UbAddress address, Register value) const {
  issue(RegisterTransfer{.opcode = Opcode::store_first, .type = type_, .address = address, .reg = &value}, origin_);
}

Register Registers::generate(Opcode opcode, uint64_t scalar) const {
  Register value;
  const Operation make{.opcode = opcode, .type = type_, .scalar_slot = isa::ScalarSlot::a, .scalar = scalar};
  issue(RegisterVector{.operation = make, .dst = &value}, origin_);
  return value;
}

Register Registers::apply(const Operation& operation, const Register& a, const Register* b) const {
  Register value;
  issue(RegisterVector{.operation = operation, .dst = &value, .a = &a, .b = b, .mask = governing_}, origin_);
  return value;
}

isa::MaskRegister Registers::compare(isa::Comparison comparison, const Register& a, const Register& b) const {
  isa::MaskRegister result;
  const Operation test{.opcode = Opcode::compare, .type = type_, .comparison = comparison};
  issue(RegisterVector{.operation = test, .a = &a, .b = &b, .mask = governing_, .mask_dst = &result}, origin_);
  return result;
}

Register Registers::select(const isa::MaskRegister& mask, const Register& a, const Register& b) const {
  Register value;
  issue(RegisterVector{.operation = operation(Opcode::select, type_), .dst = &value, .a = &a, .b = &b, .mask = &mask},
        origin_);
  return value;
}

}  // namespace aivsim::pto
