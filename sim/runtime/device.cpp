#include "sim/runtime/device.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/machine/machine.h"
#include "sim/machine/shared_memory.h"
#include "sim/timing/launcher.h"

// SystemC's library refers to this for its own main(), which aivsim does not use. A platform's own replaces it.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace aivsim::runtime {
namespace {

using events::Cycle;

constexpr uint32_t kMostBlocks = 65535;
// With only its own memory to talk to, the machine gets the same times whatever this is.
constexpr uint32_t kQuantumCycles = 1000;

Device* active_device = nullptr;

// SystemC elaborates once per context, so each device has its own.
class Simulation {
 public:
  Simulation() { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = &context_; }
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() = default;

 private:
  struct Forget {
    ~Forget() { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = nullptr; }
  };
  struct Quiet {
    Quiet() { setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0); }
  };

  Quiet quiet_;
  Forget forget_;
  sc_core::sc_simcontext context_;
};

}  // namespace

struct Device::Parts {
  Parts(const config::Chip& simulated, const DeviceOptions& chosen, events::Findings& findings,
        std::vector<events::Listener*> listeners)
      : chip(simulated),
        options(chosen),
        environment(chip, options.auto_sync, findings, std::move(listeners),
                    options.shortcuts ? timing::kMostPlans : 0) {
    environment.omit_sync = options.omit_sync;
    if (embedded()) {
      cores.socket.bind(options.embedding->socket);
    } else {
      cores.socket.bind(memory.emplace("memory", chip).socket);
    }
  }

  bool embedded() const { return options.embedding != nullptr; }

  Cycle start_cycle() {
    if (!embedded()) return next_start;
    if (!sc_core::sc_is_running() || sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_THREAD_PROC_)
      throw std::logic_error("in a SystemC platform, a kernel must be launched from an SC_THREAD");
    return next_start = std::max(next_start, cores.clock().now() + 1);
  }

  Cycle cycles(double microseconds) const { return static_cast<Cycle>(std::ceil(microseconds * chip.clock_mhz)); }

  void begin(const events::LaunchBegun& event) {
    if (std::exchange(launching, true)) throw std::logic_error("a launch cannot begin while another runs");
    for (events::Listener* listener : environment.listeners) listener->launch_begun(event);
  }

  void end(events::LaunchEnded event, config::Use use) {
    environment.assumptions.note(use);
    event.assumed = environment.assumptions.take();
    launching = false;
    next_start = event.end + cycles(event.overhead_us) + 1;
    for (events::Listener* listener : environment.listeners) listener->launch_ended(event);
    if (embedded()) sc_core::wait(cores.clock().until(next_start - 1, 0));
  }

  config::Chip chip;
  DeviceOptions options;
  machine::Environment environment;
  std::unique_ptr<Simulation> simulation = embedded() ? nullptr : std::make_unique<Simulation>();
  machine::Machine cores{"cores", environment, embedded() || !options.shortcuts ? 0 : kQuantumCycles};
  std::optional<machine::SharedMemory> memory;
  timing::Launcher launcher{chip.launch};
  Cycle next_start = 0;
  bool launching = false;
  std::vector<Cycle> cpus_free;  // empty outside an AI CPU launch
};

Device::Device(const config::Chip& chip, const DeviceOptions& options, events::Findings& findings,
               std::vector<events::Listener*> listeners) {
  if (active_device != nullptr) throw std::logic_error("there is already a device");
  parts_ = std::make_unique<Parts>(chip, options, findings, std::move(listeners));
  active_device = this;
}

Device::~Device() { active_device = nullptr; }

Device* Device::active() { return active_device; }

isa::Platform Device::platform() const {
  const config::Chip& chip = parts_->chip;
  return {chip.name.c_str(), chip.generation, chip.cores, chip.cpus.count, chip.ub.bytes};
}

void* Device::allocate(size_t size, const char* label, isa::HostAccess access) {
  return parts_->environment.global_memory.allocate(size, label, access);
}
void Device::note_host_write(const void* begin, size_t size) {
  parts_->environment.global_memory.note_host_write(reinterpret_cast<uintptr_t>(begin), size);
}
void Device::note_host_read(const void* begin, size_t size) {
  parts_->environment.global_memory.note_host_read(reinterpret_cast<uintptr_t>(begin), size);
}
bool Device::free(void* pointer) { return parts_->environment.global_memory.free(pointer); }
events::Findings& Device::findings() { return parts_->environment.findings; }

