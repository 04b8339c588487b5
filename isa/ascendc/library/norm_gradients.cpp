#include "isa/ascendc/library/norm_gradients.h"

#include "isa/ascendc/library/row_groups.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

using isa::Opcode;

namespace {

// Each row's mean and deviation are kept. The matrices are made aside, because a result may replace any source.
RowGroups::Needs source_needs(Extent extent, uint32_t element_bytes) {
  return {.extent = extent,
          .element_bytes = element_bytes,
          .kept_bytes = 2 * float_bytes(extent.rows),
          .spare_matrices = 2};
}

// Each column's two sums are kept.
RowGroups::Needs weight_needs(Extent extent, uint32_t element_bytes) {
  return {.extent = extent,
          .element_bytes = element_bytes,
          .kept_bytes = 2 * float_bytes(extent.columns),
          .spare_matrices = 1};
}

}  // namespace

// With g = slopes * gamma and n the normalised source, it is h - mean(h), over the deviation, for h = g - n * mean(g *
// n).
void source_gradient(const Local& dst, const Local& normalised, const Local& slopes, const ForwardNorm& forward,
                     const AscendC::LayerNormPara& shape, AscendC::DataFormat format, const Scratch& scratch,
                     const Origin& origin) {
  Support{}.require(dst.type, origin);
  if (format != AscendC::DataFormat::ND) stop(isa::FindingKind::unsupported, origin, "the format must be ND");
  RowGroups group(source_needs({shape.aLength, shape.rLengthWithPadding}, bytes(dst.type)), shape.rLength, scratch,
                  origin);
  const RowCode& code = group.code();
  const Local means = group.kept(), deviations = means.skip_bytes(float_bytes(shape.aLength));
  const Extent each_row{1, shape.aLength};
  code.copy({means}, {forward.means}, each_row);
  code.copy({deviations}, {forward.variances}, each_row);
  code.apply(Opcode::add, {deviations}, {deviations}, forward.epsilon, each_row);
  code.apply(Opcode::sqrt, {deviations}, {deviations}, each_row);

  const auto mean_of_rows = [&](const Rows& matrix) {
    const Rows blocks = group.reduce_to_blocks(Opcode::add, matrix);
    code.apply(Opcode::mul, blocks, blocks, 1.0 / shape.rLength, group.block_extent());
    return blocks;
  };
  group.for_each([&] {
    const int64_t row = group.first_row();
    const Rows unit = group.spare_matrix(0), gradient = group.spare_matrix(1), x = group.floats(forward.src, unit);
    group.combine_rows(Opcode::sub, unit, x, group.spread(means[row]));
    group.combine_rows(Opcode::div, unit, unit, group.spread(deviations[row]));
    code.copy(gradient, group.of(slopes), group.extent());
    group.combine_columns(Opcode::mul, gradient, forward.gamma);
    code.copy(group.of(normalised), unit, group.extent());

    code.apply(Opcode::mul, group.work(), gradient, unit, group.extent());
    group.combine_rows(Opcode::mul, unit, unit, mean_of_rows(group.work()));
    code.apply(Opcode::sub, gradient, gradient, unit, group.extent());
    group.combine_rows(Opcode::sub, gradient, gradient, mean_of_rows(gradient));
    group.combine_rows(Opcode::div, group.values(dst), gradient, group.spread(deviations[row]));
    group.store(dst);
  });
  code.finish();
}

void weight_gradients(const Local& of_gamma, const Local& of_beta, const Local& normalised, const Local& slopes,
                      const AscendC::LayerNormPara& shape, const Scratch& scratch, const Origin& origin) {
  Support{}.require(slopes.type, origin);
  const Extent one_row{1, shape.rLengthWithPadding};
  RowGroups group(weight_needs({shape.aLength, one_row.columns}, bytes(slopes.type)), shape.rLength, scratch, origin);
  const RowCode& code = group.code();
  const Rows gamma_sums = Rows::padded(group.kept(), one_row.columns), beta_sums = gamma_sums.at(1);

  // It overwrites the matrix.
  const auto add_rows = [&](const Rows& sums, const Rows& matrix) {
    const bool first = group.first_row() == 0;
    code.reduce_each_column(Opcode::add, (first ? sums : matrix).first, matrix, group.extent(), nullptr);
    if (!first) code.apply(Opcode::add, sums, sums, matrix, one_row);
  };
  group.for_each([&] {
    const Rows gradient = group.spare_matrix(0);
    code.copy(gradient, group.of(slopes), group.extent());
    code.apply(Opcode::mul, group.work(), gradient, group.floats(normalised, group.work()), group.extent());
    add_rows(gamma_sums, group.work());
    add_rows(beta_sums, gradient);
  });
  code.copy({of_gamma}, gamma_sums, one_row);
  code.copy({of_beta}, beta_sums, one_row);
  code.finish();
}

ScratchBytes source_gradient_scratch(int64_t rows, int64_t columns, uint32_t element_bytes) {
  return source_needs({rows, padded_columns(columns, element_bytes)}, element_bytes).range();
}

ScratchBytes weight_gradients_scratch(int64_t rows, int64_t columns, uint32_t element_bytes) {
  return weight_needs({rows, padded_columns(columns, element_bytes)}, element_bytes).range();
}

}  // namespace aivsim::ascendc::library
