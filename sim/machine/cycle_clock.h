#pragma once

#include <algorithm>
#include <cmath>
#include <systemc>

#include "sim/events/events.h"

namespace aivsim::machine {

// Converts between cycles and SystemC's time, whose resolution must be a picosecond or finer.
class CycleClock {
 public:
  explicit CycleClock(double mhz) : period_(sc_core::sc_time(std::round(1e6 / mhz), sc_core::SC_PS).value()) {}

  events::Cycle now() const { return cycle_after(sc_core::SC_ZERO_TIME); }
  events::Cycle cycle_after(const sc_core::sc_time& delay) const {
    return (sc_core::sc_time_stamp() + delay).value() / period_;
  }
  double cycles(const sc_core::sc_time& time) const {
    return static_cast<double>(time.value()) / static_cast<double>(period_);
  }
  sc_core::sc_time duration(double cycles) const {
    return sc_core::sc_time::from_value(static_cast<uint64_t>(cycles * static_cast<double>(period_)));
  }
  // Core k acts k ticks into a cycle, so that a platform sees simultaneous requests in the cores' order.
  sc_core::sc_time until(events::Cycle cycle, uint32_t core) const {
    const uint64_t target = cycle * period_ + core, current = sc_core::sc_time_stamp().value();
    return sc_core::sc_time::from_value(target - std::min(target, current));
  }

 private:
  uint64_t period_;
};

}  // namespace aivsim::machine
