#include "sim/config/chip_parameters.h"

namespace aivsim::config {
namespace {

constexpr double kMostCycles = 1e5;
constexpr auto kA2 = isa::Generation::a2;
constexpr auto k950 = isa::Generation::a950;

template <typename Field>
ChipParameter parameter(const char* key, Use use, const char* unit, double least, double most, Field field,
                        std::optional<isa::Generation> only_on = {}) {
  using Number = std::remove_reference_t<decltype(field(std::declval<Chip&>()))>;
  return {key, unit, least, most, std::is_integral_v<Number>, use, only_on, [field](Chip& chip, double value) {
            field(chip) = static_cast<Number>(value);
          }};
}

}  // namespace

// A number's key is its member's name.
#define NUMBER(member, use, unit, least, most, ...) \
  parameter(#member, Use::use, unit, least, most,   \
            [](Chip& chip) -> auto& { return chip.member; } __VA_OPT__(, ) __VA_ARGS__)
#define CYCLES(member, use, least, ...) NUMBER(member, use, "cycles", least, kMostCycles, __VA_ARGS__)

const std::vector<ChipParameter>& chip_parameters() {
  static const std::vector<ChipParameter> parameters{
      NUMBER(cores, launch, "cores", 1, 64),
      NUMBER(clock_mhz, launch, "MHz", 1, 10000),
      NUMBER(timer_mhz, none, "MHz", 1, 10000),

      NUMBER(ub.bytes, none, "bytes", 1024, 4 << 20),
      NUMBER(ub.reserved_bytes, none, "bytes", 0, 1 << 20),
      NUMBER(ub.bank_groups, vector, "groups", 1, 32),
      NUMBER(ub.banks_per_group, vector, "banks", 1, 8),
      NUMBER(ub.bank_span_bytes, vector, "bytes", 32, 4 << 20),

      CYCLES(scalar.block_start_cycles, launch, 0),
      CYCLES(scalar.vector_dispatch_cycles, vector, 1),
      CYCLES(scalar.copy_dispatch_cycles, copy, 1),
      CYCLES(scalar.sync_dispatch_cycles, flag, 1),
      CYCLES(scalar.state_dispatch_cycles, state, 1),
      CYCLES(scalar.ub_read_cycles, ub_access, 1),
      CYCLES(scalar.ub_write_cycles, ub_access, 1),
      CYCLES(scalar.gm_hit_cycles, gm_access, 1),
      CYCLES(scalar.gm_miss_cycles, gm_access, 1),
      CYCLES(scalar.queue_call_cycles, queue_call, 1),
      CYCLES(scalar.buffer_setup_cycles, buffer_setup, 1),
      CYCLES(scalar.tiling_read_cycles, tiling_read, 1),
      NUMBER(scalar.cache_line_bytes, gm_access, "bytes", 8, 4096),
      NUMBER(scalar.cache_lines, gm_access, "lines", 1, 65536),

      NUMBER(sync.queue_depth, full_queue, "instructions", 1, 4096),
      CYCLES(sync.handover_cycles, flag, 0),
      CYCLES(sync.barrier_cycles, barrier, 0),
      CYCLES(sync.cross_core_cycles, cross_core, 1),

      CYCLES(vector.state_cycles, state, 1),
      CYCLES(vector.block_start_cycles, launch, 0),
      CYCLES(vector.minimum_cycles, vector, 1, kA2),
      CYCLES(vector.wake_cycles, vector, 0, kA2),
      CYCLES(vector.function_start_cycles, vector, 0, k950),
      CYCLES(vector.function_drain_cycles, vector, 0, k950),
      CYCLES(vector.function_overlap_cycles, vector, 0, k950),
      NUMBER(vector.dispatch_width, vector, "instructions/cycle", 1, 64, k950),
      NUMBER(vector.queue_entries, vector, "instructions", 1, 4096, k950),
      NUMBER(vector.physical_registers, vector, "registers", 4, 4096, k950),
      NUMBER(vector.ports, vector, "ports", 1, 4, k950),
      NUMBER(vector.port_depth, vector, "instructions", 1, 200, k950),
      NUMBER(vector.ub_ports, vector, "registers/cycle", 1, 8, k950),
      NUMBER(vector.loop_start_cycles, vector, "cycles", 0, 1000, k950),
      NUMBER(vector.release_cycles, vector, "cycles", 0, 1000, k950),
      CYCLES(vector.load_forward_cycles, vector, 0, k950),
      CYCLES(vector.compute_forward_cycles, vector, 0, k950),
      CYCLES(vector.special_forward_cycles, vector, 0, k950),
      CYCLES(vector.store_forward_cycles, vector, 0, k950),
      NUMBER(vector.least_forward_cycles, vector, "cycles", 1, 1000, k950),
      CYCLES(vector.unit_switch_cycles, vector, 0, k950),
      NUMBER(vector.store_barrier_cycles, vector, "cycles", 1, 1000, k950),
      NUMBER(vector.load_barrier_cycles, vector, "cycles", 1, 1000, k950),

      CYCLES(load.issue_cycles, load, 1),
      NUMBER(load.bytes_per_cycle, load, "bytes/cycle", 0.1, 1e5),
      CYCLES(load.cycles_per_burst, load, 0),
      NUMBER(load.window_requests, load, "requests", 1, 1 << 30),
      CYCLES(store.issue_cycles, store, 1),
      NUMBER(store.bytes_per_cycle, store, "bytes/cycle", 0.1, 1e5),
      CYCLES(store.cycles_per_burst, store, 0),
      NUMBER(store.window_requests, store, "requests", 1, 1 << 30),

      NUMBER(memory.core_links, store, "links", 1, 2),
      NUMBER(memory.l2_bytes, copy, "bytes", 1 << 16, 0x1p40),
      NUMBER(memory.line_bytes, copy, "bytes", 64, 4096),
      NUMBER(memory.request_bytes, copy, "bytes", 32, 4096),
      NUMBER(memory.aligned_bytes, copy, "bytes", 1, 4096),
      NUMBER(memory.misaligned_cost, copy, "times", 1, 100),
      NUMBER(memory.l2_gb_per_s, copy, "GB/s", 1, 1e7),
      NUMBER(memory.hbm_read_gb_per_s, load, "GB/s", 1, 1e7),
      NUMBER(memory.hbm_write_gb_per_s, store, "GB/s", 1, 1e7),
      NUMBER(memory.l2_least_bytes, copy, "bytes", 1, 4096),
      NUMBER(memory.hbm_least_bytes, copy, "bytes", 1, 4096),
      NUMBER(memory.l2_read_ns, load, "ns", 0, 1e5),
      NUMBER(memory.hbm_read_ns, load, "ns", 0, 1e5),
      NUMBER(memory.write_ns, store, "ns", 0, 1e5),
      NUMBER(memory.hbm_busy_ns, load, "ns", 0, 1e5),
      NUMBER(memory.hbm_busy_window_ns, load, "ns", 1, 1e6),
      NUMBER(memory.line_read_ns, load, "ns", 0, 1e5),
      NUMBER(memory.line_write_ns, store, "ns", 0, 1e5),
      NUMBER(memory.line_bypass_ns, copy, "ns", 0, 1e5),

      NUMBER(launch.base_us, launch, "us", 0, 1e6),
      NUMBER(launch.per_core_us, launch, "us", 0, 1e6),
      NUMBER(launch.cold_us, launch, "us", 0, 1e6),

      NUMBER(cpus.count, cpus, "cpus", 1, 64),
      NUMBER(cpus.launch_us, cpus, "us", 0, 1e6),
      NUMBER(cpus.shard_us, cpus, "us", 0, 1e6),
      NUMBER(cpus.item_ns, cpus, "ns", 0, 1e6),
  };
  return parameters;
}

}  // namespace aivsim::config
