// Follows uninitialised bytes through the registers of a vector function, by running each instruction that has such a
// source once more on shadow registers. See ub_taint.h.
#pragma once

#include <array>

#include "isa/core/register_vector.h"
#include "sim/checks/ub_taint.h"

namespace aivsim::checks {

class RegisterTaint {
 public:
  explicit RegisterTaint(UbTaint& ub) : ub_(ub) {}

  // Each is called before the instruction has its effect.
  void follow(const isa::RegisterVector& instruction, const semantics::Modes& modes) {
    if (!shadows_.empty()) follow_slowly(instruction, modes);
  }
  void follow(const isa::RegisterTransfer& instruction, uint64_t offset, const semantics::Footprint& footprint,
              const events::Place& place) {
    if (shadows_.empty() && !ub_.reads_taint(footprint)) return ub_.define_writes(footprint);
    follow_slowly(instruction, offset, footprint, place);
  }
  // Registers do not outlive their function.
  void end_function() {
    if (shadows_.empty()) return;
    forgotten_ += shadows_.size();
    shadows_.clear();
  }

 private:
  struct Shadow {
    std::array<uint8_t, isa::kRepeatBytes> flags;
    UbTaint::Cause cause;
  };
  struct Operands;

  void follow_slowly(const isa::RegisterVector& instruction, const semantics::Modes& modes);
  void follow_slowly(const isa::RegisterTransfer& instruction, uint64_t offset, const semantics::Footprint& footprint,
                     const events::Place& place);

  UbTaint& ub_;
  std::vector<Shadow> shadows_;  // RegisterState::shadow counts on from those forgotten
  uint64_t forgotten_ = 0;
};

}  // namespace aivsim::checks
