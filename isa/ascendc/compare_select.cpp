#include <algorithm>

#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc {

using AscendC::CMPMODE;
using AscendC::SELMODE;
using isa::BitsPlace;
using isa::ElementType;
using isa::FindingKind;
using isa::Opcode;

namespace {

// The most repeats whose bits fill whole blocks.
constexpr int64_t kCompareGroup = 252;

isa::Operation comparison(ElementType type, CMPMODE mode, const Origin& origin) {
  if (type == ElementType::int32 && mode != CMPMODE::EQ && on_a2()) {
    report(FindingKind::unsupported, isa::Severity::error, origin,
           "the A2 compares int32 only for equality, and does that whatever mode is given");
    mode = CMPMODE::EQ;
  }
  return {.opcode = Opcode::compare, .type = type, .comparison = reg::to_comparison(mode)};
}

Source advanced(Source source, int64_t repeats) {
  if (source.kind == Source::Kind::vector) source.tensor = source.tensor.skip_bytes(repeats * isa::kRepeatBytes);
  return source;
}

void compare_whole_repeats(const Local& bits, const Source& a, const Source& b, const isa::Operation& operation,
                           int64_t repeats, const Origin& origin) {
  const uint32_t bytes_per_repeat = lanes_per_repeat(operation.type) / 8;
  for (int64_t done = 0; done < repeats; done += kCompareGroup) {
    const Source second = advanced(b, done);
    issue(prepare(operation, bits.skip_bytes(done * bytes_per_repeat).as(operation.type), advanced(a, done), &second,
                  Level::whole(std::min(repeats - done, kCompareGroup)), origin),
          origin);
  }
}

void issue_select(const Local& dst, const Local* bits, const Source& a, const Source& b, BitsPlace place,
                  const Level& level, const Origin& origin) {
  isa::MemoryVector instruction = prepare({Opcode::select, dst.type}, dst, a, &b, level, origin);
  instruction.bits_place = place;
  if (bits != nullptr) instruction.bits = bits->operand(origin);
  issue(instruction, origin);
}

// The A2's select has no field for a scalar or for the bits' address; either travels in the compare register.
void pass_through_compare_register(const Source& value, const Origin& origin) {
  const Local scratch = library_scratch(value.tensor.type, origin);
  fill(scratch, value, Level::whole(1), origin);
  vector_barrier(origin);
  load_compare_register(scratch, origin);
  vector_barrier(origin);
}

}  // namespace

void compare(const Local& bits, const Source& a, const Source& b, CMPMODE mode, const Level& level,
             const Origin& origin) {
  const isa::Operation operation = comparison(a.tensor.type, mode, origin);
  if (level.kind == Level::Kind::whole_repeats) {
    return compare_whole_repeats(bits, a, b, operation, level.repeats, origin);
  }
  if (level.is_counted() && on_a2()) {
    const uint32_t count = isa::narrow_field(level.count, 31, "the count", origin);
    const uint32_t lanes = lanes_per_repeat(operation.type);
    if (count % lanes != 0) {
      report(FindingKind::truncation, isa::Severity::error, origin,
             "the count is %u, but the A2 compares whole repeats of %u elements and so covers only %u; round the count "
             "up",
             count, lanes, count / lanes * lanes);
    }
    return compare_whole_repeats(bits, a, b, operation, count / lanes, origin);
  }
  isa::MemoryVector instruction = prepare(operation, bits.as(operation.type), a, &b, level, origin);
  if (on_a2()) instruction.lanes = isa::LaneSource::whole;
  issue(instruction, origin);
}

void compare_into_register(const Source& a, const Source& b, CMPMODE mode, const Level& level, const Origin& origin) {
  isa::MemoryVector instruction = prepare(comparison(a.tensor.type, mode, origin), a.tensor, a, &b, level, origin);
  instruction.dst = {};
  instruction.bits_place = BitsPlace::compare_register;
  issue(instruction, origin);
}

void load_compare_register(const Local& src, const Origin& origin) {
  issue(
      isa::MemoryVector{
          .operation = {Opcode::load_compare_register}, .a = src.operand(origin), .lanes = isa::LaneSource::whole},
      origin);
}

void store_compare_register(const Local& dst, const Origin& origin) {
  issue(
      isa::MemoryVector{
          .operation = {Opcode::store_compare_register}, .dst = dst.operand(origin), .lanes = isa::LaneSource::whole},
      origin);
}

void select(const Local& dst, const Local& bits, const Source& a, const Source& b, SELMODE mode, const Level& level,
            const Origin& origin) {
  const bool vectors = a.kind == Source::Kind::vector && b.kind == Source::Kind::vector;
  if (vectors && mode == SELMODE::VSEL_CMPMASK_SPR) {
    load_compare_register(bits, origin);
    vector_barrier(origin);
    return issue_select(dst, nullptr, a, b, BitsPlace::compare_register, level, origin);
  }
  if (!on_a2()) return issue_select(dst, &bits, a, b, BitsPlace::memory, level, origin);
  if (b.kind == Source::Kind::scalar) {
    pass_through_compare_register(b, origin);
    return issue_select(dst, &bits, a, b, BitsPlace::scalar_in_register, level, origin);
  }
  pass_through_compare_register({ElementType::uint32, bits.address}, origin);
  issue_select(dst, &bits, a, b, BitsPlace::memory, level, origin);
}

void select_by_register(const Local& dst, const Local& a, const Local& b, SELMODE mode, const Level& level,
                        const Origin& origin) {
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    return issue_select(dst, &b, a, {dst.type, 0}, BitsPlace::scalar_in_register, level, origin);
  }
  const bool holds_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
  issue_select(dst, nullptr, a, b, holds_bits ? BitsPlace::compare_register : BitsPlace::address_in_register, level,
               origin);
}

}  // namespace aivsim::ascendc
