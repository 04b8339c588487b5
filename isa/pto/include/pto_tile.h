// PyPTO's bridge from tile tensors to PTO's tiles and global tensors.
#pragma once

#include "utils/tile_tensor.h"

// The hint only helps the vendor's compiler allocate registers.
#define PTO_WITH_LAST_USE(instruction, ...) instruction

namespace aivsim::pto {

// PTO has no tiles of bool.
template <typename Tensor, typename Override = void>
using StoredType =
    std::conditional_t<!std::is_void_v<Override>, Override,
                       std::conditional_t<std::is_same_v<typename Tensor::Type, bool>, uint8_t, typename Tensor::Type>>;

template <typename Tensor, size_t Dimension>
constexpr int static_extent() {
  if constexpr (Tensor::IsStaticLayout()) {
    return TileOp::GetTensorShapeDim<Tensor, Dimension, MAX_DIMS>();
  } else {
    return ::pto::DYNAMIC;
  }
}

template <AnyTile T>
T tile_of(size_t rows, size_t cols) {
  if constexpr (T::ValidRow == ::pto::DYNAMIC) {
    return T(rows, cols);
  } else {
    return T();
  }
}

template <AnyTile T>
T tile_like(const auto& tensor) {
  return tile_of<T>(tensor.GetLayout().template GetShapeDim<DIM_4TH, MAX_DIMS>(),
                    tensor.GetLayout().template GetShapeDim<DIM_5TH, MAX_DIMS>());
}

// The last two of five dimensions, or all five.
template <typename Result, size_t Missing, bool LastTwo, typename Tuple>
Result five_values(const Tuple& tuple) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return Result((LastTwo && I < DIM_4TH ? Missing : aligned_element<I, MAX_DIMS, Missing>(tuple))...);
  }(std::make_index_sequence<MAX_DIMS>{});
}

}  // namespace aivsim::pto

// Packed four-bit floats, for which these would differ, are not simulated.
namespace TileOp {
template <typename T>
constexpr auto GetPackedByteOffset(auto elements) {
  return elements * sizeof(T);
}
template <typename T>
T* GetPackedGmAddr(T* address, auto elements) {
  return address + elements;
}
}  // namespace TileOp

// In elements, for indices of the outer dimensions of five.
template <typename... Index>
size_t GenTileOffset(const auto& tensor, const Std::tuple<Index...>& indices) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return ((Std::get<I>(indices) * tensor.GetLayout().template GetStrideDim<I, MAX_DIMS>()) + ...);
  }(std::index_sequence_for<Index...>{});
}

template <typename Tensor, bool Merged = false>
constexpr size_t GetMergedAxisIfNeed() {
  return Merged ? TileOp::GetOutterAxisMergeResult<MAX_DIMS, typename Tensor::TileShape>()
                : TensorTileInfo<Tensor>::tileH;
}
template <typename Tensor, bool Merged = false>
constexpr int GetValidHeight() {
  if constexpr (Merged) {
    return TileOp::GetOutterAxisMergeResult<MAX_DIMS, typename Tensor::Shape>();
  } else {
    return aivsim::pto::static_extent<Tensor, DIM_4TH>();
  }
}
template <typename Tensor>
constexpr int GetValidWidth() {
  return aivsim::pto::static_extent<Tensor, DIM_5TH>();
}
template <typename Tensor>
constexpr size_t GetAllAxisTileProduct() {
  return aivsim::pto::product(typename Tensor::TileShape{});
}

template <typename Tensor, typename Shape, typename Stride, bool LastTwo = false>
class PtoGlobal {
 public:
  using Dtype = aivsim::pto::StoredType<Tensor>;
  using Type = pto::GlobalTensor<Dtype, pto::Shape<>, pto::Stride<>>;

  PtoGlobal(typename Tensor::Type* address, const Shape& shape, const Stride& stride)
      : tensor_(reinterpret_cast<Dtype*>(address), aivsim::pto::five_values<pto::Shape<>, 1, LastTwo>(shape),
                aivsim::pto::five_values<pto::Stride<>, 0, LastTwo>(stride)) {}
  PtoGlobal(const Shape& shape, const Stride& stride) : PtoGlobal(nullptr, shape, stride) {}

  void Assign(typename Tensor::Type* address) { pto::TASSIGN(tensor_, reinterpret_cast<Dtype*>(address)); }
  Type& Data() { return tensor_; }

 private:
  Type tensor_;
};

