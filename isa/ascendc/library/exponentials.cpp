// Functions that rest on the exp and log instructions. The polynomials are minimax fits with float32 coefficients.
#include <numbers>

#include "isa/ascendc/library/function.h"

namespace aivsim::ascendc::library {
namespace {

// sinh(x) / x and erf(x) / x in x * x, up to 1
constexpr double kSmallSinh[] = {1, 0.166667163, 0.00833027437, 0.000203728327};
constexpr double kSmallErf[] = {1.12837911, -0.376122415, 0.112794407, -0.0266888477, 0.0048899278, -0.000551345292};
// log(erfc(x)) in x - 1, from 1 to 4
constexpr double kLogErfc[] = {-1.84960556, -2.63895988, -0.843218088, -0.0410471484, 0.00904631894, -0.00115696806};
// erfc(x) * exp(x * x) * (1 + 2 * x) in (x - 2) / (x + 2), from 0 to 10.2
constexpr double kScaledErfc[] = {1.27697837,     -0.0927639231, -0.166030988,  0.164054722,    -0.0542070754,
                                  -0.00805839244, 0.00863866135, 0.00131404633, -0.00123603456, -0.000403499493};

// From here on, sqrt(x * x + 1) and sqrt(x * x - 1) are x in float32.
constexpr double kLarge = 4096;

// The option is the degree of the Taylor series for the fractional part.
Value exponential(const Arguments& given) {
  double coefficients[UINT8_MAX + 1] = {1};
  for (int i = 1; i <= given.option; ++i) coefficients[i] = coefficients[i - 1] / i;
  const Value x = clamp(given.x, -128, 128), whole = integral(x, isa::Rounding::down);
  const Value series = polynomial(x - whole, std::span(coefficients).first(given.option + 1));
  return exp(whole) * series;
}

// log(1 + u) for a finite u, with the rounding of the sum made good.
Value log_one_plus(Value u) {
  const Value sum = u + 1;
  const Value correction = (u - (sum - 1)) / sum;
  return log(sum) + correction;
}

// What the inverse hyperbolic sine and cosine gain beyond kLarge.
Value growth_beyond_large(Value x) { return log(max(x * (1 / kLarge), 1)); }

Value area_sine(const Arguments& given) {
  const Value magnitude = abs(given.x), a = min(magnitude, kLarge), square = a * a;
  const Value near = log_one_plus(square / (sqrt(square + 1) + 1) + a);
  return times_sign_of(near + growth_beyond_large(magnitude), given.x);
}

Value area_cosine(const Arguments& given) {
  const Value excess = min(given.x, kLarge) - 1;
  const Value near = log_one_plus(sqrt(max(excess + 2, 1) * excess) + excess);
  return near + growth_beyond_large(given.x);
}

Value area_tangent(const Arguments& given) {
  const Value a = abs(given.x);
  const Value result = log_one_plus((a + a) / (1 - a)) * 0.5;
  return times_sign_of(select(equal(a, 1), kInfinity, result), given.x);
}

// exp(a) / 2, which stays finite a little longer than exp(a).
Value half_exponential(Value a) {
  const Value root = exp(a * 0.5);
  return root * 0.5 * root;
}

Value hyperbolic_sine(const Arguments& given) {
  const Value a = abs(given.x), growing = half_exponential(a);
  const Value large = growing - 0.25 / growing;
  const Value small = polynomial(a * a, kSmallSinh) * a;
  return times_sign_of(select(a < 1, small, large), given.x);
}

Value hyperbolic_cosine(const Arguments& given) {
  const Value growing = half_exponential(abs(given.x));
  return growing + 0.25 / growing;
}

// The logarithm shows how exp was rounded, which keeps exp - 1 accurate near zero.
Value hyperbolic_tangent(const Arguments& given) {
  const Value doubled = min(abs(given.x), 10) * 2, power = exp(doubled);
  const Value missed = doubled - log(power);
  const Value excess = fused(missed, power, power - 1);
  return times_sign_of(excess / (excess + 2), given.x);
}

Value error_function(const Arguments& given) {
  const Value a = min(abs(given.x), 4);
  const Value large = 1 - exp(polynomial(a - 1, kLogErfc));
  const Value small = polynomial(a * a, kSmallErf) * a;
  return times_sign_of(select(a < 1, small, large), given.x);
}

Value complementary_error_function(const Arguments& given) {
  const Value a = min(abs(given.x), 10.2);
  const Value below = a - 2, above = a + 2;
  const Value scaled = polynomial(below / above, kScaledErfc);
  const Value smooth = scaled / (a * 2 + 1);
  // exp(-a * a) would magnify the rounding of the square, so that is made good.
  const Value exponent = -(a * a), gaussian = exp(exponent);
  const Value corrected = fused(-fused(a, a, exponent), smooth, smooth);
  const Value tail = corrected * gaussian;
  return select(given.x < 0, 2 - tail, tail);
}

// x * sigmoid(-negated)
Value gated(Operand x, Value negated) { return x / (exp(negated) + 1); }

// The tanh form, since (1 + tanh(u)) / 2 is sigmoid(2 * u).
Value gelu(Value x) {
  constexpr double kScale = -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return gated(x, (x * x * (0.044715 * kScale) + kScale) * x);
}

}  // namespace

const Function kExp{exponential};
const Function kPlainExp{[](const Arguments& given) { return exp(given.x); }, {}, Widen::never};
const Function kLog{[](const Arguments& given) { return log(given.x); }, {}, Widen::never};
const Function kLog2{[](const Arguments& given) { return log(given.x) * std::numbers::log2e; }};
const Function kLog10{[](const Arguments& given) { return log(given.x) * std::numbers::log10e; }, {}, Widen::never};
const Function kSinh{hyperbolic_sine};
const Function kCosh{hyperbolic_cosine};
const Function kTanh{hyperbolic_tangent};
const Function kAsinh{area_sine};
const Function kAcosh{area_cosine};
const Function kAtanh{area_tangent};
const Function kErf{error_function};
const Function kErfc{complementary_error_function};

const Function kSigmoid{[](const Arguments& given) { return gated(1, -given.x); }};
const Function kSilu{.formula = [](const Arguments& given) { return gated(given.x, -given.x); },
                     .self_contained = true};
// The second operand is minus beta.
const Function kSwish{.formula = [](const Arguments& given) { return gated(given.x, given.x * given.y); },
                      .self_contained = true};
const Function kGelu{[](const Arguments& given) { return gelu(given.x); }};
const Function kFasterGelu{[](const Arguments& given) { return gated(given.x, given.x * -1.702); }};
// The third operand is minus beta.
const Function kSwiGlu{[](const Arguments& given) { return gated(given.y, given.y * given.z) * given.x; }};
const Function kGeGlu{[](const Arguments& given) { return gelu(given.y) * given.x; }};
const Function kReGlu{[](const Arguments& given) { return max(given.y, 0) * given.x; }, {kAllFloats, kAllFloats}};

}  // namespace aivsim::ascendc::library
