// Rounding, remainders and other arithmetic.
#include <algorithm>

#include "isa/ascendc/library/function.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Rounding;

namespace {

template <Rounding Mode>
Value rounded(const Arguments& given) {
  return integral(given.x, Mode);
}

// `divisor` times a power of two, so that `dividend` over it cannot overflow.
Value scaled_divisor(Value dividend, Value divisor) {
  constexpr int kFractionBits = 23, kQuotientBits = 24;
  const Value encoded = divisor.as(ElementType::int32);
  const Value gap = (abs(dividend).as(ElementType::int32) - encoded) >> kFractionBits;
  return (encoded + (max(gap - kQuotientBits, 0) << kFractionBits)).as(divisor.type);
}

// The remainder of a float division is exact, so each round removes 24 bits of the quotient without error. The option
// is the number of rounds.
Value remainder(const Arguments& given) {
  constexpr int kLeastRounds = 2, kMostRounds = 11, kRoundsWithoutOverflow = 5;
  const Value dividend = abs(given.x), divisor = abs(given.y);
  Value rest = dividend;
  for (int left = std::clamp(given.option, kLeastRounds, kMostRounds); left > 0; --left) {
    const Value multiple = left > kRoundsWithoutOverflow ? scaled_divisor(rest, divisor) : divisor;
    rest = fused(-trunc(rest / multiple), multiple, rest);
  }
  rest = select(rest < 0, rest + divisor, rest);
  return times_sign_of(select(dividend < divisor, dividend, rest), given.x);
}

}  // namespace

const Function kFloor{rounded<Rounding::down>, {}, Widen::on_a2};
const Function kCeil{rounded<Rounding::up>, {}, Widen::on_a2};
const Function kTrunc{rounded<Rounding::toward_zero>, {}, Widen::on_a2};
const Function kRound{rounded<Rounding::nearest_even>, {}, Widen::on_a2};
const Function kRint{rounded<Rounding::nearest_even>, kFloatsOn950, Widen::never};
const Function kFrac{[](const Arguments& given) { return given.x - trunc(given.x); }, {}, Widen::on_a2};
const Function kFmod{remainder};

const Function kAxpy{[](const Arguments& given) { return given.x * given.y + given.z; }};
const Function kFma{[](const Arguments& given) { return fused(given.x, given.y, given.z); }, kFloatsOn950,
                    Widen::never};

const Function kClamp{
    [](const Arguments& given) { return clamp(given.x, given.y, given.z); }, {0, kNumbers}, Widen::never};
const Function kClampMax{[](const Arguments& given) { return min(given.x, given.y); }, {}, Widen::never};
const Function kClampMin{[](const Arguments& given) { return max(given.x, given.y); }, {}, Widen::never};

}  // namespace aivsim::ascendc::library
