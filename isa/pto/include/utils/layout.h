// PyPTO's layouts: the valid extents of a tensor, its strides in elements, and the capacity of its tile.
#pragma once

#include "isa/pto/tuples.h"
#include "tileop_common.h"

inline constexpr size_t DIM_1ST = 0, DIM_2ND = 1, DIM_3RD = 2, DIM_4TH = 3, DIM_5TH = 4, DIM_6TH = 5, MAX_DIMS = 5;

namespace Std {
using aivsim::pto::Int;
using std::get;
using std::integral_constant;
using std::is_same_v;
using std::make_tuple;
using std::tuple;
using std::tuple_element;
using std::tuple_size;
}  // namespace Std

namespace TileOp {

template <typename... Ts>
using Shape = Std::tuple<Ts...>;
template <typename... Ts>
using Stride = Std::tuple<Ts...>;
template <typename... Ts>
using TileShape = Std::tuple<Ts...>;
template <typename... Ts>
using Coord = Std::tuple<Ts...>;

template <typename Tuple, size_t Index, size_t Rank = std::tuple_size_v<Tuple>, size_t Missing = 1>
constexpr size_t GetTupleElement(const Tuple& tuple) {
  return aivsim::pto::aligned_element<Index, Rank, Missing>(tuple);
}
template <typename Tuple, size_t Index, size_t Rank = std::tuple_size_v<Tuple>, size_t Missing = 1>
constexpr size_t GetTupleElement() {
  static_assert(aivsim::pto::kIsStatic<Tuple>, "these extents are not known at compile time");
  return GetTupleElement<Tuple, Index, Rank, Missing>(Tuple{});
}

template <typename Extents, typename Strides, typename Capacity>
class Layout {
 public:
  using Shape = Extents;
  using Stride = Strides;
  using TileShape = Capacity;

  constexpr Layout(const Shape& shape = {}, const Stride& stride = {}, const TileShape& capacity = {})
      : shape_(shape), stride_(stride), capacity_(capacity) {}

  static constexpr bool IsStaticLayout() { return aivsim::pto::kIsStatic<Shape>; }
  constexpr Shape GetShape() const { return shape_; }
  constexpr Stride GetStride() const { return stride_; }
  constexpr TileShape GetTileShape() const { return capacity_; }

  template <size_t Index, size_t Rank = std::tuple_size_v<Shape>>
  constexpr size_t GetShapeDim() const {
    return GetTupleElement<Shape, Index, Rank, 1>(shape_);
  }
  template <size_t Index, size_t Rank = std::tuple_size_v<Stride>>
  constexpr size_t GetStrideDim() const {
    return GetTupleElement<Stride, Index, Rank, 0>(stride_);
  }

  // In elements.
  template <typename Position, size_t Rank = std::tuple_size_v<Position>>
  constexpr size_t GetGmOffset(const Position& position) const {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return ((GetStrideDim<I, Rank>() * GetTupleElement<Position, I, Rank, 0>(position)) + ...);
    }(std::make_index_sequence<Rank>{});
  }

 private:
  Shape shape_;
  Stride stride_;
  TileShape capacity_;
};

template <typename Tensor, size_t Index, size_t Rank = std::tuple_size_v<typename Tensor::Shape>>
constexpr size_t GetTensorShapeDim() {
  return GetTupleElement<typename Tensor::Shape, Index, Rank, 1>();
}
template <typename Tensor, size_t Index, size_t Rank = std::tuple_size_v<typename Tensor::Stride>>
constexpr size_t GetTensorStrideDim() {
  return GetTupleElement<typename Tensor::Stride, Index, Rank, 0>();
}
template <typename Tensor, size_t Index, size_t Rank = std::tuple_size_v<typename Tensor::TileShape>>
constexpr size_t GetTensorTileShapeDim() {
  return GetTupleElement<typename Tensor::TileShape, Index, Rank, 1>();
}

// Products of static extents. Axes count from 1 here, and both ends are included.
template <int FirstAxis, int LastAxis, typename Extents>
constexpr size_t GetAnyAxisMergeResult() {
  return aivsim::pto::product(Extents{}, FirstAxis > 0 ? FirstAxis - 1 : 0, LastAxis > 0 ? LastAxis : 0);
}
template <size_t Rank, typename Extents>
constexpr size_t GetNonFirstAxisMergeResult() {
  return aivsim::pto::product(Extents{}, 1, Rank);
}
template <size_t Rank, typename Extents>
constexpr size_t GetOutterAxisMergeResult() {
  return aivsim::pto::product(Extents{}, 0, std::tuple_size_v<Extents> - 1);
}
template <size_t Rank, typename Extents>
constexpr size_t GetAllAxisProduct() {
  return aivsim::pto::product(Extents{});
}

template <int... Broadcasts>
constexpr bool HasBrcOperand() {
  return ((Broadcasts != 0) || ...);
}

// Whether every tensor is static and has no gaps.
template <typename Tensor, typename... Others>
constexpr bool IsConstContinous() {
  if constexpr (Tensor::IsStaticLayout()) {
    constexpr size_t rank = std::tuple_size_v<typename Tensor::Shape>;
    return (rank == 1 || GetTensorStrideDim<Tensor, 0>() == aivsim::pto::product(typename Tensor::Shape{}, 1)) &&
           (IsConstContinous<Others>() && ...);
  } else {
    return false;
  }
}

}  // namespace TileOp

namespace aivsim::pto {

template <size_t Rank, typename Extents, typename Capacity>
  requires(std::tuple_size_v<Capacity> == Rank)
using DenseLayout = TileOp::Layout<Extents, typename Ranked<Rank>::template RowMajorStrides<Capacity>, Capacity>;

template <size_t Rank, typename Both>
  requires(std::tuple_size_v<Both> == 2 * Rank)
using StaticLayout = DenseLayout<Rank, typename Ranked<Rank>::template Slice<Both, 0>,
                                 typename Ranked<Rank>::template Slice<Both, Rank>>;

template <size_t Rank, size_t... Flags>
using LastUses = typename Ranked<Rank>::template Slice<Ints<Flags..., 0, 0, 0, 0, 0, 0>, 0>;

}  // namespace aivsim::pto

#define AIVSIM_RANK(N)                                                                                    \
  using Shape##N##Dim = aivsim::pto::Ranked<N>::Dynamic;                                                  \
  using Stride##N##Dim = Shape##N##Dim;                                                                   \
  using Coord##N##Dim = Shape##N##Dim;                                                                    \
  using DynLayout##N##Dim = TileOp::Layout<Shape##N##Dim, Shape##N##Dim, Shape##N##Dim>;                  \
  template <size_t... Capacity>                                                                           \
  using LocalLayout##N##Dim = aivsim::pto::DenseLayout<N, Shape##N##Dim, aivsim::pto::Ints<Capacity...>>; \
  template <size_t... ExtentsThenCapacity>                                                                \
  using StaticLayout##N##Dim = aivsim::pto::StaticLayout<N, aivsim::pto::Ints<ExtentsThenCapacity...>>;   \
  template <size_t... Flags>                                                                              \
  using LastUse##N##Dim = aivsim::pto::LastUses<N, Flags...>;
AIVSIM_RANK(1)
AIVSIM_RANK(2)
AIVSIM_RANK(3)
AIVSIM_RANK(4)
AIVSIM_RANK(5)
AIVSIM_RANK(6)
#undef AIVSIM_RANK
