#include "isa/ascendc/library/formula.h"

#include <algorithm>
#include <utility>

#include "isa/ascendc/library/formula_in_memory.h"
#include "isa/ascendc/library/formula_in_registers.h"
#include "isa/core/host.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;

namespace {

bool commutes(Opcode opcode) {
  return opcode == Opcode::add || opcode == Opcode::mul || opcode == Opcode::max || opcode == Opcode::min;
}

// Whether the instruction has a form whose second source is a scalar.
bool takes_scalar(Opcode opcode, const Formula& formula) {
  return commutes(opcode) || opcode == Opcode::shift_left || opcode == Opcode::shift_right ||
         opcode == Opcode::compare || opcode == Opcode::mul_add || (opcode == Opcode::select && formula.for_a2());
}

Value append_binary(isa::Operation operation, Operand a, Operand b, Formula& formula, Value c = {}) {
  const auto value_of = [&](const Operand& operand) {
    return operand.value.formula != nullptr ? operand.value : formula.constant(operation.type, operand.number);
  };
  const auto is_constant = [&](const Operand& operand) {
    return operand.value.formula == nullptr || formula.constant_bits(operand.value);
  };
  if (commutes(operation.opcode) && is_constant(a)) std::swap(a, b);
  const Value first = value_of(a);
  if (!is_constant(b) || !takes_scalar(operation.opcode, formula)) {
    return formula.append(operation, first, value_of(b), c);
  }
  operation.scalar_slot = isa::ScalarSlot::b;
  operation.scalar =
      b.value.formula != nullptr ? formula.constant_bits(b.value).value_or(0) : encode_number(operation.type, b.number);
  return formula.append(operation, first, {}, c);
}

const Value& typed_one(const Operand& a, const Operand& b) { return a.value.formula != nullptr ? a.value : b.value; }

}  // namespace

Value Formula::input(const Source& source) {
  const ElementType type = source.tensor.type == ElementType::boolean ? ElementType::uint8 : source.tensor.type;
  if (source.kind == Source::Kind::scalar) {
    return append({.opcode = Opcode::fill, .type = type, .scalar_slot = isa::ScalarSlot::a, .scalar = source.bits});
  }
  inputs_[input_count_] = source.tensor.as(type);
  return append({.opcode = Opcode::load, .type = type, .scalar = input_count_++});
}

Value Formula::constant(ElementType type, double number) { return input(scalar(type, number)); }

Value Formula::append(const isa::Operation& operation, Value a, Value b, Value c) {
  storage_.steps[size_] = {operation, a.step, b.step, c.step};
  return {this, static_cast<StepIndex>(size_++), operation.result};
}

void Formula::finish(Value result) {
  const Step& step = steps()[result.step];
  const bool can_write_anywhere = !step.is_input() && !step.accumulates();
  if (static_cast<size_t>(result.step) + 1 != size_ || (for_a2() && !can_write_anywhere)) {
    append({Opcode::move, result.type}, result);
  }
}

std::optional<uint64_t> Formula::constant_bits(Value value) const {
  const Step& step = steps()[value.step];
  return step.is_constant() ? std::optional(step.operation.scalar) : std::nullopt;
}

uint32_t Formula::lane_bytes() const {
  uint32_t widest = 1;
  for (const Step& step : steps()) widest = std::max(widest, bytes(step.operation.result));
  return widest;
}

void run_formula(const Formula& formula, const Local& dst, const Scratch& scratch, int64_t count,
                 const Origin& origin) {
  if (formula.for_a2()) return FormulaInMemory(formula, dst).run(scratch, count, origin);
  run_in_registers(formula, dst, count, origin);
}

ScratchBytes formula_scratch(const Formula& formula, const Local& dst, int64_t count) {
  if (isa::platform().generation != isa::Generation::a2) return {};
  const FormulaInMemory program(formula, dst);
  const int64_t repeat = lanes_per_repeat(ElementType::float32);
  const auto bytes_for = [&](int64_t elements) {
    return static_cast<uint32_t>(std::min<int64_t>(program.scratch_bytes(elements), UINT32_MAX));
  };
  return {bytes_for(std::max(count, repeat)), bytes_for(repeat)};
}

Value apply(Opcode opcode, Value a) { return a.formula->append({opcode, a.type}, a); }

Value apply(Opcode opcode, Operand a, Operand b) {
  const Value& typed = typed_one(a, b);
  return append_binary({opcode, typed.type}, a, b, *typed.formula);
}

Value operator-(Operand a, Operand b) { return b.value.formula == nullptr ? a + -b.number : apply(Opcode::sub, a, b); }

Value compare(isa::Comparison comparison, Value a, Operand b) {
  return append_binary({.opcode = Opcode::compare, .type = a.type, .comparison = comparison}, a, b, *a.formula);
}

Value convert(Value a, ElementType type, isa::Rounding rounding) {
  const std::optional<uint64_t> known = a.formula->constant_bits(a);
  if (known && bits(type) > bits(a.type)) return a.formula->constant(type, decode_number(a.type, *known));
  return a.formula->append({.opcode = Opcode::convert, .type = a.type, .result = type, .rounding = rounding}, a);
}

Value fused(Value a, Operand b, Value c) { return append_binary({Opcode::mul_add, a.type}, a, b, *a.formula, c); }

Value select(Value bits, Operand if_set, Operand otherwise) {
  const Value& typed = typed_one(if_set, otherwise);
  return append_binary({Opcode::select, typed.type}, if_set, otherwise, *bits.formula, bits);
}

Value polynomial(Value x, std::span<const double> coefficients) {
  Operand sum = coefficients.back();
  for (size_t i = coefficients.size() - 1; i-- > 0;) sum = sum * x + coefficients[i];
  return sum.value;
}

// An integer addition, because the A2 has bitwise operations only for 16 bits.
Value negate_if_odd(Value a, Value bits) {
  const Value sign = bits.as(ElementType::int32) << 31;
  return (a.as(ElementType::int32) + sign).as(a.type);
}

Value times_sign_of(Value a, Value other) { return negate_if_odd(a, other.as(ElementType::uint32) >> 31); }

}  // namespace aivsim::ascendc::library
