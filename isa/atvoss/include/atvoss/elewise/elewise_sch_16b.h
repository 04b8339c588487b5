#pragma once

#include "isa/atvoss/schedule.h"

namespace Ops::Base {

// Its buffers start at the bottom of UB, and it works out its core's share itself.
template <uint64_t Mode, typename Dag>
class ElementwiseSch16B : public aivsim::atvoss::Schedule<Dag> {
 public:
  explicit ElementwiseSch16B(const EleBaseTilingData16B* tiling, AIVSIM_CALLER)
      : aivsim::atvoss::Schedule<Dag>(*tiling, site) {
    InitSocState(site);
  }
};

}  // namespace Ops::Base
