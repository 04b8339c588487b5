#include "isa/ascendc/library/reductions.h"

#include <algorithm>

#include "isa/ascendc/library/rows.h"
#include "isa/ascendc/library/type_set.h"
#include "isa/ascendc/register_code.h"

namespace aivsim::ascendc::library {

using AscendC::ReducePattern;
using isa::ElementType;
using isa::FindingKind;
using isa::Opcode;

namespace {

struct Kind {
  Opcode fold;
  Support support;
};

// By Reduction.
constexpr Kind kKinds[] = {
    {Opcode::add, {kTypes<float>, kTypes<float, int32_t, uint32_t, int64_t, uint64_t>}},
    {Opcode::add, {kTypes<float>, kTypes<float>}},
    {Opcode::max, {kFloats, kNumbers}},
    {Opcode::min, {kFloats, kNumbers}},
    {Opcode::max, {kTypes<float>, kTypes<float, uint8_t>}},
    {Opcode::min, {kTypes<float>, kTypes<float, uint8_t>}},
};

// The 950 accumulates in a register, so its rows may start anywhere and it needs no scratch space.
class RegisterReduction {
 public:
  RegisterReduction(Opcode fold, const Rows& src, Extent extent, ElementType accumulator, double factor,
                    const Origin& origin)
      : fold_{fold, accumulator},
        src_(src),
        extent_(extent),
        factor_(factor),
        origin_(origin),
        code_(bytes(accumulator), false, origin) {
    code_.check(src.first, (extent.rows - 1) * src.pitch / bytes(src.first.type) + extent.columns, false);
  }

  void each_row(const Local& dst) {
    code_.check(dst, extent_.rows, true);
    const int64_t lanes = code_.lanes(), whole = extent_.columns / lanes * lanes;
    const isa::MaskRegister used = code_.first_lanes(extent_.columns),
                            tail = code_.first_lanes(extent_.columns - whole);
    for (int64_t row = 0; row < extent_.rows; ++row) {
      load(total_, row, 0);
      for (int64_t column = lanes; column < extent_.columns; column += lanes) {
        accumulate(row, column, column == whole ? &tail : nullptr);
      }
      code_.compute(
          {.operation = {reduction_of(fold_.opcode), fold_.type}, .dst = total(), .a = total(), .mask = &used});
      finish(dst.type);
      code_.store_first(dst[row], total_);
    }
  }

  void each_column(const Local& dst) {
    code_.check(dst, extent_.columns, true);
    for (int64_t column = 0; column < extent_.columns; column += code_.lanes()) {
      load(total_, 0, column);
      for (int64_t row = 1; row < extent_.rows; ++row) accumulate(row, column, nullptr);
      finish(dst.type);
      code_.store(dst[column], total_, extent_.columns - column);
    }
  }

 private:
  isa::VectorRegister* total() { return total_.parts; }

  void convert(Register& value, ElementType from, ElementType to) const {
    if (from != to) code_.compute({.operation = {Opcode::convert, from, to}, .dst = value.parts, .a = value.parts});
  }
  void load(Register& dst, int64_t row, int64_t column) const {
    code_.load(dst, src_.at(row, column).first);
    convert(dst, src_.first.type, fold_.type);
  }
  void accumulate(int64_t row, int64_t column, const isa::MaskRegister* lanes) {
    load(next_, row, column);
    const isa::RegisterVector step{.operation = fold_, .dst = total(), .a = total(), .b = next_.parts, .mask = lanes};
    return lanes != nullptr ? reg::issue_then_merge(step, origin_) : code_.compute(step);
  }
  void finish(ElementType result) {
    const isa::Operation scaling{.opcode = Opcode::mul,
                                 .type = fold_.type,
                                 .scalar_slot = isa::ScalarSlot::b,
                                 .scalar = encode_number(fold_.type, factor_)};
    if (factor_ != 1) code_.compute({.operation = scaling, .dst = total(), .a = total()});
    convert(total_, fold_.type, result);
  }

