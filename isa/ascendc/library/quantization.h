// Between floats and small integers, with a scale and an offset for the tensor, for each column (channel), for each row
// (token) or for each group of rows or columns.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/scratch.h"

namespace AscendC {

// Counts that are not 0 take the place of the call's.
struct AscendQuantConfig {
  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

// In the first mode, one row that is a multiple of calCount is taken as rows of that length.
enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
// m rows of n elements, of which calCount count.
struct DequantParams {
  uint32_t m = 0, n = 0, calCount = 0;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
// A group is of rows if kDim is 0, and of columns if it is 1.
struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  QuantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
struct QuantizeParams {
  uint32_t m = 0, n = 0, groupSize = 0;
};
using AntiQuantizeConfig = DequantizeConfig;
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

}  // namespace AscendC

namespace aivsim::ascendc::library {

enum class Quantization : uint8_t {
  quantize,     // src * scale + offset
  dequantize,   // src * scale
  antiquantize  // (src + offset) * scale
};

// A scale or an offset: a number, a tensor or neither. A tensor of bytes is a call's temporary space instead.
class Factor {
 public:
  Factor() = default;
  template <typename Number>
    requires std::is_convertible_v<Number, double>
  Factor(const Number& given) : number(static_cast<double>(given)), kind_(Kind::number) {}
  template <typename T>
    requires(sizeof(T) > 1)
  Factor(const AscendC::LocalTensor<T>& given)
      : tensor(static_cast<const Local&>(given)), shape(given.GetShapeInfo()), kind_(Kind::tensor) {}

  bool is_absent() const { return kind_ == Kind::absent; }
  bool is_tensor() const { return kind_ == Kind::tensor; }

  double number = 0;
  Local tensor;
  AscendC::ShapeInfo shape;

 private:
  enum class Kind : uint8_t { absent, number, tensor };

  Kind kind_ = Kind::absent;
};

// Factors that are tensors repeat after `channels` elements.
void quantize(const AscendC::AscendQuantConfig& config, const Local& dst, const Local& src, const Factor& scale,
              const Factor& offset, int64_t channels, int64_t count, const Scratch& scratch, const Origin& origin);
void dequantize(AscendC::DeQuantMode mode, const Local& dst, const Local& src, const Factor& scale,
                const AscendC::DequantParams& shape, const Scratch& scratch, const Origin& origin);
// Groups divide an axis of `k` elements: the rows, or if `transposed` the columns.
void antiquantize(bool transposed, const Local& dst, const Local& src, const Factor& scale, const Factor& offset,
                  int64_t k, const AscendC::AntiQuantShapeInfo& shapes, const Scratch& scratch, const Origin& origin);
// The 950's uniform versions of the three.
void rescale(Quantization kind, const AscendC::QuantizeConfig& config, const Local& dst, const Local& src,
             const Factor& scale, const Factor& offset, const AscendC::QuantizeParams& shape, const Origin& origin);

ScratchBytes quantization_scratch(int64_t rows, int64_t columns);

}  // namespace aivsim::ascendc::library

namespace AscendC {

#define AIVSIM_FACTOR const aivsim::ascendc::library::Factor&
#define AIVSIM_ENDS(Dst, Src) const LocalTensor<Dst>&dst, const LocalTensor<Src>&src

// The further arguments are the parameters that follow the factors.
#define AIVSIM_QUANT(channels, count, ...)                                                                      \
  AIVSIM_COMPOSITE((typename T, bool ReuseSource = false, AscendQuantConfig Config = ASCEND_QUANT_DEFAULT_CFG), \
                   AscendQuant, (AIVSIM_ENDS(int8_t, T)),                                                       \
                   (AIVSIM_FACTOR scale, AIVSIM_FACTOR offset __VA_OPT__(, ) __VA_ARGS__),                      \
                   quantize(Config, dst, src, scale, offset, channels, count, scratch, call))
AIVSIM_QUANT(scale.tensor.size(), src.GetSize())
AIVSIM_QUANT(scale.tensor.size(), count, int64_t count)
AIVSIM_QUANT(channels, count, int64_t channels, int64_t count)
AIVSIM_QUANT(channels, count, int64_t channels, int64_t /*offsets*/, int64_t count)

AIVSIM_COMPOSITE((typename T, typename Scale = void, DeQuantMode Mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW),
                 AscendDequant, (AIVSIM_ENDS(T, int32_t), AIVSIM_FACTOR scale), (const DequantParams& shape),
                 dequantize(Mode, dst, src, scale, shape, scratch, call))

AIVSIM_COMPOSITE((typename U, typename T, bool Transposed), AscendAntiQuant,
                 (AIVSIM_ENDS(T, U), AIVSIM_FACTOR offset, AIVSIM_FACTOR scale),
                 (int64_t k, const AntiQuantShapeInfo& shapes = {}),
                 antiquantize(Transposed, dst, src, scale, offset, k, shapes, scratch, call))
AIVSIM_COMPOSITE_FORM((typename U, typename T, bool Transposed), AscendAntiQuant,
                      (AIVSIM_ENDS(T, U), AIVSIM_FACTOR scale, AIVSIM_TEMPORARY, int64_t k,
                       const AntiQuantShapeInfo& shapes = {}),
                      temporary, antiquantize(Transposed, dst, src, scale, {}, k, shapes, scratch, call))

AIVSIM_COMPOSITE((QuantizeConfig Config, typename T, typename U), Quantize, (AIVSIM_ENDS(T, U)),
                 (AIVSIM_FACTOR scale, AIVSIM_FACTOR offset, const QuantizeParams& shape),
                 rescale(Quantization::quantize, Config, dst, src, scale, offset, shape, call))

#define AIVSIM_INVERSE(Name, kind)                                                                                   \
  AIVSIM_COMPOSITE((DequantizeConfig Config, typename T, typename U), Name,                                          \
                   (AIVSIM_ENDS(T, U), AIVSIM_FACTOR scale, AIVSIM_FACTOR offset), (const QuantizeParams& shape),    \
                   rescale(Quantization::kind, {Config.policy, Config.hasOffset, RoundMode::CAST_RINT, Config.kDim}, \
                           dst, src, scale, offset, shape, call))
AIVSIM_INVERSE(Dequantize, dequantize)
AIVSIM_INVERSE(AntiQuantize, antiquantize)

#undef AIVSIM_FACTOR
#undef AIVSIM_ENDS
#undef AIVSIM_QUANT
#undef AIVSIM_INVERSE

}  // namespace AscendC
