#include <algorithm>

#include "isa/pto/steps.h"
#include "isa/pto/tile.h"

namespace aivsim::pto {
namespace {

using isa::BitsPlace;
using isa::Comparison;
using isa::MemoryVector;
using ::pto::CmpMode;

// So that each instruction's bits start at a block.
constexpr uint32_t kMaxCompareRepeats = 240;
constexpr uint32_t kCompareRegisterBytes = 16;

Comparison comparison_of(CmpMode mode) {
  switch (mode) {
    case CmpMode::NE: return Comparison::not_equal;
    case CmpMode::LT: return Comparison::less;
    case CmpMode::LE: return Comparison::less_equal;
    case CmpMode::GT: return Comparison::greater;
    case CmpMode::GE: return Comparison::greater_equal;
    case CmpMode::EQ: break;
  }
  return Comparison::equal;
}

MemoryVector with_source_b(Operation operation, Source b) {
  if (b.view == nullptr) {
    operation.scalar_slot = isa::ScalarSlot::b;
    operation.scalar = b.scalar;
  }
  return {.operation = operation};
}

void point_at_row(MemoryVector& instruction, const View& dst, const View& a, Source b, uint32_t row) {
  instruction.dst = along(dst, row);
  instruction.a = along(a, row);
  if (b.view != nullptr) instruction.b = along(*b.view, row);
}

// The library has no tail mask, so the last repeat of a row reads past the valid columns and makes bits that are never
// used. Such rows are counted here instead, at the same cost in repeats, so that only reads that matter are checked.
void compare_in_memory(const Steps& steps, MemoryVector instruction, const View& mask, const View& a, Source b) {
  const bool inverted = instruction.operation.comparison == Comparison::not_equal;
  if (inverted) instruction.operation.comparison = Comparison::equal;
  if (is_integer(a.type) && instruction.operation.comparison != Comparison::equal) {
    stop(isa::FindingKind::unsupported, steps.origin(), "This chip compares integers only for equality");
  }
  const uint32_t lanes = a.lanes_per_repeat();
  const bool counted = a.cols % lanes != 0;
  const uint32_t piece = counted ? a.cols : kMaxCompareRepeats * lanes;
  if (counted) {
    steps.count_mode();
    steps.set_count(a.cols);
  } else {
    steps.reset();
  }
  const View bits = mask.as(ElementType::uint8);
  for (uint32_t row = 0; row < a.rows; ++row) {
    for (uint32_t col = 0; col < a.cols; col += piece) {
      instruction.dst = along(bits, row, col / 8);
      instruction.a = along(a, row, col);
      if (b.view != nullptr) instruction.b = along(*b.view, row, col);
      instruction.repeats = counted ? 1 : std::min(piece, a.cols - col) / lanes;
      steps.issue(instruction);
    }
  }
  if (counted) steps.reset();
  if (!inverted) return;
  steps.then();
  steps.issue({.operation = operation(Opcode::bit_not, ElementType::uint16),
               .dst = along(mask, 0),
               .a = along(mask, 0),
               .lanes = isa::LaneSource::count,
               .count = a.rows * mask.pitch / 2});
}

void load_compare_register(const Steps& steps, const View& from) {
  steps.issue({.operation = operation(Opcode::load_compare_register, ElementType::uint16), .a = along(from, 0)});
  steps.then();
}

// The A2's select has three operands, so the fourth goes through UB into the compare register: the scalar if there is
// one, and otherwise the address of each row's bits.
void select_through_register(const Steps& steps, const View& dst, const View& mask, const View& a, Source b,
                             const View& tmp) {
  if (bytes(dst.type) != 2 && bytes(dst.type) != 4) {
    stop(isa::FindingKind::unsupported, steps.origin(), "This chip cannot select %s", name(dst.type));
  }
  const View slot = scratch(tmp, ElementType::uint8, 1, kCompareRegisterBytes, steps.origin());
  MemoryVector instruction{
      .operation = operation(Opcode::select, bytes(dst.type) == 2 ? ElementType::float16 : ElementType::float32),
      .bits_place = b.view != nullptr ? BitsPlace::address_in_register : BitsPlace::scalar_in_register};
  steps.count_mode();
  if (b.view == nullptr) {
    write_element(slot.address, bytes(dst.type), b.scalar, slot.end, steps.origin());
    steps.set_count(dst.cols);
    kScalarToVector.record_and_wait(steps.origin());
    load_compare_register(steps, slot);
  }
  for (uint32_t row = 0; row < dst.rows; ++row) {
    if (b.view != nullptr) {
      steps.set_count(dst.lanes_per_repeat() / 32);
      steps.issue({.operation = {.opcode = Opcode::fill,
                                 .type = ElementType::uint32,
                                 .scalar_slot = isa::ScalarSlot::a,
                                 .scalar = mask.at(row)},
                   .dst = along(slot, 0)});
      steps.then();
      load_compare_register(steps, slot);
      steps.set_count(dst.cols);
    }
    point_at_row(instruction, dst, a, b, row);
    instruction.bits = along(mask, row);
    steps.issue(instruction);
  }
  steps.reset();
}

}  // namespace

void compare(const View& mask, const View& a, Source b, CmpMode mode, const Origin& origin) {
  require_row_major(a, origin);
  require_row_major(mask, origin);
  require_alike(a, b, origin);
  if (a.empty()) return;
  const Steps steps(origin);
  MemoryVector instruction =
      with_source_b({.opcode = Opcode::compare, .type = a.type, .comparison = comparison_of(mode)}, b);
  if (steps.a2()) return compare_in_memory(steps, instruction, mask, a, b);
  instruction.lanes = isa::LaneSource::count;
  instruction.count = a.cols;
  for (uint32_t row = 0; row < a.rows; ++row) {
    point_at_row(instruction, mask, a, b, row);
    steps.issue(instruction);
  }
}

void compare_with_first(const View& mask, const View& a, const View& b, CmpMode mode, const Origin& origin) {
  require_same_type(a, b, origin);
  kVectorToScalar.record_and_wait(origin);
  compare(mask, a, Source(read_element(b.address, bytes(b.type), b.end, origin)), mode, origin);
}

void select(const View& dst, const View& mask, const View& a, Source b, const View& tmp, const Origin& origin) {
  require_row_major(dst, origin);
  require_row_major(mask, origin);
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (dst.empty()) return;
  const Steps steps(origin);
  if (steps.a2()) return select_through_register(steps, dst, mask, a, b, tmp);
  MemoryVector instruction = with_source_b(operation(Opcode::select, dst.type), b);
  instruction.lanes = isa::LaneSource::count;
  instruction.count = dst.cols;
  for (uint32_t row = 0; row < dst.rows; ++row) {
    point_at_row(instruction, dst, a, b, row);
    instruction.bits = along(mask, row);
    steps.issue(instruction);
  }
}

}  // namespace aivsim::pto
