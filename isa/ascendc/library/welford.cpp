#include "isa/ascendc/library/welford.h"

#include "isa/ascendc/library/formula.h"
#include "isa/ascendc/library/rows.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;

namespace {

// The new mean or, with `of_squares`, the new sum of squares.
void write_update(Formula& formula, bool of_squares, const Moments& earlier, const Local& src, float weight) {
  const Value given = formula.input(src), before = formula.input(earlier.mean);
  const Value x = src.type == ElementType::float32 ? given : convert(given, ElementType::float32);
  const Value deviation = x - before, mean = deviation * weight + before;
  if (!of_squares) return formula.finish(mean);
  const Value growth = deviation * (x - mean);
  formula.finish(growth + formula.input(earlier.squares));
}

void fill_and_wait(const Local& dst, double value, int64_t count, const Origin& origin) {
  fill(dst, scalar(dst.type, value), Level::counted(count), origin);
  vector_barrier(origin);
}

}  // namespace

void update_moments(const Moments& dst, const Moments& earlier, const Local& src, bool keeps_rest,
                    const AscendC::WelfordUpdateParam& params, const Scratch& scratch, const Origin& origin) {
  Support{kFloats, kAllFloats}.require(src.type, origin);
  if (params.rnLength != 1)
    stop(isa::FindingKind::unsupported, origin, "rnLength is %u, and must be 1", params.rnLength);
  require_elements({1, params.abLength}, origin);
  require_within_row(params.abComputeLength, params.abLength, origin);
  if (keeps_rest && params.abComputeLength < params.abLength) {
    const RowCode code(origin);
    code.copy({dst.mean}, {earlier.mean}, {1, params.abLength});
    code.copy({dst.squares}, {earlier.squares}, {1, params.abLength});
    code.finish();
  }
  // The squares come first, because they need the earlier mean, which the new one may replace.
  for (const bool of_squares : {true, false}) {
    Formula formula(isa::block_context().generation);
    write_update(formula, of_squares, earlier, src, params.nRec);
    run_formula(formula, of_squares ? dst.squares : dst.mean, scratch, params.abComputeLength, origin);
  }
}

void join_moments(const Moments& dst, const Moments& columns, const Local* counts, bool corrected,
                  const AscendC::WelfordFinalizePara& params, const Scratch& scratch, const Origin& origin) {
  const Extent row{1, params.abLength}, one{1, 1};
  require_elements(row, origin);
  require_padded(row.columns, ElementType::float32, origin);
  const Local weights = scratch.take(join_moments_scratch(row.columns), origin).as(ElementType::float32);
  const Local work = weights[row.columns], blocks = work[row.columns];
  const RowCode code(origin);
  const bool equal_counts = counts == nullptr && params.tailCountLength == 0;
  if (counts != nullptr) {
    code.copy({weights}, {*counts}, row);
  } else {
    fill_and_wait(weights, equal_counts ? params.rnLength : params.tailCount, row.columns, origin);
  }
  if (counts == nullptr && !equal_counts && params.headCountLength > 0) {
    require_within_row(params.headCountLength, row.columns, origin);
    fill_and_wait(weights, params.headCount, params.headCountLength, origin);
  }
  const auto sum_work = [&](const Local& result, float factor) {
    code.reduce_each_row(Opcode::add, result, {work}, row, nullptr);
    code.apply(Opcode::mul, {result}, {result}, factor, one);
  };

  if (equal_counts) {
    code.copy({work}, {columns.mean}, row);
  } else {
    code.apply(Opcode::mul, {work}, {columns.mean}, {weights}, row);
  }
  sum_work(dst.mean, equal_counts ? params.abRec : params.rRec);
  code.spread(blocks, dst.mean, 1);
  code.apply(Opcode::sub, {work}, {columns.mean}, Rows::from_blocks(blocks), row);
  code.apply(Opcode::mul, {work}, {work}, {work}, row);
  code.apply(Opcode::mul, {work}, {work}, {weights}, row);
  code.apply(Opcode::add, {work}, {work}, {columns.squares}, row);
  sum_work(dst.squares, corrected ? params.rRecWithCorrection : params.rRec);
  code.finish();
}

ScratchBytes update_moments_scratch(int64_t columns, uint32_t element_bytes) {
  const Local floats{.type = ElementType::float32};
  Formula formula(isa::Generation::a2);
  write_update(formula, true, {floats, floats}, element_bytes == 2 ? floats.as(ElementType::float16) : floats, 1);
  return formula_scratch(formula, floats, columns);
}

// Two rows, and the blocks over which the mean is spread.
uint32_t join_moments_scratch(int64_t columns) {
  return static_cast<uint32_t>(2 * round_up_to_block(columns * bytes(ElementType::float32)) + isa::kRepeatBytes);
}

}  // namespace aivsim::ascendc::library
