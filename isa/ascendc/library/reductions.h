// Reductions of a matrix along one axis, and running sums.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/scratch.h"

namespace AscendC {

// A marks the axis that stays and R the one that is reduced.
enum class ReducePattern : uint32_t { AR, RA };

namespace Pattern::Reduce {
struct AR {
  static constexpr ReducePattern value = ReducePattern::AR;
};
struct RA {
  static constexpr ReducePattern value = ReducePattern::RA;
};
}  // namespace Pattern::Reduce

// `outter` rows of `inner` elements, of which `n` count.
struct SumParams {
  uint32_t outter = 1, inner = 0, n = 0;
};
struct MeanParams {
  uint32_t outter = 1, inner = 0, n = 0;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};
struct CumSumInfo {
  uint32_t outter = 0, inner = 0;
};

}  // namespace AscendC

namespace aivsim::ascendc::library {

enum class Reduction : uint8_t { sum, mean, max, min, any, all };

// The A2 takes rows that are padded to blocks, and the 950 rows that follow each other without a gap.
void reduce_matrix(Reduction reduction, AscendC::ReducePattern pattern, const Local& dst, const Local& src,
                   const uint32_t* shape, bool padded, bool reuse_source, const Scratch& scratch, const Origin& origin);
// `reduction` is sum or mean, and is computed in `accumulator`.
void sum_rows(Reduction reduction, const Local& dst, const Local& src, isa::ElementType accumulator,
              const AscendC::SumParams& shape, const Scratch& scratch, const Origin& origin);
void running_sum(const AscendC::CumSumConfig& config, const Local& dst, const Local& last_row, const Local& src,
                 const AscendC::CumSumInfo& shape, const Scratch& scratch, const Origin& origin);

ScratchBytes reduction_scratch(AscendC::ReducePattern pattern, int64_t rows, int64_t columns, uint32_t element_bytes);
uint32_t widened_mean_scratch(int64_t columns);
ScratchBytes running_sum_scratch(bool last_axis, int64_t rows, int64_t columns);

}  // namespace aivsim::ascendc::library

namespace AscendC {

#define AIVSIM_REDUCTION(Name, reduction)                                                                              \
  template <typename T, typename Axes, bool ReuseSource = false>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary,               \
            const uint32_t* shape, bool padded, AIVSIM_CALLER) {                                                       \
    reduce_matrix(aivsim::ascendc::library::Reduction::reduction, Axes::value, dst, src, shape, padded, ReuseSource,   \
                  temporary, aivsim::reg::origin(site, #Name));                                                        \
  }                                                                                                                    \
  template <typename T, typename Axes, bool ReuseSource = false>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded, AIVSIM_CALLER) { \
    reduce_matrix(aivsim::ascendc::library::Reduction::reduction, Axes::value, dst, src, shape, padded, ReuseSource,   \
                  {}, aivsim::reg::origin(site, #Name));                                                               \
  }
AIVSIM_REDUCTION(ReduceSum, sum)
AIVSIM_REDUCTION(ReduceMean, mean)
AIVSIM_REDUCTION(ReduceMax, max)
AIVSIM_REDUCTION(ReduceMin, min)
AIVSIM_REDUCTION(ReduceAny, any)
AIVSIM_REDUCTION(ReduceAll, all)
#undef AIVSIM_REDUCTION

#define AIVSIM_ROW_SUM(Name, reduction, Accumulator, ...)                                                           \
  template <typename T, __VA_ARGS__>                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aivsim::ascendc::library::Scratch temporary,      \
            const Name##Params& params, AIVSIM_CALLER) {                                                            \
    sum_rows(aivsim::ascendc::library::Reduction::reduction, dst, src, aivsim::isa::element_type_of<Accumulator>(), \
             {params.outter, params.inner, params.n}, temporary, aivsim::reg::origin(site, #Name));                 \
  }                                                                                                                 \
  template <typename T, __VA_ARGS__>                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Name##Params& params, AIVSIM_CALLER) {      \
    sum_rows(aivsim::ascendc::library::Reduction::reduction, dst, src, aivsim::isa::element_type_of<Accumulator>(), \
             {params.outter, params.inner, params.n}, {}, aivsim::reg::origin(site, #Name));                        \
  }
AIVSIM_ROW_SUM(Sum, sum, T, int32_t Axis = -1, bool ReuseSource = false, bool BasicBlock = false)
AIVSIM_ROW_SUM(Mean, mean, Wide, typename Wide = T, bool ReuseSource = false, bool BasicBlock = false,
               int32_t Axis = -1)
#undef AIVSIM_ROW_SUM

template <typename T, const CumSumConfig& Config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,
            aivsim::ascendc::library::Scratch temporary, const CumSumInfo& shape, AIVSIM_CALLER) {
  running_sum(Config, dst, last_row, src, shape, temporary, aivsim::reg::origin(site, "CumSum"));
}

template <typename T, const CumSumConfig& Config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,
            const CumSumInfo& shape, AIVSIM_CALLER) {
  CumSum<T, Config>(dst, last_row, src, {}, shape, site);
}

}  // namespace AscendC
