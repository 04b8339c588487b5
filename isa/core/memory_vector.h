// Vector instructions whose operands are in UB. The A2 executes them as they are. The 950 runs each as a loop of
// register instructions: a vector function of its own, or part of the one that is open.
#pragma once

#include <cstdint>

#include "isa/core/geometry.h"
#include "isa/core/opcode.h"

namespace aivsim::isa {

// Block j of repeat r is at address + 32 * (r * repeat_stride + j * block_stride).
struct VectorOperand {
  UbAddress address = 0;
  uint32_t block_stride = 1;
  uint32_t repeat_stride = kBlocksPerRepeat;
  UbAddress buffer_end = 0;  // where the buffer it was cut from ends; 0 if the dialect does not know
};

// Lanes per repeat follow the wider of the two types, so the narrow side of a conversion fills fewer than 8 blocks.
enum class LaneSource : uint8_t {
  mask_state,  // normal mode: `repeats` repeats under the mask register; counter mode: the register is a count
  count,       // the first `count` lanes. On the A2 this is five instructions: counter mode, the count, the operation,
               // normal mode, full mask. On the 950 the mask state is left alone
  whole,       // `repeats` full repeats, whatever the mask state
};

// Where a compare puts its bits and a select finds them: lane i is bit i % 8 of byte i / 8.
enum class BitsPlace : uint8_t {
  memory,               // compare: dst; select: `bits`. The bits of successive repeats follow each other
  compare_register,     // the 128-bit compare register, the same for every repeat
  address_in_register,  // A2 select: in UB, at the address that the compare register holds
  scalar_in_register,   // A2 select: at `bits`, and b is the scalar that the compare register holds
};

// What a whole-repeat reduction writes for each repeat. An index is raw bits in a slot of the element's size.
enum class ReduceOutput : uint8_t {
  value,
  value_index,
  index_value,
  index,
  accumulator,  // nothing: the sum of all repeats goes to StateRegister::accumulator
};

// Operands by opcode, where they are not simply dst = a op b:
//   compare            bits are written for whole repeats on the A2, and up to the last active lane on the 950
//   reduce_*           dst.repeat_stride counts results; block_*: eights of results; pair_sum: 128 bytes
//   broadcast_blocks   element 8r + j of a fills block j of repeat r of dst
//   gather             dst[i] = the element at a.address + b[i]; b is contiguous uint32 byte offsets
//   scatter            the element at dst.address + b[i] = a[i]
//   gather_blocks      block j of repeat r of dst = the block at a.address + b[8r + j]
//   compress           packs the lanes of a whose bit is set at dst and leaves their number in
//   StateRegister::kept_lanes.
//                      Bits are at `bits`, moving by bits.repeat_stride blocks; or, if scalar_slot is b, the scalar is
//                      a pattern for every 64 lanes. Each of `repeats` repeats covers `count` lanes (LaneSource::count)
//                      or 256 bytes (LaneSource::whole)
//   load_compare_register, store_compare_register    16 bytes from a, or to dst
struct MemoryVector {
  Operation operation{};
  VectorOperand dst{}, a{}, b{}, bits{};
  LaneSource lanes = LaneSource::mask_state;
  BitsPlace bits_place = BitsPlace::memory;
  ReduceOutput reduce_output = ReduceOutput::value;
  uint32_t repeats = 1;
  uint32_t count = 0;
};

// Transposes 16 blocks into 16 blocks. 16-bit: dst[i][j] = src[j][i]. 32-bit: dst[2i + j/8][j%8] = src[j][i].
// 8-bit: as 16-bit, on the chosen 16-byte halves. Repeat r adds r * stride blocks to every address.
struct BlockTranspose {
  static constexpr uint32_t kBlocks = 16;

  ElementType type = ElementType::uint16;
  UbAddress dst[kBlocks] = {}, src[kBlocks] = {};
  uint32_t repeats = 1, dst_stride = 0, src_stride = 0;
  bool dst_high_half = false, src_high_half = false;
};

}  // namespace aivsim::isa
