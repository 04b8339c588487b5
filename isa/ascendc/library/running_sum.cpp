// CumSum. An addition works down the columns, so sums along rows go through a transpose.
#include <algorithm>

#include "isa/ascendc/library/reductions.h"
#include "isa/ascendc/library/rows.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::FindingKind;
using isa::Opcode;

namespace {

constexpr int64_t kTransposedRows = isa::BlockTranspose::kBlocks, kFloatsInBlock = 8;

// Between `rows` rows of floats, a multiple of 16, and their columns.
void transpose(const Rows& by_row, const Rows& by_column, Extent extent, bool back, const Origin& origin) {
  constexpr int64_t kMostColumns = kMostRepeats * kFloatsInBlock;
  for (int64_t row = 0; row < extent.rows; row += kTransposedRows) {
    for (int64_t column = 0; column < extent.columns; column += kMostColumns) {
      isa::BlockTranspose instruction{.type = ElementType::float32};
      instruction.repeats = static_cast<uint32_t>(std::min(extent.columns - column, kMostColumns) / kFloatsInBlock);
      for (int64_t i = 0; i < kTransposedRows; ++i) {
        // The instruction takes its two halves one after the other, and leaves them interleaved.
        const int64_t line = i % kFloatsInBlock, half = i / kFloatsInBlock;
        const uint32_t in_row = by_row.at(row + i, column).first.address;
        const uint32_t in_column = by_column.at(column + line, row + half * kFloatsInBlock).first.address;
        instruction.src[i] = back ? in_column : in_row;
        instruction.dst[2 * line + half] = back ? in_row : in_column;
      }
      const auto column_stride = static_cast<uint32_t>(kFloatsInBlock * by_column.pitch / isa::kBlockBytes);
      instruction.src_stride = back ? column_stride : 1;
      instruction.dst_stride = back ? 1 : column_stride;
      issue(instruction, origin);
    }
  }
  vector_barrier(origin);
}

void sum_along_rows(const RowCode& code, const Rows& dst, const Rows& src, Extent extent, const Local& space,
                    const Origin& origin) {
  const int64_t fitting = space.size() / (2 * extent.columns) / kTransposedRows * kTransposedRows;
  const Rows by_row = Rows::padded(space, extent.columns);
  for (int64_t row = 0; row < extent.rows; row += fitting) {
    const int64_t rows = std::min(fitting, extent.rows - row);
    const Extent whole{round_up(rows, kTransposedRows), extent.columns};
    const Rows by_column = Rows::padded(by_row.at(whole.rows).first, whole.rows);
    code.copy(by_row, src.at(row), {rows, extent.columns});
    if (rows < whole.rows) code.copy(by_row.at(rows), Rows::repeated(space), {whole.rows - rows, extent.columns});
    transpose(by_row, by_column, whole, false, origin);
    for (int64_t i = 1; i < extent.columns; ++i) {
      code.apply(Opcode::add, by_column.at(i), by_column.at(i), by_column.at(i - 1), {1, rows});
    }
    transpose(by_row, by_column, whole, true, origin);
    code.copy(dst.at(row), by_row, {rows, extent.columns});
  }
}

void sum_along_columns(const RowCode& code, const Rows& dst, const Rows& src, Extent extent, const Scratch& scratch,
                       const Origin& origin) {
  const Extent one_row{1, extent.columns};
  code.copy(dst, src, one_row);
  if (src.first.type == ElementType::float32) {
    for (int64_t i = 1; i < extent.rows; ++i) code.apply(Opcode::add, dst.at(i), dst.at(i - 1), src.at(i), one_row);
    return;
  }
  const Local space = scratch.take(running_sum_scratch(false, extent.rows, extent.columns).least, origin);
  const Rows total = Rows::padded(space.as(ElementType::float32), extent.columns), next = total.at(1);
  code.copy(total, src, one_row);
  for (int64_t i = 1; i < extent.rows; ++i) {
    code.copy(next, src.at(i), one_row);
    code.apply(Opcode::add, total, total, next, one_row);
    code.copy(dst.at(i), total, one_row);
  }
}

}  // namespace

void running_sum(const AscendC::CumSumConfig& config, const Local& dst, const Local& last_row, const Local& src,
                 const AscendC::CumSumInfo& shape, const Scratch& scratch, const Origin& origin) {
  Support{}.require(src.type, origin);
  if (config.algorithm != AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE) {
    stop(FindingKind::unsupported, origin, "CUMSUM_ALGORITHM_SKLANSKY is not simulated");
  }
  const Extent extent{shape.outter, shape.inner};
  require_elements(extent, origin);
  require_padded(extent.columns, src.type, origin);
  const RowCode code(origin);
  const Rows from = Rows::padded(src, extent.columns), to = Rows::padded(dst, extent.columns);
  if (config.isLastAxis) {
    const Local space = scratch.take(running_sum_scratch(true, extent.rows, extent.columns).least, origin);
    sum_along_rows(code, to, from, extent, space.as(ElementType::float32), origin);
  } else {
    sum_along_columns(code, to, from, extent, scratch, origin);
  }
  if (config.outputLastRow) code.copy({last_row}, to.at(extent.rows - 1), {1, extent.columns});
  code.finish();
}

ScratchBytes running_sum_scratch(bool last_axis, int64_t rows, int64_t columns) {
  const auto two_rows = static_cast<uint32_t>(2 * round_up_to_block(columns * 4));
  if (!last_axis) return {two_rows, two_rows};
  const auto least = static_cast<uint32_t>(kTransposedRows * two_rows);
  return {static_cast<uint32_t>(divide_up(rows, kTransposedRows) * least), least};
}

}  // namespace aivsim::ascendc::library
