// Finds the loop of a lanewise operation and feeds it.
#include <array>
#include <cstring>

#include "isa/semantics/conversions.h"
#include "isa/semantics/elements.h"
#include "isa/semantics/rules.h"
#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::ElementType;
using isa::Opcode;
using isa::ScalarSlot;

// How a loop sees the elements.
enum class View : uint8_t { as_typed, as_bytes, as_float };

struct Rule {
  Loop loop;
  View view = View::as_typed;
};

class RuleTable {
 public:
  constexpr RuleTable();

  constexpr const Rule& find(Opcode opcode, ElementType type) const {
    return rules_[static_cast<size_t>(opcode)][static_cast<size_t>(type)];
  }

 private:
  constexpr void set(Opcode opcode, ElementType type, const Loop& loop, View view = View::as_typed) {
    rules_[static_cast<size_t>(opcode)][static_cast<size_t>(type)] = {loop, view};
  }

  constexpr void add_bitwise(ElementType type) {
    set(Opcode::bit_not, type, kEachLane<rules::bit_not>, View::as_bytes);
    set(Opcode::bit_and, type, kEachLane<rules::bit_and>, View::as_bytes);
    set(Opcode::bit_or, type, kEachLane<rules::bit_or>, View::as_bytes);
    set(Opcode::bit_xor, type, kEachLane<rules::bit_xor>, View::as_bytes);
  }

  template <typename T>
  constexpr void add_ordered() {
    constexpr ElementType kType = isa::element_type_of<T>();
    set(Opcode::max, kType, kEachLane<rules::max<T>>);
    set(Opcode::min, kType, kEachLane<rules::min<T>>);
    set(Opcode::div, kType,
        {{EachLane<rules::div<T>>::run, EachLane<rules::div<T>>::run, EachLane<rules::div<T>>::run}});
    set(Opcode::shift_right, kType, kEachLane<rules::shift_right<T>>);
    if constexpr (sizeof(T) == 8) set(Opcode::reciprocal, kType, kEachLane<rules::reciprocal<T>>);
  }

  template <typename Signed>
  constexpr void add_integers() {
    using Unsigned = std::make_unsigned_t<Signed>;
    constexpr ElementType kSigned = isa::element_type_of<Signed>();
    for (const ElementType type : {kSigned, isa::element_type_of<Unsigned>()}) {
      set(Opcode::neg, type, kEachLane<rules::neg<Unsigned>>);
      set(Opcode::add, type, kEachLane<rules::add<Unsigned>>);
      set(Opcode::sub, type, kEachLane<rules::sub<Unsigned>>);
      set(Opcode::mul, type, kEachLane<rules::mul<Unsigned>>);
      set(Opcode::shift_left, type, kEachLane<rules::shift_left<Unsigned>>);
      set(Opcode::mul_add, type, kEachLane<rules::mul_add<Unsigned>>);
      set(Opcode::mul_dst_add, type, kEachLane<rules::mul_add<Unsigned>>);
    }
    add_ordered<Signed>();
    add_ordered<Unsigned>();
    set(Opcode::abs, kSigned, kEachLane<rules::abs<Signed>>);
    set(Opcode::relu, kSigned, kEachLane<rules::relu<Signed>>);
    if constexpr (sizeof(Signed) > 1) {
      set(Opcode::add_relu, kSigned, kEachLane<rules::add_relu<Signed>>);
      set(Opcode::sub_relu, kSigned, kEachLane<rules::sub_relu<Signed>>);
      set(Opcode::abs_diff, kSigned, kEachLane<rules::abs_diff<Signed>>);
      set(Opcode::shift_right_rounded, kSigned, kEachLane<rules::shift_right_rounded<Signed>>);
    }
  }

