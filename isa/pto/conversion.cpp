#include <algorithm>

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

void set_control(uint64_t saved, bool wraps, const Origin& origin) {
  const uint64_t control = (saved & ~isa::kControlWrapIntegers) | isa::kControlOverridesCasts;
  issue(isa::StateWrite{StateRegister::control, wraps ? control | isa::kControlWrapIntegers : control}, origin);
}

// As PyTorch does: to int32 with saturation, and then the low bits. Goes piece by piece through `tmp`.
void wrap_through_int32(const View& dst, const View& src, const View& tmp, Rounding rounding, uint64_t control,
                        const Origin& origin) {
  using enum ElementType;
  constexpr uint32_t kLanes = isa::kRepeatBytes / sizeof(int32_t), kLeastPiece = isa::kBlockBytes;
  const auto room = static_cast<uint32_t>((tmp.end - tmp.address) / isa::kRepeatBytes);
  const uint32_t piece = std::max(std::min(room, kMaxRepeats) * kLanes, kLeastPiece);
  const View area = scratch(tmp, int16, 1, 2 * piece, origin);
  const Steps steps(origin);
  const auto step = [&](const Operation& operation, const View& to, const View& a, const View& b) {
    steps.apply(operation, to, a, b);
    steps.then();
  };
  const auto cast = [&](const View& to, const View& from) {
    step(conversion(to.type, from.type, rounding), to, from, from);
  };
  for (uint32_t row = 0; row < dst.rows; ++row) {
    for (uint32_t col = 0, count = 0; col < dst.cols; col += count) {
      // Whole repeats or a tail, so that narrowing in place is one instruction.
      count = std::min(piece, dst.cols - col);
      if (count > kLanes) count -= count % kLanes;
      const View result = dst.part(row, col, 1, count), spare = area.part(0, piece, 1, count);
      const View wide = area.as(int32).part(0, 0, 1, count);
      const View narrow = dst.type == int16 ? result : area.part(0, 0, 1, count);
      set_control(control, false, origin);
      cast(wide, src.part(row, col, 1, count));
      set_control(control, true, origin);
      cast(narrow, wide);
      if (dst.type == int16) continue;
      // Only float16 converts to bytes.
      steps.fill(spare, 0xff);
      steps.then();
      step(operation(Opcode::bit_and, int16), narrow, narrow, spare);
      cast(spare.as(float16), narrow);
      cast(result.as(uint8), spare.as(float16));
    }
  }
}

}  // namespace

void convert(const View& dst, const View& src, const View* tmp, RoundMode mode, Saturation saturation,
             const Origin& origin) {
  require_same_layout(dst, src, origin);
  if (dst.empty()) return;
  const Rounding rounding = rounding_of(mode, dst.type, src.type);
  const bool to_integer = is_floating(src.type) && is_integer(dst.type);
  const bool needs_control = on_a2() || to_integer || bits(dst.type) < bits(src.type);
  if (saturation == Saturation::by_control_register || !needs_control) {
    return convert_elements(dst, src, rounding, origin);
  }
  const bool wraps =
      saturation == Saturation::by_types ? wraps_by_default(dst.type, src.type) : saturation == Saturation::off;
  const uint64_t saved = read_state(StateRegister::control, origin);
  if (tmp != nullptr && wraps && to_integer && on_a2() && dst.type != ElementType::uint8 &&
      wraps_by_default(dst.type, src.type)) {
    wrap_through_int32(dst, src, *tmp, rounding, saved, origin);
  } else {
    set_control(saved, wraps, origin);
    convert_elements(dst, src, rounding, origin);
  }
  issue(isa::StateWrite{StateRegister::control, saved}, origin);
}

}  // namespace aivsim::pto
