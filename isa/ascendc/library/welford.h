// Welford's running mean and variance: a long row is taken in pieces, each column of which keeps a mean and a sum of
// squared deviations; the columns are joined at the end.
#pragma once

#include <cstdint>

#include "isa/ascendc/library/scratch.h"

namespace AscendC {

// With isInplace, the columns past abComputeLength get their earlier values.
struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;
// rnLength is 1, and nRec is 1 / the number of pieces so far.
struct WelfordUpdateParam {
  uint32_t rnLength = 0, abLength = 0, abComputeLength = 0;
  float nRec = 0;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;
// rnLength pieces of abLength columns. If the last was short, the first headCountLength columns have had headCount
// elements, and the others tailCount. abRec is 1 / abLength, and rRec 1 / the number of all elements.
struct WelfordFinalizePara {
  uint32_t rnLength = 0, abLength = 0, headCount = 0, headCountLength = 0, tailCount = 0, tailCountLength = 0;
  float abRec = 0, rRec = 0, rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace aivsim::ascendc::library {

struct Moments {
  Local mean, squares;
};

void update_moments(const Moments& dst, const Moments& earlier, const Local& src, bool keeps_rest,
                    const AscendC::WelfordUpdateParam& params, const Scratch& scratch, const Origin& origin);
// `counts` may be null. The first elements of `dst` get the mean and the variance.
void join_moments(const Moments& dst, const Moments& columns, const Local* counts, bool corrected,
                  const AscendC::WelfordFinalizePara& params, const Scratch& scratch, const Origin& origin);

ScratchBytes update_moments_scratch(int64_t columns, uint32_t element_bytes);
uint32_t join_moments_scratch(int64_t columns);

}  // namespace aivsim::ascendc::library

namespace AscendC {

#define AIVSIM_MOMENTS                                                                                      \
  const LocalTensor<float>&means, const LocalTensor<float>&squares, const LocalTensor<float>&earlier_means, \
      const LocalTensor<float>&earlier_squares

AIVSIM_COMPOSITE((typename T, typename U = float, bool ReuseSource = false,
                  WelfordUpdateConfig Config = WFUPDATE_DEFAULT_CFG),
                 WelfordUpdate, (AIVSIM_MOMENTS, const LocalTensor<T>& src), (const WelfordUpdateParam& params),
                 update_moments({means, squares}, {earlier_means, earlier_squares}, src, Config.isInplace, params,
                                scratch, call))

#define AIVSIM_FINALIZE(counts, ...)                                                                                   \
  AIVSIM_COMPOSITE((bool ReuseSource = false, WelfordFinalizeConfig Config = WFFINALIZE_DEFAULT_CFG), WelfordFinalize, \
                   (__VA_ARGS__), (const WelfordFinalizePara& params),                                                 \
                   join_moments({means, squares}, {earlier_means, earlier_squares}, counts, Config.isCorrection,       \
                                params, scratch, call))
AIVSIM_FINALIZE(nullptr, AIVSIM_MOMENTS)
AIVSIM_FINALIZE(view_of(counts), AIVSIM_MOMENTS, const LocalTensor<int32_t>& counts)

#undef AIVSIM_MOMENTS
#undef AIVSIM_FINALIZE

}  // namespace AscendC
