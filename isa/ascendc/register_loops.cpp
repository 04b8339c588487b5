#include "isa/ascendc/register_loops.h"

#include <algorithm>

#include "isa/ascendc/register_code.h"

namespace aivsim::ascendc {

using isa::Opcode;

void compute_with_element(const isa::Operation& operation, const Local& dst, const Source& a, const Source* b,
                          int64_t count, const Origin& origin) {
  const RegisterCode code(std::max(bytes(dst.type), 1U), false, origin);
  const auto start = [&](const Source& source, Register& lanes) {
    if (source.kind == Source::Kind::vector) return code.check(source.tensor, count, false);
    source.tensor.checked_address(origin);
    code.load_everywhere(lanes, source.tensor);
  };
  Register first, second, result;
  code.check(dst, count, true);
  start(a, first);
  if (b != nullptr) start(*b, second);
  for (int64_t done = 0; done < count; done += code.lanes()) {
    if (a.kind == Source::Kind::vector) code.load(first, a.tensor[done]);
    if (b != nullptr) {
      if (b->kind == Source::Kind::vector) code.load(second, b->tensor[done]);
      code.compute({.operation = operation, .dst = result.parts, .a = first.parts, .b = second.parts});
    }
    code.store(dst[done], b != nullptr ? result : first, std::min(count - done, code.lanes()));
  }
}

void reduce_lanes_last(AscendC::ReduceType type, const Local& dst, const Local& src, int64_t count,
                       const Origin& origin) {
  static constexpr Opcode kLanewise[] = {Opcode::add, Opcode::max, Opcode::min};
  const RegisterCode code(std::max(bytes(src.type), 1U), false, origin);
  Register so_far, next;
  code.check(src, count, false);
  code.load(so_far, src);
  for (int64_t done = code.lanes(); done < count; done += code.lanes()) {
    code.load(next, src[done]);
    isa::RegisterVector step{.operation = {kLanewise[static_cast<int>(type)], src.type},
                             .dst = so_far.parts,
                             .a = so_far.parts,
                             .b = next.parts};
    if (count - done >= code.lanes()) {
      code.compute(step);
    } else {
      const isa::MaskRegister tail = code.first_lanes(count - done);
      step.mask = &tail;
      reg::issue_then_merge(step, origin);
    }
  }
  code.compute(
      {.operation = {reg::to_reduction(type, Opcode::reduce_sum), src.type}, .dst = next.parts, .a = so_far.parts});
  dst.checked_address(origin);
  code.store_first(dst, next);
}

}  // namespace aivsim::ascendc
