// The softmax of each row of a matrix, and its relatives. A row's sum or maximum fills a block.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/elementwise.h"
#include "isa/ascendc/library/tilings.h"

namespace AscendC {

// Rows and columns with their padding, and without.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

// The shape, which piece of the rows this is (from 1), into how many segments a piece is cut, and the shift's strength.
struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
  float alpha = 0.9375;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0, oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

}  // namespace AscendC

namespace aivsim::ascendc::library {

// What every call of the family is given, besides its tensors.
class SoftmaxCall {
 public:
  // The shape is the first that is not empty of `given`, the configuration's, the source tensor's and the tiling's.
  SoftmaxCall(const AscendC::SoftMaxShapeInfo& given, const AscendC::SoftmaxConfig& config,
              const AscendC::ShapeInfo& tensor, const SoftMaxTiling& tiling, bool fractal_format, isa::ElementType type,
              const Scratch& scratch, const Origin& origin);

  // `sums` and `maxima` may be null. The logarithm is to base 10.
  void softmax(const Local& dst, const Local* sums, const Local* maxima, const Local& src, bool logarithm) const;
  void softmax_from_statistics(const Local& dst, const Local& sums, const Local& maxima, const Local& src) const;
  // exp(src - maximum), undivided. With `update`, the maximum and the sum take in those of earlier columns, and
  // `corrections` gets the factors for what was computed from those.
  struct Running {
    Local sums, maxima, corrections, earlier_sums, earlier_maxima;
  };
  // Before that, each segment of a row may be shifted by how far its mean is from the row's running mean.
  struct Shift {
    Local means, earlier_means;
    AscendC::SoftMaxParams params;
  };
  void flash(const Local& dst, const Local& src, const Running& running, bool update,
             const Shift* shift = nullptr) const;
  // With `sums_only`, the sum of gradient * src; otherwise (gradient - that sum) * src.
  void gradient(const Local& dst, const Local& gradient, const Local& src, bool sums_only) const;
  // Fills the rows whose maximum has the bits `from`. Returns whether there were any.
  bool replace_rows(const Local& matrix, const Local& maxima, bool dense_maxima, uint32_t from, uint64_t to) const;

 private:
  AscendC::SoftMaxShapeInfo shape_;
  Scratch scratch_;
  Origin origin_;
};

// The flash softmax and the gradient need spare blocks.
ScratchBytes softmax_scratch(int64_t rows, int64_t columns, uint32_t element_bytes, bool spare_blocks);

}  // namespace aivsim::ascendc::library

