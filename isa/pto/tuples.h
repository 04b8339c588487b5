// The tuples that describe PyPTO's tensors. An element is a size_t, or an Int if it is known at compile time.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace aivsim::pto {

template <size_t Value>
using Int = std::integral_constant<size_t, Value>;

// Element `Index` of the tuple once it is right-aligned to `Rank` elements, with `Missing` in front.
template <size_t Index, size_t Rank, size_t Missing, typename Tuple>
constexpr size_t aligned_element(const Tuple& tuple) {
  static_assert(Index < Rank, "no such dimension");
  constexpr size_t size = std::tuple_size_v<Tuple>;
  if constexpr (Index + size < Rank) {
    return Missing;
  } else {
    return std::get<Index + size - Rank>(tuple);
  }
}

template <typename Tuple>
inline constexpr bool kIsStatic = false;
template <size_t... Values>
inline constexpr bool kIsStatic<std::tuple<Int<Values>...>> = true;

// The product of elements [first, last) of a static tuple.
template <size_t... Values>
constexpr size_t product(std::tuple<Int<Values>...> /*tuple*/, size_t first = 0, size_t last = sizeof...(Values)) {
  size_t result = 1, index = 0;
  for (const size_t value : {Values...}) {
    if (index >= first && index < last) result *= value;
    ++index;
  }
  return result;
}

template <size_t... Values>
using Ints = std::tuple<Int<Values>...>;

template <size_t Rank, typename = std::make_index_sequence<Rank>>
struct Ranked;
template <size_t Rank, size_t... Dimensions>
struct Ranked<Rank, std::index_sequence<Dimensions...>> {
  using Dynamic = std::tuple<decltype(Dimensions)...>;
  // `Rank` elements of a static tuple, from `First` on.
  template <typename Tuple, size_t First>
  using Slice = std::tuple<std::tuple_element_t<First + Dimensions, Tuple>...>;
  template <typename Capacity>
  using RowMajorStrides = Ints<product(Capacity{}, Dimensions + 1)...>;
};

}  // namespace aivsim::pto
