// Circular functions and their inverses. Each polynomial is a minimax fit of f(x) / x in x * x, with float32
// coefficients and a relative error below half a ULP.
#include <algorithm>
#include <numbers>

#include "isa/ascendc/library/function.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;
using std::numbers::inv_pi;
using std::numbers::pi;

namespace {

// up to 1.58
constexpr double kSine[] = {1, -0.166666597, 0.00833306648, -0.000198094407, 2.60514048e-06};
// up to 0.795
constexpr double kTangent[] = {1, 0.333331227, 0.133396879, 0.0533372983, 0.0246956013, 0.00269201188, 0.00963978097};
// up to 1
constexpr double kArctangent[] = {
    1, -0.333331525, 0.199937686, -0.142110243, 0.106658921, -0.0755198896, 0.0432093292, -0.0163664296, 0.00292032817};
// up to 0.5
constexpr double kArcsine[] = {1, 0.166667521, 0.0749530941, 0.0454691537, 0.0241847429, 0.0421583876};

// All positive, so that taking away no multiple of them keeps the sign of a zero.
constexpr double kPartsOfPi[] = {0x1.921fb4p+1, 0x1.4442dp-23, 0x1.846988p-47};
// Adding it leaves the nearest integer in the low bits.
constexpr double kToInteger = 0x1.8p23;
constexpr double kLargestForPartsOfPi = 65504;

Value odd_polynomial(Value x, std::span<const double> coefficients) { return x * polynomial(x * x, coefficients); }

// An angle less a whole number of half or quarter turns, whose parity is the lowest bit of `turns`.
struct Reduced {
  Value angle, turns;
};

// x - (n - phase) * unit * pi, for the n that brings it nearest to zero.
Reduced reduce(Value x, double unit, double phase) {
  const Value scaled = x * (inv_pi / unit);
  const Value turns = (phase != 0 ? scaled + phase : scaled) + kToInteger;
  const Value whole = turns - kToInteger;
  const Value multiple = phase != 0 ? whole - phase : whole;
  for (const double part : kPartsOfPi) x = fused(multiple, -part * unit, x);
  return {x, turns};
}

// Payne and Hanek's reduction by pi, for a large positive x. Of the bits of 1 / pi, only 96 matter for x / pi modulo 2.
Reduced reduce_large(Value x, double phase) {
  constexpr double kWords[] = {0, 0x517cc1b7, 0x27220a94, 0xfe13abe8, 0xfa9a6ee0, 0x6db14acc, 0x9e21c820, 0xff28b1d5};
  constexpr int kFirstExponent = 119;  // whose window starts with kWords[0]
  constexpr int kWindows = 5, kWindowWords = 3;
  const Value encoded = x.as(ElementType::uint32);
  const Value significand = (encoded & 0x7fffff) | 0x800000;
  const Value offset = (encoded >> 23) - kFirstExponent;

  Value table[std::size(kWords)], words[kWindowWords + 1], window[kWindowWords];
  for (size_t i = 0; i < std::size(kWords); ++i) table[i] = x.formula->constant(ElementType::uint32, kWords[i]);
  std::copy_n(table, std::size(words), words);
  for (int first = 1; first < kWindows; ++first) {
    const Value later = offset > 32 * first - 1;
    for (int i = 0; i <= kWindowWords; ++i) words[i] = select(later, table[first + i], words[i]);
  }
  const Value left = offset & 31, right = 32 - left;
  for (int i = 0; i < kWindowWords; ++i) window[i] = (words[i] << left) | (words[i + 1] >> right);

  // x / pi + phase, with one bit before the point and 63 after it.
  const Value middle = significand * window[1];
  const Value low = middle + apply(Opcode::mul_wide, significand, window[2]);
  const Value sum = significand * window[0] + apply(Opcode::mul_wide, significand, window[1]) + phase * 0x1p31;
  const Value high = select(low < middle, sum + 1, sum);

  // The signed fraction, in pieces that float32 holds exactly.
  const Value fraction = (high << 1).as(ElementType::int32);
  const Value top = convert(fraction >> 8, ElementType::float32) * 0x1p-24;
  const Value next = convert((fraction & 255) << 15 | (low >> 16), ElementType::float32) * 0x1p-47;
  const Value last = convert((low & 0xffff).as(ElementType::int32), ElementType::float32) * 0x1p-63;
  const Value head = top + next, tail = (top - head) + next + last;
  const Value angle = fused(head, kPartsOfPi[0], fused(head, kPartsOfPi[1], tail * pi));
  return {angle + x * 0, (high + 0x1p30) >> 31};
}

// sin(x + phase * pi)
Value shifted_sine(Value x, double phase, bool any_magnitude) {
  const auto [angle, turns] = reduce(x, 1, phase);
  Value equivalent = negate_if_odd(angle, turns);
  if (any_magnitude) {
    const Value magnitude = abs(x);
    const Reduced large = reduce_large(magnitude, phase);
    const Value positive = negate_if_odd(large.angle, large.turns);
    equivalent =
        select(magnitude > kLargestForPartsOfPi, phase == 0 ? times_sign_of(positive, x) : positive, equivalent);
  }
  return clamp(odd_polynomial(equivalent, kSine), -1, 1);
}

// The option asks for the whole range, which only the 950 offers and only float32 needs.
template <bool Cosine, bool AlwaysWholeRange = false>
Value sine(const Arguments& given) {
  const bool wanted = AlwaysWholeRange || given.option != 0;
  return shifted_sine(given.x, Cosine ? 0.5 : 0, wanted && !given.x.formula->for_a2() && bits(given.type) == 32);
}

Value tangent(const Arguments& given) {
  const auto [angle, turns] = reduce(given.x, 0.5, 0);
  const Value near = odd_polynomial(angle, kTangent);
  return select(equal(turns.as(ElementType::int32) << 31, 0), near, -1 / near);
}

Value arctangent(const Arguments& given) {
  const Value magnitude = abs(given.x);
  const Value angle = odd_polynomial(min(magnitude, 1 / magnitude), kArctangent);
  return times_sign_of(select(magnitude > 1, pi / 2 - angle, angle), given.x);
}

// asin(a) up to 0.5, and from there acos(a) / 2.
Value folded_arcsine(Value a) {
  const Value half_rest = a * -0.5 + 0.5;
  return min(a, sqrt(half_rest)) * polynomial(min(a * a, half_rest), kArcsine);
}

Value arcsine(const Arguments& given) {
  const Value magnitude = abs(given.x), angle = folded_arcsine(magnitude);
  return times_sign_of(select(magnitude > 0.5, angle * -2 + pi / 2, angle), given.x);
}

Value arccosine(const Arguments& given) {
  const Value magnitude = abs(given.x), angle = times_sign_of(folded_arcsine(magnitude), given.x);
  const Value doubled = angle + angle;
  return select(magnitude > 0.5, select(given.x < 0, doubled + pi, doubled), pi / 2 - angle);
}

Value hypotenuse(const Arguments& given) {
  const Value a = abs(given.x), b = abs(given.y);
  const Value longer = max(a, b), ratio = min(a, b) / max(longer, 0x1p-126);
  const Value length = longer * sqrt(ratio * ratio + 1);
  return select(apply(Opcode::mask_or, equal(a, kInfinity), equal(b, kInfinity)), kInfinity, length);
}

}  // namespace

const Function kSin{sine<false>};
const Function kCos{sine<true>};
const Function kSinOfSinCos{sine<false, true>, kFloatsOn950};
const Function kCosOfSinCos{sine<true, true>, kFloatsOn950};
const Function kTan{tangent};
const Function kAsin{arcsine};
const Function kAcos{arccosine};
const Function kAtan{arctangent};
const Function kHypot{hypotenuse, {0, kAllFloats}};

// A result that replaces the source comes last.
void sine_and_cosine(const Local& sines, const Local& cosines, const Local& src, int64_t count, const Origin& origin) {
  const bool sines_last = sines.address == src.address;
  if (!sines_last) evaluate(kSinOfSinCos, sines, {src}, {}, count, 0, origin);
  evaluate(kCosOfSinCos, cosines, {src}, {}, count, 0, origin);
  if (sines_last) evaluate(kSinOfSinCos, sines, {src}, {}, count, 0, origin);
}

}  // namespace aivsim::ascendc::library