namespace AscendC {

// The forms with and without a temporary. `flag` is a parameter, with its comma, that precedes the shape.
#define AIVSIM_SOFTMAX_FORM(head, Name, parameters, scratch, flag, fractal, config, work)     \
  template <AIVSIM_LIST head>                                                                 \
  void Name(const LocalTensor<T>& dst, AIVSIM_LIST parameters, const SoftMaxTiling& tiling,   \
            AIVSIM_LIST flag const SoftMaxShapeInfo& shape = {}, AIVSIM_CALLER) {             \
    aivsim::ascendc::library::SoftmaxCall(shape, config, src.GetShapeInfo(), tiling, fractal, \
                                          aivsim::isa::element_type_of<T>(), scratch,         \
                                          aivsim::reg::origin(site, #Name))                   \
        .work;                                                                                \
  }
#define AIVSIM_SOFTMAX(head, Name, parameters, ...)                                                           \
  AIVSIM_SOFTMAX_FORM(head, Name, (AIVSIM_LIST parameters, const LocalTensor<uint8_t>& temporary), temporary, \
                      __VA_ARGS__)                                                                            \
  AIVSIM_SOFTMAX_FORM(head, Name, parameters, {}, __VA_ARGS__)
#define AIVSIM_OPTIONS                                                     \
  bool ReuseSource = false, bool BasicBlock = false, bool Fractal = false, \
       const SoftmaxConfig &Config = SOFTMAX_DEFAULT_CFG, typename U
#define AIVSIM_STATISTICS const LocalTensor<U>&sums, const LocalTensor<U>&maxima, const LocalTensor<T>&src

AIVSIM_SOFTMAX((typename T, AIVSIM_OPTIONS), SoftMax, (AIVSIM_STATISTICS), (), Fractal, Config,
               softmax(dst, aivsim::ascendc::view_of(sums), aivsim::ascendc::view_of(maxima), src, false))
AIVSIM_SOFTMAX((typename T, bool ReuseSource = false, bool BasicBlock = false,
                const SoftmaxConfig& Config = SOFTMAX_DEFAULT_CFG),
               SoftMax, (const LocalTensor<T>& src), (), false, Config, softmax(dst, nullptr, nullptr, src, false))
AIVSIM_SOFTMAX((typename T, bool ReuseSource = false, bool Fractal = false, typename U), LogSoftMax,
               (AIVSIM_STATISTICS), (), Fractal, {},
               softmax(dst, aivsim::ascendc::view_of(sums), aivsim::ascendc::view_of(maxima), src, true))
AIVSIM_SOFTMAX((typename T, AIVSIM_OPTIONS), SimpleSoftMax, (AIVSIM_STATISTICS), (), Fractal, Config,
               softmax_from_statistics(dst, sums, maxima, src))
AIVSIM_SOFTMAX((typename T, bool Update = false, AIVSIM_OPTIONS), SoftmaxFlashV2,
               (AIVSIM_STATISTICS, const LocalTensor<T>& corrections, const LocalTensor<U>& earlier_sums,
                const LocalTensor<U>& earlier_maxima),
               (), Fractal, Config, flash(dst, src, {sums, maxima, corrections, earlier_sums, earlier_maxima}, Update))
AIVSIM_SOFTMAX((typename T, bool ReuseSource = false, bool Fractal = false), SoftmaxGrad,
               (const LocalTensor<T>& gradient, const LocalTensor<T>& src), (bool sums_only = false, ), Fractal, {},
               gradient(dst, gradient, src, sums_only))
AIVSIM_SOFTMAX((typename T, bool BasicBlock = false, bool Fractal = false), SoftmaxGradFront,
               (const LocalTensor<T>& gradient, const LocalTensor<T>& src), (), Fractal, {},
               gradient(dst, gradient, src, true))

AIVSIM_COMPOSITE((typename T, typename U, bool Update = false, bool ReuseSource = false, bool BasicBlock = false,
                  bool Fractal = false, const SoftmaxConfig& Config = SOFTMAX_DEFAULT_CFG),
                 SoftmaxFlashV3,
                 (const LocalTensor<T>& dst, const LocalTensor<U>& means, AIVSIM_STATISTICS,
                  const LocalTensor<T>& corrections, const LocalTensor<U>& earlier_means,
                  const LocalTensor<U>& earlier_sums, const LocalTensor<U>& earlier_maxima),
                 (const SoftMaxTiling& tiling, const SoftMaxParams& params),
                 const SoftmaxCall::Shift shift{means, earlier_means, params};
                 SoftmaxCall({params.srcM, params.srcK, params.oriSrcM, params.oriSrcK}, Config, src.GetShapeInfo(),
                             tiling, Fractal, aivsim::isa::element_type_of<T>(), scratch, call)
                     .flash(dst, src, {sums, maxima, corrections, earlier_sums, earlier_maxima}, Update, &shift))

#undef AIVSIM_SOFTMAX_FORM
#undef AIVSIM_SOFTMAX
#undef AIVSIM_OPTIONS
#undef AIVSIM_STATISTICS

template <typename T, typename U, bool Fractal = false, uint8_t DenseMaxima = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& matrix, const LocalTensor<U>& maxima, uint32_t from,
                      std::type_identity_t<T> to, const SoftMaxShapeInfo& shape, AIVSIM_CALLER) {
  return aivsim::ascendc::library::SoftmaxCall(shape, {}, matrix.GetShapeInfo(), {}, Fractal,
                                               aivsim::isa::element_type_of<T>(), {},
                                               aivsim::reg::origin(site, "AdjustSoftMaxRes"))
      .replace_rows(matrix, maxima, DenseMaxima != 0, from, aivsim::isa::to_bits(to));
}

}  // namespace AscendC
