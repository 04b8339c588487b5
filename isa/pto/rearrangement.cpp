#include <algorithm>

#include "isa/pto/registers.h"

namespace aivsim::pto {
namespace {

using isa::BlockTranspose;
using isa::Distribution;
using isa::FindingKind;

constexpr uint32_t kSide = BlockTranspose::kBlocks;

// Sixteen rows of a block's width, from (row, col) of src to (col, row) of dst. Rows past the valid ones are read as
// the last valid row; dst has room for them.
void transpose_patch(const View& dst, const View& src, uint32_t row, uint32_t col, const Origin& origin) {
  const uint32_t size = bytes(src.type);
  BlockTranspose patch{.type = isa::integer_type(size, false), .dst_high_half = size == 1 && row / kSide % 2 != 0};
  for (uint32_t i = 0; i < kSide; ++i) patch.src[i] = src.at(std::min(row + i, src.rows - 1), col);
  const uint32_t dst_col = row - row % dst.lanes_per_block();
  // A block of bytes is two patches.
  for (uint32_t first = col; first < col + src.lanes_per_block() && first < src.cols; first += kSide) {
    patch.src_high_half = first != col;
    for (uint32_t i = 0; i < kSide; ++i) {
      patch.dst[i] =
          size == 4 ? dst.at(first + i / 2, dst_col + i % 2 * dst.lanes_per_block()) : dst.at(first + i, dst_col);
    }
    issue(patch, origin);
  }
}

void transpose_by_blocks(const Steps& steps, const View& dst, const View& src, const View& tmp) {
  const uint32_t rows = round_up(src.cols, std::min(kSide, src.lanes_per_block()));
  const View staged = scratch(tmp, src.type, rows, round_up(src.rows, kSide), steps.origin());
  for (uint32_t row = 0; row < src.rows; row += kSide) {
    for (uint32_t col = 0; col < src.cols; col += src.lanes_per_block()) {
      transpose_patch(staged, src, row, col, steps.origin());
    }
  }
  steps.then();
  steps.copy(dst, staged);
}

// Stores the elements that indices(row, col) names. Indices have the lanes' width, which is at least 16 bits,
// so narrower elements are packed on their way out.
template <typename Indices>
void gather_in_registers(Registers& registers, const View& dst, Indices indices) {
  const uint32_t lanes = registers.lanes();
  const Distribution packing = lanes == dst.lanes_per_repeat()       ? Distribution::normal
                               : lanes * 2 == dst.lanes_per_repeat() ? Distribution::packed
                                                                     : Distribution::packed_quarter;
  for (uint32_t row = 0; row < dst.rows; ++row) {
    for (uint32_t col = 0; col < dst.cols; col += lanes) {
      registers.enable(std::min(lanes, dst.cols - col));
      const auto [base, offsets] = indices(row, col);
      registers.store(dst.at(row, col), registers.gather(base, offsets, packing), packing);
    }
  }
}

struct Gathered {
  isa::UbAddress base;
  Register indices;
};

void transpose_by_gathers(const Steps& steps, const View& dst, const View& src) {
  Registers registers(steps, bytes(src.type) == 4 ? ElementType::int32 : ElementType::int16);
  if (bytes(src.type) < 4 && (std::min(registers.lanes(), src.rows) - 1) * src.capacity_cols() > UINT16_MAX) {
    stop(FindingKind::unsupported, steps.origin(), "The source's rows are too far apart for 16-bit indices");
  }
  const Register column =
      registers.apply(Opcode::mul, registers.generate(Opcode::sequence, 0), registers.constant(src.capacity_cols()));
  gather_in_registers(registers, dst, [&](uint32_t row, uint32_t col) {
    return Gathered{src.at(col), registers.apply(Opcode::add, column, registers.constant(row))};
  });
}

uint64_t pattern_bits(::pto::MaskPattern pattern) {
  constexpr uint64_t kNibbles[] = {0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000, 0b1111};
  return kNibbles[static_cast<int>(pattern) - 1] * 0x1111'1111'1111'1111;
}

void require_same_size(const View& dst, const View& src, const Origin& origin) {
  if (bits(dst.type) != bits(src.type)) require_same_type(dst, src, origin);
}

}  // namespace

void move(const View& dst, const View& src, const Origin& origin) {
  require_same_size(dst, src, origin);
  require_same_layout(dst, src, origin);
  View both = dst;
  if (src.rows < dst.rows || src.cols < dst.cols) {
    both = dst.part(0, 0, std::min(dst.rows, src.rows), std::min(dst.cols, src.cols));
  }
  Steps(origin).copy(both, src);
}

void transpose(const View& dst, const View& src, const View& tmp, const Origin& origin) {
  require_row_major(src, origin);
  require_alike(dst, src, origin);
  if (bytes(src.type) == 0 || bytes(src.type) > 4) {
    stop(FindingKind::unsupported, origin, "A tile of %s cannot be transposed", name(src.type));
  }
  if (src.empty()) return;
  const Steps steps(origin);
  const View result = dst.part(0, 0, src.cols, src.rows);
  steps.a2() ? transpose_by_blocks(steps, result, src, tmp) : transpose_by_gathers(steps, result, src);
}

void gather_pattern(const View& dst, const View& src, ::pto::MaskPattern pattern, const Origin& origin) {
  require_row_major(src, origin);
  require_same_size(dst, src, origin);
  if (bytes(src.type) > 4)
    stop(FindingKind::unsupported, origin, "Gathering %s by pattern is not simulated", name(src.type));
  if (src.empty()) return;
  const Steps steps(origin);
  // The kept elements of all rows follow each other.
  steps.issue({.operation = {.opcode = Opcode::compress,
                             .type = isa::integer_type(bytes(src.type), false),
                             .scalar_slot = isa::ScalarSlot::b,
                             .scalar = pattern_bits(pattern)},
               .dst = along(dst, 0),
               .a = {src.address, 1, src.rows == 1 ? 0 : src.pitch / isa::kBlockBytes, src.end},
               .lanes = isa::LaneSource::count,
               .repeats = src.rows,
               .count = src.cols});
}

void gather(const View& dst, const View& src, const View& indices, const View& tmp, const Origin& origin) {
  require_row_major(dst, origin);
  require_same_size(dst, src, origin);
  const uint32_t least_index_bytes = on_a2() ? 4 : std::max(bytes(src.type), 2U);
  if (!is_integer(indices.type) || bytes(indices.type) < least_index_bytes || bytes(indices.type) > 4) {
    stop(FindingKind::unsupported, origin, "This chip cannot gather %s by %s indices", name(src.type),
         name(indices.type));
  }
  if (dst.empty()) return;
  const Steps steps(origin);
  if (!steps.a2()) {
    Registers registers(steps, indices.type);
    return gather_in_registers(registers, dst, [&](uint32_t row, uint32_t col) {
      return Gathered{src.address, registers.load(indices.at(row, col))};
    });
  }
  const View offsets = scratch(tmp, ElementType::int32, dst.rows, dst.cols, origin);
  steps.apply(operation(Opcode::mul, offsets.type), offsets, indices, Source(bytes(src.type)));
  steps.then();
  steps.count_mode();
  steps.set_count(dst.cols);
  for (uint32_t row = 0; row < dst.rows; ++row) {
    steps.issue({.operation = operation(Opcode::gather, isa::integer_type(bytes(src.type), false)),
                 .dst = along(dst, row),
                 .a = along(src, 0),
                 .b = along(offsets, row)});
  }
  steps.reset();
}

}  // namespace aivsim::pto
