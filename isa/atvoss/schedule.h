// What the three elementwise schedules share: giving each node its typed operands.
#pragma once

#include <type_traits>
#include <utility>

#include "atvoss/util/dag.h"
#include "isa/atvoss/tiles.h"

namespace aivsim::atvoss {

// A node's argument as the type T that its function declares: a tensor of T, or one T.
template <typename Nodes, typename Term, typename T>
auto operand(const Tile& tile) {
  if constexpr (!IsLeaf<Term>) {
    const uint64_t result = tile.results[index_in<Term>(Nodes{})];
    if constexpr (kIsScalar<Term>) {
      return static_cast<T>(isa::from_bits<typename Term::Fun::ResultType>(result));
    } else {
      return AscendC::LocalTensor<T>(AscendC::TPosition::VECCALC, result, tile.buffer_bytes / sizeof(T));
    }
  } else if constexpr (Term::kLeaf == Leaf::constant) {
    return static_cast<T>(Term::value);
  } else if constexpr (Term::kLeaf == Leaf::variable) {
    return static_cast<T>(isa::from_bits<typename Term::DType>(tile.operands.variables[Term::Pos]));
  } else {
    uint8_t* const base = (Term::kLeaf == Leaf::input ? tile.operands.inputs : tile.operands.outputs)[Term::Pos];
    constexpr int64_t kPerElement = std::is_same_v<typename Term::DType, Ops::Base::uint1_t> ? 8 : 1;
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(base) + tile.first / kPerElement);
    if constexpr (Term::kScalar) {
      return tensor.GetValue(0, tile.site);
    } else {
      return tensor;
    }
  }
}

// Kernels' own functions take their operands by non-const reference, and no line.
template <typename Function, typename... Values>
void construct(isa::Site site, Values&&... values) {
  if constexpr (std::is_constructible_v<Function, Values&..., isa::Site>) {
    [[maybe_unused]] const Function work(values..., site);
  } else {
    [[maybe_unused]] const Function work(values...);
  }
}

template <typename Nodes, typename Term, typename Declared = typename Term::Fun::InputTypes>
struct Step;

template <typename Nodes, typename Function, typename... Arguments, typename... Declared>
struct Step<Nodes, Bind<Function, Arguments...>, Elems<Declared...>> {
  using Self = Bind<Function, Arguments...>;
  using Result = typename Function::ResultType;

  static void run(Tile& tile) {
    uint64_t count = tile.count;
    if constexpr (kIs<Function, Vec::CopyIn> || kIs<Function, Vec::CopyOut>) {
      using Global = typename Elems<Arguments...>::template At<0>;
      if (std::is_same_v<typename Global::DType, Ops::Base::uint1_t>) count = (count + 7) / 8;
    }
    if constexpr (kIs<Function, Vec::CopyOut>) {
      construct<Function>(tile.site, operand<Nodes, Resolved<Arguments>, Result>(tile)..., count);
    } else if constexpr (!kIsScalar<Self>) {
      construct<Function>(tile.site, operand<Nodes, Self, Result>(tile),
                          operand<Nodes, Resolved<Arguments>, Declared>(tile)..., count);
    } else if constexpr (kIs<Function, Vec::CopyIn>) {
      tile.results[index_in<Self>(Nodes{})] = isa::to_bits(operand<Nodes, Arguments..., Result>(tile));
    } else {
      Result result{};
      construct<Function>(tile.site, result, operand<Nodes, Resolved<Arguments>, Declared>(tile)..., count);
      tile.results[index_in<Self>(Nodes{})] = isa::to_bits(result);
    }
  }
};

template <typename Nodes>
struct Steps;
template <typename... Nodes>
struct Steps<Elems<Nodes...>> {
  static constexpr Program::Step kAll[] = {&Step<Elems<Nodes...>, Nodes>::run...};
};

