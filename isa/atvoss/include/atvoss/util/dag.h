#pragma once

#include <cstdint>

#include "isa/atvoss/graph.h"

namespace Ops::Base {

enum class MemLevel : uint8_t { LEVEL_0, LEVEL_1, LEVEL_2 };

// LEVEL_0 leaves the choice to the graph.
template <MemLevel Level = MemLevel::LEVEL_0, bool ReuseIn = false>
struct MemOptCfg {
  static_assert(!ReuseIn, "MemOptCfg's ReuseIn belongs to the broadcast schedule, which is not simulated");
  static constexpr MemLevel kLevel = Level;
};

template <typename Outputs, typename Order = void, typename Config = MemOptCfg<>>
struct DAGSch {
 private:
  using Terms =
      decltype(aivsim::atvoss::traverse(std::conditional_t<std::is_void_v<Order>, Elems<>, Order>{}, Outputs{}));

 public:
  using FunList = decltype(aivsim::atvoss::keep<false>(Terms{}));
  using Leaves = decltype(aivsim::atvoss::keep<true>(Terms{}));
  static constexpr auto kPlan = aivsim::atvoss::plan(FunList{}, static_cast<int>(Config::kLevel));
  static constexpr uint32_t kInputs = positions(aivsim::atvoss::Leaf::input, Leaves{});
  static constexpr uint32_t kOutputs = positions(aivsim::atvoss::Leaf::output, Leaves{});

  static constexpr uint32_t InputSize = __builtin_popcount(kInputs), OutputSize = __builtin_popcount(kOutputs);
  static constexpr uint32_t VarSize = __builtin_popcount(positions(aivsim::atvoss::Leaf::variable, Leaves{}));
  static constexpr MemLevel BufLevel = static_cast<MemLevel>(kPlan.level);
  static constexpr uint32_t BufferNum = kPlan.buffers.total();
  static constexpr uint32_t Mte2Num = kPlan.buffers.inputs, Mte3Num = kPlan.buffers.outputs;
  static constexpr uint32_t MaxDtypeBytes = kPlan.widest_bytes, MinDtypeBytes = kPlan.narrowest_bytes;

  static_assert(BufferNum <= aivsim::isa::kMutexIds, "the graph needs more than 32 buffers");
};

}  // namespace Ops::Base

namespace aivsim::atvoss {

// The same graph without second buffers, so that a tile's copies wait for its neighbours' work.
template <typename Dag>
struct SingleBuffered : Dag {
  static constexpr uint32_t BufferNum = Dag::kPlan.buffers.single();
};

}  // namespace aivsim::atvoss
