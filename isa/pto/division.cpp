#include <cmath>

#include "isa/pto/registers.h"
#include "isa/pto/scalars.h"
#include "isa/pto/tile.h"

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

// The A2's vector unit divides only tiles, so dst holds the scalar first.
void divide_in_memory(const Steps& steps, const View& dst, Source a, Source b) {
  const bool by_scalar = b.view == nullptr;
  const View& src = by_scalar ? *a.view : *b.view;
  if (by_scalar && src.address == dst.address) {
    const uint64_t reciprocal = encode(dst.type, 1 / decode(dst.type, b.scalar));
    return steps.apply(operation(Opcode::mul, dst.type), dst, src, Source(reciprocal));
  }
  require_apart(dst, src, steps.origin());
  steps.fill(dst, by_scalar ? b.scalar : a.scalar);
  steps.then();
  steps.apply(operation(Opcode::div, dst.type), dst, by_scalar ? src : dst, by_scalar ? dst : src);
}

// Nor does it divide integers.
void divide_with_scalars(const View& dst, Source a, Source b, const Origin& origin) {
  const uint32_t size = bytes(dst.type);
  if (size != 2 && size != 4) stop(isa::FindingKind::unsupported, origin, "This chip cannot divide %s", name(dst.type));
  kVectorToScalar.record_and_wait(origin);
  for (uint32_t row = 0; row < dst.rows; ++row) {
    for (uint32_t col = 0; col < dst.cols; ++col) {
      const auto value = [&](Source source) {
        const View* tile = source.view;
        return decode(dst.type,
                      tile != nullptr ? read_element(tile->at(row, col), size, tile->end, origin) : source.scalar);
      };
      const double dividend = value(a), divisor = value(b);
      if (divisor == 0)
        stop(isa::FindingKind::trap, origin, "Element (%u, %u) is an integer divided by zero", row, col);
      write_element(dst.at(row, col), size, encode(dst.type, std::trunc(dividend / divisor)), dst.end, origin);
    }
  }
  kScalarToVector.record_and_wait(origin);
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
  if (steps.a2()) {
    return is_floating(dst.type) ? divide_in_memory(steps, dst, a, b) : divide_with_scalars(dst, a, b, origin);
  }
  combine_in_registers(steps, dst, a, b, [&](const Registers& registers, const Register& x, const Register& y) {
    const Register quotient = registers.apply(operation(Opcode::div, dst.type, precise), x, &y);
    if (bits(dst.type) != 64) return quotient;
    // The library's 64-bit division gives 0 for a divisor of 0.
    const Register zero = registers.constant(0);
    return registers.select(registers.compare(Comparison::equal, y, zero), zero, quotient);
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
