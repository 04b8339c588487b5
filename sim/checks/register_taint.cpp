#include "sim/checks/register_taint.h"

#include <algorithm>
#include <cstring>

#include "isa/semantics/registers.h"

namespace aivsim::checks {
namespace {

using isa::MaskRegister;
using isa::Opcode;
using isa::Shape;
using isa::VectorRegister;

std::span<uint8_t> content(VectorRegister& reg) { return reg.bytes; }
std::span<uint8_t> content(MaskRegister& reg) { return {reinterpret_cast<uint8_t*>(reg.words), sizeof reg.words}; }

uint32_t halves(bool pairs, isa::ElementType type) { return pairs && bits(type) == 64 ? 2 : 1; }

}  // namespace

// Shadow registers standing in for one instruction's real ones.
struct RegisterTaint::Operands {
  template <typename Register>
  Register* stand_in(const Register* real, Register* spare, uint32_t count, uint8_t flag = kFlag) {
    if (real == nullptr) return nullptr;
    for (uint32_t i = 0; i < count; ++i) {
      const std::span<uint8_t> flags = content(spare[i]);
      std::ranges::fill(flags, 0);
      const uint64_t number = real[i].shadow - owner.forgotten_ - 1;
      if (number >= owner.shadows_.size()) continue;
      const Shadow& shadow = owner.shadows_[number];
      for (size_t byte = 0; byte < flags.size(); ++byte) {
        flags[byte] = std::is_same_v<Register, MaskRegister> || shadow.flags[byte] == 0 ? shadow.flags[byte] : flag;
      }
      if (cause == 0) cause = shadow.cause;
    }
    return spare;
  }

  template <typename Register>
  void keep(Register* real, Register* result, uint32_t count) {
    for (uint32_t i = 0; real != nullptr && i < count; ++i) {
      real[i].shadow = 0;
      if (cause == 0 || std::ranges::all_of(content(result[i]), [](uint8_t flag) { return flag == 0; })) continue;
      Shadow& shadow = owner.shadows_.emplace_back(Shadow{{}, cause});
      std::ranges::copy(content(result[i]), shadow.flags.begin());
      real[i].shadow = owner.forgotten_ + owner.shadows_.size();
    }
  }

  RegisterTaint& owner;
  UbTaint::Cause cause = 0;
  VectorRegister a[2]{}, b[2]{}, dst[2]{}, second_dst[2]{};
  MaskRegister mask{}, mask_a{}, mask_b{}, mask_dst{}, second_mask_dst{};
};

void RegisterTaint::follow_slowly(const isa::RegisterVector& instruction, const semantics::Modes& modes) {
  const Opcode opcode = instruction.operation.opcode;
  const Shape shape = info(opcode).shape;
  const uint32_t in = halves(instruction.pairs, instruction.operation.type),
                 out = halves(instruction.pairs, instruction.operation.result);
  Operands flags{*this};
  isa::RegisterVector spreading = instruction;
  spreading.operation = on_flags(instruction.operation);
  spreading.a = flags.stand_in(instruction.a, flags.a, in);
  if (opcode != Opcode::permute) spreading.b = flags.stand_in(instruction.b, flags.b, in, kOtherFlag);
  spreading.mask_a = flags.stand_in(instruction.mask_a, &flags.mask_a, 1);
  spreading.mask_b = flags.stand_in(instruction.mask_b, &flags.mask_b, 1);
  if (instruction.merging || shape == Shape::accumulating) flags.stand_in(instruction.dst, flags.dst, out);
  if (shape == Shape::select) flags.stand_in(instruction.mask, &flags.mask, 1);
  spreading.dst = instruction.dst != nullptr ? flags.dst : nullptr;
  spreading.second_dst = instruction.second_dst != nullptr ? flags.second_dst : nullptr;
  spreading.mask_dst = instruction.mask_dst != nullptr ? &flags.mask_dst : nullptr;
  spreading.second_mask_dst = instruction.second_mask_dst != nullptr ? &flags.second_mask_dst : nullptr;

  if (flags.cause != 0) {
    if (opcode == Opcode::mask_not) spreading.operation.opcode = Opcode::mask_move;
    if (opcode == Opcode::mask_xor) spreading.operation.opcode = Opcode::mask_or;
    // What is not followed lane by lane counts as defined: a miss is better than a false alarm.
    const bool is_followed =
        (opcode < Opcode::prefix_count || shape == Shape::mask) && opcode != Opcode::mask_from_register;
    if (opcode == Opcode::bit_and) spreading.operation.opcode = Opcode::min;
    const Operands before = flags;
    semantics::VectorStorage unused;
    if (is_followed) execute(spreading, modes, unused);
    if (shape == Shape::accumulating) {
      execute(isa::RegisterVector{.operation = {Opcode::bit_or, spreading.operation.result},
                                  .dst = flags.dst,
                                  .a = flags.dst,
                                  .b = before.dst,
                                  .mask = instruction.mask,
                                  .merging = true,
                                  .pairs = instruction.pairs},
              modes, unused);
    }
    if (shape == Shape::select) {
      const isa::Operation either{.opcode = Opcode::select,
                                  .type = spreading.operation.type,
                                  .scalar_slot = isa::ScalarSlot::a,
                                  .scalar = ~uint64_t{0}};
      execute(
          isa::RegisterVector{
              .operation = either, .dst = flags.dst, .b = flags.dst, .mask = &flags.mask, .pairs = instruction.pairs},
          modes, unused);
    }
    if (opcode != Opcode::move && shape != Shape::rearrange) flags.cause = ub_.computed_from(flags.cause);
  }
  flags.keep(instruction.dst, flags.dst, out);
  flags.keep(instruction.second_dst, flags.second_dst, out);
  flags.keep(instruction.mask_dst, &flags.mask_dst, 1);
  flags.keep(instruction.second_mask_dst, &flags.second_mask_dst, 1);
}

void RegisterTaint::follow_slowly(const isa::RegisterTransfer& instruction, uint64_t offset,
                                  const semantics::Footprint& footprint, const events::Place& place) {
  const uint32_t count = halves(instruction.pairs, instruction.type);
  Operands flags{*this};
  isa::RegisterTransfer spreading = instruction;
  if (instruction.indices != nullptr && instruction.mask != nullptr &&
      instruction.opcode != Opcode::load_gather_blocks) {
    Operands indices{*this};
    indices.stand_in(instruction.indices, indices.a, 1);
    if (indices.a[0].bytes[0] != 0 && (instruction.mask->words[0] & 1) != 0)
      ub_.report("an address", indices.cause, place);
  }
  const bool stores = info(instruction.opcode).shape == Shape::store;
  spreading.reg = flags.stand_in(instruction.reg, flags.dst, count);
  spreading.second_reg = flags.stand_in(instruction.second_reg, flags.second_dst, count);
  spreading.mask_reg = flags.stand_in(instruction.mask_reg, &flags.mask_dst, 1);
  if (stores) {
    if (flags.cause == 0 || instruction.opcode == Opcode::store_mask) return ub_.define_writes(footprint);
    execute(spreading, offset, ub_.shadow());
    return ub_.from_shadow(footprint, flags.cause);
  }
  flags.cause =
      ub_.reads_taint(footprint) && instruction.opcode != Opcode::load_mask ? ub_.to_shadow(footprint, place) : 0;
  if (flags.cause != 0) execute(spreading, offset, ub_.shadow());
  flags.keep(instruction.reg, flags.dst, count);
  flags.keep(instruction.second_reg, flags.second_dst, count);
  flags.keep(instruction.mask_reg, &flags.mask_dst, 1);
}

}  // namespace aivsim::checks
