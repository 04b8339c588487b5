// What the machine tells its watchers. Listeners only read: attaching one changes neither values nor cycles.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "isa/core/control.h"
#include "isa/core/origin.h"
#include "isa/semantics/lanes.h"

namespace aivsim::events {

// Core cycles. The count starts when the device is made and runs on through all its launches.
using Cycle = uint64_t;

// Unique over the life of a device, and never 0.
using InstructionId = uint64_t;

enum class Processor : uint8_t { vector_cores, ai_cpus };

struct LaunchBegun {
  std::string kernel;
  Processor processor = Processor::vector_cores;
  uint32_t blocks = 0;
  uint32_t cores = 0;  // vector cores or AI CPUs in use, numbered from 0
  Cycle start = 0;
};

struct MemoryTraffic {
  uint64_t l2_hit_bytes = 0;
  uint64_t hbm_read_bytes = 0;
  uint64_t hbm_write_bytes = 0;
};

struct LaunchEnded {
  Cycle end = 0;           // of the last core; no earlier than the end of any instruction
  double overhead_us = 0;  // what the task takes beyond its cycles
  bool completed = true;   // false if a deadlock, trap or refusal cut it short
  MemoryTraffic traffic;
  std::vector<std::string> assumed{};  // the chip's numbers that the time leans on and that no measurement supports
};

struct BlockEnded {
  uint32_t core = 0, block = 0;
  Cycle start = 0, end = 0;
};

enum class Activity : uint8_t {
  work,     // vector work, a copy, or scalar work: it counts as busy time
  state,    // a write to the mask or another register
  release,  // set_flag, unlock
  acquire,  // wait_flag, lock, and the waits for other cores
  barrier,
};

// An instruction whose times are settled. Those of one pipe of one core arrive in order, with `start` never
// decreasing, nor the `end` of work. A release arrives before its acquire; there is no other order between pipes or
// cores. Work may overlap earlier work on its pipe. For the other activities, start to end is the time the pipe was
// held.
struct Executed {
  InstructionId id = 0;
  const char* name = "";  // a literal: the opcode, "load", "store", "vector_function", "set_flag"...
  isa::Origin origin;
  uint32_t core = 0, block = 0;
  isa::Pipe pipe = isa::Pipe::s;
  Activity activity = Activity::work;
  bool automatic = false;  // inserted by automatic synchronisation
  isa::Sync sync;          // for a release, acquire or barrier
  // Events of one device with the same number agree in name, origin, pipe, activity and sync. It counts up from 1.
  uint32_t form = 0;

  // For an instruction of another pipe, the scalar unit first waits for room in that pipe's queue and then spends
  // `dispatch_cycles`, its own busy time, which end at `dispatched`.
  uint32_t queue_full_cycles = 0, dispatch_cycles = 0;
  Cycle dispatched = 0, start = 0, end = 0;

  uint32_t instructions = 1;  // more for a vector function
  uint64_t bytes = 0;         // that a copy moves, or vector work writes

  uint32_t occupancy_cycles = 0;  // of work: from start until the pipe takes its next instruction

  // Parts of start to end.
  uint32_t bank_conflict_cycles = 0;
  uint32_t latency_cycles = 0;     // a copy's way to memory and back; vector work's drain
  uint32_t contention_cycles = 0;  // waiting for bandwidth that other cores use

  // For work: the work on each other pipe that a flag or mutex made it follow since the pipe's previous work; else 0.
  std::array<InstructionId, isa::kPipeCount> producers{};
};

// The bytes of a work instruction, told when it takes effect and so before its times. UB regions hold offsets and GM
// regions device addresses.
struct Accessed {
  InstructionId id = 0;
  uint32_t core = 0, block = 0;
  isa::Pipe pipe = isa::Pipe::s;
  isa::Origin origin;
  std::span<const semantics::Access> accesses;
  // If it is one instruction in UB: itself, with offsets for addresses, and its lanes.
  const isa::MemoryVector* vector = nullptr;
  const semantics::Lanes* lanes = nullptr;
  bool bypass_l2 = false;  // of a copy
};

// One instruction inside a vector function. Its times count from the function's start.
struct RegisterStep {
  const char* name = "";  // a literal, as is `unit`
  const char* unit = "";
  isa::Origin origin;
  uint32_t start = 0, end = 0;
};

// Vector work of the 950, told when it is issued and so before its times.
struct FunctionIssued {
  InstructionId id = 0;
  uint32_t core = 0;
  // In program order. It schedules the function anew, and may be called only during the event.
  std::function<std::vector<RegisterStep>()> steps;
};

struct CpuShard {
  isa::Origin origin;
  uint32_t cpu = 0;
  int64_t first = 0, last = 0;  // the half-open range of work items
  Cycle start = 0, end = 0;
};

class Listener {
 public:
  virtual ~Listener() = default;

  virtual void launch_begun(const LaunchBegun& /*event*/) {}
  virtual void executed(const Executed& /*event*/) {}
  // Asked before each few hundred instructions of a core: `accessed` is called only for those that want it.
  virtual bool wants_accesses(uint32_t /*core*/) const { return false; }
  virtual void accessed(const Accessed& /*event*/) {}
  // Likewise for `function_issued`, but asked once.
  virtual bool wants_functions() const { return false; }
  virtual void function_issued(const FunctionIssued& /*event*/) {}
  virtual void cpu_shard(const CpuShard& /*event*/) {}
  virtual void block_ended(const BlockEnded& /*event*/) {}
  virtual void launch_ended(const LaunchEnded& /*event*/) {}
};

}  // namespace aivsim::events
