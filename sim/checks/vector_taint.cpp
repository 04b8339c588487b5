// How vector instructions in UB pass uninitialised bytes on.
#include <cstring>

#include "isa/semantics/memory_vector.h"
#include "sim/checks/ub_taint.h"

namespace aivsim::checks {
namespace {

using isa::BitsPlace;
using isa::ElementType;
using isa::MemoryVector;
using isa::Opcode;
using isa::ScalarSlot;
using isa::Shape;
using semantics::Access;
using semantics::OperandRole;
using semantics::Range;

// Integer results that are the same whatever the garbage: x - x, x ^ x, x * 0, x & 0.
bool ignores_sources(const MemoryVector& instruction) {
  const isa::Operation& operation = instruction.operation;
  if (!is_integer(operation.type)) return false;
  if (operation.scalar_slot != ScalarSlot::none)
    return operation.scalar == 0 && (operation.opcode == Opcode::mul || operation.opcode == Opcode::bit_and);
  return instruction.a.address == instruction.b.address &&
         (operation.opcode == Opcode::sub || operation.opcode == Opcode::bit_xor);
}

// Whether the operand says where data goes, so that the shadow run needs its real value.
bool steers(const MemoryVector& instruction, OperandRole role) {
  const bool is_indexed = info(instruction.operation.opcode).shape == Shape::rearrange;
  return role == OperandRole::bits || (is_indexed && role == OperandRole::b);
}

}  // namespace

isa::Operation on_flags(const isa::Operation& operation) {
  const auto as_integer = [](ElementType type, bool is_signed) {
    return bits(type) < 8 ? type : isa::integer_type(bytes(type), is_signed);
  };
  isa::Operation flags{operation.opcode, as_integer(operation.type, false), as_integer(operation.result, false),
                       operation.scalar_slot};
  const isa::OpcodeInfo& opcode = info(operation.opcode);
  if (opcode.shape <= Shape::accumulating && bits(operation.type) != bits(operation.result)) {
    // Saturation keeps a flagged lane from becoming zero.
    return {.opcode = Opcode::convert,
            .type = as_integer(operation.type, true),
            .result = as_integer(operation.result, true),
            .overflow = isa::Overflow::saturate};
  }
  if (opcode.shape <= Shape::accumulating) {
    const bool makes_values = operation.opcode == Opcode::fill || operation.opcode == Opcode::sequence;
    flags.opcode = makes_values ? Opcode::fill : opcode.sources == 1 ? Opcode::move : Opcode::bit_or;
  }
  if (operation.opcode == Opcode::reduce_min) flags.opcode = Opcode::reduce_max;
  if (operation.opcode == Opcode::block_min) flags.opcode = Opcode::block_max;
  if (opcode.shape >= Shape::rearrange) flags.scalar = operation.scalar;
  flags.comparison = isa::Comparison::not_equal;
  return flags;
}

void UbTaint::follow(const MemoryVector& instruction, const semantics::Lanes& lanes, const semantics::Modes& modes,
                     const semantics::VectorStorage& storage, const semantics::Footprint& footprint,
                     const events::Place& place) {
  if (instruction.reduce_output == isa::ReduceOutput::accumulator) accumulator_ = 0;
  if (reads_taint(footprint) && !ignores_sources(instruction))
    return follow_slowly(instruction, lanes, modes, storage, footprint, place);
  define_writes(footprint);
}

// A defined zero clears the garbage that it is ANDed with.
void UbTaint::unflag_cleared(const MemoryVector& instruction, const semantics::Lanes& lanes) {
  const uint32_t width = bits(instruction.operation.type);
  const semantics::Layout a(instruction.a, width), b(instruction.b, width);
  if (!lanes.counted || !semantics::reads_a(instruction) || !semantics::reads_b(instruction) || !a.contiguous(lanes) ||
      !b.contiguous(lanes))
    return;
  uint8_t* flags = shadow().ub;
  for (uint64_t i = 0; i < a.bytes(lanes.count); ++i) {
    const auto clears = [&](uint64_t base) { return flags[base + i] == 0 && ub_[base + i] == 0; };
    if (clears(a.base) || clears(b.base)) flags[a.base + i] = flags[b.base + i] = 0;
  }
}

void UbTaint::follow_slowly(const MemoryVector& instruction, const semantics::Lanes& lanes,
                            const semantics::Modes& modes, const semantics::VectorStorage& storage,
                            const semantics::Footprint& footprint, const events::Place& place) {
  const Opcode opcode = instruction.operation.opcode;
  const Shape shape = info(opcode).shape;
  // The compare register is taken to be defined: its users fill only as much of it as they need.
  if (opcode == Opcode::load_compare_register ||
      (shape == Shape::compare && instruction.bits_place != BitsPlace::memory))
    return;
  Cause cause = to_shadow(footprint, place);
  if (cause == 0) return define_writes(footprint);
  if (opcode != Opcode::move && shape != Shape::rearrange) cause = computed_from(cause);

  semantics::VectorStorage& flags = shadow();
  MemoryVector spreading = instruction;
  spreading.operation = on_flags(instruction.operation);
  std::ranges::copy(storage.compare_register, flags.compare_register);
  if (instruction.bits_place == BitsPlace::scalar_in_register) flags.compare_register[0] = 0;
  std::optional<Range> doubtful_bits;
  for (const Access& access : footprint) {
    if (access.kind != semantics::AccessKind::read || !steers(instruction, access.role)) continue;
    const Range hull = access.region.hull();
    std::memcpy(flags.ub + hull.begin, ub_ + hull.begin, hull.size());
    if (shape == Shape::select) {
      spreading.bits.address = hull.begin;
      if (instruction.bits_place == BitsPlace::address_in_register) spreading.bits_place = BitsPlace::memory;
      if (bytes_.intersects(hull)) doubtful_bits = hull;
    } else if (access.role == OperandRole::b && lanes.counted && bytes_.intersects(hull)) {
      report("an address", cause_of(bytes_.runs(hull).front(), place), place);
    }
  }
  if (opcode == Opcode::bit_and) unflag_cleared(instruction, lanes);

  const auto run = [&](const MemoryVector& step) { execute(step, lanes, modes, flags); };
  const auto add_to_dst = [&](const isa::VectorOperand& source) {
    run({{Opcode::bit_or, spreading.operation.result}, instruction.dst, instruction.dst, source});
  };
  if (shape == Shape::accumulating && spreading.operation.opcode == Opcode::bit_or) {
    if (semantics::reads_a(instruction)) add_to_dst(instruction.a);
    if (semantics::reads_b(instruction)) add_to_dst(instruction.b);
  } else {
    run(spreading);
  }
  if (doubtful_bits) {
    expand(*doubtful_bits, 0xff);
    run({{.opcode = Opcode::select,
          .type = spreading.operation.type,
          .scalar_slot = ScalarSlot::a,
          .scalar = ~uint64_t{0}},
         instruction.dst,
         {},
         instruction.dst,
         spreading.bits});
  }
  if (shape == Shape::compare) {
    // A byte of bits counts as defined if any of them is, since a tail may end inside it.
    const Range written = footprint.back().region.hull();
    for (uint64_t byte = written.begin; byte < written.end; ++byte) flags.ub[byte] = flags.ub[byte] == 0xff ? kFlag : 0;
  }
  if (instruction.reduce_output == isa::ReduceOutput::accumulator && flags.accumulator != 0) accumulator_ = cause;
  from_shadow(footprint, cause);
}

void UbTaint::follow(const isa::BlockTranspose& instruction, const semantics::Footprint& footprint,
                     const events::Place& place) {
  if (!reads_taint(footprint)) return define_writes(footprint);
  const Cause cause = to_shadow(footprint, place);
  execute(instruction, shadow());
  from_shadow(footprint, cause);
}

}  // namespace aivsim::checks
