#include "isa/ascendc/library/norms.h"

#include <utility>

#include "isa/ascendc/library/row_groups.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

using isa::Opcode;

namespace {

// Computed statistics are kept as two sums for each row, since a group's part of a result may not start on a block.
RowGroups::Needs needs(Norm::Statistics statistics, Extent extent, uint32_t element_bytes) {
  return {extent, element_bytes, statistics == Norm::Statistics::about_zero ? 0 : 2 * float_bytes(extent.rows)};
}

// From `factor` times the variance to sqrt(variance + epsilon).
void make_deviations(const RowCode& code, const Rows& dst, const Rows& src, Extent extent, double factor,
                     float epsilon) {
  if (factor != 1) code.apply(Opcode::mul, dst, src, factor, extent);
  code.apply(Opcode::add, dst, factor != 1 ? dst : src, epsilon, extent);
  code.apply(Opcode::sqrt, dst, dst, extent);
}

}  // namespace

void Norm::run(const Local& dst, const Local& src, const Scratch& scratch, const Origin& origin) const {
  Support{kFloats, kAllFloats}.require(src.type, origin);
  RowGroups group(needs(statistics, {shape.aLength, shape.rLengthWithPadding}, bytes(src.type)), shape.rLength, scratch,
                  origin);
  const RowCode& code = group.code();
  const bool given = statistics == Statistics::given, centred = statistics != Statistics::about_zero;
  const double factor = given ? 1 : 1.0 / shape.rLength;
  const Local spare = group.kept();
  const Local sums = given ? *means : spare,
              squares = given ? *variances : spare.skip_bytes(float_bytes(shape.aLength));

  group.for_each([&] {
    const int64_t row = group.first_row();
    const Rows values = group.values(dst);
    Rows x = group.floats(src, residual != nullptr ? group.work() : values);
    if (residual != nullptr) {
      code.apply(Opcode::mul, group.work(), x, alpha, group.extent());
      code.apply(Opcode::add, values, group.work(), group.floats(*residual, values), group.extent());
      x = values;
    }
    if (centred) {
      if (!given) group.reduce(Opcode::add, sums[row], x);
      const Rows centres = group.spread(sums[row]);
      if (!given) code.apply(Opcode::mul, centres, centres, factor, group.block_extent());
      group.combine_rows(Opcode::sub, values, x, centres);
      x = values;
    }
    if (!given) code.apply(Opcode::mul, group.work(), x, x, group.extent());
    if (centred && !given) group.reduce(Opcode::add, squares[row], group.work());
    const Rows deviations = centred ? group.spread(squares[row]) : group.reduce_to_blocks(Opcode::add, group.work());
    make_deviations(code, deviations, deviations, group.block_extent(), factor, epsilon);
    group.combine_rows(Opcode::div, values, x, deviations);
    if (gamma != nullptr) group.combine_columns(Opcode::mul, values, *gamma);
    if (beta != nullptr) group.combine_columns(Opcode::add, values, *beta);
    group.store(dst);
  });

  const Extent each_row{1, shape.aLength};
  for (const auto& [result, total] : {std::pair{means, sums}, std::pair{variances, squares}}) {
    if (given || result == nullptr) continue;
    code.apply(Opcode::mul, {spare}, {total}, factor, each_row);
    code.copy({*result}, {spare}, each_row);
  }
  if (inverse_deviations != nullptr) {
    make_deviations(code, {*inverse_deviations}, {squares}, each_row, factor, epsilon);
    fill(spare, scalar(spare.type, 1), Level::counted(shape.aLength), origin);
    vector_barrier(origin);
    code.apply(Opcode::div, {*inverse_deviations}, {spare}, {*inverse_deviations}, each_row);
  }
  code.finish();
}

ScratchBytes norm_scratch(Norm::Statistics statistics, int64_t rows, int64_t columns, uint32_t element_bytes) {
  return needs(statistics, {rows, padded_columns(columns, element_bytes)}, element_bytes).range();
}

}  // namespace aivsim::ascendc::library
