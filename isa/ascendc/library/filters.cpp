#include "isa/ascendc/library/filters.h"

#include "isa/ascendc/library/formula.h"
#include "isa/ascendc/library/rows.h"
#include "isa/ascendc/library/type_set.h"

namespace aivsim::ascendc::library {

using AscendC::DropOutShapeInfo;
using isa::ElementType;

namespace {

// The A2 orders only floats.
Value is_set(Value mask) {
  const uint32_t size = bytes(mask.type);
  if (!mask.formula->for_a2()) return mask.as(isa::integer_type(size, false)) > 0;
  if (size == 1) return convert(mask.as(ElementType::uint8), ElementType::float16) > 0;
  return abs(convert(mask.as(isa::integer_type(size, true)), size == 2 ? ElementType::float16 : ElementType::float32)) >
         0;
}

// mask != 0 ? factor * if_set : if_zero
struct Choice {
  // For the elements of the sources from `first`.
  void write(Formula& formula, int64_t first, const Local& mask) const {
    const auto input = [&](const Source& source) {
      return formula.input(source.kind == Source::Kind::vector ? Source(source.tensor[first]) : source);
    };
    const Value set = is_set(formula.input(mask)), chosen = input(if_set);
    const Value scaled = factor != 1 ? chosen * factor : chosen;
    formula.finish(select(set, scaled, input(if_zero)));
  }

  Source if_set, if_zero;
  double factor = 1;
};

// Calls work(where a run starts in the source, where in the mask, its length). Without padding there is one run.
template <typename Work>
void for_each_run(const DropOutShapeInfo& shape, bool padded, int64_t per_mask_element, ElementType type,
                  const Origin& origin, Work work) {
  const int64_t rows = shape.firstAxis, columns = shape.srcLastAxis, covered = shape.maskLastAxis * per_mask_element;
  require_elements({rows, columns}, origin);
  if (!padded || covered == columns) return work(0, 0, rows * columns);
  if (covered < columns) {
    stop(isa::FindingKind::bounds, origin, "a row of the mask covers %lld elements, but one of the source has %lld",
         static_cast<long long>(covered), static_cast<long long>(columns));
  }
  if (rows > 1) require_padded(columns, type, origin);
  for (int64_t row = 0; row < rows; ++row) work(row * columns, row * shape.maskLastAxis, columns);
}

void choose(const Choice& choice, const Local& dst, const Local& mask, const DropOutShapeInfo& shape, bool padded,
            const Scratch& scratch, const Origin& origin) {
  for_each_run(shape, padded, 1, dst.type, origin, [&](int64_t first, int64_t first_of_mask, int64_t count) {
    Formula formula(isa::block_context().generation);
    choice.write(formula, first, mask[first_of_mask]);
    run_formula(formula, dst[first], scratch, count, origin);
  });
}

}  // namespace

void select_by_mask(const Local& dst, const Source& if_zero, const Source& otherwise, const Local& mask,
                    const DropOutShapeInfo& shape, const Scratch& scratch, const Origin& origin) {
  constexpr TypeSet kMasks = kShortIntegers | kTypes<bool>;
  Support{}.require(dst.type, origin);
  Support{kMasks, kMasks}.require(mask.type, origin);
  choose({otherwise, if_zero}, dst, mask, shape, true, scratch, origin);
}

void drop_out(uint32_t mode, const Local& dst, const Local& src, const Local& mask, float keep_probability,
              const DropOutShapeInfo& shape, const Scratch& scratch, const Origin& origin) {
  Support{kFloats, kAllFloats}.require(src.type, origin);
  if (mode > 4) stop(isa::FindingKind::unsupported, origin, "dropOutMode is %u, not 0 to 4", mode);
  const bool in_bytes = mode == 0 ? shape.maskLastAxis >= shape.srcLastAxis : mode <= 2;
  const bool padded = mode != 2 && mode != 3;
  const Source zero = scalar(src.type, 0);
  const float factor = 1 / keep_probability;
  if (in_bytes) return choose({src, zero, factor}, dst, mask, shape, padded, scratch, origin);

  for_each_run(shape, padded, 8, src.type, origin, [&](int64_t first, int64_t first_of_mask, int64_t count) {
    select(dst[first], mask[first_of_mask], src[first], zero, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
           Level::counted(count), origin);
    vector_barrier(origin);
  });
  binary(isa::Opcode::mul, dst, dst, scalar(dst.type, factor),
         Level::counted(int64_t{shape.firstAxis} * shape.srcLastAxis), origin);
  vector_barrier(origin);
}

// The most is needed in place, and for a number that set elements pick.
ScratchBytes filter_scratch(int64_t count, uint32_t element_bytes, uint32_t mask_bytes) {
  const Local tensor{.type = element_bytes == 2 ? ElementType::float16 : ElementType::float32};
  Formula formula(isa::Generation::a2);
  Choice{scalar(tensor.type, 0), tensor}.write(formula, 0, tensor.as(isa::integer_type(mask_bytes, false)));
  return formula_scratch(formula, tensor, count);
}

}  // namespace aivsim::ascendc::library
