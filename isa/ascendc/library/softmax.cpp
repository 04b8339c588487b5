#include "isa/ascendc/library/softmax.h"

#include <numbers>

#include "isa/ascendc/library/row_groups.h"
#include "isa/ascendc/library/type_set.h"
#include "isa/ascendc/reduce.h"

namespace aivsim::ascendc::library {

using AscendC::SoftMaxShapeInfo;
using isa::ElementType;
using isa::FindingKind;
using isa::Opcode;

namespace {

uint32_t padded(uint32_t columns, ElementType type) {
  return static_cast<uint32_t>(padded_columns(columns, bytes(type)));
}

SoftMaxShapeInfo as_matrix(const AscendC::ShapeInfo& tensor) {
  SoftMaxShapeInfo shape{1, tensor.shape[tensor.shapeDim - 1], 1, 0};
  for (uint32_t axis = 0; axis + 1 < tensor.shapeDim; ++axis) shape.srcM *= tensor.shape[axis];
  shape.oriSrcK = tensor.originalShapeDim > 0 ? tensor.originalShape[tensor.originalShapeDim - 1] : shape.srcK;
  return shape;
}

RowGroups::Needs needs(const SoftMaxShapeInfo& shape, const Local& src, bool spare_blocks = false) {
  return {{shape.srcM, shape.srcK}, bytes(src.type), 0, spare_blocks};
}

void exponentiate(const RowGroups& group, const Rows& values, const Rows& src, const Rows& maxima) {
  group.combine_rows(Opcode::sub, values, src, maxima);
  group.code().apply(Opcode::exp, values, values, group.extent());
}

constexpr int64_t kSegments = 8, kLanes = 64, kLeadingColumns = kSegments * kLanes;

void require_segments(const SoftMaxShapeInfo& shape, const AscendC::SoftMaxParams& params, bool update,
                      const Origin& origin) {
  if (shape.srcK < kLeadingColumns || shape.srcK % kLanes != 0 || shape.oriSrcK != shape.srcK) {
    stop(FindingKind::unsupported, origin,
         "srcK is %u and oriSrcK %u, but they must be the same multiple of 64, from 512", shape.srcK, shape.oriSrcK);
  }
  if (params.splitMeanCnt != kSegments || (update && params.loopCnt == 0)) {
    stop(FindingKind::unsupported, origin, "splitMeanCnt is %u and loopCnt %u, but they must be 8 and at least 1",
         params.splitMeanCnt, params.loopCnt);
  }
}

// A block for each row, with a sum for each segment. As the manual defines them, sum j has the jth 64 of the first 512
// columns, and the jth 8 of each later 64. It uses the start of work(), and leaves that free.
Rows segment_sums(const RowGroups& group, const Rows& x, const Origin& origin) {
  const auto [rows, columns] = group.extent();
  const Rows partial = Rows::padded(group.work().first, kLanes), sums{partial.at(rows).first, isa::kBlockBytes};
  for (int64_t row = 0; row < rows; ++row) {
    reduce_repeats(Opcode::block_sum, partial.at(row).first, x.at(row).first, Level::whole(kSegments), origin);
  }
  vector_barrier(origin);
  for (int64_t column = kLeadingColumns; column < columns; column += kLanes) {
    group.code().apply(Opcode::add, partial, partial, x.at(0, column), {rows, kLanes});
  }
  reduce_repeats(Opcode::block_sum, sums.first, partial.first, Level::whole(rows), origin);
  vector_barrier(origin);
  return sums;
}

// values = x + gain * (the segment's mean - the running mean). With `update`, the second half of the spare blocks gets
// the same shift for the earlier mean.
void shift_segments(const RowGroups& group, const Rows& values, const Rows& x, const SoftmaxCall::Shift& shift,
                    bool update, const Origin& origin) {
  const RowCode& code = group.code();
  const Extent blocks = group.block_extent(), segment{blocks.rows, group.extent().columns / kSegments};
  const double gain = shift.params.alpha / (1.0 - shift.params.alpha), weight = update ? 1.0 / shift.params.loopCnt : 1;
  const Rows mean = group.spare_blocks(), work{group.work().first, isa::kBlockBytes};
  const auto make_shifts = [&](const Rows& means) {
    code.apply(Opcode::sub, means, means, mean, blocks);
    code.apply(Opcode::mul, means, means, gain, blocks);
  };
  code.apply(Opcode::mul, mean, group.reduce_to_blocks(Opcode::add, x),
             weight / static_cast<double>(group.extent().columns), blocks);
  if (update) {
    const Rows earlier = group.load_blocks(shift.earlier_means, mean.at(blocks.rows));
    code.apply(Opcode::mul, work, earlier, 1 - weight, blocks);
    code.apply(Opcode::add, mean, mean, work, blocks);
    make_shifts(earlier);
  }
  group.store_blocks(shift.means, mean);

  const Rows shifts = segment_sums(group, x, origin);
  code.apply(Opcode::mul, shifts, shifts, 1 / static_cast<double>(segment.columns), blocks);
  make_shifts(shifts);
  code.spread(work.first, shifts.first, blocks.rows * kSegments);
  for (int64_t i = 0; i < kSegments; ++i) {
    const Rows own_blocks{work.at(i).first, kSegments * isa::kBlockBytes, 0};
    code.apply(Opcode::add, values.at(0, i * segment.columns), x.at(0, i * segment.columns), own_blocks, segment);
  }
}

}  // namespace

SoftmaxCall::SoftmaxCall(const SoftMaxShapeInfo& given, const AscendC::SoftmaxConfig& config,
                         const AscendC::ShapeInfo& tensor, const SoftMaxTiling& tiling, bool fractal_format,
                         ElementType type, const Scratch& scratch, const Origin& origin)
    : shape_(given), scratch_(scratch), origin_(origin) {
  Support{}.require(type, origin);
  if (fractal_format) stop(FindingKind::unsupported, origin, "the NZ format is not simulated");
  if (config.mode != AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
    stop(FindingKind::unsupported, origin, "SOFTMAX_OUTPUT_WITHOUT_BRC is not simulated");
  }
  if (shape_.srcK == 0) shape_ = {config.oriSrcM, padded(config.oriSrcK, type), config.oriSrcM, config.oriSrcK};
  if (shape_.srcK == 0 && tensor.shapeDim > 0) shape_ = as_matrix(tensor);
  if (shape_.srcK == 0) shape_ = {tiling.srcM, padded(tiling.srcK, type), tiling.srcM, tiling.srcK};
  if (shape_.oriSrcK == 0) shape_.oriSrcK = shape_.srcK;
}

void SoftmaxCall::softmax(const Local& dst, const Local* sums, const Local* maxima, const Local& src,
                          bool logarithm) const {
  RowGroups group(needs(shape_, src), shape_.oriSrcK, scratch_, origin_);
  group.for_each([&] {
    const Rows values = group.values(dst), x = group.floats(src, values);
    const Rows largest = group.reduce_to_blocks(Opcode::max, x);
    if (maxima != nullptr) group.store_blocks(*maxima, largest);
    exponentiate(group, values, x, largest);
    const Rows total = group.reduce_to_blocks(Opcode::add, values);
    if (sums != nullptr) group.store_blocks(*sums, total);
    group.combine_rows(Opcode::div, values, values, total);
    if (logarithm) {
      group.code().apply(Opcode::log, values, values, group.extent());
      group.code().apply(Opcode::mul, values, values, std::numbers::log10e, group.extent());
    }
    group.store(dst);
  });
  group.code().finish();
}

void SoftmaxCall::softmax_from_statistics(const Local& dst, const Local& sums, const Local& maxima,
                                          const Local& src) const {
  RowGroups group(needs(shape_, src), shape_.oriSrcK, scratch_, origin_);
  group.for_each([&] {
    const Rows values = group.values(dst), x = group.floats(src, values);
    exponentiate(group, values, x, group.load_blocks(maxima, group.work()));
    group.combine_rows(Opcode::div, values, values, group.load_blocks(sums, group.work()));
    group.store(dst);
  });
  group.code().finish();
}

void SoftmaxCall::flash(const Local& dst, const Local& src, const Running& running, bool update,
                        const Shift* shift) const {
  if (shift != nullptr) require_segments(shape_, shift->params, update, origin_);
  RowGroups group(needs(shape_, src, true), shape_.oriSrcK, scratch_, origin_);
  const RowCode& code = group.code();
  group.for_each([&] {
    const Extent blocks = group.block_extent();
    const Rows values = group.values(dst), factors = group.spare_blocks();
    Rows x = group.floats(src, values);
    if (shift != nullptr) {
      shift_segments(group, values, x, *shift, update, origin_);
      x = values;
    }
    const Rows largest = group.reduce_to_blocks(Opcode::max, x);
    if (update) {
      group.load_blocks(running.earlier_maxima, factors);
      if (shift != nullptr) code.apply(Opcode::add, factors, factors, factors.at(blocks.rows), blocks);
      code.apply(Opcode::max, largest, largest, factors, blocks);
      code.apply(Opcode::sub, factors, factors, largest, blocks);
      code.apply(Opcode::exp, factors, factors, blocks);
      group.store_blocks(running.corrections, factors);
    }
    group.store_blocks(running.maxima, largest);
    exponentiate(group, values, x, largest);
    const Rows total = group.reduce_to_blocks(Opcode::add, values);
    if (update) {
      code.apply(Opcode::mul, factors, factors, group.load_blocks(running.earlier_sums, factors.at(blocks.rows)),
                 blocks);
      code.apply(Opcode::add, total, total, factors, blocks);
    }
    group.store_blocks(running.sums, total);
    group.store(dst);
  });
  code.finish();
}

void SoftmaxCall::gradient(const Local& dst, const Local& gradient, const Local& src, bool sums_only) const {
  RowGroups group(needs(shape_, src, true), shape_.oriSrcK, scratch_, origin_);
  group.for_each([&] {
    const Rows values = group.values(dst), slope = group.floats(gradient, values);
    group.code().apply(Opcode::mul, group.work(), slope, group.floats(src, group.work()), group.extent());
    const Rows total = group.reduce_to_blocks(Opcode::add, group.work());
    if (sums_only) return group.store_blocks(dst, total);
    // The destination may be either source, so it is written last.
    group.code().copy(group.spare_blocks(), total, group.block_extent());
    group.combine_rows(Opcode::sub, group.work(), slope, group.spare_blocks());
    group.code().apply(Opcode::mul, values, group.work(), group.floats(src, values), group.extent());
    group.store(dst);
  });
  group.code().finish();
}

bool SoftmaxCall::replace_rows(const Local& matrix, const Local& maxima, bool dense_maxima, uint32_t from,
                               uint64_t to) const {
  require_padded(shape_.srcK, matrix.type, origin_);
  const int64_t step = dense_maxima ? 1 : isa::kBlockBytes / bytes(maxima.type);
  bool replaced = false;
  hand_over(isa::Pipe::v, isa::Pipe::s, origin_);
  for (int64_t row = 0; row < shape_.srcM; ++row) {
    if (load_scalar(element_access(maxima[row * step], origin_), origin_) != from) continue;
    fill(matrix[row * shape_.srcK], {matrix.type, to}, Level::counted(shape_.srcK), origin_);
    replaced = true;
  }
  hand_over(isa::Pipe::s, isa::Pipe::v, origin_);
  vector_barrier(origin_);
  return replaced;
}

ScratchBytes softmax_scratch(int64_t rows, int64_t columns, uint32_t element_bytes, bool spare_blocks) {
  return RowGroups::Needs{{rows, padded_columns(columns, element_bytes)}, element_bytes, 0, spare_blocks}.range();
}

}  // namespace aivsim::ascendc::library
