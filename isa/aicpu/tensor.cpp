#include "cpu_tensor.h"

namespace aicpu {

int GetSizeByDataType(DataType type) {
  constexpr std::pair<DataType, int> kSizes[] = {
#define AIVSIM_ROW(name, value, size) {name, size},
      AIVSIM_AICPU_TYPES(AIVSIM_ROW)
#undef AIVSIM_ROW
  };
  for (const auto& [known, size] : kSizes) {
    if (known == type) return size;
  }
  return -1;
}

int64_t TensorShape::NumElements() const {
  int64_t product = 1;
  for (const int64_t extent : extents_) {
    if (extent < 0 || __builtin_mul_overflow(product, extent, &product)) return -1;
  }
  return product;
}

bool Tensor::SetTensorShape(const TensorShape* shape) {
  if (shape == nullptr) return false;
  *shape_ = *shape;
  return true;
}

int64_t Tensor::CalcDataSizeByShape() const {
  const int64_t elements = NumElements(), size = GetSizeByDataType(type_);
  int64_t total = 0;
  return elements < 0 || size < 0 || __builtin_mul_overflow(elements, size, &total) ? -1 : total;
}

}  // namespace aicpu
