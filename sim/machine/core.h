#pragma once

#include <memory>
#include <systemc>

#include "sim/machine/front_end.h"

namespace aivsim::machine {

// One vector core. It runs the kernel whenever the pipeline has nothing left to dispatch, and takes the next block when
// it is done.
class Core : public sc_core::sc_module {
 public:
  Core(const sc_core::sc_module_name& name, Environment& environment, uint32_t index, MemoryPort& memory)
      : sc_module(name), environment_(environment), index_(index), memory_(memory) {}

  void begin_block(uint32_t block, events::Cycle cycle);
  // While it is busy. Returns when it has more to do, or kNever.
  events::Cycle run(events::Cycle now);

  // After the simulation has run dry.
  bool busy() const { return busy_; }
  uint32_t block() const { return block_; }
  std::vector<Pipeline::Stall> stalls() const { return parts_->pipeline.stalls(); }
  void abandon_block();

 private:
  // Made on first use, since a small launch touches few cores.
  struct Parts {
    Parts(Environment& environment, uint32_t index, MemoryPort& memory)
        : pipeline(environment, index, memory), front_end(environment, index, pipeline) {}

    Pipeline pipeline;
    FrontEnd front_end;
  };

  void end_block();

  Environment& environment_;
  uint32_t index_;
  MemoryPort& memory_;
  std::unique_ptr<Parts> parts_;
  bool busy_ = false;
  uint32_t block_ = 0;
  events::Cycle block_start_ = 0;
};

}  // namespace aivsim::machine
