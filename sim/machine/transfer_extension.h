#pragma once

#include <tlm>

#include "sim/timing/memory_system.h"

namespace aivsim::machine {

// Goes with every transaction on the machine's socket. A memory model that ignores it sees each transfer as one run of
// bytes at its first address, and its whole delay is taken as latency.
struct TransferExtension : tlm::tlm_extension<TransferExtension> {
  timing::Transfer transfer;
  // The model may set it: the part of its delay that is not spent waiting for bandwidth.
  std::optional<sc_core::sc_time> latency;
  // And this: the part of its delay for which the copy engine is already free to start its next copy, latency aside.
  sc_core::sc_time straggle;

  tlm::tlm_extension_base* clone() const override { return new TransferExtension(*this); }
  void copy_from(const tlm::tlm_extension_base& other) override {
    *this = static_cast<const TransferExtension&>(other);
  }
};

}  // namespace aivsim::machine
