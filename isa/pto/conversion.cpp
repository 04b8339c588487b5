#include "isa/pto/scalars.h"
#include "isa/pto/steps.h"

namespace aivsim::pto {
namespace {

using isa::Rounding;
using isa::StateRegister;
using ::pto::RoundMode;

Rounding rounding_of(RoundMode mode, ElementType to, ElementType from) {
  switch (mode) {
    case RoundMode::CAST_RINT: return Rounding::nearest_even;
    case RoundMode::CAST_ROUND: return Rounding::nearest_away;
    case RoundMode::CAST_FLOOR: return Rounding::down;
    case RoundMode::CAST_CEIL: return Rounding::up;
    case RoundMode::CAST_TRUNC: return Rounding::toward_zero;
    case RoundMode::CAST_ODD: return Rounding::to_odd;
    case RoundMode::CAST_NONE: break;
  }
  return is_floating(from) && is_integer(to) ? Rounding::toward_zero : Rounding::nearest_even;
}

bool wraps_by_default(ElementType to, ElementType from) {
  using enum ElementType;
  switch (from) {
    case float16: return to == uint8 || to == int8 || to == int16;
    case float32:
    case int32: return to == int16;
    case int64: return to == int32;
    default: return false;
  }
}

void convert_elements(const View& dst, const View& src, Rounding rounding, const Origin& origin) {
  const Steps steps(origin);
  if (dst.type == src.type && is_integer(dst.type)) return steps.copy(dst, src);
  if (steps.a2() && src.type == ElementType::int32 && dst.type == ElementType::float16) {
    steps.write(StateRegister::dequant_scale, encode(ElementType::float16, 1));
    steps.then();
  }
  steps.apply(conversion(dst.type, src.type, rounding), dst, src);
}

}  // namespace

void convert(const View& dst, const View& src, RoundMode mode, Saturation saturation, const Origin& origin) {
  require_same_layout(dst, src, origin);
  if (dst.empty()) return;
  const Rounding rounding = rounding_of(mode, dst.type, src.type);
  const bool can_overflow = bits(dst.type) < bits(src.type) || (is_floating(src.type) && is_integer(dst.type));
  if (saturation == Saturation::by_control_register || !(on_a2() || can_overflow)) {
    return convert_elements(dst, src, rounding, origin);
  }
  const bool wraps =
      saturation == Saturation::by_types ? wraps_by_default(dst.type, src.type) : saturation == Saturation::off;
  const uint64_t saved = read_state(StateRegister::control, origin);
  const uint64_t control = (saved & ~isa::kControlWrapIntegers) | isa::kControlOverridesCasts;
  issue(isa::StateWrite{StateRegister::control, wraps ? control | isa::kControlWrapIntegers : control}, origin);
  convert_elements(dst, src, rounding, origin);
  issue(isa::StateWrite{StateRegister::control, saved}, origin);
}

}  // namespace aivsim::pto
