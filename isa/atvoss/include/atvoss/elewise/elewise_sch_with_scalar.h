#pragma once

#include "isa/atvoss/schedule.h"

namespace Ops::Base {

// Like ElementwiseSch16B, and the graph's variables come with the tiling.
template <typename Tiling, uint64_t Mode, typename Dag>
class ElementwiseSchWithScalar : public aivsim::atvoss::Schedule<Dag> {
 public:
  explicit ElementwiseSchWithScalar(const Tiling* tiling, AIVSIM_CALLER)
      : aivsim::atvoss::Schedule<Dag>(*tiling, site) {
    InitSocState(site);
    if constexpr (Dag::VarSize > 0) this->read_variables(tiling->scalarData);
  }
};

}  // namespace Ops::Base
