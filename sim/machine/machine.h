#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "sim/machine/core.h"
#include "sim/machine/cycle_clock.h"
#include "sim/machine/transfer_extension.h"

namespace aivsim::machine {

// The way out to the memory model of a user's platform.
struct Embedding {
  tlm::tlm_initiator_socket<>& socket;
};

// The vector cores of a chip. Bind `socket` to a memory model whose b_transport annotates its delay and does not wait.
class Machine : public sc_core::sc_module, private MemoryPort {
 public:
  // It runs up to `quantum_cycles` ahead of the simulation, and says how far in each transaction's delay.
  Machine(const sc_core::sc_module_name& name, Environment& environment, uint32_t quantum_cycles);
  ~Machine() override;

  // The launch runs while the simulation does. `body` must live until end_launch().
  void begin_launch(const isa::Launch& request, isa::Callback<> body, events::Cycle start);
  // From a thread of a simulation that has other work too: returns when the cores have run dry.
  void wait_until_dry() { wait(ran_dry_); }
  // Once they have: a block that has not ended by then never will. Returns whether all did.
  bool end_launch();

  const CycleClock& clock() const { return clock_; }

  tlm_utils::simple_initiator_socket<Machine> socket{"socket"};

 private:
  using SC_CURRENT_USER_MODULE = Machine;  // for SystemC 2

  void run_cores();
  void run_core(uint32_t index, events::Cycle now);
  timing::Service request(const timing::Transfer& transfer) override;

  Environment& environment_;
  CycleClock clock_;
  sc_core::sc_time quantum_, ahead_;
  sc_core::sc_event core_due_, ran_dry_;
  Agenda agenda_;
  std::vector<std::unique_ptr<Core>> cores_;
  tlm::tlm_generic_payload payload_;
  TransferExtension extension_;
  std::unique_ptr<Mapping> payload_data_;
};

}  // namespace aivsim::machine
