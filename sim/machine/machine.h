#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "sim/machine/core.h"
#include "sim/machine/transfer_extension.h"

namespace aivsim::machine {

// The way out to the memory model of a user's platform.
struct Embedding {
  tlm::tlm_initiator_socket<>& socket;
};

// The vector cores of a chip. Bind `socket` to a memory model whose b_transport annotates its delay and does not wait.
class Machine : public sc_core::sc_module, private MemoryPort {
 public:
  Machine(const sc_core::sc_module_name& name, Environment& environment);
  ~Machine() override;

  // The launch runs while the simulation does. `body` must live until end_launch().
  void begin_launch(const isa::Launch& request, isa::Callback<> body, events::Cycle start);
  // From a thread of a simulation that has other work too: returns when the cores have run dry.
  void wait_until_dry();
  // Once they have: a block that has not ended by then never will. Returns whether all did.
  bool end_launch();

  const CycleClock& clock() const { return clock_; }

  tlm_utils::simple_initiator_socket<Machine> socket{"socket"};

 private:
  timing::Service request(const timing::Transfer& transfer) override;

  Environment& environment_;
  CycleClock clock_;
  sc_core::sc_event cores_met_;
  std::vector<std::unique_ptr<Core>> cores_;
  tlm::tlm_generic_payload payload_;
  TransferExtension extension_;
  std::unique_ptr<Mapping> payload_data_;
};

}  // namespace aivsim::machine
