#pragma once

#include <memory>
#include <systemc>

#include "sim/machine/front_end.h"

namespace aivsim::machine {

// Converts between cycles and SystemC's time, whose resolution must be a picosecond or finer.
class CycleClock {
 public:
  explicit CycleClock(double mhz) : period_(sc_core::sc_time(std::round(1e6 / mhz), sc_core::SC_PS).value()) {}

  events::Cycle now() const { return sc_core::sc_time_stamp().value() / period_; }
  double cycles(const sc_core::sc_time& time) const {
    return static_cast<double>(time.value()) / static_cast<double>(period_);
  }
  sc_core::sc_time duration(double cycles) const {
    return sc_core::sc_time::from_value(static_cast<uint64_t>(cycles * static_cast<double>(period_)));
  }
  // Core k acts k ticks into a cycle, which fixes the order of simultaneous requests whatever the scheduler does.
  sc_core::sc_time until(events::Cycle cycle, uint32_t core) const {
    const uint64_t target = cycle * period_ + core, current = sc_core::sc_time_stamp().value();
    return sc_core::sc_time::from_value(target - std::min(target, current));
  }

 private:
  uint64_t period_;
};

// One vector core. Its process wakes when a copy is due, runs the kernel whenever the pipeline has nothing left to
// dispatch, and takes the next block when it is done.
class Core : public sc_core::sc_module {
 public:
  Core(const sc_core::sc_module_name& name, Environment& environment, uint32_t index, MemoryPort& memory,
       sc_core::sc_event& cores_met);

  void start(uint32_t block, events::Cycle cycle);

  // After the simulation has run dry.
  bool busy() const { return busy_; }
  uint32_t block() const { return block_; }
  std::vector<Pipeline::Stall> stalls() const { return parts_->pipeline.stalls(); }
  void abandon_block();

 private:
  using SC_CURRENT_USER_MODULE = Core;  // for SystemC 2

  // Made on first use, since a small launch touches few cores.
  struct Parts {
    Parts(Environment& environment, uint32_t index, MemoryPort& memory)
        : pipeline(environment, index, memory), front_end(environment, index, pipeline) {}

    Pipeline pipeline;
    FrontEnd front_end;
  };

  void wake_at(events::Cycle cycle);
  void activate();
  events::Cycle run(events::Cycle now);
  void begin_block(uint32_t block, events::Cycle cycle);
  void end_block();

  Environment& environment_;
  uint32_t index_;
  MemoryPort& memory_;
  CycleClock clock_;
  sc_core::sc_event wake_;
  sc_core::sc_event& cores_met_;
  std::unique_ptr<Parts> parts_;
  bool busy_ = false;
  uint32_t block_ = 0;
  events::Cycle block_start_ = 0;
};

}  // namespace aivsim::machine
