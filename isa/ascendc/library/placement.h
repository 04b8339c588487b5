// Where each step of a formula keeps its result.
#pragma once

#include <cstdint>
#include <span>

#include "isa/ascendc/library/formula.h"

namespace aivsim::ascendc::library {

// Numbers and bits have separate places, and a place is reused once its value is dead.
class Placement {
 public:
  static constexpr uint8_t kMostPlaces = 64;

  // Place 0 of the numbers is withheld from the steps before `first_place_from`.
  Placement(const Formula& formula, StepIndex first_place_from);

  bool needed(StepIndex step) const { return last_use_[step] != kNoStep; }
  uint8_t place(StepIndex step) const { return places_[step]; }
  uint32_t number_places() const { return number_places_; }
  uint32_t bit_places() const { return bit_places_; }

 private:
  void find_last_uses(std::span<const Step> steps);

  StepIndex last_use_[Formula::kMostSteps];
  uint8_t places_[Formula::kMostSteps];
  uint32_t number_places_ = 0, bit_places_ = 0;
};

}  // namespace aivsim::ascendc::library
