#include "isa/ascendc/library/formula_in_registers.h"

#include <algorithm>
#include <utility>

#include "isa/ascendc/library/placement.h"
#include "isa/ascendc/register_code.h"

namespace aivsim::ascendc::library {

using isa::Opcode;

namespace {

class FormulaInRegisters {
 public:
  FormulaInRegisters(const Formula& formula, const Origin& origin)
      : formula_(formula),
        placement_(formula, 0),
        code_(std::min(formula.lane_bytes(), 4U), formula.lane_bytes() == 8, origin) {}

  void run(const Local& dst, int64_t count) {
    const std::span<const Step> steps = formula_.steps();
    const auto last = static_cast<StepIndex>(steps.size() - 1);
    code_.check(dst, count, true);
    for (StepIndex i = 0; i <= last; ++i) {
      if (steps[i].is_input()) code_.check(formula_.tensor(steps[i]), count, false);
      if (placement_.needed(i) && steps[i].is_constant()) compute(i);
    }
    for (int64_t done = 0; done < count; done += code_.lanes()) {
      for (StepIndex i = 0; i <= last; ++i) {
        if (!placement_.needed(i) || steps[i].is_constant()) continue;
        if (steps[i].is_input()) {
          code_.load(numbers_[placement_.place(i)], formula_.tensor(steps[i])[done]);
        } else {
          compute(i);
        }
      }
      code_.store(dst[done], numbers_[placement_.place(last)], count - done);
    }
  }

 private:
  static constexpr size_t kMaskRegisters = 8;

  isa::VectorRegister* numbers(StepIndex step) {
    return step != kNoStep ? numbers_[placement_.place(step)].parts : nullptr;
  }
  isa::MaskRegister* bits(StepIndex step) { return step != kNoStep ? &bits_[placement_.place(step)] : nullptr; }

  void compute(StepIndex index) {
    const Step& step = formula_.steps()[index];
    isa::RegisterVector instruction{step.operation};
    if (info(step.operation.opcode).shape == isa::Shape::mask) {
      instruction.mask_a = bits(step.a);
      instruction.mask_b = bits(step.b);
    } else {
      instruction.a = numbers(step.a);
      instruction.b = numbers(step.b);
    }
    if (step.makes_bits()) {
      instruction.mask_dst = bits(index);
    } else {
      instruction.dst = numbers(index);
    }
    if (step.operation.opcode == Opcode::select) instruction.mask = bits(step.c);
    // A formula keeps only the high words of a wide product.
    if (step.operation.opcode == Opcode::mul_wide) instruction.second_dst = std::exchange(instruction.dst, &discarded_);
    if (step.accumulates() && numbers(step.c) != instruction.dst) {
      code_.compute({.operation = {Opcode::move, step.operation.type}, .dst = instruction.dst, .a = numbers(step.c)});
    }
    code_.compute(instruction);
  }

  const Formula& formula_;
  Placement placement_;
  RegisterCode code_;
  Register numbers_[Placement::kMostPlaces];
  isa::MaskRegister bits_[kMaskRegisters];
  isa::VectorRegister discarded_;
};

}  // namespace

void run_in_registers(const Formula& formula, const Local& dst, int64_t count, const Origin& origin) {
  FormulaInRegisters(formula, origin).run(dst, count);
}

}  // namespace aivsim::ascendc::library
