#pragma once

#include <concepts>
#include <cstdint>

#include "isa/pto/view.h"

namespace aivsim::pto {

// Five numbers, each fixed by the type or DYNAMIC. It is built from all five, or from the dynamic ones.
template <int64_t... Fixed>
class FiveValues {
 public:
  template <typename... Given>
  constexpr explicit FiveValues(Given... given) {
    constexpr size_t dynamic = ((Fixed == ::pto::DYNAMIC ? 1 : 0) + ...);
    constexpr bool all = sizeof...(Given) == sizeof...(Fixed);
    static_assert(all || sizeof...(Given) == dynamic || sizeof...(Given) == 0, "give five values or the dynamic ones");
    if constexpr (sizeof...(Given) != 0) {
      const int64_t list[] = {static_cast<int64_t>(given)...};
      for (size_t i = 0, next = 0; i < sizeof...(Fixed); ++i) {
        if (values_[i] == ::pto::DYNAMIC) values_[i] = list[all ? i : next++];
      }
    }
  }
  constexpr int64_t operator[](int dimension) const { return values_[dimension]; }

 private:
  int64_t values_[sizeof...(Fixed)] = {Fixed...};
};

template <typename T>
concept AnyGlobal = requires(const T& tensor) { tensor.GetStride(0) + static_cast<int>(T::layout); };

GlobalView view(const AnyGlobal auto& tensor) {
  using Tensor = std::remove_cvref_t<decltype(tensor)>;
  GlobalView erased{reinterpret_cast<uintptr_t>(tensor.data()), isa::element_type_of<typename Tensor::DType>(),
                    Tensor::layout};
  for (int i = 0; i < GlobalView::kRank; ++i) {
    erased.shape[i] = tensor.GetShape(i);
    erased.stride[i] = tensor.GetStride(i);
  }
  return erased;
}

}  // namespace aivsim::pto

namespace pto {

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
}

template <int64_t N0 = DYNAMIC, int64_t N1 = DYNAMIC, int64_t N2 = DYNAMIC, int64_t N3 = DYNAMIC, int64_t N4 = DYNAMIC>
struct Shape : aivsim::pto::FiveValues<N0, N1, N2, N3, N4> {
  template <std::convertible_to<int64_t>... Given>
  constexpr Shape(Given... given) : aivsim::pto::FiveValues<N0, N1, N2, N3, N4>(given...) {}
};

template <int64_t S0 = DYNAMIC, int64_t S1 = DYNAMIC, int64_t S2 = DYNAMIC, int64_t S3 = DYNAMIC, int64_t S4 = DYNAMIC>
struct Stride : aivsim::pto::FiveValues<S0, S1, S2, S3, S4> {
  template <std::convertible_to<int64_t>... Given>
  constexpr Stride(Given... given) : aivsim::pto::FiveValues<S0, S1, S2, S3, S4>(given...) {}
};

template <typename T, int64_t Rows, int64_t Cols, Layout Order = Layout::ND>
  requires(Order != Layout::NZ)
using TileShape2D = Shape<1, 1, 1, Rows, Cols>;

// The strides of a dense matrix. Those of the three outer dimensions, whose extent is 1, are never used.
template <typename T, int64_t Rows, int64_t Cols, Layout Order = Layout::ND>
  requires(Order != Layout::NZ)
struct BaseShape2D : Stride<> {
  constexpr BaseShape2D(int64_t rows = Rows, int64_t cols = Cols)
      : Stride<>(rows * cols, rows * cols, rows * cols, Order == Layout::ND ? cols : 1,
                 Order == Layout::ND ? 1 : rows) {}
};

template <typename Element, typename Extents, typename Strides, Layout Order = Layout::ND>
class GlobalTensor {
 public:
  using DType = Element;
  using Shape = Extents;
  using Stride = Strides;
  static constexpr Layout layout = Order;

  GlobalTensor(Element* data = nullptr, const Extents& shape = {}, const Strides& stride = {})
      : data_(data), shape_(shape), stride_(stride) {}

  Element* data() const { return data_; }
  int64_t GetShape(int dimension) const { return shape_[dimension]; }
  int64_t GetStride(int dimension) const { return stride_[dimension]; }
  void SetAddr(Element* data) { data_ = data; }

 private:
  Element* data_;
  Extents shape_;
  Strides stride_;
};

template <aivsim::pto::AnyGlobal T>
void TASSIGN(T& tensor, typename T::DType* data) {
  tensor.SetAddr(data);
}

}  // namespace pto
