#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "sim/report/report.h"
#include "sim/tensors/layout.h"

namespace aivsim::tensors {

// A number matches if it is equal, if both are NaN, if |actual - expected| <= absolute + relative * |expected|, or if
// it is within `ulps` floating-point steps. Infinities must be equal.
struct Tolerance {
  double absolute = 0, relative = 0;
  uint64_t ulps = 0;
  double mismatch_share = 0;  // of the elements, that may fail to match
  bool zeros_differ = false;  // +0 does not match -0
};

// Writes the expected elements from `first` on. It is called for one piece after another.
using ExpectedPiece = std::function<void(uint64_t first, std::span<std::byte> piece)>;

inline constexpr size_t kPieceBytes = 1 << 16;

report::ValueCheck compare(const std::string& name, isa::ElementType type, std::span<const std::byte> actual,
                           const ExpectedPiece& expected, const Tolerance& tolerance, size_t piece_bytes = kPieceBytes);

}  // namespace aivsim::tensors
