#pragma once

#include "isa/atvoss/schedule.h"

namespace Ops::Base {

// Takes its buffers from a TPipe, and follows the host's tiling field by field.
template <uint64_t Mode, typename Dag>
class ElementwiseSch : public aivsim::atvoss::Schedule<Dag> {
 public:
  ElementwiseSch(const EleBaseTilingData* tiling, TPipe* pipe, AIVSIM_CALLER)
      : aivsim::atvoss::Schedule<Dag>(*tiling, site) {
    this->take_pool_from(*pipe, site);
  }
};

}  // namespace Ops::Base
