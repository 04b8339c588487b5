#pragma once

#include "utils/common_type.h"
#include "utils/layout.h"

// Indices of the outer dimensions of five.
using TileOffset = Coord3Dim;
using TileOffset4Dim = Coord4Dim;

// An address with a layout. The address is a pointer in global memory, and counts bytes elsewhere.
template <typename Element, typename TensorLayout, Hardware Memory = Hardware::UB>
class TileTensor {
  using Address = std::conditional_t<Memory == Hardware::GM, Element*, uint64_t>;

 public:
  using Type = Element;
  using LayoutType = TensorLayout;
  using Shape = typename LayoutType::Shape;
  using Stride = typename LayoutType::Stride;
  using TileShape = typename LayoutType::TileShape;
  static constexpr Hardware FORMAT = Memory;

  TileTensor(Address address = {}, const LayoutType& layout = {}) : address_(address), layout_(layout) {}
  TileTensor(Address address, const Shape& shape) : address_(address), layout_(shape) {}

  static constexpr bool IsStaticLayout() { return LayoutType::IsStaticLayout(); }
  Address GetAddr() const { return address_; }
  void SetAddr(Address address) { address_ = address; }
  LayoutType GetLayout() const { return layout_; }
  Shape GetShape() const { return layout_.GetShape(); }
  Stride GetStride() const { return layout_.GetStride(); }

 private:
  Address address_;
  LayoutType layout_;
};

template <typename Tensor>
struct TensorTileInfo {
  static constexpr size_t tile0 = TileOp::GetTensorTileShapeDim<Tensor, DIM_1ST, MAX_DIMS>(),
                          tile1 = TileOp::GetTensorTileShapeDim<Tensor, DIM_2ND, MAX_DIMS>(),
                          tile2 = TileOp::GetTensorTileShapeDim<Tensor, DIM_3RD, MAX_DIMS>(),
                          tileH = TileOp::GetTensorTileShapeDim<Tensor, DIM_4TH, MAX_DIMS>(),
                          tileW = TileOp::GetTensorTileShapeDim<Tensor, DIM_5TH, MAX_DIMS>();
};
