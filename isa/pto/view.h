// Tiles and global tensors without their C++ types, as the lowering takes them.
#pragma once

#include <cstdint>

#include "isa/pto/vocabulary.h"

namespace aivsim::pto {

// Rows and columns are those of storage, so a column-major tile appears transposed.
struct View {
  isa::UbAddress address = 0;  // an offset
  isa::UbAddress end = 0;      // of the tile's capacity
  isa::ElementType type = isa::ElementType::uint8;
  uint32_t rows = 0, cols = 0;  // the valid region
  uint32_t pitch = 0;           // bytes from row to row; 0 repeats one row
  uint32_t capacity_rows = 0;
  bool column_major = false;
  bool fractal = false;       // NZ
  bool always_dense = false;  // the tile's type has one row, or no padding
  bool one_block = false;     // the first 32 bytes of a row stand for the whole row

  bool empty() const { return rows == 0 || cols == 0; }
  uint32_t capacity_cols() const { return pitch * 8 / bits(type); }
  uint32_t lanes_per_block() const { return isa::kBlockBytes * 8 / bits(type); }
  uint32_t lanes_per_repeat() const { return isa::kRepeatBytes * 8 / bits(type); }
  isa::UbAddress at(uint32_t row, uint32_t col = 0) const {
    return address + uint64_t{row} * pitch + (one_block ? 0 : uint64_t{col} * bits(type) / 8);
  }
  // From one element of the tile's first logical column to the next.
  uint32_t column_step() const { return column_major ? bytes(type) : pitch; }

  View part(uint32_t row, uint32_t col, uint32_t part_rows, uint32_t part_cols) const {
    View cut = *this;
    cut.address = at(row, col);
    cut.rows = part_rows;
    cut.cols = part_cols;
    cut.always_dense = part_rows == 1;
    return cut;
  }
  View row(uint32_t index) const { return part(index, 0, 1, cols); }
  // The same bytes as another type; a last partial element is rounded up.
  View as(isa::ElementType other) const {
    View cast = *this;
    cast.type = other;
    cast.cols = (cols * bits(type) + bits(other) - 1) / bits(other);
    return cast;
  }
  // The first row, for every row.
  View repeated() const {
    View same = *this;
    same.pitch = 0;
    same.always_dense = false;
    return same;
  }
};

// One source of an elementwise instruction.
struct Source {
  Source(const View& tile) : view(&tile) {}
  explicit Source(uint64_t scalar_bits) : scalar(scalar_bits) {}

  const View* view = nullptr;  // null for a scalar
  uint64_t scalar = 0;
};

struct GlobalView {
  static constexpr int kRank = 5;

  uint64_t address = 0;
  isa::ElementType type = isa::ElementType::uint8;
  ::pto::Layout layout = ::pto::Layout::ND;
  int64_t shape[kRank] = {}, stride[kRank] = {};  // in elements
};

}  // namespace aivsim::pto
