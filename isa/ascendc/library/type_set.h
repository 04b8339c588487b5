// The element types that a library call takes.
#pragma once

#include <cstdint>

#include "isa/ascendc/core_state.h"

namespace aivsim::ascendc::library {

// A bit for each ElementType.
using TypeSet = uint32_t;

template <typename... T>
inline constexpr TypeSet kTypes = ((1U << static_cast<int>(isa::element_type_of<T>())) | ... | 0U);

inline constexpr TypeSet kFloats = kTypes<half, float>;
inline constexpr TypeSet kAllFloats = kFloats | kTypes<bfloat16_t>;
inline constexpr TypeSet kShortIntegers = kTypes<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>;
inline constexpr TypeSet kIntegers = kShortIntegers | kTypes<int64_t, uint64_t>;
inline constexpr TypeSet kNumbers = kAllFloats | kIntegers;
inline constexpr TypeSet kNumbersAndBool = kNumbers | kTypes<bool>;

struct Support {
  constexpr bool has(isa::ElementType type, isa::Generation generation) const {
    return ((generation == isa::Generation::a2 ? a2 : a950) >> static_cast<int>(type) & 1) != 0;
  }
  // Stops the launch unless the running chip takes `type`.
  void require(isa::ElementType type, const Origin& origin) const {
    if (a2 == 0) require_950("this function", origin);
    if (has(type, isa::block_context().generation)) return;
    stop(isa::FindingKind::unsupported, origin, "it does not take %s on the %s", name(type), on_a2() ? "A2" : "950");
  }

  TypeSet a2 = kFloats, a950 = kFloats;
};

}  // namespace aivsim::ascendc::library
