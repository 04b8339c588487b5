#include <algorithm>

#include "isa/pto/registers.h"
#include "isa/pto/scalars.h"
#include "isa/pto/tile.h"

namespace aivsim::pto {
namespace {

Opcode reducing(Opcode opcode) {
  if (opcode == Opcode::add) return Opcode::reduce_sum;
  return opcode == Opcode::max ? Opcode::reduce_max : Opcode::reduce_min;
}

// Combines each row's strips of `width` columns into the first strip of `tmp`; or returns `src` if it has only one.
View fold_strips(const Steps& steps, Opcode opcode, const View& src, const View& tmp, uint32_t width) {
  if (src.cols <= width) return src;
  const View folded = scratch(tmp, src.type, src.rows, width, steps.origin());
  const bool starts_with_pair = src.cols >= 2 * width;
  if (starts_with_pair) {
    steps.apply(operation(opcode, src.type), folded, src, src.part(0, width, src.rows, width));
  } else {
    steps.copy(folded, src.part(0, 0, src.rows, width));
  }
  for (uint32_t col = starts_with_pair ? 2 * width : width; col < src.cols; col += width) {
    const View strip = src.part(0, col, src.rows, std::min(width, src.cols - col));
    steps.then();
    steps.apply(operation(opcode, src.type), folded.part(0, 0, src.rows, strip.cols), folded, strip);
  }
  steps.then();
  return folded;
}

void reduce_by_repeats(Opcode opcode, const View& dst, const View& src, const View& tmp, const Origin& origin) {
  const Steps steps(origin);
  const View rows = fold_strips(steps, opcode, src, tmp, src.lanes_per_repeat());
  isa::MemoryVector instruction{.operation = operation(reducing(opcode), src.type)};
  const uint32_t most = rows.pitch <= ::pto::REPEAT_STRIDE_MAX * isa::kBlockBytes ? kMaxRepeats : 1;
  steps.set_lanes(rows.cols);
  for (uint32_t row = 0; row < rows.rows; row += most) {
    instruction.dst = {dst.address + row * dst.column_step(), 1, dst.column_step() / bytes(dst.type), dst.end};
    instruction.a = {rows.at(row), 1, most == 1 ? 0 : rows.pitch / isa::kBlockBytes, rows.end};
    instruction.repeats = std::min(most, rows.rows - row);
    steps.issue(instruction);
  }
  steps.all_lanes();
}

uint64_t combine_scalars(Opcode opcode, ElementType type, uint64_t a, uint64_t b) {
  if (opcode == Opcode::max || opcode == Opcode::min) {
    return (decode(type, a) < decode(type, b)) == (opcode == Opcode::max) ? b : a;
  }
  if (is_floating(type)) return encode(type, decode(type, a) * decode(type, b));
  return opcode == Opcode::add ? a + b : a * b;
}

// For what has no reducing instruction, products and the A2's integers: the vector unit brings each row down to a
// block, and the scalar unit finishes it.
void reduce_with_scalars(Opcode opcode, const View& dst, const View& src, const View& tmp, const Origin& origin) {
  const View blocks = fold_strips(Steps(origin), opcode, src, tmp, src.lanes_per_block());
  const uint32_t size = bytes(src.type);
  kVectorToScalar.record_and_wait(origin);
  for (uint32_t row = 0; row < blocks.rows; ++row) {
    uint64_t result = read_element(blocks.at(row), size, blocks.end, origin);
    for (uint32_t col = 1; col < blocks.cols; ++col) {
      result = combine_scalars(opcode, src.type, result, read_element(blocks.at(row, col), size, blocks.end, origin));
    }
    write_element(dst.address + row * dst.column_step(), size, result, dst.end, origin);
  }
  kScalarToVector.record_and_wait(origin);
}

void reduce_in_registers(Opcode opcode, const View& dst, const View& src, const Origin& origin) {
  const Steps steps(origin);
  Registers registers(steps, src.type);
  const uint32_t lanes = registers.lanes();
  for (uint32_t row = 0; row < src.rows; ++row) {
    Register result;
    for (uint32_t col = 0; col < src.cols; col += lanes) {
      registers.enable(std::min(lanes, src.cols - col));
      const Register part = registers.apply(operation(reducing(opcode), src.type), registers.load(src.at(row, col)));
      result = col == 0 ? part : registers.apply(opcode, result, part);
    }
    registers.store_first(dst.address + row * dst.column_step(), result);
  }
}

void require_reducible(const View& dst, const View& src, const Origin& origin) {
  require_row_major(src, origin);
  require_same_type(dst, src, origin);
}

}  // namespace

void reduce_rows(Opcode opcode, const View& dst, const View& src, const View& tmp, const Origin& origin) {
  require_reducible(dst, src, origin);
  if (src.empty()) return;
  if (opcode == Opcode::mul || (on_a2() && is_integer(src.type))) {
    reduce_with_scalars(opcode, dst, src, tmp, origin);
  } else if (on_a2()) {
    reduce_by_repeats(opcode, dst, src, tmp, origin);
  } else {
    reduce_in_registers(opcode, dst, src, origin);
  }
}

void reduce_columns(Opcode opcode, const View& dst, const View& src, const Origin& origin) {
  require_reducible(dst, src, origin);
  if (src.empty()) return;
  const Steps steps(origin);
  const View result = dst.part(0, 0, 1, src.cols);
  if (steps.a2()) {
    steps.copy(result, src.row(0));
    for (uint32_t row = 1; row < src.rows; ++row) {
      steps.then();
      steps.apply(operation(opcode, src.type), result, result, src.row(row));
    }
    return;
  }
  Registers registers(steps, src.type);
  registers.write_row(result, 0, [&](uint32_t col) {
    Register value = registers.load(src.at(0, col));
    for (uint32_t row = 1; row < src.rows; ++row)
      value = registers.apply(opcode, value, registers.load(src.at(row, col)));
    return value;
  });
}

void sum_columns_pairwise(const View& dst, const View& src, const View& tmp, const Origin& origin) {
  require_reducible(dst, src, origin);
  if (src.empty()) return;
  const Steps steps(origin);
  const Operation add = operation(Opcode::add, src.type);
  View rows = src;
  while (rows.rows > 1) {
    const View sums = scratch(tmp, src.type, rows.rows / 2, src.cols, origin);
    for (uint32_t row = 0; row < sums.rows; ++row) {
      steps.apply(add, sums.row(row), rows.row(2 * row), rows.row(2 * row + 1));
      steps.then();
    }
    if (rows.rows % 2 != 0) {
      steps.apply(add, sums.row(0), sums.row(0), rows.row(rows.rows - 1));
      steps.then();
    }
    rows = sums;
  }
  steps.copy(dst.part(0, 0, 1, src.cols), rows);
}

}  // namespace aivsim::pto
