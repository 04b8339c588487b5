// A reduction is a tree of the lanewise add, max or min: each level combines the even lanes with the odd ones.
#include <bit>
#include <cstring>

#include "isa/semantics/conversions.h"
#include "isa/semantics/elements.h"

#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::ElementType;
using isa::Opcode;

Opcode step_of(Opcode reduction) {
  switch (reduction) {
    case Opcode::reduce_max:
    case Opcode::block_max: return Opcode::max;
    case Opcode::reduce_min:
    case Opcode::block_min: return Opcode::min;
    default: return Opcode::add;
  }
}

uint64_t infinity_of(ElementType type) {
  return (type == ElementType::float16    ? isa::kBinary16
          : type == ElementType::bfloat16 ? isa::kBrain16
                                          : isa::kBinary32)
      .infinity();
}

uint64_t sign_bit(ElementType type) { return uint64_t{1} << (bits(type) - 1); }

uint64_t identity(Opcode step, ElementType type) {
  if (step == Opcode::add) return 0;
  if (is_floating(type)) return infinity_of(type) | (step == Opcode::max ? sign_bit(type) : 0);
  const uint64_t lowest = info(type).kind == isa::NumberKind::signed_integer ? sign_bit(type) : 0;
  return step == Opcode::max ? lowest : ~lowest;
}

template <typename T>
void split_pairs(void* evens, const void* source, const void*, const void*, size_t pairs) {
  AIVSIM_LANES_ARE_INDEPENDENT
  for (size_t i = 0; i < pairs; ++i) {
    store_lane(evens, i, load_lane<T>(source, 2 * i));
    store_lane(evens, pairs + i, load_lane<T>(source, 2 * i + 1));
  }
}

const Loop& split_loop(uint32_t lane_bytes) {
  switch (lane_bytes) {
    case 1: return kVectorised<split_pairs<uint8_t>>;
    case 2: return kVectorised<split_pairs<uint16_t>>;
    case 4: return kVectorised<split_pairs<uint32_t>>;
    default: return kVectorised<split_pairs<uint64_t>>;
  }
}

}  // namespace

void reduce_groups(const isa::Operation& operation, const Modes& modes, void* dst, const void* source,
                   const uint8_t* active, size_t lanes, size_t group) {
  const isa::Operation step{.opcode = step_of(operation.opcode), .type = operation.result};
  const uint32_t size = bytes(operation.result);
  Chunk level, split;
  if (operation.result != operation.type) {
    convert({.opcode = Opcode::convert, .type = operation.type, .result = operation.result}, modes, level.bytes, source,
            lanes);
    source = level.bytes;
  }
  if (active != nullptr) {
    const isa::Operation keep_active{.opcode = Opcode::select,
                                     .type = step.type,
                                     .scalar_slot = isa::ScalarSlot::b,
                                     .scalar = identity(step.opcode, step.type)};
    select(keep_active, level.bytes, active, source, nullptr, lanes);
    source = level.bytes;
  }
  for (; group > 1; group /= 2) {
    lanes /= 2;
    split_loop(size)(split.bytes, source, lanes);
    apply(step, modes, level.bytes, split.bytes, split.bytes + lanes * size, lanes);
    source = level.bytes;
  }
  std::memcpy(dst, source, lanes * size);
}

Reduction reduce(const isa::Operation& operation, const Modes& modes, const void* source, const uint8_t* active,
                 size_t lanes) {
  Reduction result;
  reduce_groups(operation, modes, &result.value, source, active, lanes, lanes);
  if (step_of(operation.opcode) != Opcode::add)
    result.index = find_winner(operation.type, result.value, source, active, lanes);
  return result;
}

uint32_t find_winner(ElementType type, uint64_t value, const void* source, const uint8_t* active, size_t lanes) {
  // The winner has the result's bits, or is a NaN, which alone differs from itself.
  const bool is_nan = is_floating(type) && (value & ~sign_bit(type)) > infinity_of(type);
  const isa::Operation same_bits{.opcode = Opcode::compare,
                                 .type = isa::integer_type(bytes(type), false),
                                 .scalar_slot = isa::ScalarSlot::b,
                                 .scalar = value};
  const isa::Operation unordered{.opcode = Opcode::compare, .type = type, .comparison = isa::Comparison::not_equal};
  uint8_t winners[isa::kRepeatBytes / 8];
  compare(is_nan ? unordered : same_bits, {isa::Generation::a950}, winners, source, source, lanes);
  for (size_t byte = 0; byte < lanes / 8; ++byte) {
    const uint8_t found = winners[byte] & (active != nullptr ? active[byte] : 0xff);
    if (found != 0) return static_cast<uint32_t>(byte * 8 + std::countr_zero(found));
  }
  return 0;
}

}  // namespace aivsim::semantics
