#include <algorithm>

#include "isa/ascendc/library/generators.h"
#include "isa/ascendc/library/rows.h"
#include "isa/ascendc/register_code.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::FindingKind;
using isa::kBlockBytes;

namespace {

constexpr uint32_t kMostAxes = 9;

// The destination's axes from the innermost, with neighbours that are both stretched or both kept joined into one.
struct Axes {
  struct Axis {
    int64_t size = 1;
    bool stretched = false;
  };

  Axes(uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape, const Origin& origin) {
    if (rank == 0 || rank > kMostAxes) stop(FindingKind::unsupported, origin, "the rank is %u, not 1 to 9", rank);
    for (uint32_t i = rank; i-- > 0;) {
      const bool stretched = src_shape[i] != dst_shape[i];
      if (stretched && src_shape[i] != 1) {
        stop(FindingKind::bounds, origin,
             "axis %u has %u elements in the source, which is neither 1 nor the %u of the destination", i, src_shape[i],
             dst_shape[i]);
      }
      if (dst_shape[i] == 1) continue;
      if (count == 0 || axes[count - 1].stretched != stretched) axes[count++].stretched = stretched;
      // Whatever is larger than this is outside UB.
      axes[count - 1].size = std::min<int64_t>(axes[count - 1].size * dst_shape[i], INT32_MAX);
      dst_elements = std::min<int64_t>(dst_elements * dst_shape[i], INT32_MAX);
      src_elements = std::min<int64_t>(src_elements * src_shape[i], INT32_MAX);
    }
  }

  // Where in the source the destination's row of that number comes from.
  int64_t source_of_row(int64_t row) const {
    int64_t offset = 0, stride = axes[0].stretched ? 1 : axes[0].size;
    for (uint32_t i = 1; i < count; row /= axes[i++].size) {
      if (axes[i].stretched) continue;
      offset += row % axes[i].size * stride;
      stride *= axes[i].size;
    }
    return offset;
  }

  Axis axes[kMostAxes];
  uint32_t count = 0;
  int64_t dst_elements = 1, src_elements = 1;
};

void broadcast_in_registers(const Local& dst, const Local& src, const Axes& shape, const Origin& origin) {
  const RegisterCode code(bytes(dst.type), false, origin);
  code.check(dst, shape.dst_elements, true);
  code.check(src, shape.src_elements, false);
  const auto [columns, stretched] = shape.axes[0];
  Register value;
  for (int64_t row = 0; row * columns < shape.dst_elements; ++row) {
    const Local source = src[shape.source_of_row(row)];
    if (stretched) code.load_everywhere(value, source);
    for (int64_t column = 0; column < columns; column += code.lanes()) {
      if (!stretched) code.load(value, source[column]);
      code.store(dst[row * columns + column], value, columns - column);
    }
  }
}

// The scratch space of a group of rows: a block for each element and, since 8-bit elements travel as float16, room
// for them before and after.
struct ColumnSpace {
  ColumnSpace(int64_t rows, int64_t columns, uint32_t element_bytes)
      : blocks(divide_up(rows, isa::kBlocksPerRepeat) * isa::kRepeatBytes),
        before(element_bytes == 1 ? round_up_to_block(2 * rows) : 0),
        after(element_bytes == 1 ? round_up_to_block(2 * rows * columns) : 0) {}
  int64_t total() const { return blocks + before + after; }

  int64_t blocks, before, after;
};

void stretch_column(const RowCode& code, const Local& dst, const Local& src, Extent extent, const Scratch& scratch,
                    const Origin& origin) {
  const uint32_t size = bytes(dst.type);
  const Local space = scratch.take(broadcast_scratch(extent.rows, extent.columns, size).least, origin);
  // Groups start on a block in both tensors.
  const int64_t multiple = kBlockBytes / size;
  int64_t group = extent.rows;
  while (ColumnSpace(group, extent.columns, size).total() > space.bytes) group = (group - 1) / multiple * multiple;
  const ColumnSpace parts(group, extent.columns, size);
  const Local blocks = space.as(size == 1 ? ElementType::float16 : dst.type);
  const Local before = blocks.skip_bytes(parts.blocks), after = before.skip_bytes(parts.before);
  for (int64_t row = 0; row < extent.rows; row += group) {
    const Extent part{std::min(group, extent.rows - row), extent.columns};
    const Local target = dst[row * extent.columns];
    if (size == 1) code.copy({before}, {src[row]}, {1, part.rows});
    code.spread(blocks, size == 1 ? before : src[row], part.rows);
    code.pack(size == 1 ? after : target, Rows::from_blocks(blocks), part);
    if (size == 1) code.copy({target}, {after}, {1, part.rows * part.columns});
  }
}

void broadcast_in_memory(const Local& dst, const Local& src, const Axes& shape, const Scratch& scratch,
                         const Origin& origin) {
  if (bits(dst.type) == 64) stop(FindingKind::unsupported, origin, "it does not take 64-bit types on the A2");
  const Extent extent{shape.axes[1].size, shape.axes[0].size};
  const RowCode code(origin);
  if (shape.axes[0].stretched) {
    stretch_column(code, dst, src, extent, scratch, origin);
  } else if (bits(dst.type) == 8 && extent.rows > 1) {
    require_padded(extent.columns, dst.type, origin);
    constexpr ElementType kPair = ElementType::uint16;
    code.pack(dst.as(kPair), Rows::repeated(src.as(kPair)), {extent.rows, extent.columns / 2});
  } else {
    code.pack(dst, Rows::repeated(src), extent);
  }
  code.finish();
}

}  // namespace

void broadcast(const Local& dst, const Local& src, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape,
               const Scratch& scratch, const Origin& origin) {
  if (bits(dst.type) < 8 || bits(dst.type) > 64) {
    stop(FindingKind::unsupported, origin, "it does not take %s", name(dst.type));
  }
  const Axes shape(rank, dst_shape, src_shape, origin);
  if (shape.dst_elements == 0) return;
  if (shape.dst_elements > isa::block_context().ub_bytes) {
    stop(FindingKind::bounds, origin, "the destination's shape has more elements than UB has bytes");
  }
  const ElementType lanes = isa::integer_type(bytes(dst.type), false);
  if (on_a2()) return broadcast_in_memory(dst.as(lanes), src.as(lanes), shape, scratch, origin);
  broadcast_in_registers(dst.as(lanes), src.as(lanes), shape, origin);
}

ScratchBytes broadcast_scratch(int64_t rows, int64_t columns, uint32_t element_bytes) {
  const auto total = [&](int64_t group) {
    return static_cast<uint32_t>(ColumnSpace(group, columns, element_bytes).total());
  };
  return {total(rows), total(std::min<int64_t>(rows, kBlockBytes / std::max(element_bytes, 1U)))};
}

}  // namespace aivsim::ascendc::library
