// Reductions: of each repeat, block or pair of lanes, and of a whole tensor.
#pragma once

#include <cstdint>

#include "isa/ascendc/lowering.h"

namespace AscendC {

enum class ReduceOrder { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace aivsim::ascendc {

// The destination's stride counts the results of one repeat.
constexpr Level reduction_level(Mask mask, bool set_mask, int64_t repeats, int64_t dst_repeat_stride,
                                int64_t src_block_stride, int64_t src_repeat_stride) {
  Level level = Level::masked(mask, set_mask, repeats,
                              AscendC::UnaryRepeatParams(1, src_block_stride, dst_repeat_stride, src_repeat_stride));
  level.repeat_stride_bits = 16;
  return level;
}

// One instruction whose opcode is a reduce_*, a block_* or pair_sum. With a count, the results follow each other.
void reduce_repeats(isa::Opcode opcode, const Local& dst, const Local& src, const Level& level, const Origin& origin,
                    AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE);

// All lanes of the level to dst[0], and the index of a maximum or minimum to dst[1].
void reduce_all(AscendC::ReduceType type, const Local& dst, const Local& src, const Local& temporary,
                const Level& level, bool with_index, const Origin& origin);

// The result of the last ReduceSum with a count.
uint64_t last_sum(const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

#define AIVSIM_STRIDES int64_t dst_repeat_stride, int64_t src_block_stride, int64_t src_repeat_stride
#define AIVSIM_REDUCE(Name, opcode, order)                                                                     \
  reduce_repeats(opcode, dst, src,                                                                             \
                 aivsim::ascendc::reduction_level(mask, SetMask, repeats, dst_repeat_stride, src_block_stride, \
                                                  src_repeat_stride),                                          \
                 aivsim::reg::origin(site, #Name), order)

template <ReduceType Type, typename T, typename U = T, bool SetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, aivsim::ascendc::Mask mask, int64_t repeats,
                  AIVSIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, AIVSIM_CALLER) {
  static_assert(Type != ReduceType::NONE, "ReduceRepeat takes SUM, MAX or MIN");
  AIVSIM_REDUCE(ReduceRepeat, aivsim::reg::to_reduction(Type, aivsim::isa::Opcode::reduce_sum), order);
}

template <ReduceType Type, typename T, typename U = T, bool SetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, aivsim::ascendc::Mask mask, int64_t repeats,
                     AIVSIM_STRIDES, AIVSIM_CALLER) {
  static_assert(Type != ReduceType::NONE, "ReduceDataBlock takes SUM, MAX or MIN");
  AIVSIM_REDUCE(ReduceDataBlock, aivsim::reg::to_reduction(Type, aivsim::isa::Opcode::block_sum),
                ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType Type, typename T, typename U = T, bool SetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, aivsim::ascendc::Mask mask, int64_t repeats,
                    AIVSIM_STRIDES, AIVSIM_CALLER) {
  static_assert(Type == ReduceType::SUM, "ReducePairElem takes only SUM");
  AIVSIM_REDUCE(ReducePairElem, aivsim::isa::Opcode::pair_sum, ReduceOrder::ORDER_ONLY_VALUE);
}

// The older names. Those for blocks and pairs take the repeats before the mask.
#define AIVSIM_WHOLE_REDUCE(Name, opcode)                                                                      \
  template <typename T, bool SetMask = true>                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aivsim::ascendc::Mask mask, int64_t repeats, \
            AIVSIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, AIVSIM_CALLER) {               \
    AIVSIM_REDUCE(Name, aivsim::isa::Opcode::opcode, order);                                                   \
  }
#define AIVSIM_PART_REDUCE(Name, opcode)                                                                       \
  template <typename T, bool SetMask = true>                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, aivsim::ascendc::Mask mask, \
            AIVSIM_STRIDES, AIVSIM_CALLER) {                                                                   \
    AIVSIM_REDUCE(Name, aivsim::isa::Opcode::opcode, ReduceOrder::ORDER_ONLY_VALUE);                           \
  }
AIVSIM_WHOLE_REDUCE(WholeReduceSum, reduce_sum)
AIVSIM_WHOLE_REDUCE(WholeReduceMax, reduce_max)
AIVSIM_WHOLE_REDUCE(WholeReduceMin, reduce_min)
AIVSIM_PART_REDUCE(BlockReduceSum, block_sum)
AIVSIM_PART_REDUCE(BlockReduceMax, block_max)
AIVSIM_PART_REDUCE(BlockReduceMin, block_min)
AIVSIM_PART_REDUCE(PairReduceSum, pair_sum)

template <typename T, bool SetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& temporary, int64_t count,
               AIVSIM_CALLER) {
  reduce_all(ReduceType::SUM, dst, src, temporary, aivsim::ascendc::Level::counted(count, SetMask), false,
             aivsim::reg::origin(site, "ReduceSum"));
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& temporary,
               aivsim::ascendc::Mask mask, int64_t repeats, int64_t src_repeat_stride, AIVSIM_CALLER) {
  reduce_all(ReduceType::SUM, dst, src, temporary,
             aivsim::ascendc::reduction_level(mask, true, repeats, 1, 1, src_repeat_stride), false,
             aivsim::reg::origin(site, "ReduceSum"));
}

#define AIVSIM_EXTREME(Name, type)                                                                                \
  template <typename T>                                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& temporary, int64_t count, \
            bool with_index = false, AIVSIM_CALLER) {                                                             \
    reduce_all(type, dst, src, temporary, aivsim::ascendc::Level::counted(count), with_index,                     \
               aivsim::reg::origin(site, #Name));                                                                 \
  }                                                                                                               \
  template <typename T>                                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& temporary,                \
            aivsim::ascendc::Mask mask, int64_t repeats, int64_t src_repeat_stride, bool with_index = false,      \
            AIVSIM_CALLER) {                                                                                      \
    reduce_all(type, dst, src, temporary,                                                                         \
               aivsim::ascendc::reduction_level(mask, true, repeats, 1, 1, src_repeat_stride), with_index,        \
               aivsim::reg::origin(site, #Name));                                                                 \
  }
AIVSIM_EXTREME(ReduceMax, ReduceType::MAX)
AIVSIM_EXTREME(ReduceMin, ReduceType::MIN)

#undef AIVSIM_STRIDES
#undef AIVSIM_REDUCE
#undef AIVSIM_WHOLE_REDUCE
#undef AIVSIM_PART_REDUCE
#undef AIVSIM_EXTREME

template <typename T>
T GetReduceRepeatSumSpr(AIVSIM_CALLER) {
  return aivsim::isa::from_bits<T>(aivsim::ascendc::last_sum(aivsim::reg::origin(site, "GetReduceRepeatSumSpr")));
}

template <typename T>
T GetAccVal(AIVSIM_CALLER) {
  return GetReduceRepeatSumSpr<T>(site);
}

}  // namespace AscendC
