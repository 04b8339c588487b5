// Integer rounding for operators. A divisor of 0 leaves the value as it is.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

template <typename T>
constexpr T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <typename T>
constexpr T CeilDiv(T value, T divisor) {
  return divisor == 0 ? value : (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T FloorAlign(T value, T multiple) {
  return multiple == 0 ? value : FloorDiv(value, multiple) * multiple;
}

template <typename T>
constexpr T CeilAlign(T value, T multiple) {
  return multiple == 0 ? value : CeilDiv(value, multiple) * multiple;
}

}  // namespace Ops::Base
