#include "isa/pto/registers.h"
#include "isa/pto/scalars.h"

namespace aivsim::pto {
namespace {

using isa::Comparison;
using isa::Rounding;

// Stores combine(registers, a, b) throughout dst. A scalar is put in its register once.
template <typename Combine>
void combine_in_registers(const Steps& steps, const View& dst, Source a, Source b, Combine combine) {
  Registers registers(steps, dst.type);
  Register first, second;
  if (a.view == nullptr) first = registers.constant(a.scalar);
  if (b.view == nullptr) second = registers.constant(b.scalar);
  registers.write(dst, [&](uint32_t row, uint32_t col) {
    if (a.view != nullptr) first = registers.load(a.view->at(row, col));
    if (b.view != nullptr) second = registers.load(b.view->at(row, col));
    return combine(registers, first, second);
  });
}

// The A2 divides only tiles of floating types. dst holds the scalar, and integers are converted where they lie, which
// leaves the source tile converted.
void divide_in_memory(const Steps& steps, const View& dst, Source a, Source b) {
  const bool by_scalar = b.view == nullptr;
  const View& src = by_scalar ? *a.view : *b.view;
  const double scalar = decode(dst.type, by_scalar ? b.scalar : a.scalar);
  if (by_scalar && is_floating(dst.type) && src.address == dst.address) {
    return steps.apply(operation(Opcode::mul, dst.type), dst, src, Source(encode(dst.type, 1 / scalar)));
  }
  require_apart(dst, src, steps.origin());
  const ElementType real =
      is_floating(dst.type) ? dst.type : (bytes(dst.type) == 2 ? ElementType::float16 : ElementType::float32);
  const View quotient = dst.as(real), values = src.part(0, 0, dst.rows, dst.cols).as(real);
  steps.fill(quotient, encode(real, scalar));
  if (real != dst.type) steps.apply(conversion(real, dst.type, Rounding::nearest_even), values, src);
  steps.then();
  steps.apply(operation(Opcode::div, real), quotient, by_scalar ? values : quotient, by_scalar ? quotient : values);
  if (real != dst.type) {
    steps.then();
    steps.apply(conversion(dst.type, real, Rounding::toward_zero), dst, quotient);
  }
}

Register truncated_remainder(const Registers& registers, ElementType type, const Register& a, const Register& b,
                             Precise precise) {
  Register quotient = registers.apply(operation(Opcode::div, type, precise), a, &b);
  if (is_floating(type)) quotient = registers.apply(conversion(type, type, Rounding::toward_zero), quotient);
  return registers.apply(Opcode::sub, a, registers.apply(Opcode::mul, quotient, b));
}

// dst = a - round(a / b) * b. `quotient` may be dst if no source is.
void remainder_in_memory(const Steps& steps, const View& dst, const View& a, Source b, const View& quotient,
                         Rounding rounding) {
  if (b.view == nullptr) {
    steps.fill(quotient, b.scalar);
    steps.then();
  }
  steps.apply(operation(Opcode::div, dst.type), quotient, a, b.view != nullptr ? *b.view : quotient);
  steps.then();
  steps.apply(conversion(dst.type, dst.type, rounding), quotient, quotient);
  steps.then();
  steps.apply(operation(Opcode::mul, dst.type), quotient, quotient, b);
  steps.then();
  steps.apply(operation(Opcode::sub, dst.type), dst, a, quotient);
}

}  // namespace

void divide(const View& dst, Source a, Source b, Precise precise, const Origin& origin) {
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (dst.empty()) return;
  const Steps steps(origin);
  if (steps.a2()) return divide_in_memory(steps, dst, a, b);
  combine_in_registers(steps, dst, a, b, [&](const Registers& registers, const Register& x, const Register& y) {
    return registers.apply(operation(Opcode::div, dst.type, precise), x, &y);
  });
}

void truncated_remainder(const View& dst, const View& a, Source b, Precise precise, const Origin& origin) {
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (dst.empty()) return;
  const Steps steps(origin);
  if (steps.a2()) {
    require_apart(dst, a, origin);
    require_apart(dst, b, origin);
    return remainder_in_memory(steps, dst, a, b, dst, Rounding::toward_zero);
  }
  combine_in_registers(steps, dst, a, b, [&](const Registers& registers, const Register& x, const Register& y) {
    return truncated_remainder(registers, dst.type, x, y, precise);
  });
}

void floored_remainder(const View& dst, const View& a, Source b, const View& tmp, Precise precise,
                       const Origin& origin) {
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (dst.empty()) return;
  const Steps steps(origin);
  if (steps.a2()) {
    require_apart(dst, b, origin);
    const View quotient = scratch(tmp, dst.type, 1, dst.cols, origin);
    for (uint32_t row = 0; row < dst.rows; ++row) {
      const View result = dst.row(row), divisors = b.view != nullptr ? b.view->row(row) : View{};
      // A quotient that was rounded up to a whole number leaves the wrong sign, which the second pass corrects.
      for (const View& dividends : {a.row(row), result}) {
        remainder_in_memory(steps, result, dividends, b.view != nullptr ? divisors : b, quotient, Rounding::down);
        steps.then();
      }
    }
    return;
  }
  const Register zero = Registers(steps, dst.type).constant(0);
  combine_in_registers(steps, dst, a, b, [&](const Registers& registers, const Register& x, const Register& y) {
    const Register rest = truncated_remainder(registers, dst.type, x, y, precise);
    const isa::MaskRegister positive = registers.compare(Comparison::greater, y, zero);
    const Register low = registers.select(positive, rest, zero), high = registers.select(positive, zero, rest);
    const isa::MaskRegister signs_differ = registers.compare(Comparison::less, low, high);
    return registers.select(signs_differ, registers.apply(Opcode::add, rest, y), rest);
  });
}

}  // namespace aivsim::pto
