#include "isa/ascendc/system.h"

#include "isa/ascendc/atomic.h"
#include "isa/ascendc/mask.h"

namespace aivsim::ascendc {

namespace {

// The control register's bit that turns the saturation off.
uint64_t control_bit(AscendC::SaturationMode mode, const Origin& origin) {
  if (mode == AscendC::SaturationMode::FLOAT) return isa::kControlKeepInfinity;
  if (mode == AscendC::SaturationMode::CAST) return isa::kControlWrapIntegers;
  stop(isa::FindingKind::unsupported, origin, "SaturationMode::%s is not simulated; FLOAT and CAST are",
       mode == AscendC::SaturationMode::INT ? "INT" : "FLOAT8");
}

}  // namespace

void reset_modes(const Origin& origin) {
  set_atomic_mode(isa::AtomicMode::none, isa::ElementType::float32, origin);
  reset_mask_state(origin);
}

void set_saturation(AscendC::SaturationMode mode, bool saturate, const Origin& origin) {
  const uint64_t bit = control_bit(mode, origin);
  reg::write_control(bit, saturate ? 0 : bit, origin);
}

bool saturates(AscendC::SaturationMode mode, const Origin& origin) {
  return (read_state(isa::StateRegister::control, origin) & control_bit(mode, origin)) == 0;
}

}  // namespace aivsim::ascendc
