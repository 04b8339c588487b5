#pragma once

#include <algorithm>
#include <type_traits>
#include <unsupported/Eigen/CXX11/Tensor>

#include "kernel_checks.h"

namespace aicpu {

// Real numbers count as equal within a relative tolerance, so an infinity does not equal itself.
template <typename T>
bool IsValueEqual(T a, T b) {
  if constexpr (std::is_same_v<T, Eigen::half>) {
    const auto magnitude = [](T value) { return std::abs(static_cast<float>(value)); };
    return magnitude(a - b) <= 1e-3F * std::max(magnitude(a), magnitude(b));
  } else if constexpr (std::is_floating_point_v<T>) {
    const auto tolerance = static_cast<T>(std::is_same_v<T, float> ? 1e-5 : 1e-9);
    return std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b));
  } else {
    return a == b;
  }
}

}  // namespace aicpu
