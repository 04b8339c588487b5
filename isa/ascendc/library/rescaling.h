// What the quantisation calls share: a matrix is converted, multiplied and shifted, and converted again.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/quantization.h"
#include "isa/ascendc/library/rows.h"

namespace aivsim::ascendc::library {

struct Rescaling {
  void run(const Local& dst, const Local& src, const Scratch& scratch, const Origin& origin) const;

  Quantization kind;
  Factor scale, offset;
  Extent extent;
  int64_t used_columns = extent.columns;
  Extent shared{extent.rows, 1};  // the rows and columns that one element of a factor's tensor serves
  isa::ElementType work = isa::ElementType::float32;
  isa::Rounding rounding = isa::Rounding::nearest_even;  // to an integer
};

}  // namespace aivsim::ascendc::library
