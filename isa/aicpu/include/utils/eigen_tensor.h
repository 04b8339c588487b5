// Eigen's views of a tensor.
#pragma once

#include <unsupported/Eigen/CXX11/Tensor>

#include "cpu_tensor.h"
#include "log.h"

namespace aicpu {

// Host memory need not have the alignment of the device's, so none of these assumes any.
template <typename T, int Rank = 1, typename Index = Eigen::DenseIndex>
struct TTypes {
  template <typename Element, int Dimensions>
  using Map = Eigen::TensorMap<Eigen::Tensor<Element, Dimensions, Eigen::RowMajor, Index>>;

  using Tensor = Map<T, Rank>;
  using ConstTensor = Map<const T, Rank>;
  using Flat = Map<T, 1>;
  using ConstFlat = Map<const T, 1>;
  using Vec = Flat;
  using ConstVec = ConstFlat;
  using Matrix = Map<T, 2>;
  using ConstMatrix = Map<const T, 2>;
};

class EigenTensor {
 public:
  EigenTensor(Tensor* tensor, void* data) : tensor_(tensor), data_(data) {}

  const Tensor* GetTensor() const { return tensor_; }

  // Dimensions that the tensor lacks are 1.
  template <int Rank, typename Index = Eigen::DenseIndex>
  Eigen::DSizes<Index, Rank> AsEigenDSizes() const {
    const TensorShape& shape = *tensor_->GetTensorShape();
    Eigen::DSizes<Index, Rank> extents;
    for (int i = 0; i < Rank; ++i) extents[i] = i < shape.GetDims() ? shape.GetDimSize(i) : 1;
    return extents;
  }

  template <typename T, int Rank>
  typename TTypes<T, Rank>::Tensor tensor() const {
    return {static_cast<T*>(data_), AsEigenDSizes<Rank>()};
  }
  template <typename T>
  typename TTypes<T>::Vec vec() const {
    return tensor<T, 1>();
  }
  template <typename T>
  typename TTypes<T>::Matrix matrix() const {
    return tensor<T, 2>();
  }
  template <typename T>
  typename TTypes<T>::Flat flat() const {
    return {static_cast<T*>(data_), tensor_->NumElements()};
  }

 private:
  Tensor* tensor_;
  void* data_;
};

}  // namespace aicpu
