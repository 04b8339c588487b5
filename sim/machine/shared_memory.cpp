#include "sim/machine/shared_memory.h"

#include "sim/machine/transfer_extension.h"

namespace aivsim::machine {

SharedMemory::SharedMemory(const sc_core::sc_module_name& name, const config::Chip& chip)
    : sc_module(name), clock_(chip.clock_mhz), model_(chip) {
  socket.register_b_transport(this, &SharedMemory::transport);
}

void SharedMemory::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  auto* extension = payload.get_extension<TransferExtension>();
  const timing::Service service = model_.serve(clock_.cycle_after(delay), extension->transfer);
  extension->latency = clock_.duration(service.latency);
  extension->straggle = clock_.duration(service.straggle);
  delay += clock_.duration(service.finish) + extension->straggle;
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace aivsim::machine
