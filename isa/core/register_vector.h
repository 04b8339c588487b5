// The 950's register instructions. Registers are the kernel's own variables, so there is no limit to their number;
// the machine finds the dependences from the `producer` that it leaves in each.
#pragma once

#include <cstdint>

#include "isa/core/geometry.h"
#include "isa/core/opcode.h"

namespace aivsim::isa {

struct RegisterState {
  uint64_t producer = 0;  // the machine's number for the instruction that wrote it; 0 if none has
  uint64_t shadow = 0;    // the machine's record of which of its bytes are uninitialised
};

struct VectorRegister : RegisterState {
  alignas(8) uint8_t bytes[kRepeatBytes];
};

// Bit k governs byte k; a lane follows the bit of its first byte.
struct MaskRegister : RegisterState {
  uint64_t words[kRepeatBytes / 64] = {};
};

// Registers to registers. Unused operands stay null. With `pairs`, a 64-bit operand is two adjacent registers: the low
// words of 64 lanes, then the high words. Operands by opcode, where they are not simply dst = a op b:
//   a change of width      `variant` is which of the narrow lanes that share a wide lane takes part
//   sequence               `variant` 1 counts down
//   select                 `mask` picks a
//   reduce_max, _min       lane 1 of dst gets the index
//   pack, unpack           `variant` is the half of the narrow side; likewise mask_pack and mask_unpack
//   permute                dst[i] = a[b[i] mod lanes]
//   histogram              adds to dst, with `merging` set; `variant` holds the kHistogram bits
//   add_carry, sub_carry   mask_a, if any, is the carry in and mask_dst the carry out
//   mul_wide               the high words go to second_dst
//   mask_pattern, _count   the first `scalar` lanes; with `variant`, only those whose index is a multiple of it
//   mask_from_register     `variant` counts groups of one bit per lane in a
struct RegisterVector {
  Operation operation{};
  VectorRegister *dst = nullptr, *second_dst = nullptr;
  const VectorRegister *a = nullptr, *b = nullptr;
  const MaskRegister* mask = nullptr;  // the governing mask; null enables every lane
  MaskRegister *mask_dst = nullptr, *second_mask_dst = nullptr;
  const MaskRegister *mask_a = nullptr, *mask_b = nullptr;
  bool merging = false;  // disabled lanes keep their value instead of becoming 0
  bool pairs = false;
  uint8_t variant = 0;
};

inline constexpr uint8_t kHistogramUpperBins = 1, kHistogramCumulative = 2;

// How the elements of a load or store are spread over the lanes.
enum class Distribution : uint8_t {
  normal,
  broadcast,         // one element to every lane
  broadcast_block,   // one block, eight times
  element_to_block,  // element j fills block j
  upsample,          // each element (or mask bit) twice
  downsample,        // the even elements (or mask bits)
  interleaved,       // alternate elements belong to `reg` and `second_reg`
  packed,            // elements in memory are half as wide as the lanes
  packed_quarter,    // a quarter as wide
};

// Between registers and UB. The opcode has Shape::load or Shape::store.
struct RegisterTransfer {
  Opcode opcode = Opcode::load;
  ElementType type = ElementType::uint8;  // gives the width of a lane
  Distribution distribution = Distribution::normal;
  bool pairs = false;
  UbAddress address = 0;
  VectorRegister *reg = nullptr, *second_reg = nullptr;  // a store leaves them unchanged
  MaskRegister* mask_reg = nullptr;                      // what load_mask and store_mask move
  const MaskRegister* mask = nullptr;
  const VectorRegister* indices = nullptr;
  ElementType index_type = ElementType::uint32;
  RegisterState* carry = nullptr;  // the alignment register that chains unaligned accesses
  uint32_t block_stride = 1;
  uint32_t count = 0;  // elements of an unaligned store
};

// Holds later UB accesses of the vector function until earlier ones have ended.
struct MemoryBarrier {
  bool after_loads = false, after_stores = false;
  bool holds_loads = false, holds_stores = false;
};

}  // namespace aivsim::isa
