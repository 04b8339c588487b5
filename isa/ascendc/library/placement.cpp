#include "isa/ascendc/library/placement.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace aivsim::ascendc::library {

void Placement::find_last_uses(std::span<const Step> steps) {
  const auto count = static_cast<StepIndex>(steps.size());
  std::fill_n(last_use_, count, kNoStep);
  last_use_[count - 1] = count;
  for (StepIndex i = count; i-- > 0;) {
    if (!needed(i)) continue;
    for (const StepIndex source : {steps[i].a, steps[i].b, steps[i].c}) {
      if (source != kNoStep && !needed(source)) last_use_[source] = i;
    }
  }
}

Placement::Placement(const Formula& formula, StepIndex first_place_from) {
  const std::span<const Step> steps = formula.steps();
  find_last_uses(steps);
  // The A2 reads inputs where they are. The 950 makes its constants once, ahead of the loop.
  const auto has_no_place = [&](const Step& step) { return formula.for_a2() && step.is_input(); };
  const auto is_permanent = [&](const Step& step) { return !formula.for_a2() && step.is_constant(); };
  uint64_t taken[2] = {};
  const auto take = [&](StepIndex i) {
    const bool bits = steps[i].makes_bits();
    places_[i] = static_cast<uint8_t>(std::countr_one(taken[bits] | (!bits && i < first_place_from ? 1 : 0)));
    taken[bits] |= uint64_t{1} << places_[i];
    uint32_t& total = bits ? bit_places_ : number_places_;
    total = std::max(total, places_[i] + 1U);
  };
  const auto dies = [&](StepIndex source, StepIndex now) {
    return source != kNoStep && last_use_[source] == now && !has_no_place(steps[source]) &&
           !is_permanent(steps[source]);
  };
  const auto release = [&](StepIndex source, StepIndex now) {
    if (dies(source, now)) taken[steps[source].makes_bits()] &= ~(uint64_t{1} << places_[source]);
  };

  for (StepIndex i = 0; std::cmp_less(i, steps.size()); ++i) {
    if (needed(i) && is_permanent(steps[i])) take(i);
  }
  for (StepIndex i = 0; std::cmp_less(i, steps.size()); ++i) {
    const Step& step = steps[i];
    if (!needed(i) || has_no_place(step) || is_permanent(step)) continue;
    if (!step.accumulates()) {
      for (const StepIndex source : {step.a, step.b, step.c}) release(source, i);
      // The A2's last step writes the destination.
      if (!formula.for_a2() || std::cmp_less(i + 1, steps.size())) take(i);
      continue;
    }
    // It overwrites c, or else a copy of c that must not lie on a or b.
    if (dies(step.c, i)) {
      places_[i] = places_[step.c];
    } else {
      take(i);
    }
    for (const StepIndex source : {step.a, step.b}) {
      if (source != step.c) release(source, i);
    }
  }
}

}  // namespace aivsim::ascendc::library
