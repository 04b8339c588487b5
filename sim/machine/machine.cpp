#include "sim/machine/machine.h"

#include "sim/machine/deadlock.h"

namespace aivsim::machine {

Machine::Machine(const sc_core::sc_module_name& name, Environment& environment)
    : sc_module(name), environment_(environment), clock_(environment.chip.clock_mhz) {
  MemoryPort& memory = *this;
  for (uint32_t index = 0; index < environment.chip.cores; ++index) {
    cores_.push_back(
        std::make_unique<Core>(("core" + std::to_string(index)).c_str(), environment, index, memory, cores_met_));
  }
  payload_.set_extension(&extension_);
}

Machine::~Machine() { payload_.clear_extension(&extension_); }

void Machine::begin_launch(const isa::Launch& request, isa::Callback<> body, events::Cycle start) {
  const auto cores = std::min(request.blocks, static_cast<uint32_t>(cores_.size()));
  environment_.launch = {request, body, cores, start, false, nullptr};
  environment_.rendezvous.reset();
  environment_.cross_core.begin_launch(request.blocks);
  for (uint32_t core = 0; core < cores; ++core) cores_[core]->start(core, start);
}

void Machine::wait_until_dry() {
  const events::Cycle& last_wake = environment_.launch.last_wake;
  while (clock_.now() <= last_wake) wait(clock_.until(last_wake + 1, 0));
}

bool Machine::end_launch() {
  LaunchState& launch = environment_.launch;
  std::vector<StuckCore> stuck;
  for (uint32_t index = 0; index < cores_.size(); ++index) {
    Core& core = *cores_[index];
    if (!core.busy()) continue;
    stuck.push_back({index, core.block(), core.stalls()});
    core.abandon_block();
  }
  if (launch.failure) std::rethrow_exception(launch.failure);
  if (!launch.halted) report_deadlock(stuck, launch, environment_.findings);
  environment_.cross_core.settle();
  environment_.global_memory.end_launch();
  return stuck.empty() && !launch.halted;
}

timing::Service Machine::request(const timing::Transfer& transfer) {
  const semantics::Region& region = transfer.region;
  const auto length = static_cast<uint32_t>(region.run * region.inner.count * region.outer.count);
  // A model may copy to or from the payload, so it has somewhere to do so.
  if (!payload_data_ || payload_data_->size() < length) {
    payload_data_ =
        std::make_unique<Mapping>(std::max(length, environment_.chip.ub.bytes), Mapping::Placement::anywhere);
  }
  extension_.transfer = transfer;
  extension_.latency.reset();
  extension_.straggle = sc_core::SC_ZERO_TIME;
  payload_.set_command(transfer.writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload_.set_address(region.base);
  payload_.set_data_ptr(payload_data_->data());
  payload_.set_data_length(length);
  payload_.set_streaming_width(length);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  socket->b_transport(payload_, delay);
  if (payload_.is_response_error())
    throw std::runtime_error("the memory model answered " + payload_.get_response_string());
  return {clock_.cycles(extension_.latency.value_or(delay)), clock_.cycles(delay - extension_.straggle),
          clock_.cycles(extension_.straggle)};
}

}  // namespace aivsim::machine