bool Device::launch(const isa::Launch& launch, isa::Callback<> body) {
  if (launch.blocks == 0 || launch.blocks > kMostBlocks) {
    findings().add(events::FindingKind::trap, events::Severity::error,
                   {{{launch.site, "launch", isa::AutoSync::excluded}}}, [&] {
                     return events::Explanation{fmt::format("{} is launched on {} blocks; the device takes 1 to {}",
                                                            launch.kernel, launch.blocks, kMostBlocks)};
                   });
    return false;
  }
  const config::Chip& chip = parts_->chip;
  const uint32_t cores = std::min(launch.blocks, chip.cores);
  parts_->begin({launch.kernel, events::Processor::vector_cores, launch.blocks, cores, parts_->start_cycle()});
  parts_->cores.begin_launch(launch, body, parts_->next_start);
  {
    const machine::FaultTrap trap(parts_->options.time_limit_s);
    parts_->embedded() ? parts_->cores.wait_until_dry() : sc_core::sc_start();
  }
  const bool completed = parts_->cores.end_launch();
  const auto [l2_hit, hbm_read, hbm_write] = parts_->memory ? parts_->memory->take_traffic() : timing::Traffic{};
  parts_->end({parts_->environment.launch.end,
               parts_->launcher.overhead_us(launch.kernel, cores),
               completed,
               {l2_hit, hbm_read, hbm_write}},
              config::Use::launch);
  return completed;
}

bool Device::launch_on_cpus(const char* kernel, isa::Callback<> body, isa::Site site) {
  const config::AiCpus& cpus = parts_->chip.cpus;
  parts_->begin({kernel, events::Processor::ai_cpus, 1, cpus.count, parts_->start_cycle()});
  // Code outside any shard is charged as one.
  parts_->cpus_free.assign(cpus.count, parts_->next_start + parts_->cycles(cpus.shard_us));
  std::string failure;
  const machine::FaultTrap trap(parts_->options.time_limit_s);
  const std::optional<machine::Fault> fault = machine::FaultTrap::run([&] {
    try {
      body();
    } catch (const std::exception& error) {
      failure = fmt::format("threw an exception ({})", error.what());
    }
  });
  if (fault && fault->signal != 0) failure = fault->describe();
  if (!failure.empty()) {
    findings().add(events::FindingKind::trap, events::Severity::error, {{{site, "launch", isa::AutoSync::excluded}}},
                   [&] { return events::Explanation{fmt::format("the AI CPU kernel {} {}", kernel, failure)}; });
  }
  const bool completed = !fault && failure.empty();
  const Cycle end = std::ranges::max(std::exchange(parts_->cpus_free, {}));
  parts_->end({end, cpus.launch_us, completed, {}}, config::Use::cpus);
  return completed;
}

void Device::run_shards(int64_t total, int64_t shard_size, isa::Callback<int64_t, int64_t> work, isa::Site site) {
  std::vector<Cycle>& cpus_free = parts_->cpus_free;
  if (cpus_free.empty() || shard_size < 1) throw std::logic_error("shards need a size, and an AI CPU launch to run in");
  const config::AiCpus& cpus = parts_->chip.cpus;
  for (int64_t first = 0, last = 0; first < total; first = last) {
    last = first + std::min(shard_size, total - first);
    const auto cpu = static_cast<uint32_t>(std::ranges::min_element(cpus_free) - cpus_free.begin());
    const Cycle start = cpus_free[cpu];
    cpus_free[cpu] += parts_->cycles(cpus.shard_us + static_cast<double>(last - first) * cpus.item_ns / 1000);
    const events::CpuShard event{
        {site, "ParallelFor", isa::AutoSync::excluded}, cpu, first, last, start, cpus_free[cpu]};
    for (events::Listener* listener : parts_->environment.listeners) listener->cpu_shard(event);
    work(first, last);
  }
  std::ranges::fill(cpus_free, std::ranges::max(cpus_free));
}

}  // namespace aivsim::runtime