template <typename Dag>
class Schedule {
 public:
  // One address for each input of the graph, then one for each output, in the order of their positions.
  template <typename... Addresses>
  void Init(Addresses... addresses) {
    static_assert(sizeof...(Addresses) == Dag::InputSize + Dag::OutputSize,
                  "Init takes one address for each input and each output of the graph");
    uint8_t* const given[] = {reinterpret_cast<uint8_t*>(addresses)...};
    int next = 0;
    for (int position = 0; position < kMaxInputs; ++position) {
      if ((Dag::kInputs >> position & 1) != 0) operands_.inputs[position] = given[next++];
    }
    for (int position = 0; position < kMaxOutputs; ++position) {
      if ((Dag::kOutputs >> position & 1) != 0) operands_.outputs[position] = given[next++];
    }
  }

  template <typename T, int Index>
  void SetVar(T value) {
    for_each_variable([&]<typename Variable>(Variable) {
      if constexpr (Variable::Pos == Index) {
        operands_.variables[Index] = isa::to_bits(static_cast<typename Variable::DType>(value));
      }
    });
  }

  void Process(AIVSIM_CALLER) {
    using Nodes = typename Dag::FunList;
    const Program program{Nodes::Size, Dag::kPlan.nodes, Steps<Nodes>::kAll, Dag::kPlan.buffers, Buffers::of<Dag>()};
    run_tiles(program, tiling_, pool_, operands_, site);
  }

 protected:
  template <typename Tiling>
  Schedule(const Tiling& tiling, isa::Site site)
      : tiling_(tiling_on_core({tiling.dim0, tiling.coreNum, tiling.ubFormer}, Buffers::of<Dag>(), site)) {}
  Schedule(const Ops::Base::EleBaseTilingData& tiling, isa::Site site)
      : tiling_(tiling.ubFormer > 0
                    ? tiling
                    : tiling_on_core({tiling.dim0, tiling.coreNum, tiling.ubFormer}, Buffers::of<Dag>(), site)) {}

  void take_pool_from(AscendC::TPipe& pipe, isa::Site site) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> pool;
    pipe.InitBuffer(pool, int64_t{tiling_.ubFormer} * Dag::MaxDtypeBytes * Dag::BufferNum, site);
    pool_ = isa::block_context().ub_offset((isa::UbAddress)pool.template Get<uint8_t>().GetPhyAddr());
  }

  // The variables lie in the order of their positions, without padding.
  template <size_t Size>
  void read_variables(const char (&packed)[Size]) {
    constexpr auto kSizes = variable_sizes(typename Dag::Leaves{});
    static_assert(kSizes.total <= Size, "the graph's variables do not fit in the tiling's scalarData");
    for (size_t position = 0, offset = 0; position < kMaxVariables; offset += kSizes.bytes[position++]) {
      __builtin_memcpy(&operands_.variables[position], packed + offset, kSizes.bytes[position]);
    }
  }

 private:
  struct VariableSizes {
    size_t bytes[kMaxVariables] = {}, total = 0;
  };

  template <typename... Leaves>
  static constexpr VariableSizes variable_sizes(Elems<Leaves...> /*leaves*/) {
    VariableSizes sizes;
    ((Leaves::kLeaf == Leaf::variable ? sizes.bytes[Leaves::Pos] = sizeof(typename Leaves::DType) : 0), ...);
    for (const size_t bytes : sizes.bytes) sizes.total += bytes;
    return sizes;
  }

  template <typename Act>
  static void for_each_variable(Act act) {
    const auto visit = [&]<typename Term>(Term term) {
      if constexpr (Term::kLeaf == Leaf::variable) act(term);
    };
    [&]<typename... Leaves>(Elems<Leaves...>) { (visit(Leaves{}), ...); }(typename Dag::Leaves{});
  }

  Ops::Base::EleBaseTilingData tiling_;
  uint32_t pool_ = 0;
  Operands operands_;
};

}  // namespace aivsim::atvoss
