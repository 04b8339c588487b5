#pragma once

#include <cstdint>
#include <string>

#include "isa/semantics/region.h"

namespace aivsim::checks {

// A piece of global memory. The checks and the memory model use device addresses, which are the same in every run.
struct Allocation {
  uint64_t host = 0, device = 0, size = 0;
  std::string label;

  // The runtime rounds an allocation up to a block and adds another, so that block-wise copies may pass its end.
  uint64_t padded_size() const {
    return (size + isa::kBlockBytes - 1) / isa::kBlockBytes * isa::kBlockBytes + isa::kBlockBytes;
  }
};

// "UB bytes 256 to 511", or "bytes 0 to 31 of x" for device addresses in `allocation`.
std::string describe_bytes(semantics::Range bytes, const Allocation* allocation);

}  // namespace aivsim::checks
