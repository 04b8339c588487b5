#pragma once

#include <type_traits>

namespace aivsim::atvoss {

template <int Index, typename First, typename... Rest>
struct TypeAt : TypeAt<Index - 1, Rest...> {};
template <typename First, typename... Rest>
struct TypeAt<0, First, Rest...> : std::type_identity<First> {};

}  // namespace aivsim::atvoss

namespace Ops::Base {

template <typename... Types>
struct Elems {
  static constexpr int Size = sizeof...(Types);

  template <int Index>
  using At = typename aivsim::atvoss::TypeAt<Index, Types..., void>::type;
  template <typename... More>
  using Append = Elems<Types..., More...>;
};

}  // namespace Ops::Base
