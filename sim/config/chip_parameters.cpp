#include "sim/config/chip_parameters.h"

namespace aivsim::config {
namespace {

constexpr double kMostCycles = 1e5;
constexpr auto kA2 = isa::Generation::a2;
constexpr auto k950 = isa::Generation::a950;

template <typename Field>
ChipParameter parameter(const char* key, const char* unit, double least, double most, Field field,
                        std::optional<isa::Generation> only_on = {}) {
  using Number = std::remove_reference_t<decltype(field(std::declval<Chip&>()))>;
  return {key, unit, least, most, std::is_integral_v<Number>, only_on, [field](Chip& chip, double value) {
            field(chip) = static_cast<Number>(value);
          }};
}

}  // namespace

// A number's key is its member's name.
#define NUMBER(member, unit, least, most, ...) \
  parameter(#member, unit, least, most, [](Chip& chip) -> auto& { return chip.member; } __VA_OPT__(, ) __VA_ARGS__)
#define CYCLES(member, least, ...) NUMBER(member, "cycles", least, kMostCycles, __VA_ARGS__)

const std::vector<ChipParameter>& chip_parameters() {
  static const std::vector<ChipParameter> parameters{
      NUMBER(cores, "cores", 1, 64),
      NUMBER(clock_mhz, "MHz", 1, 10000),
      NUMBER(timer_mhz, "MHz", 1, 10000),

      NUMBER(ub.bytes, "bytes", 1024, 4 << 20),
      NUMBER(ub.reserved_bytes, "bytes", 0, 1 << 20),
      NUMBER(ub.bank_groups, "groups", 1, 32),
      NUMBER(ub.banks_per_group, "banks", 1, 8),
      NUMBER(ub.bank_span_bytes, "bytes", 32, 4 << 20),

      CYCLES(scalar.block_start_cycles, 0),
      CYCLES(scalar.vector_dispatch_cycles, 1),
      CYCLES(scalar.copy_dispatch_cycles, 1),
      CYCLES(scalar.sync_dispatch_cycles, 1),
      CYCLES(scalar.state_dispatch_cycles, 1),
      CYCLES(scalar.ub_read_cycles, 1),
      CYCLES(scalar.ub_write_cycles, 1),
      CYCLES(scalar.gm_hit_cycles, 1),
      CYCLES(scalar.gm_miss_cycles, 1),
      CYCLES(scalar.queue_call_cycles, 1),
      CYCLES(scalar.buffer_setup_cycles, 1),
      CYCLES(scalar.tiling_read_cycles, 1),
      NUMBER(scalar.cache_line_bytes, "bytes", 8, 4096),
      NUMBER(scalar.cache_lines, "lines", 1, 65536),

      NUMBER(sync.queue_depth, "instructions", 1, 4096),
      CYCLES(sync.handover_cycles, 0),
      CYCLES(sync.barrier_cycles, 0),
      CYCLES(sync.cross_core_cycles, 1),

      CYCLES(vector.state_cycles, 1),
      CYCLES(vector.minimum_cycles, 1, kA2),
      CYCLES(vector.wake_cycles, 0, kA2),
      CYCLES(vector.function_start_cycles, 0, k950),
      CYCLES(vector.function_drain_cycles, 0, k950),
      CYCLES(vector.function_overlap_cycles, 0, k950),
      NUMBER(vector.dispatch_width, "instructions/cycle", 1, 64, k950),
      NUMBER(vector.queue_entries, "instructions", 1, 4096, k950),
      NUMBER(vector.physical_registers, "registers", 4, 4096, k950),
      NUMBER(vector.ports, "ports", 1, 4, k950),
      NUMBER(vector.ub_ports, "registers/cycle", 1, 8, k950),
      CYCLES(vector.load_forward_cycles, 1, k950),
      CYCLES(vector.store_barrier_cycles, 1, k950),
      CYCLES(vector.load_barrier_cycles, 1, k950),

      CYCLES(load.issue_cycles, 1),
      NUMBER(load.bytes_per_cycle, "bytes/cycle", 0.1, 1e5),
      CYCLES(load.cycles_per_burst, 0),
      NUMBER(load.window_bytes, "bytes", 32, 1 << 30),
      CYCLES(store.issue_cycles, 1),
      NUMBER(store.bytes_per_cycle, "bytes/cycle", 0.1, 1e5),
      CYCLES(store.cycles_per_burst, 0),
      NUMBER(store.window_bytes, "bytes", 32, 1 << 30),

      NUMBER(memory.l2_bytes, "bytes", 1 << 16, 0x1p40),
      NUMBER(memory.line_bytes, "bytes", 64, 4096),
      NUMBER(memory.request_bytes, "bytes", 32, 4096),
      NUMBER(memory.l2_gb_per_s, "GB/s", 1, 1e7),
      NUMBER(memory.hbm_read_gb_per_s, "GB/s", 1, 1e7),
      NUMBER(memory.hbm_write_gb_per_s, "GB/s", 1, 1e7),
      NUMBER(memory.l2_read_ns, "ns", 0, 1e5),
      NUMBER(memory.hbm_read_ns, "ns", 0, 1e5),
      NUMBER(memory.write_ns, "ns", 0, 1e5),

      NUMBER(launch.base_us, "us", 0, 1e6),
      NUMBER(launch.per_core_us, "us", 0, 1e6),

      NUMBER(cpus.count, "cpus", 1, 64),
      NUMBER(cpus.launch_us, "us", 0, 1e6),
      NUMBER(cpus.shard_us, "us", 0, 1e6),
      NUMBER(cpus.item_ns, "ns", 0, 1e6),
  };
  return parameters;
}

}  // namespace aivsim::config
