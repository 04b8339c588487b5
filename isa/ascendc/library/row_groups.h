// What the softmaxes and norms share: they work in float32, on as many rows at a time as the scratch space holds.
#pragma once

#include <algorithm>
#include <cstdint>

#include "isa/ascendc/library/rows.h"

namespace aivsim::ascendc::library {

// Of that many floats, in whole blocks.
constexpr int64_t float_bytes(int64_t count) { return round_up_to_block(count * int64_t{sizeof(float)}); }

class RowGroups {
 public:
  struct Needs {
    // For groups of `rows` rows.
    int64_t bytes(int64_t rows) const;
    ScratchBytes range() const;

    Extent extent;           // with the padding
    uint32_t element_bytes;  // of the matrix
    int64_t kept_bytes = 0;  // that last from group to group
    bool has_spare_blocks = false;
    int64_t spare_matrices = 0;
  };

  // `used_columns` leaves out the padding.
  RowGroups(const Needs& needs, int64_t used_columns, const Scratch& scratch, const Origin& origin);

  // Calls work() for each group.
  template <typename Work>
  void for_each(Work work) {
    for (first_ = 0; first_ < needs_.extent.rows; first_ += size_) work();
  }

  const RowCode& code() const { return code_; }
  int64_t first_row() const { return first_; }
  Extent extent() const { return {std::min(size_, needs_.extent.rows - first_), needs_.extent.columns}; }
  Extent used_extent() const { return {extent().rows, used_columns_}; }
  // A block for each row.
  Extent block_extent() const { return {extent().rows, isa::kBlockBytes / sizeof(float)}; }

  // The group's part of a matrix, and of a tensor with a block for each row.
  Rows of(const Local& matrix) const { return Rows::padded(matrix, needs_.extent.columns).at(first_); }
  Rows blocks_of(const Local& blocks) const { return Rows{blocks, isa::kBlockBytes}.at(first_); }

  // Where the group's results are made: in `dst` if that is float32. store() takes them to `dst`.
  Rows values(const Local& dst) const { return dst.type == isa::ElementType::float32 ? of(dst) : of_floats(values_); }
  void store(const Local& dst) const { code_.copy(of(dst), values(dst), extent()); }
  // The group's part of `src`, converted into `room` if it is not float32.
  Rows floats(const Local& src, const Rows& room) const;
  // Overwritten by reduce(), spread(), load_blocks() and combine_columns().
  Rows work() const { return of_floats(work_); }
  Rows spare_blocks() const { return {spare_, isa::kBlockBytes}; }
  Rows spare_matrix(int64_t index) const { return of_floats(matrices_).at(index * size_); }
  const Local& kept() const { return kept_; }

  // An element for each row of the group; `matrix` may be work().
  void reduce(isa::Opcode fold, const Local& dst, const Rows& matrix) const;
  // A block for each row, from that many elements or from the reduction of `matrix`.
  Rows spread(const Local& elements) const;
  Rows reduce_to_blocks(isa::Opcode fold, const Rows& matrix) const;
  Rows load_blocks(const Local& src, const Rows& room) const;
  void store_blocks(const Local& dst, const Rows& blocks) const;
  // dst = src op the row's block.
  void combine_rows(isa::Opcode opcode, const Rows& dst, const Rows& src, const Rows& blocks) const;
  // matrix = matrix op the vector's element of that column.
  void combine_columns(isa::Opcode opcode, const Rows& matrix, const Local& vector) const;

 private:
  Rows of_floats(const Local& area) const { return Rows::padded(area, needs_.extent.columns); }

  Needs needs_;
  int64_t used_columns_, size_ = 0, first_ = 0;
  Local kept_, results_, spare_, matrices_, values_, work_;
  RowCode code_;
};

}  // namespace aivsim::ascendc::library
