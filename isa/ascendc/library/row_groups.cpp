#include "isa/ascendc/library/row_groups.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::kBlockBytes;
using isa::Opcode;

namespace {

constexpr int64_t kFloatBytes = sizeof(float);

// The sizes of a group's areas.
struct Areas {
  Areas(const RowGroups::Needs& needs, int64_t rows) {
    const int64_t matrix = rows * float_bytes(needs.extent.columns);
    // Kept elements are spread from the start of their block.
    const int64_t spread = rows + (needs.kept_bytes > 0 ? isa::kBlocksPerRepeat - 1 : 0);
    results = float_bytes(rows);
    spare = needs.has_spare_blocks ? 2 * rows * kBlockBytes : 0;
    matrices = needs.spare_matrices * matrix;
    values = needs.element_bytes != kFloatBytes ? matrix : 0;
    work = std::max(matrix, divide_up(spread, isa::kBlocksPerRepeat) * isa::kRepeatBytes);
  }

  int64_t results, spare, matrices, values, work;
};

}  // namespace

int64_t RowGroups::Needs::bytes(int64_t rows) const {
  const Areas areas(*this, rows);
  return kept_bytes + areas.results + areas.spare + areas.matrices + areas.values + areas.work;
}

ScratchBytes RowGroups::Needs::range() const {
  return {static_cast<uint32_t>(bytes(std::max<int64_t>(extent.rows, 1))), static_cast<uint32_t>(bytes(1))};
}

RowGroups::RowGroups(const Needs& needs, int64_t used_columns, const Scratch& scratch, const Origin& origin)
    : needs_(needs), used_columns_(used_columns), code_(origin) {
  require_elements({needs.extent.rows, used_columns}, origin);
  require_padded(needs.extent.columns, needs.element_bytes == 2 ? ElementType::float16 : ElementType::float32, origin);
  require_within_row(used_columns, needs.extent.columns, origin);
  kept_ = scratch.take(needs.bytes(1), origin).as(ElementType::float32);
  size_ = std::min(needs.extent.rows, kept_.size() / needs.extent.columns);
  while (needs.bytes(size_) > kept_.bytes) --size_;
  const Areas areas(needs, size_);
  results_ = kept_.skip_bytes(needs.kept_bytes);
  spare_ = results_.skip_bytes(areas.results);
  matrices_ = spare_.skip_bytes(areas.spare);
  values_ = matrices_.skip_bytes(areas.matrices);
  work_ = values_.skip_bytes(areas.values).first(areas.work / kFloatBytes);
}

Rows RowGroups::floats(const Local& src, const Rows& room) const {
  if (src.type == ElementType::float32) return of(src);
  code_.copy(room, of(src), extent());
  return room;
}

void RowGroups::reduce(Opcode fold, const Local& dst, const Rows& matrix) const {
  const Scratch partial(work_);
  code_.reduce_each_row(fold, dst, matrix, used_extent(), matrix.first.address == work_.address ? nullptr : &partial);
}

Rows RowGroups::spread(const Local& elements) const {
  const int64_t before = elements.address % kBlockBytes / kFloatBytes;
  Local block = elements;
  block.address -= before * kFloatBytes;
  code_.spread(work_, block, before + extent().rows);
  return Rows{work_, kBlockBytes}.at(before);
}

Rows RowGroups::reduce_to_blocks(Opcode fold, const Rows& matrix) const {
  reduce(fold, results_, matrix);
  return spread(results_);
}

Rows RowGroups::load_blocks(const Local& src, const Rows& room) const {
  const Rows blocks{room.first, kBlockBytes};
  code_.copy(blocks, blocks_of(src), block_extent());
  return blocks;
}

void RowGroups::store_blocks(const Local& dst, const Rows& blocks) const {
  code_.copy(blocks_of(dst), Rows::from_blocks(blocks.first), {extent().rows, kBlockBytes / bytes(dst.type)});
}

void RowGroups::combine_rows(Opcode opcode, const Rows& dst, const Rows& src, const Rows& blocks) const {
  code_.apply(opcode, dst, src, Rows::from_blocks(blocks.first), extent());
}

void RowGroups::combine_columns(Opcode opcode, const Rows& matrix, const Local& vector) const {
  const bool converts = vector.type != ElementType::float32;
  if (converts) code_.copy({work_}, {vector}, {1, used_columns_});
  code_.apply(opcode, matrix, matrix, Rows::repeated(converts ? work_ : vector), used_extent());
}

}  // namespace aivsim::ascendc::library
