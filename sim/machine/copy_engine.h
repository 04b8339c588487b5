#pragma once

#include "sim/config/chip.h"
#include "sim/machine/ticket.h"
#include "sim/timing/fifo.h"

namespace aivsim::machine {

// The way from the cores to L2 and HBM.
class MemoryPort {
 public:
  virtual ~MemoryPort() = default;
  // At the current simulated time.
  virtual timing::Service request(const timing::Transfer& transfer) = 0;
};

// The link that carries a core's data in and out, one way at a time. A load's data comes at the end of the load and a
// store's goes at the start, so a store can slip through while a load is still on its way. Times are cycles.
class Link {
 public:
  // Each gives the time at which the last byte has crossed.
  double carry_in(double now, double earliest_end, double duration);
  double carry_out(double now, double duration);

 private:
  double in_begin_ = 0, in_end_ = 0, out_end_ = 0;
};

// MTE2 or MTE3. It streams one copy at a time, and starts the next while the last bytes are still on their way.
class CopyEngine {
 public:
  struct Time {
    uint32_t occupancy = 0;              // until the next copy may start
    uint32_t latency = 0, straggle = 0;  // these follow
    uint32_t contention = 0;             // the part of occupancy and straggle that other cores cause
  };

  // `link` is null if the engine shares none.
  CopyEngine(const config::Chip& chip, bool stores, uint32_t core, MemoryPort& memory, Link* link)
      : parameters_(stores ? chip.store : chip.load),
        request_bytes_(chip.memory.request_bytes),
        stores_(stores),
        core_(core),
        memory_(memory),
        link_(link) {}

  // The least time for which a copy holds the engine.
  static uint32_t stream_cycles(const config::CopyEngine& parameters, uint64_t bytes, uint64_t bursts);

  void expect(const timing::Transfer& transfer);
  void reset() { transfers_.clear(); }
  // The copy whose transfers are the oldest expected starts now.
  Time start(const Ticket& ticket, events::Cycle cycle);

 private:
  double wait_for_window(double now, double requests, double latency, double streaming);

  const config::CopyEngine& parameters_;
  uint32_t request_bytes_;
  bool stores_;
  uint32_t core_;
  MemoryPort& memory_;
  Link* link_;
  timing::Fifo<timing::Transfer> transfers_;
  double window_empty_ = 0;
};

}  // namespace aivsim::machine
