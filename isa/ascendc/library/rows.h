// Instructions over the rows of matrices in UB. A row starts on a block, and becomes a repeat or a counted instruction,
// whichever takes fewer instructions.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/scratch.h"
#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc::library {

struct Extent {
  int64_t rows = 0, columns = 0;
};

struct Rows {
  // Rows of `columns` elements, each padded to a block.
  static Rows padded(const Local& first, int64_t columns) {
    return {first, round_up_to_block(columns * bytes(first.type))};
  }
  static Rows repeated(const Local& row) { return {row, 0}; }
  // Row i is block i, over and over.
  static Rows from_blocks(const Local& blocks) { return {blocks, isa::kBlockBytes, 0}; }

  Rows at(int64_t row, int64_t column = 0) const {
    return {first.skip_bytes(row * pitch + column * bytes(first.type) * block_stride), pitch, block_stride};
  }

  Local first;
  int64_t pitch = 0;  // bytes
  uint32_t block_stride = 1;
};

// That many elements, rounded up to whole blocks.
constexpr int64_t padded_columns(int64_t columns, uint32_t element_bytes) {
  return element_bytes != 0 ? round_up_to_block(columns * element_bytes) / element_bytes : 0;
}

// These stop the launch otherwise. A matrix has at least one element, and no more than UB can hold.
void require_elements(Extent extent, const Origin& origin);
void require_within_row(int64_t used_columns, int64_t columns, const Origin& origin);
void require_padded(int64_t columns, isa::ElementType type, const Origin& origin);

// Every method ends with a barrier. The mask state is the caller's again after finish().
class RowCode {
 public:
  explicit RowCode(const Origin& origin);
  void finish() const { reset_mask_state(origin_); }

  void apply(isa::Opcode opcode, const Rows& dst, const Rows& src, Extent extent) const;
  void apply(isa::Opcode opcode, const Rows& dst, const Rows& a, const Rows& b, Extent extent) const;
  void apply(isa::Opcode opcode, const Rows& dst, const Rows& a, double b, Extent extent) const;
  // Converts if the types differ.
  void copy(const Rows& dst, const Rows& src, Extent extent) const;
  // Writes the rows to `dst` without gaps, even if they are not whole blocks.
  void pack(const Local& dst, const Rows& rows, Extent extent) const;
  // From column `begin` up to `end`, which need not be the start of a block.
  void fill_columns(const Rows& dst, int64_t rows, int64_t begin, int64_t end, double value) const;
  // Block i of `blocks` is filled with element i. It writes a multiple of 8 blocks.
  void spread(const Local& blocks, const Local& elements, int64_t count) const;

  // `fold` is add, max or min. Partial results go to `scratch` or, if that is null, over `src`.
  void reduce_each_row(isa::Opcode fold, const Local& dst, const Rows& src, Extent extent,
                       const Scratch* scratch) const;
  void reduce_each_column(isa::Opcode fold, const Local& dst, const Rows& src, Extent extent,
                          const Scratch* scratch) const;

 private:
  enum class Axis : uint8_t { rows, columns };

  void issue_all(const isa::Operation& operation, const Rows& dst, const Rows& a, const Rows& b, Extent extent) const;
  void fold_along(Axis axis, isa::Opcode fold, const Rows& partial, const Rows& src, Extent extent, int64_t length,
                  int64_t target) const;
  void reduce_repeats(isa::Opcode fold, const Local& dst, const Rows& src, Extent extent) const;

  const Origin& origin_;
};

// The instruction that reduces a repeat or a register with add, max or min.
constexpr isa::Opcode reduction_of(isa::Opcode fold) {
  if (fold == isa::Opcode::add) return isa::Opcode::reduce_sum;
  return fold == isa::Opcode::max ? isa::Opcode::reduce_max : isa::Opcode::reduce_min;
}

}  // namespace aivsim::ascendc::library
