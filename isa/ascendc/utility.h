// Scalar helpers and type traits.
#pragma once

#include <math.h>  // kernels call sqrt and abs unqualified

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/core_state.h"

namespace aivsim::ascendc {

template <typename T>
concept Number = std::is_convertible_v<T, double>;

}  // namespace aivsim::ascendc

// The compiler's built-in forms, whose arguments may differ in type.
template <aivsim::ascendc::Number A, aivsim::ascendc::Number B>
constexpr auto min(A a, B b) {
  using Common = std::conditional_t<std::is_same_v<A, B>, A, decltype(a + b)>;
  return static_cast<Common>(b) < static_cast<Common>(a) ? static_cast<Common>(b) : static_cast<Common>(a);
}

template <aivsim::ascendc::Number A, aivsim::ascendc::Number B>
constexpr auto max(A a, B b) {
  using Common = decltype(::min(a, b));
  return static_cast<Common>(a) < static_cast<Common>(b) ? static_cast<Common>(b) : static_cast<Common>(a);
}

namespace AscendC {

namespace Std {

using ::max;
using ::min;

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::remove_pointer, std::remove_pointer_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::is_array, std::is_array_v, std::is_const, std::is_const_v, std::is_void, std::is_void_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_integral, std::is_integral_v, std::is_signed, std::is_signed_v, std::is_unsigned, std::is_unsigned_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_cvref, std::remove_cvref_t;
using std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;

template <typename A, typename B>
using IsSame = is_same<A, B>;

template <typename T, typename... Candidates>
inline constexpr bool is_one_of_v = (is_same_v<T, Candidates> || ...);

template <typename T>
inline constexpr bool is_floating_point_v = is_one_of_v<remove_cv_t<T>, half, bfloat16_t, float, double, long double>;
template <typename T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

}  // namespace Std

template <typename A, typename B>
struct IsSameType : std::is_same<A, B> {};

template <bool Condition, typename IfTrue, typename IfFalse>
struct Conditional : std::conditional<Condition, IfTrue, IfFalse> {};

template <typename T, typename... Candidates>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Candidates...>;
}

constexpr uint32_t DivCeil(uint32_t dividend, uint32_t divisor) { return (dividend + divisor - 1) / divisor; }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }

template <typename T>
constexpr float ToFloat(const T& value) {
  return static_cast<float>(value);
}
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }

// From float, to half or int32_t.
template <typename From, typename To, RoundMode Mode>
To ScalarCast(From value) {
  using namespace aivsim::isa;
  static_assert(std::is_same_v<From, float> && Std::is_one_of_v<To, half, int32_t>,
                "it takes float to half or int32_t");
  if constexpr (std::is_same_v<To, half>) {
    return half::from_encoding(recode(kBinary16, kBinary32, to_bits(value), aivsim::reg::to_rounding(Mode)));
  } else {
    const double whole = Mode == RoundMode::CAST_FLOOR   ? floor(value)
                         : Mode == RoundMode::CAST_CEIL  ? ceil(value)
                         : Mode == RoundMode::CAST_ROUND ? round(value)
                         : Mode == RoundMode::CAST_TRUNC ? trunc(value)
                                                         : nearbyint(value);
    return isnan(whole) ? 0 : static_cast<int32_t>(fmin(fmax(whole, INT32_MIN), INT32_MAX));
  }
}
template <typename From, typename To, RoundMode Mode>
To Cast(From value) {
  return ScalarCast<From, To, Mode>(value);
}

template <typename T>
uint64_t GetScalarBitcodeValue(T value) {
  return aivsim::isa::to_bits(value);
}

constexpr int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <int Bit>
constexpr int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(Bit != 0 ? value : ~value);
}
template <int Bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<Bit>(value);
}

// The place of the lowest bit that equals Bit, or -1.
template <int Bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<long long>(Bit != 0 ? value : ~value)) - 1;
}
template <int Bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<Bit>(value);
}

}  // namespace AscendC