  constexpr void add_floats() {
    for (const ElementType type : {ElementType::float32, ElementType::float16, ElementType::bfloat16}) {
      const bool is_short = is_short_float(type);
      const auto in_float = [&](Opcode opcode, const Loop& loop) {
        set(opcode, type, loop, is_short ? View::as_float : View::as_typed);
      };
      set(Opcode::neg, type, is_short ? kEachLane<rules::flip_sign<uint16_t>> : kEachLane<rules::flip_sign<uint32_t>>);
      set(Opcode::abs, type,
          is_short ? kEachLane<rules::clear_sign<uint16_t>> : kEachLane<rules::clear_sign<uint32_t>>);
      in_float(Opcode::relu, kEachLane<rules::relu<float>>);
      in_float(Opcode::exp, kEachLane<rules::exp>);
      in_float(Opcode::log, kEachLane<rules::log>);
      in_float(Opcode::sqrt, kEachLane<rules::sqrt>);
      in_float(Opcode::rsqrt, kEachLane<rules::rsqrt>);
      in_float(Opcode::reciprocal, kEachLane<rules::reciprocal<float>>);
      in_float(Opcode::add, kEachLane<rules::add<float>>);
      in_float(Opcode::sub, kEachLane<rules::sub<float>>);
      in_float(Opcode::mul, kEachLane<rules::mul<float>>);
      in_float(Opcode::div, kEachLane<rules::div<float>>);
      in_float(Opcode::max, kEachLane<rules::max<float>>);
      in_float(Opcode::min, kEachLane<rules::min<float>>);
      in_float(Opcode::leaky_relu, kEachLane<rules::leaky_relu>);
      in_float(Opcode::add_relu, kEachLane<rules::add_relu<float>>);
      in_float(Opcode::sub_relu, kEachLane<rules::sub_relu<float>>);
      in_float(Opcode::abs_diff, kEachLane<rules::abs_diff<float>>);
      in_float(Opcode::exp_diff, kEachLane<rules::exp_diff>);
      for (const Opcode opcode : {Opcode::mul_add, Opcode::mul_dst_add}) {
        in_float(opcode, is_short ? kEachLane<rules::short_mul_add> : kEachLane<rules::mul_add<float>>);
      }
    }
  }

  std::array<std::array<Rule, isa::kElementTypeCount>, isa::kOpcodeCount> rules_{};
};

// Clang evaluates it only if the templates that it calls are defined first.
constexpr RuleTable::RuleTable() {
  add_integers<int8_t>();
  add_integers<int16_t>();
  add_integers<int32_t>();
  add_integers<int64_t>();
  add_floats();
  for (size_t type = 0; type < isa::kElementTypeCount; ++type) {
    if (isa::kElementTypes[type].bits >= 8) add_bitwise(static_cast<ElementType>(type));
  }
}

constexpr RuleTable kRules;

bool flushes_subnormals(const isa::Operation& operation, const Modes& modes) {
  if (modes.generation != isa::Generation::a950 || operation.keep_subnormals || !is_floating(operation.type))
    return false;
  switch (operation.opcode) {
    case Opcode::exp:
    case Opcode::exp_diff:
    case Opcode::log:
    case Opcode::sqrt:
    case Opcode::rsqrt:
    case Opcode::reciprocal:
    case Opcode::div: return true;
    default: return false;
  }
}

// The loops of both accumulating operations compute first * second + third.
void run(const Loop& loop, Opcode opcode, void* dst, const void* a, const void* b, size_t lanes) {
  opcode == Opcode::mul_dst_add ? loop(dst, dst, a, b, lanes) : loop(dst, a, b, dst, lanes);
}

void apply_staged(const isa::Operation& operation, const Modes& modes, void* dst, const void* a, const void* b,
                  size_t lanes) {
  const Rule& rule = kRules.find(operation.opcode, operation.type);
  const bool in_float = rule.view == View::as_float;
  const bool narrows = in_float && operation.result == operation.type;
  const Loop& loop = in_float && !narrows ? kRules.find(operation.opcode, operation.result).loop : rule.loop;
  const Treatment treatment{in_float, flushes_subnormals(operation, modes)};
  const isa::OpcodeInfo& opcode = info(operation.opcode);
  StagedSource first(operation, ScalarSlot::a, a, lanes, treatment);
  StagedSource second(operation, ScalarSlot::b, opcode.sources > 1 ? b : nullptr, lanes, treatment);
  Chunk floats;
  for_each_chunk(lanes, [&](size_t lane, size_t count) {
    void* out = advance(dst, lane * bytes(operation.result));
    if (narrows && opcode.shape == isa::Shape::accumulating) widen(operation.result, floats.bytes, out, count);
    const size_t units = rule.view == View::as_bytes ? count * bytes(operation.type) : count;
    run(loop, operation.opcode, narrows ? floats.bytes : out, first.at(lane, count), second.at(lane, count), units);
    if (narrows) narrow(operation.result, out, floats.bytes, count);
    if (narrows && (modes.control & isa::kControlKeepInfinity) == 0) saturate(operation.result, out, count);
    if (treatment.flush) flush_subnormals(operation.result, out, out, count);
  });
}

