#include "isa/ascendc/library/rows.h"

#include <algorithm>
#include <bit>

namespace aivsim::ascendc::library {

using isa::kBlockBytes;
using isa::Opcode;

namespace {

constexpr int64_t kLongestPitch = 255 * int64_t{kBlockBytes};

int64_t power_of_two_up_to(int64_t limit) { return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(limit))); }

isa::VectorOperand row_to_row(const Rows& rows, const Origin& origin) {
  return rows.first.operand(origin, rows.block_stride, static_cast<uint32_t>(rows.pitch / kBlockBytes));
}

}  // namespace

void require_elements(Extent extent, const Origin& origin) {
  const int64_t most = int64_t{addressable_ub_bytes()} * 8 / bits(isa::ElementType::int4);
  const bool empty = extent.rows <= 0 || extent.columns <= 0;
  if (!empty && extent.rows <= most / extent.columns) return;
  stop(isa::FindingKind::bounds, origin, "the shape is %lld by %lld, %s", static_cast<long long>(extent.rows),
       static_cast<long long>(extent.columns), empty ? "and both must be positive" : "which is more than UB holds");
}

void require_within_row(int64_t used_columns, int64_t columns, const Origin& origin) {
  if (used_columns > 0 && used_columns <= columns) return;
  stop(isa::FindingKind::bounds, origin, "it uses %lld elements of each row, and a row has room for 1 to %lld",
       static_cast<long long>(used_columns), static_cast<long long>(columns));
}

void require_padded(int64_t columns, isa::ElementType type, const Origin& origin) {
  if (columns * bits(type) % (8 * int64_t{kBlockBytes}) == 0) return;
  stop(isa::FindingKind::alignment, origin, "rows must be a multiple of %u bytes apart, and %lld %s elements are not",
       isa::kBlockBytes, static_cast<long long>(columns), name(type));
}

RowCode::RowCode(const Origin& origin) : origin_(origin) { set_mask_mode(AscendC::MaskMode::NORMAL, origin); }

void RowCode::issue_all(const isa::Operation& operation, const Rows& dst, const Rows& a, const Rows& b,
                        Extent extent) const {
  const auto is_dense = [&](const Rows& rows) {
    return rows.block_stride == 1 && rows.pitch == extent.columns * bytes(rows.first.type);
  };
  if (is_dense(dst) && is_dense(a) && is_dense(b)) extent = {1, extent.rows * extent.columns};
  const uint32_t lanes = std::min(lanes_per_repeat(operation.type), lanes_per_repeat(operation.result));

  if (divide_up(extent.columns, lanes) >= extent.rows || std::max({dst.pitch, a.pitch, b.pitch}) > kLongestPitch) {
    for (int64_t row = 0; row < extent.rows; ++row) {
      const auto along = [&](const Rows& rows) {
        const uint32_t blocks = lanes * bytes(rows.first.type) / kBlockBytes;
        return rows.at(row).first.operand(origin_, rows.block_stride, blocks * rows.block_stride);
      };
      issue(isa::MemoryVector{.operation = operation,
                              .dst = along(dst),
                              .a = along(a),
                              .b = along(b),
                              .lanes = isa::LaneSource::count,
                              .count = static_cast<uint32_t>(extent.columns)},
            origin_);
    }
    return vector_barrier(origin_);
  }
  for (int64_t column = 0; column < extent.columns; column += lanes) {
    write_mask(mask_bits(std::min<int64_t>(extent.columns - column, lanes), lanes, origin_), origin_);
    for (int64_t row = 0; row < extent.rows; row += kMostRepeats) {
      issue(isa::MemoryVector{.operation = operation,
                              .dst = row_to_row(dst.at(row, column), origin_),
                              .a = row_to_row(a.at(row, column), origin_),
                              .b = row_to_row(b.at(row, column), origin_),
                              .repeats = static_cast<uint32_t>(std::min(extent.rows - row, kMostRepeats))},
            origin_);
    }
  }
  vector_barrier(origin_);
}

void RowCode::apply(Opcode opcode, const Rows& dst, const Rows& src, Extent extent) const {
  apply(opcode, dst, src, src, extent);
}

void RowCode::apply(Opcode opcode, const Rows& dst, const Rows& a, const Rows& b, Extent extent) const {
  issue_all({opcode, a.first.type, dst.first.type}, dst, a, b, extent);
}

void RowCode::apply(Opcode opcode, const Rows& dst, const Rows& a, double b, Extent extent) const {
  const isa::ElementType type = a.first.type;
  issue_all({.opcode = opcode, .type = type, .scalar_slot = isa::ScalarSlot::b, .scalar = encode_number(type, b)}, dst,
            a, a, extent);
}

void RowCode::copy(const Rows& dst, const Rows& src, Extent extent) const {
  if (dst.first.type != src.first.type) return apply(Opcode::convert, dst, src, extent);
  if (dst.first.address != src.first.address) apply(Opcode::move, dst, src, extent);
}

void RowCode::pack(const Local& dst, const Rows& rows, Extent extent) const {
  const int64_t row_bytes = extent.columns * bytes(dst.type);
  if (row_bytes % kBlockBytes == 0 || extent.rows == 1) return copy({dst, row_bytes}, rows, extent);
  const isa::Operation keep_all{
      .opcode = Opcode::compress, .type = dst.type, .scalar_slot = isa::ScalarSlot::b, .scalar = AscendC::FULL_MASK};
  issue(isa::MemoryVector{.operation = keep_all,
                          .dst = dst.operand(origin_),
                          .a = row_to_row(rows, origin_),
                          .lanes = isa::LaneSource::count,
                          .repeats = static_cast<uint32_t>(extent.rows),
                          .count = static_cast<uint32_t>(extent.columns)},
        origin_);
  vector_barrier(origin_);
}