template <typename Tensor>
void AssignElementwiseOperandExecTile(auto& tile, const Tensor& tensor, const TileOffset& indices) {
  pto::TASSIGN(tile, tensor.GetAddr() + GenTileOffset(tensor, indices) * sizeof(typename Tensor::Type));
}

// A tile over the last two dimensions. `Merged` folds the outer ones into its rows and, with `OneRow`, the rows too.
template <typename Tensor, pto::BLayout Order = pto::BLayout::RowMajor, bool Merged = false, typename Element = void,
          bool OneRow = true>
class PtoTile {
  static constexpr bool kFlat = Merged && OneRow;
  static constexpr int kValidRows = GetValidHeight<Tensor, Merged>();

 public:
  using Dtype = aivsim::pto::StoredType<Tensor, Element>;
  using Type = pto::Tile<pto::TileType::Vec, Dtype, kFlat ? 1 : GetMergedAxisIfNeed<Tensor, Merged>(),
                         kFlat ? GetAllAxisTileProduct<Tensor>() : TensorTileInfo<Tensor>::tileW, Order,
                         kFlat ? 1 : kValidRows, (kFlat ? kValidRows : 1) * GetValidWidth<Tensor>()>;

  PtoTile() { static_assert(Tensor::IsStaticLayout(), "give the valid rows and columns"); }
  PtoTile(uint64_t address) : PtoTile() { Assign(address); }
  PtoTile(size_t rows, size_t cols) : tile_(aivsim::pto::tile_of<Type>(rows, cols)) {}
  PtoTile(size_t rows, size_t cols, uint64_t address) : PtoTile(rows, cols) { Assign(address); }
  PtoTile(const Tensor& tensor) : tile_(aivsim::pto::tile_like<Type>(tensor)) {}

  Type& Data() { return tile_; }
  const Type& Data() const { return tile_; }
  void Assign(uint64_t address, uint64_t elements = 0) {
    pto::TASSIGN(tile_, address + elements * sizeof(typename Tensor::Type));
  }
  void Assign(const Tensor& tensor, const TileOffset& indices = {}) {
    AssignElementwiseOperandExecTile(tile_, tensor, indices);
  }

 private:
  Type tile_;
};

// Whether an elementwise operation over Dst's valid region stays inside Src.
template <typename Dst, typename Src>
constexpr bool IsElementwiseDstLayoutCoveredByOperand() {
  return []<size_t... I>(std::index_sequence<I...>) {
    using aivsim::pto::static_extent;
    using TileOp::GetTensorTileShapeDim;
    constexpr bool both_static = Dst::IsStaticLayout() && Src::IsStaticLayout();
    return ((I >= DIM_4TH || GetTensorTileShapeDim<Dst, I, MAX_DIMS>() <= GetTensorTileShapeDim<Src, I, MAX_DIMS>()) &&
            ...) &&
           (!both_static || ((static_extent<Dst, I>() <= static_extent<Src, I>()) && ...));
  }(std::make_index_sequence<MAX_DIMS>{});
}

// A source's tile, with the destination's valid region.
template <typename Dst, typename Src, typename Element = void>
struct ElementwiseOperandExecConfig {
  static_assert(IsElementwiseDstLayoutCoveredByOperand<Dst, Src>(), "the source is smaller than the destination");
  static constexpr size_t kDstRows = TensorTileInfo<Dst>::tileH, kSrcRows = TensorTileInfo<Src>::tileH;
  static constexpr size_t tileH = kDstRows < kSrcRows ? kDstRows : kSrcRows, tileW = TensorTileInfo<Src>::tileW;
  static constexpr int validH = GetValidHeight<Dst>(), validW = GetValidWidth<Dst>();

  using OperandDtype = aivsim::pto::StoredType<Src, Element>;
  using OperandTile = pto::Tile<pto::TileType::Vec, OperandDtype, tileH, tileW, pto::BLayout::RowMajor, validH, validW>;
};

template <typename Element = void, typename Dst, typename Src>
auto MakeElementwiseOperandExecTile(const Dst& dst, const Src& /*src*/) {
  return aivsim::pto::tile_like<typename ElementwiseOperandExecConfig<Dst, Src, Element>::OperandTile>(dst);
}

template <size_t Index, size_t Rank = MAX_DIMS>
size_t GetElementwiseOperandExecShapeDim(const auto& dst, const auto& /*src*/) {
  return dst.GetLayout().template GetShapeDim<Index, Rank>();
}
