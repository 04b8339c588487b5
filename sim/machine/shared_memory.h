#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "sim/machine/cycle_clock.h"
#include "sim/timing/memory_system.h"

namespace aivsim::machine {

// The chip's own L2 and HBM, as a TLM-2.0 target. It gives times only: the values have already moved.
class SharedMemory : public sc_core::sc_module {
 public:
  SharedMemory(const sc_core::sc_module_name& name, const config::Chip& chip);

  timing::Traffic take_traffic() { return model_.take_traffic(); }

  tlm_utils::simple_target_socket<SharedMemory> socket{"socket"};

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  CycleClock clock_;
  timing::MemorySystem model_;
};

}  // namespace aivsim::machine