void RowCode::fill_columns(const Rows& dst, int64_t rows, int64_t begin, int64_t end, double value) const {
  const isa::ElementType type = dst.first.type;
  const int64_t lanes = kBlockBytes / bytes(type), at_once = dst.pitch <= kLongestPitch ? kMostRepeats : 1;
  const isa::Operation fill{
      .opcode = Opcode::fill, .type = type, .scalar_slot = isa::ScalarSlot::a, .scalar = encode_number(type, value)};
  while (begin < end) {
    const int64_t block = begin / lanes * lanes, last = std::min(end, block + lanes);
    write_mask({(uint64_t{1} << (last - block)) - (uint64_t{1} << (begin - block))}, origin_);
    for (int64_t row = 0; row < rows; row += at_once) {
      issue(isa::MemoryVector{.operation = fill,
                              .dst = row_to_row(dst.at(row, block), origin_),
                              .repeats = static_cast<uint32_t>(std::min(rows - row, at_once))},
            origin_);
    }
    vector_barrier(origin_);
    begin = last;
  }
}

void RowCode::spread(const Local& blocks, const Local& elements, int64_t count) const {
  constexpr int64_t kGroup = (kMostRepeats - 1) * isa::kBlocksPerRepeat;  // even, so that sources start on a block
  for (int64_t done = 0; done < count; done += kGroup) {
    const int64_t repeats = divide_up(std::min(count - done, kGroup), isa::kBlocksPerRepeat);
    issue(isa::MemoryVector{.operation = {Opcode::broadcast_blocks, elements.type},
                            .dst = blocks.skip_bytes(done * kBlockBytes).operand(origin_),
                            .a = elements[done].operand(origin_),
                            .lanes = isa::LaneSource::whole,
                            .repeats = static_cast<uint32_t>(repeats)},
          origin_);
  }
  vector_barrier(origin_);
}

// Folds pieces of `length` rows or columns into `partial`, and then halves that down to `target`.
void RowCode::fold_along(Axis axis, Opcode fold, const Rows& partial, const Rows& src, Extent extent, int64_t length,
                         int64_t target) const {
  const bool rows = axis == Axis::rows;
  const int64_t total = rows ? extent.rows : extent.columns;
  const auto from = [&](const Rows& matrix, int64_t start) { return rows ? matrix.at(start) : matrix.at(0, start); };
  const auto piece = [&](int64_t size) { return rows ? Extent{size, extent.columns} : Extent{extent.rows, size}; };

  const bool starts_with_pair = total >= 2 * length;
  if (!starts_with_pair) copy(partial, src, piece(length));
  for (int64_t done = length; done < total; done += length) {
    const Rows& sum = starts_with_pair && done == length ? src : partial;
    apply(fold, partial, sum, from(src, done), piece(std::min(length, total - done)));
  }
  for (; length > target; length /= 2) apply(fold, partial, partial, from(partial, length / 2), piece(length / 2));
}

// For rows of at most a repeat.
void RowCode::reduce_repeats(Opcode fold, const Local& dst, const Rows& src, Extent extent) const {
  write_mask(mask_bits(extent.columns, lanes_per_repeat(dst.type), origin_), origin_);
  for (int64_t row = 0; row < extent.rows; row += kMostRepeats) {
    issue(isa::MemoryVector{.operation = {reduction_of(fold), dst.type},
                            .dst = dst[row].operand(origin_, 1, 1),
                            .a = row_to_row(src.at(row), origin_),
                            .repeats = static_cast<uint32_t>(std::min(extent.rows - row, kMostRepeats))},
          origin_);
  }
  vector_barrier(origin_);
}

void RowCode::reduce_each_row(Opcode fold, const Local& dst, const Rows& src, Extent extent,
                              const Scratch* scratch) const {
  const int64_t lanes = lanes_per_repeat(dst.type), size = bytes(dst.type);
  if (extent.columns <= lanes) return reduce_repeats(fold, dst, src, extent);
  int64_t length = power_of_two_up_to(extent.columns - 1), group = extent.rows;
  Rows partial = src;
  if (scratch != nullptr) {
    const Local space = scratch->take(kBlockBytes, origin_).as(dst.type);
    const int64_t room = space.size(), wanted = std::max(room / extent.rows, std::min(room, lanes));
    length = std::min(length, power_of_two_up_to(wanted));
    group = std::min(group, room / length);
    partial = {space, length * size};
  }
  for (int64_t row = 0; row < extent.rows; row += group) {
    const int64_t rows = std::min(group, extent.rows - row);
    fold_along(Axis::columns, fold, partial, src.at(row), {rows, extent.columns}, length, lanes);
    reduce_repeats(fold, dst[row], partial, {rows, std::min(length, lanes)});
  }
}

void RowCode::reduce_each_column(Opcode fold, const Local& dst, const Rows& src, Extent extent,
                                 const Scratch* scratch) const {
  const Rows result{dst, src.pitch};
  int64_t length = power_of_two_up_to(std::max<int64_t>(extent.rows - 1, 1));
  if (scratch != nullptr) length = std::min(length, power_of_two_up_to(scratch->available_bytes() / src.pitch));
  if (length <= 1) return fold_along(Axis::rows, fold, result, src, extent, 1, 1);
  const Rows partial = scratch != nullptr ? Rows{scratch->take(0, origin_).as(dst.type), src.pitch} : src;
  fold_along(Axis::rows, fold, partial, src, extent, length, 2);
  apply(fold, result, partial, partial.at(1), {1, extent.columns});
}

}  // namespace aivsim::ascendc::library
