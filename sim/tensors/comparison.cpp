#include "sim/tensors/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace aivsim::tensors {
namespace {

using isa::ElementType;

class ElementComparer {
 public:
  ElementComparer(ElementType type, const Tolerance& tolerance)
      : type_(component_type(type)),
        width_(isa::bytes(type_)),
        parts_(isa::bytes(type) / width_),
        format_(float_format(type_)),
        tolerance_(tolerance) {}

  bool match(const std::byte* actual, const std::byte* expected) const {
    for (size_t part = 0; part < parts_; ++part) {
      if (!numbers_match(number(actual, part), number(expected, part))) return false;
    }
    return true;
  }

  report::ValueCheck::Mismatch describe(uint64_t index, const std::byte* actual, const std::byte* expected) const {
    report::ValueCheck::Mismatch mismatch{index, text(actual), text(expected)};
    for (size_t part = 0; part < parts_ && isa::is_floating(type_); ++part) {
      const uint64_t a = number(actual, part), b = number(expected, part);
      if (!is_nan(a) && !is_nan(b)) mismatch.ulps = std::max(mismatch.ulps.value_or(0), ulps(a, b));
    }
    return mismatch;
  }

 private:
  uint64_t number(const std::byte* element, size_t part) const {
    uint64_t encoding = 0;
    std::memcpy(&encoding, element + part * width_, width_);
    return encoding;
  }

  bool is_signed() const { return isa::info(type_).kind == isa::NumberKind::signed_integer; }
  uint64_t magnitude(uint64_t encoding) const { return encoding & (format_.sign_bit() - 1); }
  bool is_nan(uint64_t encoding) const { return magnitude(encoding) > format_.infinity(); }

  uint64_t ulps(uint64_t a, uint64_t b) const {
    if (((a ^ b) & format_.sign_bit()) != 0) return magnitude(a) + magnitude(b);
    return std::max(a, b) - std::min(a, b);
  }

  bool close(double distance, double expected) const {
    return distance <= tolerance_.absolute + tolerance_.relative * std::abs(expected);
  }

  bool numbers_match(uint64_t actual, uint64_t expected) const {
    if (actual == expected) return true;
    if (isa::is_integer(type_)) {
      // Flipping the sign bit orders signed encodings like unsigned ones.
      const uint64_t flip = is_signed() ? highest(type_) + 1 : 0;
      const uint64_t distance = std::max(actual ^ flip, expected ^ flip) - std::min(actual ^ flip, expected ^ flip);
      return close(static_cast<double>(distance),
                   is_signed() ? static_cast<double>(sign_extended(type_, expected)) : static_cast<double>(expected));
    }
    if (std::max(magnitude(actual), magnitude(expected)) >= format_.infinity()) {
      return is_nan(actual) && is_nan(expected);
    }
    if (ulps(actual, expected) == 0) return !tolerance_.zeros_differ;
    const double wanted = to_double(type_, expected);
    return ulps(actual, expected) <= tolerance_.ulps || close(std::abs(to_double(type_, actual) - wanted), wanted);
  }

  std::string number_text(uint64_t encoding) const {
    if (isa::is_integer(type_)) {
      return is_signed() ? std::to_string(sign_extended(type_, encoding)) : std::to_string(encoding);
    }
    const double value = to_double(type_, encoding);
    return type_ == ElementType::float64 ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
  }

  std::string text(const std::byte* element) const {
    if (parts_ == 1) return number_text(number(element, 0));
    return fmt::format("({}, {})", number_text(number(element, 0)), number_text(number(element, 1)));
  }

  ElementType type_;
  size_t width_, parts_;
  isa::FloatFormat format_;
  Tolerance tolerance_;
};

}  // namespace

report::ValueCheck compare(const std::string& name, ElementType type, std::span<const std::byte> actual,
                           const ExpectedPiece& expected, const Tolerance& tolerance, size_t piece_bytes) {
  const size_t width = isa::bytes(type);
  const ElementComparer comparer(type, tolerance);
  report::ValueCheck check{name, actual.size() / width};
  std::vector<std::byte> piece;
  for (size_t start = 0; start < actual.size(); start += piece.size()) {
    piece.resize(std::min(piece_bytes, actual.size() - start));
    expected(start / width, piece);
    const std::byte* const values = actual.data() + start;
    if (std::memcmp(values, piece.data(), piece.size()) == 0) continue;
    for (size_t at = 0; at < piece.size(); at += width) {
      at = (std::mismatch(values + at, values + piece.size(), &piece[at]).first - values) / width * width;
      if (at == piece.size() || comparer.match(values + at, &piece[at])) continue;
      if (check.mismatches++ == 0)
        check.first_mismatch = comparer.describe((start + at) / width, values + at, &piece[at]);
    }
  }
  check.passed =
      static_cast<double>(check.mismatches) <= tolerance.mismatch_share * static_cast<double>(check.elements);
  return check;
}

}  // namespace aivsim::tensors
