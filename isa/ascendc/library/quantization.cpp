// How each quantisation call states its matrix and its factors.
#include "isa/ascendc/library/quantization.h"

#include <initializer_list>

#include "isa/ascendc/library/rescaling.h"

namespace aivsim::ascendc::library {

using AscendC::QuantizePolicy;
using isa::ElementType;
using isa::FindingKind;

namespace {

int64_t exact_quotient(int64_t total, const char* total_name, int64_t part, const char* part_name,
                       const Origin& origin) {
  if (part > 0 && total % part == 0) return total / part;
  stop(FindingKind::bounds, origin, "%s is %lld, which is not a multiple of %s, %lld", total_name,
       static_cast<long long>(total), part_name, static_cast<long long>(part));
}

// From the call's shapes, or else from a factor's own, or else from the scale's size.
int64_t groups_along_k(bool transposed, const Factor& scale, const Factor& offset,
                       const AscendC::AntiQuantShapeInfo& shapes, int64_t other_axis) {
  const size_t axis = transposed ? 1 : 0;
  for (const uint32_t groups :
       {transposed ? shapes.scaleWidth : shapes.scaleHeight, transposed ? shapes.offsetWidth : shapes.offsetHeight}) {
    if (groups != 0) return groups;
  }
  for (const Factor* factor : {&scale, &offset}) {
    if (factor->shape.shapeDim == 2) return factor->shape.shape[axis];
  }
  return scale.is_tensor() && other_axis > 0 ? scale.tensor.size() / other_axis : 1;
}

Extent sharing_of(const AscendC::QuantizeConfig& config, const AscendC::QuantizeParams& shape, const Origin& origin) {
  constexpr uint32_t kGroupMultiple = 32;
  switch (config.policy) {
    case QuantizePolicy::PER_TENSOR: return {shape.m, shape.n};
    case QuantizePolicy::PER_CHANNEL: return {shape.m, 1};
    case QuantizePolicy::PER_TOKEN: return {1, shape.n};
    case QuantizePolicy::PER_GROUP: break;
  }
  if (shape.groupSize == 0 || shape.groupSize % kGroupMultiple != 0 || (config.kDim != 0 && config.kDim != 1)) {
    stop(FindingKind::unsupported, origin,
         "groupSize is %u and kDim %d, but the first must be a positive multiple of %u, and the second 0 or 1",
         shape.groupSize, config.kDim, kGroupMultiple);
  }
  return config.kDim == 0 ? Extent{shape.groupSize, 1} : Extent{1, shape.groupSize};
}

}  // namespace

void quantize(const AscendC::AscendQuantConfig& config, const Local& dst, const Local& src, const Factor& scale,
              const Factor& offset, int64_t channels, int64_t count, const Scratch& scratch, const Origin& origin) {
  if (config.calcCount != 0) count = config.calcCount;
  if (config.scaleCount != 0) channels = config.scaleCount;
  if (count == 0) return;
  if (!scale.is_tensor()) channels = count;
  const Extent extent{exact_quotient(count, "the count", channels, "the number of scales", origin), channels};
  const ElementType work = src.type == ElementType::bfloat16 ? ElementType::float32 : ElementType::float16;
  Rescaling{.kind = Quantization::quantize, .scale = scale, .offset = offset, .extent = extent, .work = work}.run(
      dst, src, scratch, origin);
}

void dequantize(AscendC::DeQuantMode mode, const Local& dst, const Local& src, const Factor& scale,
                const AscendC::DequantParams& shape, const Scratch& scratch, const Origin& origin) {
  const int64_t used = shape.calCount;
  const bool folds = mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && used > 0 &&
                     used * bytes(dst.type) % isa::kBlockBytes == 0 && shape.n % used == 0;
  const Extent extent = folds ? Extent{shape.n / used, used} : Extent{shape.m, shape.n};
  Rescaling{Quantization::dequantize, scale, {}, extent, used}.run(dst, src, scratch, origin);
}

void antiquantize(bool transposed, const Local& dst, const Local& src, const Factor& scale, const Factor& offset,
                  int64_t k, const AscendC::AntiQuantShapeInfo& shapes, const Scratch& scratch, const Origin& origin) {
  const int64_t other_axis = exact_quotient(src.size(), "the source's size", k, "k", origin);
  const int64_t group = exact_quotient(k, "k", groups_along_k(transposed, scale, offset, shapes, other_axis),
                                       "the number of groups", origin);
  Rescaling{.kind = Quantization::antiquantize,
            .scale = scale,
            .offset = offset,
            .extent = transposed ? Extent{other_axis, k} : Extent{k, other_axis},
            .shared = transposed ? Extent{1, group} : Extent{group, 1},
            .work = dst.type == ElementType::float16 ? dst.type : ElementType::float32}
      .run(dst, src, scratch, origin);
}

void rescale(Quantization kind, const AscendC::QuantizeConfig& config, const Local& dst, const Local& src,
             const Factor& scale, const Factor& offset, const AscendC::QuantizeParams& shape, const Origin& origin) {
  require_950("this function", origin);
  if (kind == Quantization::dequantize && config.hasOffset) {
    stop(FindingKind::unsupported, origin, "hasOffset must be false");
  }
  // A mode that int8 lacks stands for the default.
  const bool has_mode = config.roundMode < AscendC::RoundMode::CAST_ODD;
  Rescaling{.kind = kind,
            .scale = scale,
            .offset = config.hasOffset ? offset : Factor(),
            .extent = {shape.m, shape.n},
            .shared = sharing_of(config, shape, origin),
            .rounding = has_mode ? reg::to_rounding(config.roundMode) : isa::Rounding::nearest_even}
      .run(dst, src, {}, origin);
}

}  // namespace aivsim::ascendc::library
