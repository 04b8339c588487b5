// What the headers of PTO's instructions share. Each instruction waits for its events, erases its tiles' types and
// calls its lowering. They are declared in aivsim::pto::instructions, which namespace pto takes in whole.
#pragma once

#include <concepts>

#include "isa/pto/event.h"
#include "isa/pto/lowering.h"
#include "isa/pto/tile.h"

namespace aivsim::pto {

using ::pto::RecordEvent;

template <typename Algorithm>
constexpr Precise precise(Algorithm algorithm) {
  return algorithm == Algorithm::HIGH_PRECISION ? Precise::yes : Precise::no;
}

// Without `sets_control`, the kernel has set the control register's saturation bits itself.
constexpr Saturation saturation(bool sets_control) {
  return sets_control ? Saturation::by_types : Saturation::by_control_register;
}
constexpr Saturation saturation(bool sets_control, ::pto::SaturationMode asked) {
  if (!sets_control) return Saturation::by_control_register;
  return asked == ::pto::SaturationMode::ON ? Saturation::on : Saturation::off;
}

// A scalar takes its tile's type; it is not deduced.
template <AnyTile T>
using Scalar = typename T::DType;

Source source(auto scalar) { return Source(isa::to_bits(scalar)); }

namespace instructions {}

}  // namespace aivsim::pto

namespace pto {
using namespace aivsim::pto::instructions;
}

#define AIVSIM_TILE const AnyTile auto&
#define AIVSIM_EVENTS After after = {}, const std::derived_from<Signal> auto & ... more
// The body of an instruction, in which `at` is its origin.
#define AIVSIM_LOWER(NAME, ...)                  \
  const Origin at = after.begin(#NAME, more...); \
  __VA_ARGS__;                                   \
  return { at }
