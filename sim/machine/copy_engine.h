#pragma once

#include "sim/config/chip.h"
#include "sim/machine/fifo.h"
#include "sim/machine/ticket.h"

namespace aivsim::machine {

// The way from the cores to L2 and HBM.
class MemoryPort {
 public:
  virtual ~MemoryPort() = default;
  // At the current simulated time.
  virtual timing::Service request(const timing::Transfer& transfer) = 0;
};

// MTE2 or MTE3. It streams one copy at a time, and starts the next while the last bytes are still on their way.
class CopyEngine {
 public:
  struct Time {
    uint32_t occupancy = 0, latency = 0, contention = 0;
  };

  CopyEngine(const config::CopyEngine& parameters, MemoryPort& memory) : parameters_(parameters), memory_(memory) {}

  // The least time for which a copy holds the engine.
  static uint32_t stream_cycles(const config::CopyEngine& parameters, uint64_t bytes, uint64_t bursts);

  void expect(const timing::Transfer& transfer) { transfers_.push() = transfer; }
  void reset() { transfers_.clear(); }
  // The copy whose transfers are the oldest expected starts now.
  Time start(const Ticket& ticket);

 private:
  const config::CopyEngine& parameters_;
  MemoryPort& memory_;
  Fifo<timing::Transfer> transfers_;
};

}  // namespace aivsim::machine
