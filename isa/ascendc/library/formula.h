// An elementwise function as a list of machine operations. Arithmetic on Values appends to the list; the A2 then runs
// it over scratch buffers, and the 950 over registers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "isa/ascendc/library/scratch.h"

namespace aivsim::ascendc::library {

class Formula;
using StepIndex = int16_t;
inline constexpr StepIndex kNoStep = -1;

// The result of a step: numbers, or a bit for each lane.
struct Value {
  // The same bits under another type of that width.
  Value as(isa::ElementType other) const { return {formula, step, other}; }

  Formula* formula = nullptr;
  StepIndex step = kNoStep;
  isa::ElementType type = isa::ElementType::uint8;
};

// A Value, or a number that takes the type of the Value it meets.
struct Operand {
  Operand(Value given) : value(given) {}
  Operand(double given) : number(given) {}

  Value value{};
  double number = 0;
};

struct Step {
  // Opcode::load reads input number operation.scalar, and Opcode::fill is a constant.
  isa::Operation operation;
  StepIndex a, b, c;  // c is a select's bits, or what a mul_add adds to

  bool is_input() const { return operation.opcode == isa::Opcode::load; }
  bool is_constant() const { return operation.opcode == isa::Opcode::fill; }
  bool accumulates() const { return operation.opcode == isa::Opcode::mul_add; }
  bool makes_bits() const {
    return operation.opcode == isa::Opcode::compare || info(operation.opcode).shape == isa::Shape::mask;
  }
};

class Formula {
 public:
  static constexpr size_t kMostSteps = 576;  // Exp with 255 terms has 520
  static constexpr size_t kMostInputs = 3;

  explicit Formula(isa::Generation generation) : generation_(generation) {}
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  ~Formula() = default;

  Value input(const Source& source);
  Value constant(isa::ElementType type, double number);
  Value append(const isa::Operation& operation, Value a = {}, Value b = {}, Value c = {});
  // Makes `result` the last step's.
  void finish(Value result);

  bool for_a2() const { return generation_ == isa::Generation::a2; }
  std::span<const Step> steps() const { return {storage_.steps, size_}; }
  const Local& tensor(const Step& input) const { return inputs_[input.operation.scalar]; }
  std::optional<uint64_t> constant_bits(Value value) const;
  // The widest element that a step reads or makes.
  uint32_t lane_bytes() const;

 private:
  // Left uninitialised, since a formula is written anew for each call.
  union Storage {
    Storage() {}
    Step steps[kMostSteps];
  };

  isa::Generation generation_;
  size_t size_ = 0, input_count_ = 0;
  Local inputs_[kMostInputs];
  Storage storage_;
};

// For a finished formula.
void run_formula(const Formula& formula, const Local& dst, const Scratch& scratch, int64_t count, const Origin& origin);
// For a finished formula of the A2, and the chip that host code is talking to.
ScratchBytes formula_scratch(const Formula& formula, const Local& dst, int64_t count);

Value apply(isa::Opcode opcode, Value a);
Value apply(isa::Opcode opcode, Operand a, Operand b);
Value compare(isa::Comparison comparison, Value a, Operand b);

inline Value operator+(Operand a, Operand b) { return apply(isa::Opcode::add, a, b); }
Value operator-(Operand a, Operand b);
inline Value operator*(Operand a, Operand b) { return apply(isa::Opcode::mul, a, b); }
inline Value operator/(Operand a, Operand b) { return apply(isa::Opcode::div, a, b); }
inline Value operator-(Value a) { return a * -1; }
inline Value operator<<(Value a, Operand b) { return apply(isa::Opcode::shift_left, a, b); }
inline Value operator>>(Value a, Operand b) { return apply(isa::Opcode::shift_right, a, b); }
inline Value operator&(Value a, Operand b) { return apply(isa::Opcode::bit_and, a, b); }
inline Value operator|(Value a, Operand b) { return apply(isa::Opcode::bit_or, a, b); }
inline Value operator~(Value a) { return apply(isa::Opcode::bit_not, a); }
// NaN makes all three false. The generations differ on "not equal", so formulas do without it.
inline Value operator<(Value a, Operand b) { return compare(isa::Comparison::less, a, b); }
inline Value operator>(Value a, Operand b) { return compare(isa::Comparison::greater, a, b); }
inline Value equal(Value a, Operand b) { return compare(isa::Comparison::equal, a, b); }

inline Value abs(Value a) { return apply(isa::Opcode::abs, a); }
inline Value exp(Value a) { return apply(isa::Opcode::exp, a); }
inline Value log(Value a) { return apply(isa::Opcode::log, a); }
inline Value sqrt(Value a) { return apply(isa::Opcode::sqrt, a); }
inline Value min(Operand a, Operand b) { return apply(isa::Opcode::min, a, b); }
inline Value max(Operand a, Operand b) { return apply(isa::Opcode::max, a, b); }
inline Value clamp(Value a, Operand low, Operand high) { return min(max(a, low), high); }

Value convert(Value a, isa::ElementType type, isa::Rounding rounding = isa::Rounding::nearest_even);
inline Value integral(Value a, isa::Rounding rounding) { return convert(a, a.type, rounding); }
inline Value trunc(Value a) { return integral(a, isa::Rounding::toward_zero); }
// a * b + c, rounded once.
Value fused(Value a, Operand b, Value c);
Value select(Value bits, Operand if_set, Operand otherwise);
// coefficients[0] + coefficients[1] * x + ...
Value polynomial(Value x, std::span<const double> coefficients);
// For float32: `a`, negated where the lowest bit of `bits` is set, or where `other` has its sign bit.
Value negate_if_odd(Value a, Value bits);
Value times_sign_of(Value a, Value other);

}  // namespace aivsim::ascendc::library
