// L2 and HBM, shared by all cores and modelled per transfer. Each is a server that takes transfers in the order they
// arrive, which staggers identical cores as real arbitration does instead of keeping them in lockstep.
#pragma once

#include <array>

#include "isa/semantics/region.h"
#include "sim/config/chip.h"
#include "sim/timing/l2_cache.h"

namespace aivsim::timing {

struct Transfer {
  semantics::Region region;  // in device addresses
  bool writes = false;
  bool bypass_l2 = false;
  // The copy engine fills these in.
  uint32_t core = 0;
  uint64_t requests = 0;
};

// A burst is cut into requests at every multiple of `request_bytes`.
uint64_t count_requests(const semantics::Region& region, uint32_t request_bytes);

// In cycles.
struct Service {
  double latency = 0;   // of a request that meets no other
  double finish = 0;    // from the request until the last byte has been served
  double straggle = 0;  // the further wait for the busiest of HBM's channels; it holds up no later transfer
};

struct Traffic {
  uint64_t l2_hit_bytes = 0, hbm_read_bytes = 0, hbm_write_bytes = 0;
};

class MemorySystem {
 public:
  explicit MemorySystem(const config::Chip& chip);

  // `now` never decreases.
  Service serve(uint64_t now, const Transfer& transfer);
  Traffic take_traffic();

 private:
  struct LineUse {
    uint64_t line = 0;
    uint32_t core = 0;
    double free = 0;
  };

  // These work in nanoseconds.
  double wait_for_line(double now, const Transfer& transfer);
  double hbm_load(double now, double added);

  const config::Memory& memory_;
  L2Cache l2_;
  double cycles_per_ns_;
  double l2_free_ = 0, hbm_free_ = 0;
  double recent_hbm_work_ = 0, last_hbm_use_ = 0;
  std::array<LineUse, 1021> line_uses_{};  // a prime, since cores' addresses lie powers of two apart
  Traffic traffic_;
};

}  // namespace aivsim::timing