  isa::Operation fold_;
  Rows src_;
  Extent extent_;
  double factor_;
  const Origin& origin_;
  RegisterCode code_;
  Register total_, next_;
};

double factor_for(Reduction reduction, int64_t count) {
  return reduction == Reduction::mean ? 1 / static_cast<double>(count) : 1;
}

void scale(const RowCode& code, const Local& values, int64_t count, double factor) {
  if (factor != 1) code.apply(Opcode::mul, {values}, {values}, factor, {1, count});
}

constexpr int64_t kGroup = 16;  // float16 results that fill a block

// Each row is converted to float32 and summed in the scratch space, after the sums.
void mean_through_float(const RowCode& code, const Local& dst, const Rows& src, Extent extent, const Scratch& scratch,
                        const Origin& origin) {
  const Local sums = scratch.take(widened_mean_scratch(extent.columns), origin).as(ElementType::float32);
  const Rows wide = Rows::padded(sums[kGroup], extent.columns);
  const int64_t at_once = wide.first.bytes / wide.pitch;
  for (int64_t first = 0; first < extent.rows; first += kGroup) {
    const int64_t rows = std::min(kGroup, extent.rows - first);
    for (int64_t row = 0; row < rows; row += at_once) {
      const Extent part{std::min(at_once, rows - row), extent.columns};
      code.copy(wide, src.at(first + row), part);
      code.reduce_each_row(Opcode::add, sums[row], wide, part, nullptr);
    }
    scale(code, sums, rows, factor_for(Reduction::mean, extent.columns));
    code.copy({dst[first]}, {sums}, {1, rows});
  }
}

}  // namespace

void reduce_matrix(Reduction reduction, ReducePattern pattern, const Local& dst, const Local& src,
                   const uint32_t* shape, bool padded, bool reuse_source, const Scratch& scratch,
                   const Origin& origin) {
  const auto& [fold, support] = kKinds[static_cast<int>(reduction)];
  support.require(src.type, origin);
  const Extent extent{shape[0], shape[1]};
  require_elements(extent, origin);
  const bool of_rows = pattern == ReducePattern::AR;
  const double factor = factor_for(reduction, of_rows ? extent.columns : extent.rows);
  if (!on_a2()) {
    const ElementType accumulator = src.type == ElementType::bfloat16 ? ElementType::float32 : src.type;
    RegisterReduction code(fold, {src, extent.columns * bytes(src.type)}, extent, accumulator, factor, origin);
    return of_rows ? code.each_row(dst) : code.each_column(dst);
  }
  if (!padded && extent.rows > 1) require_padded(extent.columns, src.type, origin);
  const RowCode code(origin);
  const Rows rows = Rows::padded(src, extent.columns);
  if (of_rows) {
    code.reduce_each_row(fold, dst, rows, extent, reuse_source ? nullptr : &scratch);
  } else {
    code.reduce_each_column(fold, dst, rows, extent, reuse_source ? nullptr : &scratch);
  }
  scale(code, dst, of_rows ? extent.rows : extent.columns, factor);
  code.finish();
}

void sum_rows(Reduction reduction, const Local& dst, const Local& src, ElementType accumulator,
              const AscendC::SumParams& shape, const Scratch& scratch, const Origin& origin) {
  Support{}.require(src.type, origin);
  Support{}.require(accumulator, origin);
  if (bits(accumulator) < bits(src.type)) {
    stop(FindingKind::unsupported, origin, "it cannot sum %s as %s", name(src.type), name(accumulator));
  }
  const Extent extent{shape.outter, shape.n};
  require_elements(extent, origin);
  require_padded(shape.inner, src.type, origin);
  const Rows rows = Rows::padded(src, shape.inner);
  const double factor = factor_for(reduction, extent.columns);
  if (!on_a2()) return RegisterReduction(Opcode::add, rows, extent, accumulator, factor, origin).each_row(dst);
  const RowCode code(origin);
  if (accumulator != src.type) {
    mean_through_float(code, dst, rows, extent, scratch, origin);
  } else {
    code.reduce_each_row(Opcode::add, dst, rows, extent, &scratch);
    scale(code, dst, extent.rows, factor);
  }
  code.finish();
}

uint32_t widened_mean_scratch(int64_t columns) {
  return static_cast<uint32_t>(round_up_to_block((kGroup + columns) * bytes(ElementType::float32)));
}

ScratchBytes reduction_scratch(ReducePattern pattern, int64_t rows, int64_t columns, uint32_t element_bytes) {
  const int64_t pitch = round_up_to_block(columns * element_bytes);
  const auto all = static_cast<uint32_t>(rows * pitch);
  if (pattern == ReducePattern::RA) return {all, static_cast<uint32_t>(pitch)};
  return {all, static_cast<uint32_t>(std::min<int64_t>(pitch, isa::kRepeatBytes))};
}

}  // namespace aivsim::ascendc::library
