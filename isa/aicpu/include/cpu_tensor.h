#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cpu_types.h"

namespace aicpu {

class TensorShape {
 public:
  std::vector<int64_t> GetDimSizes() const { return extents_; }
  void SetDimSizes(const std::vector<int64_t>& extents) { extents_ = extents; }
  int32_t GetDims() const { return static_cast<int32_t>(extents_.size()); }
  // 0 if there is no such dimension.
  int64_t GetDimSize(int32_t index) const { return index >= 0 && index < GetDims() ? extents_[index] : 0; }
  // -1 if an extent is negative or the product overflows.
  int64_t NumElements() const;

  Format GetFormat() const { return format_; }
  void SetFormat(Format format) { format_ = format; }
  bool GetUnknownRank() const { return unknown_rank_; }
  void SetUnknownRank(bool unknown) { unknown_rank_ = unknown; }

 private:
  std::vector<int64_t> extents_;
  Format format_ = FORMAT_NCHW;
  bool unknown_rank_ = false;
};

// Describes host memory that it does not own.
class Tensor {
 public:
  void* GetData() const { return data_; }
  void SetData(void* data) { data_ = data; }
  DataType GetDataType() const { return type_; }
  void SetDataType(DataType type) { type_ = type; }
  uint64_t GetDataSize() const { return bytes_; }
  void SetDataSize(uint64_t bytes) { bytes_ = bytes; }

  // The tensor's own shape: kernels set an output's extents through it.
  std::shared_ptr<TensorShape> GetTensorShape() const { return shape_; }
  bool SetTensorShape(const TensorShape* shape);
  int64_t NumElements() const { return shape_->NumElements(); }
  // -1 if the shape or the type has no size.
  int64_t CalcDataSizeByShape() const;

 private:
  friend class CpuKernelUtils;

  std::string name_;
  void* data_ = nullptr;
  DataType type_ = DT_FLOAT;
  uint64_t bytes_ = 0;
  std::shared_ptr<TensorShape> shape_ = std::make_shared<TensorShape>();
};

}  // namespace aicpu
