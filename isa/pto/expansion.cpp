#include "isa/pto/registers.h"
#include "isa/pto/tile.h"

namespace aivsim::pto {
namespace {

using isa::Distribution;
using isa::kBlocksPerRepeat;

constexpr View kLibraryScratch{.address = ::pto::TMP_UB_OFFSET, .end = ::pto::TMP_UB_OFFSET + ::pto::TMP_UB_SIZE};

// Fills block i of `blocks` with element i of the contiguous `values`, eight at a time.
void broadcast_to_blocks(const Steps& steps, const View& blocks, const View& values) {
  steps.issue({.operation = operation(Opcode::broadcast_blocks, as_words(values).type),
               .dst = along(blocks, 0),
               .a = along(values, 0),
               .repeats = narrow_field(divide_up(blocks.rows, kBlocksPerRepeat), 8, "rows / 8", steps.origin())});
}

// exp_diff is two instructions on the A2, and the 950's widens float16.
Opcode first_step(Opcode opcode) { return opcode == Opcode::exp_diff ? Opcode::sub : opcode; }

void combine(const Steps& steps, Opcode opcode, const View& dst, const View& a, const View& b, Precise precise) {
  steps.apply(operation(first_step(opcode), dst.type, precise), dst, a, b);
  if (opcode != Opcode::exp_diff) return;
  steps.then();
  steps.apply(operation(Opcode::exp, dst.type), dst, dst);
}

bool has_shape_of(const View& dst, const View& src) {
  return !src.column_major && src.rows == dst.rows && src.cols == dst.cols;
}

void require_expandable(const View& dst, const View& a, const View& b, const Origin& origin) {
  require_row_major(dst, origin);
  require_same_type(dst, a, origin);
  require_same_type(dst, b, origin);
  if (!has_shape_of(dst, a) && !has_shape_of(dst, b)) {
    stop(isa::FindingKind::unsupported, origin, "One source must be row-major with the destination's valid region");
  }
}

}  // namespace

void expand_rows(const View& dst, const View& src, const Origin& origin) {
  require_row_major(dst, origin);
  require_same_type(dst, src, origin);
  if (dst.empty()) return;
  const Steps steps(origin);
  const uint32_t size = bytes(src.type);
  // A tile of one row is a vector of values if dst has a block for each.
  const bool to_blocks = src.capacity_rows == 1 && dst.pitch == isa::kBlockBytes;
  const uint32_t step = to_blocks ? size : src.column_step();
  if (!steps.a2()) {
    Registers registers(steps, dst.type);
    for (uint32_t row = 0; row < dst.rows; ++row) {
      const Register value = registers.load(src.address + row * step, Distribution::broadcast);
      registers.write_row(dst, row, [&](uint32_t) { return value; });
    }
  } else if (to_blocks && size > 1 && dst.rows % kBlocksPerRepeat == 0 && dst.cols == dst.lanes_per_block()) {
    constexpr uint32_t kMostRows = 240 * kBlocksPerRepeat;
    for (uint32_t row = 0; row < dst.rows; row += kMostRows) {
      broadcast_to_blocks(steps, dst.part(row, 0, std::min(kMostRows, dst.rows - row), dst.cols),
                          src.part(0, row, 1, 0));
    }
  } else {
    for (uint32_t row = 0; row < dst.rows; ++row) {
      kVectorToScalar.record_and_wait(origin);
      const uint64_t value = read_element(src.address + row * step, size, src.end, origin);
      kScalarToVector.record_and_wait(origin);
      steps.fill(dst.row(row), value);
    }
  }
}

void expand_columns(const View& dst, const View& src, const Origin& origin) {
  require_row_major(dst, origin);
  require_alike(dst, src, origin);
  // In place, the first row is already there.
  const uint32_t first = dst.address == src.address && dst.rows > 0 ? 1 : 0;
  Steps(origin).copy(dst.part(first, 0, dst.rows - first, dst.cols), src.repeated());
}

void binary_by_row(Opcode opcode, const View& dst, const View& a, const View& b, const View* tmp, Precise precise,
                   const Origin& origin) {
  if (dst.empty()) return;
  require_expandable(dst, a, b, origin);
  const bool expands_b = has_shape_of(dst, a);
  const View &whole = expands_b ? a : b, &expanded = expands_b ? b : a;
  const Steps steps(origin);
  if (steps.a2()) {
    View blocks = expanded;
    if (expanded.column_major) {
      blocks = scratch(tmp != nullptr ? *tmp : kLibraryScratch, dst.type, round_up(dst.rows, kBlocksPerRepeat),
                       dst.lanes_per_block(), origin);
      broadcast_to_blocks(steps, blocks, expanded);
      steps.then();
    }
    blocks.one_block = true;
    return combine(steps, opcode, dst, expands_b ? a : blocks, expands_b ? blocks : b, precise);
  }
  Registers registers(steps, dst.type);
  const Operation first = operation(first_step(opcode), dst.type, precise);
  for (uint32_t row = 0; row < dst.rows; ++row) {
    const Register value =
        registers.load(expanded.address + row * expanded.column_step(),
                       expanded.column_major ? Distribution::broadcast : Distribution::broadcast_block);
    registers.write_row(dst, row, [&](uint32_t col) {
      const Register other = registers.load(whole.at(row, col));
      const Register result = expands_b ? registers.apply(first, other, &value) : registers.apply(first, value, &other);
      return opcode == Opcode::exp_diff ? registers.apply(operation(Opcode::exp, dst.type), result) : result;
    });
  }
}

void binary_by_column(Opcode opcode, const View& dst, const View& a, const View& b, Precise precise,
                      const Origin& origin) {
  if (dst.empty()) return;
  require_expandable(dst, a, b, origin);
  const bool expands_b = has_shape_of(dst, a);
  combine(Steps(origin), opcode, dst, expands_b ? a : a.repeated(), expands_b ? b.repeated() : b, precise);
}

}  // namespace aivsim::pto
