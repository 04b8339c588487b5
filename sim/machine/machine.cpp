#include "sim/machine/machine.h"

#include "sim/machine/deadlock.h"

namespace aivsim::machine {

Machine::Machine(const sc_core::sc_module_name& name, Environment& environment, uint32_t quantum_cycles)
    : sc_module(name),
      environment_(environment),
      clock_(environment.chip.clock_mhz),
      quantum_(clock_.duration(quantum_cycles)),
      agenda_(environment.chip.cores) {
  SC_METHOD(run_cores);
  sensitive << core_due_;
  dont_initialize();
  MemoryPort& memory = *this;
  for (uint32_t index = 0; index < environment.chip.cores; ++index)
    cores_.push_back(std::make_unique<Core>(("core" + std::to_string(index)).c_str(), environment, index, memory));
  payload_.set_extension(&extension_);
}

Machine::~Machine() { payload_.clear_extension(&extension_); }

void Machine::begin_launch(const isa::Launch& request, isa::Callback<> body, events::Cycle start) {
  const auto cores = std::min(request.blocks, static_cast<uint32_t>(cores_.size()));
  environment_.launch = {request, body, cores, start, false, nullptr};
  environment_.rendezvous.reset();
  environment_.cross_core.begin_launch(request.blocks);
  for (uint32_t core = 0; core < cores; ++core) {
    cores_[core]->begin_block(core, start);
    agenda_.set(core, start);
  }
  core_due_.notify(clock_.until(start, 0));
}

void Machine::run_cores() {
  while (!agenda_.empty()) {
    const events::Cycle now = agenda_.first_cycle();
    ahead_ = clock_.until(now, agenda_.first_core());
    if (ahead_ > quantum_) return core_due_.notify(ahead_);
    run_core(agenda_.first_core(), now);
    while (environment_.rendezvous.take_change()) {
      for (auto index = static_cast<uint32_t>(cores_.size()); index-- > 0;) run_core(index, now);
    }
  }
  ran_dry_.notify(sc_core::SC_ZERO_TIME);
}

inline void Machine::run_core(uint32_t index, events::Cycle now) {
  LaunchState& launch = environment_.launch;
  events::Cycle next = kNever;
  try {
    if (cores_[index]->busy() && !launch.failure) next = cores_[index]->run(now);
  } catch (...) {
    // SystemC would turn it into a report of its own.
    launch.failure = std::current_exception();
    launch.halted = true;
  }
  agenda_.set(index, next);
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
  const auto length = static_cast<uint32_t>(region.bytes());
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
  sc_core::sc_time delay = ahead_;
  socket->b_transport(payload_, delay);
  delay -= ahead_;
  if (payload_.is_response_error())
    throw std::runtime_error("the memory model answered " + payload_.get_response_string());
  return {clock_.cycles(extension_.latency.value_or(delay)), clock_.cycles(delay - extension_.straggle),
          clock_.cycles(extension_.straggle)};
}

}  // namespace aivsim::machine