// The A2's 16-bit axpy rounds its product before it adds.
void multiply_then_add(const isa::Operation& operation, const Modes& modes, void* dst, const void* a, size_t lanes) {
  isa::Operation multiply = operation;
  multiply.opcode = Opcode::mul;
  Chunk products;
  for_each_chunk(lanes, [&](size_t lane, size_t count) {
    const size_t offset = lane * bytes(operation.type);
    apply_staged(multiply, modes, products.bytes, advance(a, offset), nullptr, count);
    apply_staged({Opcode::add, operation.type}, modes, advance(dst, offset), advance(dst, offset), products.bytes,
                 count);
  });
}

}  // namespace

bool has_rule(const isa::Operation& operation) {
  const ElementType type = operation.type;
  const bool plain = bits(type) >= 8 && bits(type) <= 64 && operation.result == type;
  const bool arithmetic = static_cast<bool>(kRules.find(Opcode::add, type).loop);
  switch (info(operation.opcode).shape) {
    case isa::Shape::lanewise:
    case isa::Shape::accumulating: break;
    case isa::Shape::compare: return plain && (arithmetic || type == ElementType::boolean);
    case isa::Shape::reduce:
    case isa::Shape::reduce_block:
    case isa::Shape::reduce_pair: return arithmetic && is_floating(type) == is_floating(operation.result);
    default: return bits(type) <= 64;
  }
  switch (operation.opcode) {
    case Opcode::move:
    case Opcode::fill: return plain;
    case Opcode::sequence: return plain && arithmetic;
    case Opcode::convert: return can_convert(type, operation.result);
    default: break;
  }
  const Rule& rule = kRules.find(operation.opcode, type);
  return rule.loop && (plain || (rule.view == View::as_float && operation.result == ElementType::float32));
}

void apply(const isa::Operation& operation, const Modes& modes, void* dst, const void* a, const void* b, size_t lanes) {
  const uint32_t size = bytes(operation.type);
  switch (operation.opcode) {
    case Opcode::move: std::memmove(dst, a, lanes * size); return;
    case Opcode::fill: return fill_lanes(dst, operation.scalar, size, lanes);
    case Opcode::sequence: return sequence(operation, modes, dst, 0, lanes);
    case Opcode::convert: return convert(operation, modes, dst, a, lanes);
    default: break;
  }
  if (operation.opcode == Opcode::mul_add && operation.scalar_slot == ScalarSlot::b &&
      operation.result == ElementType::float16 && modes.generation == isa::Generation::a2) {
    return multiply_then_add(operation, modes, dst, a, lanes);
  }
  const Rule& rule = kRules.find(operation.opcode, operation.type);
  if (rule.view == View::as_float || operation.scalar_slot != ScalarSlot::none ||
      flushes_subnormals(operation, modes)) {
    return apply_staged(operation, modes, dst, a, b, lanes);
  }
  run(rule.loop, operation.opcode, dst, a, b, rule.view == View::as_bytes ? lanes * size : lanes);
}

void sequence(const isa::Operation& operation, const Modes& modes, void* dst, size_t first_lane, size_t lanes) {
  const ElementType type = operation.type == ElementType::uint64 ? ElementType::int64 : operation.type;
  const isa::Operation to_type{
      .opcode = Opcode::convert, .type = ElementType::int64, .result = type, .overflow = isa::Overflow::wrap};
  const isa::Operation offset{
      .opcode = Opcode::add, .type = type, .scalar_slot = ScalarSlot::b, .scalar = operation.scalar};
  Chunk indices;
  for_each_chunk(lanes, [&](size_t lane, size_t count) {
    for (size_t i = 0; i < count; ++i) store_lane<uint64_t>(indices.bytes, i, first_lane + lane + i);
    void* out = advance(dst, lane * bytes(type));
    convert(to_type, modes, out, indices.bytes, count);
    apply_staged(offset, modes, out, out, nullptr, count);
  });
}

}  // namespace aivsim::semantics
