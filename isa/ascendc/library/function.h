// What defines an elementwise function.
#pragma once

#include <limits>

#include "isa/ascendc/library/elementwise.h"
#include "isa/ascendc/library/formula.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Arguments {
  Value x, y, z;
  isa::ElementType type, result;  // of the first source and the destination, as the caller has them
  int32_t option;
};

// Where 16-bit floats are computed as float32 and rounded once at the end.
enum class Widen : uint8_t { always, on_a2, never };

struct Function {
  Value (*formula)(const Arguments&);
  Support support{};
  Widen widen = Widen::always;
  // The vendor's version has no temporary, so what this one needs comes from the library's own area.
  bool self_contained = false;
};

inline constexpr Support kFloatsOn950{0, kFloats};

}  // namespace aivsim::ascendc::library
