// The opcode table. An opcode names what happens to the data; the instruction that carries it says where the data is.
// Chip files price each opcode by name, and a chip lacks whatever they do not price.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/core/element_type.h"
#include "isa/core/rounding.h"

namespace aivsim::isa {

enum class Shape : uint8_t {
  lanewise,      // lane i of the result depends on lane i of the sources
  accumulating,  // lanewise, and the old destination is a source too
  compare,       // lanes to bits
  select,        // bits choose between lanes
  reduce,        // a repeat or register to one value
  reduce_block,  // each 32-byte block to one value
  reduce_pair,   // neighbouring lanes to one value
  rearrange,     // moves lanes about
  mask,          // mask registers in and out
  load,          // UB to registers
  store,         // registers to UB
};

// name, shape, vector sources (a scalar may stand for one)
#define AIVSIM_OPCODES(ROW)                                                              \
  ROW(move, lanewise, 1)                                                                 \
  ROW(fill, lanewise, 1)     /* a move whose source is the scalar */                     \
  ROW(sequence, lanewise, 1) /* scalar + lane index */                                   \
  ROW(neg, lanewise, 1)                                                                  \
  ROW(abs, lanewise, 1)                                                                  \
  ROW(relu, lanewise, 1)                                                                 \
  ROW(bit_not, lanewise, 1)                                                              \
  ROW(exp, lanewise, 1)                                                                  \
  ROW(log, lanewise, 1)                                                                  \
  ROW(sqrt, lanewise, 1)                                                                 \
  ROW(rsqrt, lanewise, 1)                                                                \
  ROW(reciprocal, lanewise, 1)                                                           \
  ROW(convert, lanewise, 1) /* between equal floating types: to an integral value */     \
  ROW(add, lanewise, 2)                                                                  \
  ROW(sub, lanewise, 2)                                                                  \
  ROW(mul, lanewise, 2)                                                                  \
  ROW(div, lanewise, 2)                                                                  \
  ROW(max, lanewise, 2)                                                                  \
  ROW(min, lanewise, 2)                                                                  \
  ROW(bit_and, lanewise, 2)                                                              \
  ROW(bit_or, lanewise, 2)                                                               \
  ROW(bit_xor, lanewise, 2)                                                              \
  ROW(shift_left, lanewise, 2)                                                           \
  ROW(shift_right, lanewise, 2)                                                          \
  ROW(shift_right_rounded, lanewise, 2) /* adds the last bit shifted out */              \
  ROW(leaky_relu, lanewise, 2)          /* a < 0 ? a * b : a */                          \
  ROW(add_relu, lanewise, 2)                                                             \
  ROW(sub_relu, lanewise, 2)                                                             \
  ROW(abs_diff, lanewise, 2)                                                             \
  ROW(exp_diff, lanewise, 2)                                                             \
  ROW(mul_add, accumulating, 2)     /* dst + a * b, rounded once */                      \
  ROW(mul_dst_add, accumulating, 2) /* dst * a + b, rounded once */                      \
  ROW(compare, compare, 2)                                                               \
  ROW(select, select, 2) /* a set bit picks a */                                         \
  ROW(reduce_sum, reduce, 1)                                                             \
  ROW(reduce_max, reduce, 1)                                                             \
  ROW(reduce_min, reduce, 1)                                                             \
  ROW(block_sum, reduce_block, 1)                                                        \
  ROW(block_max, reduce_block, 1)                                                        \
  ROW(block_min, reduce_block, 1)                                                        \
  ROW(pair_sum, reduce_pair, 1)                                                          \
  ROW(broadcast_blocks, rearrange, 1)                                                    \
  ROW(gather, rearrange, 2)                                                              \
  ROW(gather_blocks, rearrange, 2)                                                       \
  ROW(scatter, rearrange, 2)                                                             \
  ROW(compress, rearrange, 1)                                                            \
  ROW(transpose, rearrange, 1)                                                           \
  ROW(load_compare_register, rearrange, 1)                                               \
  ROW(store_compare_register, rearrange, 0)                                              \
  ROW(broadcast_lane, rearrange, 1)                                                      \
  ROW(interleave, rearrange, 2)                                                          \
  ROW(deinterleave, rearrange, 2)                                                        \
  ROW(pack, rearrange, 1)                                                                \
  ROW(unpack, rearrange, 1)                                                              \
  ROW(permute, rearrange, 2)                                                             \
  ROW(prefix_count, rearrange, 0)                                                        \
  ROW(histogram, rearrange, 1)                                                           \
  ROW(add_carry, rearrange, 2)                                                           \
  ROW(sub_carry, rearrange, 2)                                                           \
  ROW(mul_wide, rearrange, 2)                                                            \
  ROW(mask_pattern, mask, 0)                                                             \
  ROW(mask_count, mask, 0)                                                               \
  ROW(mask_move, mask, 0)                                                                \
  ROW(mask_not, mask, 0)                                                                 \
  ROW(mask_and, mask, 0)                                                                 \
  ROW(mask_or, mask, 0)                                                                  \
  ROW(mask_xor, mask, 0)                                                                 \
  ROW(mask_select, mask, 0)                                                              \
  ROW(mask_pack, mask, 0)                                                                \
  ROW(mask_unpack, mask, 0)                                                              \
  ROW(mask_interleave, mask, 0)                                                          \
  ROW(mask_deinterleave, mask, 0)                                                        \
  ROW(mask_from_state, mask, 0)                                                          \
  ROW(mask_from_register, mask, 1)                                                       \
  ROW(load, load, 0)                                                                     \
  ROW(load_double, load, 0) /* reads 512 bytes: de-interleaving, down-sampling, pairs */ \
  ROW(load_blocks, load, 0)                                                              \
  ROW(load_prime, load, 0) /* fills the carry register ahead of unaligned loads */       \
  ROW(load_unaligned, load, 0)                                                           \
  ROW(load_mask, load, 0)                                                                \
  ROW(load_gather, load, 0)                                                              \
  ROW(load_gather_blocks, load, 0)                                                       \
  ROW(store, store, 1)                                                                   \
  ROW(store_double, store, 2) /* writes 512 bytes: interleaving, pairs */                \
  ROW(store_first, store, 1)                                                             \
  ROW(store_blocks, store, 1)                                                            \
  ROW(store_unaligned, store, 1)                                                         \
  ROW(store_flush, store, 0) /* empties the carry register after unaligned stores */     \
  ROW(store_mask, store, 0)                                                              \
  ROW(store_scatter, store, 1)

enum class Opcode : uint8_t {
#define AIVSIM_ENUMERATOR(name, shape, sources) name,
  AIVSIM_OPCODES(AIVSIM_ENUMERATOR)
#undef AIVSIM_ENUMERATOR
};

struct OpcodeInfo {
  const char* name;
  Shape shape;
  uint8_t sources;
};

inline constexpr OpcodeInfo kOpcodes[] = {
#define AIVSIM_ROW(name, shape, sources) {#name, Shape::shape, sources},
    AIVSIM_OPCODES(AIVSIM_ROW)
#undef AIVSIM_ROW
};
inline constexpr size_t kOpcodeCount = sizeof kOpcodes / sizeof kOpcodes[0];

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }
constexpr const char* name(Opcode opcode) { return info(opcode).name; }

enum class Comparison : uint8_t { less, greater, equal, less_equal, greater_equal, not_equal };

// What a conversion does with a value its result cannot hold.
enum class Overflow : uint8_t { by_control_register, saturate, wrap };

// Which source, if any, is the instruction's scalar.
enum class ScalarSlot : uint8_t { none, a, b };

// The part of a vector instruction that decides element values, alike in memory and in registers.
struct Operation {
  Opcode opcode = Opcode::move;
  ElementType type = ElementType::uint8;  // of the sources
  ElementType result = type;              // differs for convert, and for float results of half arithmetic
  ScalarSlot scalar_slot = ScalarSlot::none;
  Rounding rounding = Rounding::nearest_even;
  Comparison comparison = Comparison::equal;
  Overflow overflow = Overflow::by_control_register;
  bool keep_subnormals = false;  // the 950's slower variants of exp, log, sqrt and div
  uint64_t scalar = 0;           // to_bits() of a value of `type`
};

}  // namespace aivsim::isa
