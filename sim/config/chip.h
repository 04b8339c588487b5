// A chip as its file describes it. docs/chips.md explains every number; times are core cycles unless named otherwise.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/core/control.h"
#include "isa/core/opcode.h"

namespace aivsim::config {

enum class Provenance : uint8_t { documented, measured, fitted, assumed };

// What a launch must do for a number of the chip to affect its time.
enum class Use : uint8_t {
  none,
  launch,
  ub_access,
  gm_access,
  queue_call,
  buffer_setup,
  tiling_read,
  state,
  flag,
  barrier,
  cross_core,
  full_queue,
  vector,
  copy,
  load,
  store,
  cpus,
};

// On the 950 an instruction blocks only its own unit of a port.
enum class Unit : uint8_t { add, multiply, convert, move, special, mask, load, store };
inline constexpr uint32_t kUnitCount = 8;
inline constexpr const char* kUnitNames[kUnitCount] = {"add",     "multiply", "convert", "move",
                                                       "special", "mask",     "load",    "store"};

struct OperationCost {
  uint32_t interval = 0;  // A2: cycles per repeat. 950: cycles before the unit takes the next instruction
  uint32_t latency = 0;   // A2: the drain after the last repeat. 950: from start to result
  Unit unit = Unit::add;
  bool first_port_only = false;
  uint32_t steps = 1;        // 950: a software sequence is this many dependent instructions
  uint32_t passes = 1;       // A2: how many times a repeat goes to the banks, meeting its conflicts each time
  uint64_t assumed_row = 0;  // if the row is only assumed, its CostTable::assumed_bit()

  bool operator==(const OperationCost&) const = default;
};

class CostTable {
 public:
  // Null if the chip lacks the operation.
  const OperationCost* find(const isa::Operation& operation) const {
    const uint16_t row = rows_[slot(operation)];
    return row != 0 ? &costs_[row - 1] : nullptr;
  }
  const std::vector<OperationCost>& costs() const { return costs_; }
  const std::vector<std::string>& assumed_rows() const { return assumed_rows_; }
  // The rows after the 63rd share a bit.
  static uint64_t assumed_bit(size_t row) { return uint64_t{1} << (row < 63 ? row : 63); }

  // Returns the row's bit.
  uint64_t add_assumed_row(const std::string& name);
  // Prices `operation`'s opcode, types and scalar form.
  void set(const isa::Operation& operation, const OperationCost& cost);

 private:
  static size_t slot(const isa::Operation& operation) {
    const size_t form = static_cast<size_t>(operation.opcode) * 2 + (operation.scalar_slot != isa::ScalarSlot::none);
    return (form * isa::kElementTypeCount + static_cast<size_t>(operation.type)) * isa::kElementTypeCount +
           static_cast<size_t>(operation.result);
  }

  std::vector<OperationCost> costs_;
  std::vector<std::string> assumed_rows_;
  std::vector<uint16_t> rows_ =
      std::vector<uint16_t>(isa::kOpcodeCount * 2 * isa::kElementTypeCount * isa::kElementTypeCount);
};

struct UnifiedBuffer {
  uint32_t bytes = 0;           // what a kernel may allocate
  uint32_t reserved_bytes = 0;  // library scratch above that
  uint32_t bank_groups = 0;
  uint32_t bank_span_bytes = 0;  // addresses this far apart use the next bank of a group
  uint32_t banks_per_group = 0;
};

struct ScalarUnit {
  uint32_t block_start_cycles = 0;
  uint32_t vector_dispatch_cycles = 0, copy_dispatch_cycles = 0, sync_dispatch_cycles = 0, state_dispatch_cycles = 0;
  uint32_t ub_read_cycles = 0, ub_write_cycles = 0, gm_hit_cycles = 0, gm_miss_cycles = 0;
  uint32_t queue_call_cycles = 0, buffer_setup_cycles = 0, tiling_read_cycles = 0;
  uint32_t cache_line_bytes = 0, cache_lines = 0;
};

struct Synchronisation {
  uint32_t queue_depth = 0;
  uint32_t handover_cycles = 0;  // from a set or unlock to the end of the wait or lock
  uint32_t barrier_cycles = 0;
  uint32_t cross_core_cycles = 0;
};

struct VectorUnit {
  uint32_t state_cycles = 0;        // a write to the mask or another register
  uint32_t block_start_cycles = 0;  // a kernel's opening code resets the unit
  // A2
  uint32_t minimum_cycles = 0;
  uint32_t wake_cycles = 0;  // added to the first instruction after a wait
  // 950
  uint32_t function_start_cycles = 0, function_drain_cycles = 0, function_overlap_cycles = 0;
  uint32_t dispatch_width = 0, queue_entries = 0, physical_registers = 0, ports = 0, port_depth = 0, ub_ports = 0;
  uint32_t loop_start_cycles = 0, release_cycles = 0, store_barrier_cycles = 0, load_barrier_cycles = 0;
  // How long before its end an instruction's result can be used.
  uint32_t load_forward_cycles = 0, compute_forward_cycles = 0, special_forward_cycles = 0, store_forward_cycles = 0;
  uint32_t least_forward_cycles = 0;  // from start to start
  uint32_t unit_switch_cycles = 0;

  CostTable costs;
};

struct CopyEngine {
  uint32_t issue_cycles = 0;  // the least time between two copies
  double bytes_per_cycle = 0;
  double cycles_per_burst = 0;
  uint32_t window_requests = 0;  // what may be in flight at once
};

struct Memory {
  uint64_t l2_bytes = 0;
  uint32_t line_bytes = 0, request_bytes = 0, aligned_bytes = 0;
  uint32_t core_links = 0;
  double l2_gb_per_s = 0, hbm_read_gb_per_s = 0, hbm_write_gb_per_s = 0;
  double l2_read_ns = 0, hbm_read_ns = 0, write_ns = 0;
  double hbm_busy_ns = 0, hbm_busy_window_ns = 0;
  double l2_least_bytes = 0, hbm_least_bytes = 0, misaligned_cost = 0;
  double line_read_ns = 0, line_write_ns = 0, line_bypass_ns = 0;
};

struct LaunchOverhead {
  double base_us = 0, per_core_us = 0, cold_us = 0;
};

struct AiCpus {
  uint32_t count = 0;
  double launch_us = 0, shard_us = 0, item_ns = 0;
};

struct AssumedNumber {
  std::string key;
  Use use = Use::none;
};

struct Chip {
  std::string name, description;
  isa::Generation generation = isa::Generation::a2;
  uint32_t cores = 0;
  double clock_mhz = 0, timer_mhz = 0;
  UnifiedBuffer ub;
  ScalarUnit scalar;
  Synchronisation sync;
  VectorUnit vector;
  CopyEngine load, store;
  Memory memory;
  LaunchOverhead launch;
  AiCpus cpus;
  std::vector<AssumedNumber> assumed;

  double microseconds(uint64_t cycles) const { return static_cast<double>(cycles) / clock_mhz; }
};

}  // namespace aivsim::config
