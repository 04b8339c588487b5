// The temporary space of a library call.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace aivsim::ascendc::library {

// The caller's tensor or, without one, the TPipe's free space.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Local& given) : given_(&given) {}
  Scratch(const AscendC::LocalTensor<uint8_t>& given) : Scratch(static_cast<const Local&>(given)) {}

  bool is_given() const { return given_ != nullptr; }
  uint32_t available_bytes() const;
  // All of it. Stops the launch if that is less than `least_bytes`.
  Local take(int64_t least_bytes, const Origin& origin) const;

 private:
  const Local* given_ = nullptr;
};

// What host code is told to set aside: enough to do the work at once, and the least that will do.
struct ScratchBytes {
  void tell(uint32_t& maximum, uint32_t& minimum) const {
    maximum = most;
    minimum = least;
  }

  uint32_t most = 0, least = 0;
};

}  // namespace aivsim::ascendc::library
