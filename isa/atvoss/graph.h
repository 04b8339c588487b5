// From a graph of types to its nodes in execution order.
#pragma once

#include <type_traits>

#include "atvoss/util/elems.h"
#include "atvoss/util/placeholder.h"
#include "atvoss/util/vec.h"
#include "isa/atvoss/plan.h"

namespace Ops::Base {

// A node is its type: two equal Binds are one node, computed once.
template <typename Function, typename... Arguments>
struct Bind {
  using Fun = Function;
};

}  // namespace Ops::Base

namespace aivsim::atvoss {

using Ops::Base::Bind;
using Ops::Base::Elems;
namespace Vec = Ops::Base::Vec;

// A cast between equal types stands for its source.
template <typename Term>
struct Resolve : std::type_identity<Term> {};
template <typename T, int Mode, typename Source>
struct Resolve<Bind<Vec::Cast<T, T, Mode>, Source>> : Resolve<Source> {};
template <typename Term>
using Resolved = typename Resolve<Term>::type;

template <typename Function, template <typename> typename Template>
inline constexpr bool kIs = false;
template <typename T, template <typename> typename Template>
inline constexpr bool kIs<Template<T>, Template> = true;

template <typename Term>
concept IsLeaf = requires { Term::kLeaf; };

// Only Duplicate makes a tensor out of scalars.
template <typename Term>
inline constexpr bool kIsScalar = Term::kScalar;
template <typename Function, typename... Arguments>
inline constexpr bool kIsScalar<Bind<Function, Arguments...>> =
    !kIs<Function, Vec::Duplicate> && (kIsScalar<Arguments> && ...);

// -1 if the list does not have it.
template <typename Term, typename... Listed>
constexpr int index_in(Elems<Listed...> /*list*/) {
  constexpr bool kSame[] = {std::is_same_v<Term, Listed>..., true};
  int index = 0;
  while (!kSame[index]) ++index;
  return index < Elems<Listed...>::Size ? index : -1;
}

// Adds terms to a list of nodes and leaves, depth first, each after its arguments and only once.
template <typename List, typename... Terms>
struct Visit : std::type_identity<List> {};
template <typename List, typename Term, bool Seen = index_in<Term>(List{}) >= 0>
struct VisitOne : std::type_identity<std::conditional_t<Seen, List, typename List::template Append<Term>>> {};
template <typename List, typename Function, typename... Arguments>
struct VisitOne<List, Bind<Function, Arguments...>, false>
    : std::type_identity<typename Visit<List, Arguments...>::type::template Append<Bind<Function, Arguments...>>> {};
template <typename List, typename First, typename... Rest>
struct Visit<List, First, Rest...> : Visit<typename VisitOne<List, Resolved<First>>::type, Rest...> {};

template <bool Leaves, typename Kept, typename... Terms>
struct Keep : std::type_identity<Kept> {};
template <bool Leaves, typename Kept, typename First, typename... Rest>
struct Keep<Leaves, Kept, First, Rest...>
    : Keep<Leaves, std::conditional_t<IsLeaf<First> == Leaves, typename Kept::template Append<First>, Kept>, Rest...> {
};

template <bool Leaves, typename... Terms>
typename Keep<Leaves, Elems<>, Terms...>::type keep(Elems<Terms...>);

template <typename... Ordered, typename... Outputs>
typename Visit<Elems<>, Ordered..., Outputs...>::type traverse(Elems<Ordered...>, Elems<Outputs...>);

// A bit for the position of each leaf of one kind.
template <typename... Leaves>
constexpr uint32_t positions(Leaf kind, Elems<Leaves...> /*leaves*/) {
  return ((Leaves::kLeaf == kind ? 1U << Leaves::Pos : 0U) | ... | 0U);
}

template <typename Nodes, typename Function, typename... Arguments>
constexpr Node describe(Bind<Function, Arguments...> /*node*/) {
  Node node{.element_bytes = sizeof(typename Function::ResultType), .scratch_buffers = Function::kScratchBuffers};
  if constexpr (kIs<Function, Vec::CopyOut>) {
    static_assert(!(kIsScalar<Arguments> || ...), "CopyOut takes a tensor: put Vec::Duplicate after a scalar");
    node.kind = NodeKind::copy_out;
  } else {
    static_assert(sizeof...(Arguments) == Function::InputTypes::Size, "a Bind needs one argument for each input");
    if (kIsScalar<Bind<Function, Arguments...>>) return node;
    node.kind = kIs<Function, Vec::CopyIn> ? NodeKind::copy_in : NodeKind::compute;
  }
  (node.add_source(kIsScalar<Arguments> ? -1 : index_in<Resolved<Arguments>>(Nodes{})), ...);
  return node;
}

template <typename... Nodes>
constexpr Plan<sizeof...(Nodes)> plan(Elems<Nodes...> /*nodes*/, int level) {
  static_assert(sizeof...(Nodes) <= kMaxNodes, "a graph may have 256 nodes");
  return Plan<sizeof...(Nodes)>{{describe<Elems<Nodes...>>(Nodes{})...}}.completed(level);
}

}  // namespace aivsim::atvoss
