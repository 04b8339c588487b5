// Lanewise operations, compares and selects. Contiguous operands go to the element rule whole. Otherwise each repeat's
// blocks are packed, computed and written back under the mask, so a later repeat sees what an earlier one wrote.
#include "isa/semantics/memory_vector.h"

#include <cstring>

#include "isa/semantics/elements.h"
#include "isa/semantics/loop_shapes.h"

namespace aivsim::semantics {
namespace {

using isa::BitsPlace;
using isa::Opcode;
using isa::ScalarSlot;
using isa::Shape;

bool is_reduction(Shape shape) {
  return shape == Shape::reduce || shape == Shape::reduce_block || shape == Shape::reduce_pair;
}

uint64_t bits_offset(const isa::MemoryVector& instruction, const VectorStorage& storage) {
  if (instruction.bits_place != BitsPlace::address_in_register) return instruction.bits.address;
  const uint64_t address = static_cast<uint32_t>(storage.compare_register[0]);
  const auto base = reinterpret_cast<uintptr_t>(storage.ub);
  return address >= base ? address - base : address;
}

uint64_t bit_bytes(const Lanes& lanes) { return (lanes.end() + 7) / 8; }

bool runs_whole(const VectorWork& work, const Layout& source, Range written, uint32_t written_lane_bits) {
  if (!source.contiguous(work.lanes)) return false;
  return !written.overlaps({source.base, source.base + source.bytes(work.lanes.count)}) ||
         (source.base == written.begin && source.lane_bits == written_lane_bits);
}

// Whether one call of the element rule gives what repeat after repeat would.
bool runs_whole(const VectorWork& work, Range written, uint32_t written_lane_bits) {
  return work.lanes.counted && (!reads_a(work.instruction) || runs_whole(work, work.a(), written, written_lane_bits)) &&
         (!reads_b(work.instruction) || runs_whole(work, work.b(), written, written_lane_bits));
}

// An operand that is not read may have any address.
const uint8_t* source_a(const VectorWork& work, const uint8_t* ub) {
  return reads_a(work.instruction) ? ub + work.instruction.a.address : ub;
}
const uint8_t* source_b(const VectorWork& work, const uint8_t* ub) {
  return reads_b(work.instruction) ? ub + work.instruction.b.address : ub;
}

// Calls compute(repeat, active lanes, a, b) with each repeat's sources packed.
template <typename Compute>
void for_each_repeat(const VectorWork& work, const uint8_t* ub, Compute compute) {
  const bool has_a = reads_a(work.instruction), has_b = reads_b(work.instruction);
  Packed a, b;
  for (uint32_t repeat = 0; repeat < work.lanes.repeats; ++repeat) {
    const LaneMask active = work.lanes.active(repeat);
    if (has_a) work.a().read(ub, repeat, active, a.bytes);
    if (has_b) work.b().read(ub, repeat, active, b.bytes);
    compute(repeat, active, a.bytes, b.bytes);
  }
}

void execute_lanewise_whole(const VectorWork& work, VectorStorage& storage) {
  uint8_t* ub = storage.ub;
  apply(work.operation(), work.modes, ub + work.instruction.dst.address, source_a(work, ub), source_b(work, ub),
        work.lanes.count);
}

void execute_lanewise(const VectorWork& work, VectorStorage& storage) {
  const auto& [instruction, lanes, modes] = work;
  uint8_t* ub = storage.ub;
  const Layout dst = work.dst();
  const bool keeps_old = info(work.operation().opcode).shape == Shape::accumulating || dst.lane_bits < 8;
  Packed result;
  for_each_repeat(work, ub, [&](uint32_t repeat, const LaneMask& active, const void* a, const void* b) {
    if (keeps_old) dst.read(ub, repeat, active, result.bytes);
    if (work.operation().opcode == Opcode::sequence) {
      sequence(work.operation(), modes, result.bytes, uint64_t{repeat} * lanes.per_repeat, active.end());
    } else {
      apply(work.operation(), modes, result.bytes, a, b, active.end());
    }
    dst.write(ub, repeat, active, result.bytes);
  });
}

Range compare_bits(const VectorWork& work) {
  return {work.instruction.dst.address, work.instruction.dst.address + bit_bytes(work.lanes)};
}

void execute_compare_whole(const VectorWork& work, VectorStorage& storage) {
  uint8_t* ub = storage.ub;
  compare(work.operation(), work.modes, ub + work.instruction.dst.address, source_a(work, ub), source_b(work, ub),
          work.lanes.count);
}

void execute_compare(const VectorWork& work, VectorStorage& storage) {
  const auto& [instruction, lanes, modes] = work;
  uint8_t* ub = storage.ub;
  const bool to_memory = instruction.bits_place == BitsPlace::memory;
  const Range written = compare_bits(work);
  for_each_repeat(work, ub, [&](uint32_t repeat, const LaneMask& active, const void* a, const void* b) {
    LaneMask result;
    compare(work.operation(), modes, result.bytes(), a, b, lanes.per_repeat);
    for (uint32_t word = 0; word < 4; ++word) result.words[word] &= active.words[word];
    if (to_memory) {
      const uint64_t begin = written.begin + uint64_t{repeat} * lanes.per_repeat / 8;
      std::memcpy(ub + begin, result.words, std::min<uint64_t>(lanes.per_repeat / 8, written.end - begin));
    } else {
      std::memcpy(storage.compare_register, result.words, sizeof storage.compare_register);
    }
  });
}

isa::Operation select_operation(const VectorWork& work, const VectorStorage& storage) {
  isa::Operation operation = work.operation();
  if (work.instruction.bits_place == BitsPlace::scalar_in_register) {
    operation.scalar_slot = ScalarSlot::b;
    operation.scalar = storage.compare_register[0];
  }
  return operation;
}

void execute_select_whole(const VectorWork& work, VectorStorage& storage) {
  uint8_t* ub = storage.ub;
  select(select_operation(work, storage), ub + work.instruction.dst.address,
         ub + bits_offset(work.instruction, storage), source_a(work, ub), source_b(work, ub), work.lanes.count);
}

void execute_select(const VectorWork& work, VectorStorage& storage) {
  const auto& [instruction, lanes, modes] = work;
  uint8_t* ub = storage.ub;
  const isa::Operation operation = select_operation(work, storage);
  const bool in_register = instruction.bits_place == BitsPlace::compare_register;
  const uint64_t first_bit = bits_offset(instruction, storage);
  const Layout dst = work.dst();
  const LaneMask register_bits{{storage.compare_register[0], storage.compare_register[1], storage.compare_register[0],
                                storage.compare_register[1]}};
  Packed result;
  for_each_repeat(work, ub, [&](uint32_t repeat, const LaneMask& active, const void* a, const void* b) {
    const uint8_t* choice =
        in_register ? register_bits.bytes() : ub + first_bit + uint64_t{repeat} * lanes.per_repeat / 8;
    select(operation, result.bytes, choice, a, b, active.end());
    dst.write(ub, repeat, active, result.bytes);
  });
}

}  // namespace

bool reads_a(const isa::MemoryVector& instruction) {
  const isa::Operation& operation = instruction.operation;
  return info(operation.opcode).sources > 0 && operation.scalar_slot != ScalarSlot::a &&
         operation.opcode != Opcode::fill && operation.opcode != Opcode::sequence;
}

bool reads_b(const isa::MemoryVector& instruction) {
  return info(instruction.operation.opcode).sources > 1 && instruction.operation.scalar_slot != ScalarSlot::b &&
         instruction.bits_place != BitsPlace::scalar_in_register;
}

uint32_t alignment(const isa::MemoryVector& instruction, OperandRole role) {
  const Opcode opcode = instruction.operation.opcode;
  if (role == OperandRole::dst && is_reduction(info(opcode).shape))
    return std::min(reduction_bytes(instruction), isa::kBlockBytes);
  if (opcode == (role == OperandRole::a ? Opcode::gather : Opcode::scatter) && role != OperandRole::b) {
    return bytes(instruction.operation.type);
  }
  const bool moves_compare_register =
      opcode == Opcode::load_compare_register || opcode == Opcode::store_compare_register;
  return moves_compare_register ? sizeof(VectorStorage::compare_register) : isa::kBlockBytes;
}

void describe(const isa::MemoryVector& instruction, const Lanes& lanes, const Modes& modes,
              const VectorStorage& storage, Footprint& footprint) {
  const VectorWork work{instruction, lanes, modes};
  const Shape shape = info(instruction.operation.opcode).shape;
  if (shape == Shape::rearrange) return describe_rearrangement(work, storage, footprint);
  if (lanes.empty()) return;
  if (reads_a(instruction)) work.a().describe(lanes, AccessKind::read, OperandRole::a, footprint);
  if (reads_b(instruction)) work.b().describe(lanes, AccessKind::read, OperandRole::b, footprint);
  if (is_reduction(shape)) return describe_reduction(work, footprint);
  if (shape == Shape::compare) {
    if (instruction.bits_place == BitsPlace::memory)
      footprint.push_back(writing({instruction.dst.address, bit_bytes(lanes)}));
    return;
  }
  if (shape == Shape::select && instruction.bits_place != BitsPlace::compare_register) {
    footprint.push_back(reading({bits_offset(instruction, storage), bit_bytes(lanes)}, OperandRole::bits));
  }
  if (shape == Shape::accumulating) work.dst().describe(lanes, AccessKind::read, OperandRole::dst, footprint);
  work.dst().describe(lanes, AccessKind::write, OperandRole::dst, footprint);
}

bool footprint_depends_on_values(const isa::MemoryVector& instruction) {
  const Opcode opcode = instruction.operation.opcode;
  return opcode >= Opcode::gather && opcode <= Opcode::compress;
}

Executor choose_executor(const VectorWork& work, const VectorStorage& storage) {
  const auto& [instruction, lanes, modes] = work;
  const Shape shape = info(instruction.operation.opcode).shape;
  if (shape == Shape::rearrange) return execute_rearrangement;
  if (is_reduction(shape)) return execute_reduction;
  if (lanes.empty()) return [](const VectorWork& /*work*/, VectorStorage& /*storage*/) {};
  if (shape == Shape::compare) {
    const bool whole =
        instruction.bits_place == BitsPlace::memory && lanes.count % 8 == 0 && runs_whole(work, compare_bits(work), 1);
    return whole ? execute_compare_whole : execute_compare;
  }
  const Layout dst = work.dst();
  const Range written{dst.base, dst.base + dst.bytes(lanes.count)};
  const bool whole = dst.contiguous(lanes) && runs_whole(work, written, dst.lane_bits);
  if (shape != Shape::select) return whole ? execute_lanewise_whole : execute_lanewise;
  const uint64_t first_bit = bits_offset(instruction, storage);
  const bool bits_apart = instruction.bits_place != BitsPlace::compare_register &&
                          !written.overlaps({first_bit, first_bit + bit_bytes(lanes)});
  return whole && bits_apart ? execute_select_whole : execute_select;
}

void execute(const isa::MemoryVector& instruction, const Lanes& lanes, const Modes& modes, VectorStorage& storage) {
  const VectorWork work{instruction, lanes, modes};
  choose_executor(work, storage)(work, storage);
}

}  // namespace aivsim::semantics
