#include "isa/ascendc/library/permutation.h"

#include <algorithm>
#include <utility>

#include "isa/ascendc/library/formula.h"
#include "isa/ascendc/library/generators.h"
#include "isa/ascendc/library/layouts.h"
#include "isa/core/host.h"

namespace aivsim::ascendc::library {

using isa::ElementType;

namespace {

// For each element of a chunk the scratch space has its index and its offset, and on the A2 two steps of the formula
// between them. A longer chunk would spend more on counting its indices than it saved.
constexpr int64_t kChunkMultiple = 64, kLongestChunk = 2048, kTableBytes = 8, kBytesOnA2 = 16;

// Floats hold these numbers exactly. The half keeps each quotient clear of a whole number.
void write_offsets(Formula& formula, const Local& indices, int64_t done, const Walk& walk, int64_t element_bytes) {
  const auto in_bytes = [&](int64_t elements) { return static_cast<double>(elements * element_bytes); };
  const auto& [outer, middle, inner] = walk.axes;
  Value rest = formula.input(indices) + (static_cast<double>(done) + 0.5);
  Operand offset = in_bytes(walk.first) - in_bytes(inner.step) / 2;
  for (const auto& [axis, span] : {std::pair{outer, middle.size * inner.size}, std::pair{middle, inner.size}}) {
    if (axis.size == 1) continue;
    const Value position = integral(rest * (1 / static_cast<double>(span)), isa::Rounding::down);
    rest = fused(position, -static_cast<double>(span), rest);
    offset = position * in_bytes(axis.step) + offset;
  }
  const Value exact = rest * in_bytes(inner.step) + offset;
  formula.finish(convert(walk.limit != 0 ? clamp(exact, 0, in_bytes(walk.limit - 1)) : exact, ElementType::int32));
}

// The transpose instruction takes bare addresses, so the machine cannot tell which buffer they should be in.
void require_in_buffer(const char* role, const Rows& rows, Extent extent, const Origin& origin) {
  const int64_t end = static_cast<int64_t>(rows.first.checked_address(origin)) + (extent.rows - 1) * rows.pitch +
                      extent.columns * bytes(rows.first.type);
  if (rows.first.buffer_end == 0 || end <= rows.first.buffer_end) return;
  stop(isa::FindingKind::bounds, origin, "the shape is too large for the %s, whose buffer ends at UB byte %u", role,
       rows.first.buffer_end);
}

}  // namespace

void transpose_tiles(const Rows& dst, const Rows& src, Extent extent, const Local& edge, const Origin& origin) {
  require_in_buffer("source", src, extent, origin);
  require_in_buffer("destination", dst, {extent.columns, round_up(extent.rows, kTileRows)}, origin);
  const int64_t lanes = isa::kBlockBytes / bytes(src.first.type), blocks_per_line = kTileRows / lanes;
  for (int64_t row = 0; row < extent.rows; row += kTileRows) {
    for (int64_t column = 0; column < extent.columns;) {
      // Repeats move every address, so a tile that uses `edge` is an instruction of its own.
      const int64_t whole_tiles = row + kTileRows <= extent.rows ? (extent.columns - column) / lanes : 0;
      isa::BlockTranspose instruction{
          .type = src.first.type,
          .repeats = static_cast<uint32_t>(std::clamp<int64_t>(whole_tiles, 1, kMostRepeats)),
          .dst_stride = static_cast<uint32_t>(lanes * dst.pitch / isa::kBlockBytes),
          .src_stride = 1};
      for (int64_t i = 0; i < kTileRows; ++i) {
        const int64_t line = column + i / blocks_per_line;
        const Local from = row + i < extent.rows ? src.at(row + i, column).first : edge;
        const Local to = line < extent.columns ? dst.at(line, row + i % blocks_per_line * lanes).first
                                               : edge.skip_bytes(isa::kBlockBytes);
        instruction.src[i] = from.checked_address(origin);
        instruction.dst[i] = to.checked_address(origin);
      }
      issue(instruction, origin);
      column += instruction.repeats * lanes;
      if (column > extent.columns) vector_barrier(origin);
    }
  }
  vector_barrier(origin);
}

void gather(const Local& dst, const Local& src, const Walk& walk, const Scratch& scratch, const Origin& origin) {
  const auto& [outer, middle, inner] = walk.axes;
  require_elements({outer.size, middle.size}, origin);
  require_elements({outer.size * middle.size, inner.size}, origin);
  const int64_t count = outer.size * middle.size * inner.size;
  const Local space =
      on_a2() ? scratch.take(gather_scratch(count).least, origin) : library_scratch(ElementType::uint8, origin);
  const int64_t fitting = space.bytes / (on_a2() ? kBytesOnA2 : kTableBytes) / kChunkMultiple * kChunkMultiple;
  const int64_t chunk = std::min({fitting, kLongestChunk, round_up(count, kChunkMultiple)});
  const Local indices = space.as(ElementType::float32), offsets = indices[chunk].as(ElementType::int32);
  const Local rest = offsets[chunk];

  progression(indices, isa::to_bits(0.0F), isa::to_bits(1.0F), chunk, origin);
  for (int64_t done = 0; done < count; done += chunk) {
    const int64_t length = std::min(chunk, count - done);
    Formula formula(isa::block_context().generation);
    write_offsets(formula, indices, done, walk, bytes(src.type));
    run_formula(formula, offsets, rest, length, origin);
    move_by_offsets(isa::Opcode::gather, dst[done], src, offsets, Level::counted(length), origin);
    vector_barrier(origin);
  }
}

ScratchBytes gather_scratch(int64_t count) {
  if (isa::platform().generation != isa::Generation::a2) return {};
  const int64_t chunk = std::clamp(round_up(count, kChunkMultiple), kChunkMultiple, kLongestChunk);
  return {static_cast<uint32_t>(kBytesOnA2 * chunk), kBytesOnA2 * kChunkMultiple};
}

}  // namespace aivsim::ascendc::library
