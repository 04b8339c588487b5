// What the calls of AscendC::Reg share on their way to instructions.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/reg/types.h"

// The last parameter of every call.
#define AIVSIM_CALLER aivsim::isa::Site site = aivsim::isa::Site::here()

namespace aivsim::reg {

using AscendC::Reg::MaskMergeMode;
using AscendC::Reg::MaskReg;
using isa::Distribution;
using isa::Opcode;

template <typename R>
concept Register = requires { R::REG_NUM; };
template <typename S>
concept Scalar = !Register<S>;

template <Register R>
using Element = typename R::ActualT;
template <Register R>
inline constexpr bool kPairs = R::REG_NUM == 2;

// For instructions that only move lanes.
template <typename T>
inline constexpr isa::ElementType kLaneType = isa::integer_type(sizeof(T), false);

[[noreturn]] void refuse(const isa::Origin& origin, const char* what);

// For instructions that compute.
template <Register R>
inline constexpr isa::ElementType kNumberType =
    std::is_same_v<Element<R>, bool> ? isa::ElementType::uint8 : isa::element_type_of<Element<R>>();

template <Register R>
constexpr isa::Operation operation(Opcode opcode) {
  return {opcode, kNumberType<R>};
}

template <Register R>
constexpr isa::Operation movement(Opcode opcode) {
  return {opcode, kLaneType<Element<R>>};
}

template <Register R, Scalar S>
isa::Operation with_scalar(isa::Operation operation, S value) {
  operation.scalar_slot = info(operation.opcode).sources == 1 ? isa::ScalarSlot::a : isa::ScalarSlot::b;
  operation.scalar = isa::to_bits(static_cast<Element<R>>(value));
  return operation;
}

// A mode is a MaskMergeMode or a pointer to one of the SpecificMode structs.
template <typename Mode>
constexpr bool merges(Mode mode) {
  if constexpr (std::is_pointer_v<Mode>) {
    return merges(mode->mrgMode);
  } else {
    return mode == MaskMergeMode::MERGING;
  }
}

template <typename Mode>
constexpr isa::Operation with_mode(isa::Operation operation, Mode mode) {
  if constexpr (std::is_same_v<Mode, const AscendC::Reg::SqrtSpecificMode*>) {
    operation.keep_subnormals = mode->precisionMode;
  }
  if constexpr (std::is_pointer_v<Mode>) operation.keep_subnormals |= keeps_subnormals(mode->algo);
  return operation;
}

// The hardware merges only moves and broadcasts; anything else is computed aside and then selected.
void issue_then_merge(const isa::RegisterVector& instruction, const isa::Origin& origin);

template <auto Mode, Register R>
void compute(const isa::Operation& operation, R& dst, const isa::VectorRegister* a, const isa::VectorRegister* b,
             const MaskReg& mask, const isa::Origin& origin) {
  const isa::RegisterVector instruction{
      .operation = with_mode(operation, Mode), .dst = dst.reg, .a = a, .b = b, .mask = &mask, .pairs = kPairs<R>};
  if constexpr (merges(Mode)) {
    issue_then_merge(instruction, origin);
  } else {
    issue(instruction, origin);
  }
}

// The logarithm times `factor`. float16 goes through float32.
void scaled_logarithm(const isa::RegisterVector& logarithm, float factor, const isa::Origin& origin);
// A float32 multiplication, whose result is converted to float16 with ties away from zero.
void multiply_and_narrow(const isa::RegisterVector& multiplication, uint8_t layout, const isa::Origin& origin);

template <typename T>
isa::UbAddress address(const T* pointer, AscendC::Reg::AddrReg offset = {}) {
  return reinterpret_cast<uintptr_t>(pointer) + offset.offset_bytes;
}

// A store leaves its register unchanged.
template <Register R>
isa::VectorRegister* stored(const R& source) {
  return const_cast<isa::VectorRegister*>(source.reg);
}

template <AscendC::Reg::PostLiteral Mode, typename T>
void post_update(T*& pointer, int64_t step_bytes) {
  static_assert(Mode == AscendC::Reg::PostLiteral::POST_MODE_UPDATE, "this call has only POST_MODE_UPDATE");
  pointer = reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + step_bytes);
}

// Unaligned stores. `size` is in bytes.
void store_unaligned(isa::RegisterTransfer transfer, uint32_t size, AlignmentRegister& carry,
                     const isa::Origin& origin);
void flush_unaligned(AlignmentRegister& carry, const isa::Origin& origin);

// The special register AR: where the next squeezed register is appended, and how much of it.
struct AppendState {
  uint32_t offset_bytes, squeezed_bytes;
};
AppendState& append_state();
void record_squeeze(const MaskReg& mask, uint32_t width);
// Waits for the vector pipe.
int64_t read_append_offset(const isa::Origin& origin);

void gather_blocks(const isa::RegisterTransfer& transfer, const isa::Origin& origin);

}  // namespace aivsim::reg
