// The graph library's shapes and type codes, as host code passes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "isa/ascendc/tiling.h"

// Kernels have these names as macros, and host code as enumerators. A file that includes this one gets the enumerators,
// also in the global namespace.
#undef DT_FLOAT
#undef DT_FLOAT16
#undef DT_INT8
#undef DT_INT32
#undef DT_UINT8
#undef DT_INT16
#undef DT_UINT16
#undef DT_UINT32
#undef DT_INT64
#undef DT_UINT64
#undef DT_DOUBLE
#undef DT_BOOL
#undef DT_BF16

namespace ge {

enum DataType {
  DT_FLOAT = C_DT_FLOAT,
  DT_FLOAT16 = C_DT_FLOAT16,
  DT_INT8 = C_DT_INT8,
  DT_INT32 = C_DT_INT32,
  DT_UINT8 = C_DT_UINT8,
  DT_INT16 = C_DT_INT16,
  DT_UINT16 = C_DT_UINT16,
  DT_UINT32 = C_DT_UINT32,
  DT_INT64 = C_DT_INT64,
  DT_UINT64 = C_DT_UINT64,
  DT_DOUBLE = C_DT_DOUBLE,
  DT_BOOL = C_DT_BOOL,
  DT_BF16 = C_DT_BF16,
};

constexpr int GetSizeByDataType(DataType type) {
  if (type == DT_INT8 || type == DT_UINT8 || type == DT_BOOL) return 1;
  if (type == DT_FLOAT || type == DT_INT32 || type == DT_UINT32) return 4;
  return type == DT_INT64 || type == DT_UINT64 || type == DT_DOUBLE ? 8 : 2;
}

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& extents) : extents_(extents) {}

  size_t GetDimNum() const { return extents_.size(); }
  int64_t GetDim(size_t axis) const { return axis < extents_.size() ? extents_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return extents_; }
  // 0 if there are no axes.
  int64_t GetShapeSize() const {
    int64_t size = extents_.empty() ? 0 : 1;
    for (const int64_t extent : extents_) size *= extent;
    return size;
  }

 private:
  std::vector<int64_t> extents_;
};

}  // namespace ge

using ge::DT_BF16, ge::DT_BOOL, ge::DT_DOUBLE, ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64,
    ge::DT_INT8, ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64, ge::DT_UINT8;

namespace AscendC {
using TensorShape = ge::Shape;
}
