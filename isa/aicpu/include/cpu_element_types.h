#pragma once

#include "cpu_types.h"
#include "isa/core/element_type.h"

namespace aivsim::aicpu {

// The AI CPU's name for an element type.
constexpr ::aicpu::DataType data_type(isa::ElementType type) {
  using namespace ::aicpu;
  constexpr DataType kByElementType[] = {DT_BOOL,  DT_INT4,   DT_INT8,      DT_UINT8,     DT_INT16,     DT_UINT16,
                                         DT_INT32, DT_UINT32, DT_INT64,     DT_UINT64,    DT_FLOAT16,   DT_BFLOAT16,
                                         DT_FLOAT, DT_DOUBLE, DT_COMPLEX32, DT_COMPLEX64, DT_COMPLEX128};
  static_assert(sizeof kByElementType / sizeof(DataType) == isa::kElementTypeCount);
  return kByElementType[static_cast<size_t>(type)];
}

}  // namespace aivsim::aicpu
