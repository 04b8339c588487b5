#include <algorithm>

#include "isa/ascendc/library/formula_in_memory.h"
#include "isa/ascendc/library/function.h"

namespace aivsim::ascendc::library {

using isa::ElementType;

namespace {

bool is_short_float(ElementType type) { return is_floating(type) && bits(type) == 16; }

void write(Formula& formula, const Function& function, ElementType result, std::span<const Source> sources,
           int32_t option) {
  const bool widens = function.widen == Widen::always || (function.widen == Widen::on_a2 && formula.for_a2());
  Value values[Formula::kMostInputs];
  for (size_t i = 0; i < std::min(sources.size(), Formula::kMostInputs); ++i) {
    values[i] = formula.input(sources[i]);
    if (widens && is_short_float(values[i].type)) values[i] = convert(values[i], ElementType::float32);
  }
  const Value value = function.formula({values[0], values[1], values[2], sources[0].tensor.type, result, option});
  formula.finish(is_short_float(result) && value.type == ElementType::float32 ? convert(value, result) : value);
}

// The scalar unit fetches a tensor's element that stands for a scalar.
Source resolved(const Source& source, const Origin& origin) {
  if (source.kind != Source::Kind::element) return source;
  hand_over(isa::Pipe::v, isa::Pipe::s, origin);
  return {source.tensor.type, load_scalar(element_access(source.tensor, origin), origin)};
}

}  // namespace

void evaluate(const Function& function, const Local& dst, std::initializer_list<Source> sources, const Scratch& scratch,
              int64_t count, int32_t option, const Origin& origin) {
  function.support.require(sources.begin()->tensor.type, origin);
  const uint32_t elements = isa::narrow_field(count, 31, "the count", origin);
  if (elements == 0) return;
  Source operands[Formula::kMostInputs] = {dst, dst, dst};
  std::ranges::transform(sources, operands, [&](const Source& source) { return resolved(source, origin); });
  Formula formula(isa::block_context().generation);
  write(formula, function, dst.type, {operands, sources.size()}, option);
  if (function.self_contained && formula.for_a2() && FormulaInMemory(formula, dst).scratch_bytes(elements) > 0) {
    return run_formula(formula, dst, library_scratch(ElementType::uint8, origin), elements, origin);
  }
  run_formula(formula, dst, scratch, elements, origin);
}

ScratchBytes scratch_bytes(const Function& function, ElementType type, int64_t count) {
  constexpr isa::Generation kA2 = isa::Generation::a2;
  if (!function.support.has(type, kA2)) return {};
  // The most is needed when the sources are tensors, the destination is one of them, and an option is on.
  const Local tensor{.type = type};
  const Source sources[] = {tensor, tensor, tensor};
  Formula formula(kA2);
  write(formula, function, type, sources, 1);
  return formula_scratch(formula, tensor, count);
}

}  // namespace aivsim::ascendc::library
