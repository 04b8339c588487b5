#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "isa/core/float16.h"

namespace aivsim::isa {

// The order is that of kElementTypes.
enum class ElementType : uint8_t {
  boolean,
  int4,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  complex32,
  complex64,
  complex128,
};

enum class NumberKind : uint8_t { unsigned_integer, signed_integer, floating, complex };

struct ElementTypeInfo {
  const char* name;  // NumPy's, where NumPy has the type
  uint8_t bits;
  NumberKind kind;
};

inline constexpr ElementTypeInfo kElementTypes[] = {
    {"bool", 8, NumberKind::unsigned_integer}, {"int4", 4, NumberKind::signed_integer},
    {"int8", 8, NumberKind::signed_integer},   {"uint8", 8, NumberKind::unsigned_integer},
    {"int16", 16, NumberKind::signed_integer}, {"uint16", 16, NumberKind::unsigned_integer},
    {"int32", 32, NumberKind::signed_integer}, {"uint32", 32, NumberKind::unsigned_integer},
    {"int64", 64, NumberKind::signed_integer}, {"uint64", 64, NumberKind::unsigned_integer},
    {"float16", 16, NumberKind::floating},     {"bfloat16", 16, NumberKind::floating},
    {"float32", 32, NumberKind::floating},     {"float64", 64, NumberKind::floating},
    {"complex32", 32, NumberKind::complex},    {"complex64", 64, NumberKind::complex},
    {"complex128", 128, NumberKind::complex},
};
inline constexpr size_t kElementTypeCount = sizeof kElementTypes / sizeof kElementTypes[0];

constexpr const ElementTypeInfo& info(ElementType type) { return kElementTypes[static_cast<size_t>(type)]; }
constexpr const char* name(ElementType type) { return info(type).name; }
constexpr uint32_t bits(ElementType type) { return info(type).bits; }
// Zero for int4, which packs two to a byte, low nibble first.
constexpr uint32_t bytes(ElementType type) { return info(type).bits / 8U; }
constexpr bool is_floating(ElementType type) { return info(type).kind == NumberKind::floating; }
constexpr bool is_integer(ElementType type) { return info(type).kind <= NumberKind::signed_integer; }

constexpr ElementType integer_type(size_t size, bool is_signed) {
  switch (size) {
    case 1: return is_signed ? ElementType::int8 : ElementType::uint8;
    case 2: return is_signed ? ElementType::int16 : ElementType::uint16;
    case 4: return is_signed ? ElementType::int32 : ElementType::uint32;
    default: return is_signed ? ElementType::int64 : ElementType::uint64;
  }
}

// The tag of a C++ type. A dialect's own element class names its tag in a static member `element_type`.
template <typename Element>
constexpr ElementType element_type_of() {
  using T = std::remove_cv_t<Element>;
  if constexpr (std::is_same_v<T, bool>) {
    return ElementType::boolean;
  } else if constexpr (std::is_integral_v<T>) {
    // Plain char is signed on the device, whatever it is on the host.
    return integer_type(sizeof(T), std::is_signed_v<T> || std::is_same_v<T, char>);
  } else if constexpr (std::is_same_v<T, Float16>) {
    return ElementType::float16;
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return ElementType::bfloat16;
  } else if constexpr (std::is_same_v<T, float>) {
    return ElementType::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return ElementType::float64;
  } else {
    return T::element_type;
  }
}

// A value as instructions carry it: its bytes in the low end of 64 bits.
template <typename T>
uint64_t to_bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t raw = 0;
  __builtin_memcpy(&raw, &value, sizeof(T));
  return raw;
}

template <typename T>
T from_bits(uint64_t raw) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &raw, sizeof(T));
  return value;
}

}  // namespace aivsim::isa
