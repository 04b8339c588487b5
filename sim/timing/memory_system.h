// L2 and HBM, shared by all cores and modelled per transfer. Each is a server that takes transfers in the order they
// arrive, which staggers identical cores as real arbitration does instead of keeping them in lockstep.
#pragma once

#include "isa/semantics/region.h"
#include "sim/config/chip.h"
#include "sim/timing/l2_cache.h"

namespace aivsim::timing {

struct Transfer {
  semantics::Region region;  // in device addresses
  bool writes = false;
  bool bypass_l2 = false;
};

// In cycles after the request.
struct Service {
  double latency = 0;  // of a request that meets no other
  double finish = 0;   // when the last byte has been served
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
  const config::Memory& memory_;
  L2Cache l2_;
  double cycles_per_ns_;
  double l2_free_ = 0, hbm_free_ = 0;
  Traffic traffic_;
};

}  // namespace aivsim::timing
