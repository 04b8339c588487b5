#include <algorithm>

#include "isa/pto/registers.h"
#include "isa/pto/scalars.h"

namespace aivsim::pto {
namespace {

bool is_bitwise(Opcode opcode) {
  return opcode == Opcode::bit_not || opcode == Opcode::bit_and || opcode == Opcode::bit_or ||
         opcode == Opcode::bit_xor;
}

// The A2's logic works on 16-bit lanes whatever the type.
void logic(const Steps& steps, Opcode opcode, const View& dst, const View& a, const View& b) {
  const ElementType type = steps.a2() ? ElementType::uint16 : as_words(dst).type;
  steps.apply(operation(opcode, type), dst.as(type), a.as(type), b.as(type));
}

// The A2 has no logic with a scalar: dst holds the scalar first.
void logic_with_scalar(Opcode opcode, const View& dst, const View& src, uint64_t scalar, const Origin& origin) {
  const Steps steps(origin);
  if (steps.a2()) {
    require_apart(dst, src, origin);
    steps.fill(dst, scalar);
    steps.then();
    logic(steps, opcode, dst, src, dst);
    return;
  }
  Registers registers(steps, isa::integer_type(bytes(dst.type), false));
  const Register constant = registers.constant(scalar);
  registers.write(dst, [&](uint32_t row, uint32_t col) {
    return registers.apply(opcode, registers.load(src.at(row, col)), constant);
  });
}

}  // namespace

void unary(Opcode opcode, const View& dst, const View& src, Precise precise, const Origin& origin) {
  binary(opcode, dst, src, src, precise, origin);
}

void binary(Opcode opcode, const View& dst, const View& a, const View& b, Precise precise, const Origin& origin) {
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (opcode == Opcode::div && bits(dst.type) == 64) return divide(dst, a, b, precise, origin);
  const Steps steps(origin);
  if (is_bitwise(opcode)) return logic(steps, opcode, dst, a, b);
  steps.apply(operation(opcode, dst.type, precise), dst, a, b);
}

void with_scalar(Opcode opcode, const View& dst, const View& src, uint64_t scalar, const Origin& origin) {
  require_same_layout(dst, src, origin);
  const bool widens = opcode == Opcode::mul_add && src.type == ElementType::float16 && dst.type == ElementType::float32;
  if (!widens) require_same_type(dst, src, origin);
  if (dst.empty()) return;
  if (is_bitwise(opcode)) return logic_with_scalar(opcode, dst, src, scalar, origin);
  if (opcode == Opcode::sub) return with_scalar(Opcode::add, dst, src, negated(dst.type, scalar), origin);
  Steps(origin).apply({.opcode = opcode, .type = src.type, .result = dst.type}, dst, src, Source(scalar));
}

void negate(const View& dst, const View& src, const Origin& origin) {
  // No generation multiplies bytes.
  if (bytes(dst.type) == 1) return unary(Opcode::neg, dst, src, Precise::no, origin);
  with_scalar(Opcode::mul, dst, src, encode(dst.type, -1), origin);
}

void exclusive_or(const View& dst, const View& a, Source b, const View& tmp, const Origin& origin) {
  if (!on_a2()) {
    return b.view != nullptr ? binary(Opcode::bit_xor, dst, a, *b.view, Precise::no, origin)
                             : with_scalar(Opcode::bit_xor, dst, a, b.scalar, origin);
  }
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (dst.empty()) return;
  // (a | b) & ~(a & b)
  const Steps steps(origin);
  const View both = scratch(tmp, dst.type, dst.rows, dst.cols, origin);
  if (b.view == nullptr) {
    require_apart(dst, a, origin);
    steps.fill(dst, b.scalar);
    steps.then();
  }
  const View& second = b.view != nullptr ? *b.view : dst;
  logic(steps, Opcode::bit_and, both, a, second);
  steps.then();
  logic(steps, Opcode::bit_or, dst, a, second);
  logic(steps, Opcode::bit_not, both, both, both);
  steps.then();
  logic(steps, Opcode::bit_and, dst, dst, both);
}

void reciprocal_root(const View& dst, const View& src, const View* tmp, Precise precise, const Origin& origin) {
  require_alike(dst, src, origin);
  if (dst.empty()) return;
  const Steps steps(origin);
  const Operation root = operation(Opcode::sqrt, dst.type, precise),
                  quotient = operation(Opcode::div, dst.type, precise);
  if (!steps.a2()) {
    Registers registers(steps, dst.type);
    const Register one = registers.constant(encode(dst.type, 1));
    registers.write(dst, [&](uint32_t row, uint32_t col) {
      const Register divisor = registers.apply(root, registers.load(src.at(row, col)));
      return registers.apply(quotient, one, &divisor);
    });
  } else if (tmp == nullptr) {
    steps.apply(operation(Opcode::rsqrt, dst.type), dst, src);
  } else {
    View ones = scratch(*tmp, dst.type, 1, dst.lanes_per_block(), origin);
    steps.fill(ones, encode(dst.type, 1));
    steps.apply(root, dst, src);
    steps.then();
    ones.one_block = true;
    steps.apply(quotient, dst, ones.repeated(), dst);
  }
}

void parametric_relu(const View& dst, const View& src, const View& slope, const View& tmp, const Origin& origin) {
  if (!on_a2()) return binary(Opcode::leaky_relu, dst, src, slope, Precise::no, origin);
  if (dst.empty()) return;
  // The scratch is a row of bits for each row, then a block for the select.
  require_apart(dst, src, origin);
  const View rows = scratch(tmp, ElementType::uint8, dst.rows + 1, divide_up(dst.cols, 8), origin);
  const View positive = rows.part(0, 0, dst.rows, rows.cols);
  compare(positive, src.part(0, 0, dst.rows, dst.cols), Source(0), ::pto::CmpMode::GT, origin);
  binary(Opcode::mul, dst, src, slope, Precise::no, origin);
  Steps(origin).then();
  select(dst, positive, src, dst, rows.row(dst.rows), origin);
}

void partial_binary(Opcode opcode, const View& dst, const View& a, const View& b, const Origin& origin) {
  require_alike(dst, a, origin);
  require_alike(dst, b, origin);
  if (dst.empty()) return;
  const auto covers = [&](const View& src) { return src.rows >= dst.rows && src.cols >= dst.cols; };
  if (!covers(a) && !covers(b)) {
    stop(isa::FindingKind::unsupported, origin, "One source must be valid wherever the destination is");
  }
  const View &whole = covers(a) ? a : b, &partial = covers(a) ? b : a;
  const Steps steps(origin);
  if (covers(partial)) return steps.apply(operation(opcode, dst.type), dst, a, b);
  const View both = dst.part(0, 0, std::min(dst.rows, partial.rows), std::min(dst.cols, partial.cols));
  // The copy starts at a block, so it goes first, and the operation overwrites the lanes that they share.
  if (partial.address == dst.address && both.cols % dst.lanes_per_block() != 0 && both.cols != dst.cols) {
    stop(isa::FindingKind::unsupported, origin,
         "A partly valid source cannot be the destination and end inside a block");
  }
  const uint32_t edge = both.cols == dst.cols ? dst.cols : both.cols - both.cols % dst.lanes_per_block();
  steps.copy(dst.part(0, edge, both.rows, dst.cols - edge), whole.part(0, edge, both.rows, dst.cols - edge));
  steps.copy(dst.part(both.rows, 0, dst.rows - both.rows, dst.cols), whole.part(both.rows, 0, 0, dst.cols));
  steps.then();
  steps.apply(operation(opcode, dst.type), both, a, b);
}

}  // namespace aivsim::pto
