// Everything a run found, as plain data. docs/reports.md describes its JSON form.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/events/events.h"
#include "sim/events/findings.h"
#include "sim/report/explanation.h"

namespace aivsim::report {

struct PipeFigures {
  uint64_t busy_cycles = 0;  // the union of its work; for S also its dispatching
  uint64_t instructions = 0, bytes = 0;
  uint64_t wait_cycles = 0;        // held by flags, mutexes, barriers and other cores
  uint64_t queue_full_cycles = 0;  // that the scalar unit waited for room in this pipe's queue
  // Sums over instructions, which may overlap.
  uint64_t bank_conflict_cycles = 0, contention_cycles = 0;
};

// Indexed by isa::index(pipe).
using Pipes = std::array<PipeFigures, isa::kPipeCount>;

// As people read them: load, compute, store.
inline constexpr isa::Pipe kPipesInDataOrder[] = {isa::Pipe::mte2, isa::Pipe::v, isa::Pipe::mte3, isa::Pipe::s};

// A vector core or an AI CPU. Times count from the start of the launch.
struct CoreFigures {
  uint32_t blocks = 0;  // on an AI CPU, shards
  Cycle start = 0, end = 0;
  Pipes pipes{};  // an AI CPU has only S
};

inline constexpr size_t kLaunchesInDetail = 256;

struct Launch {
  std::string kernel;
  events::Processor processor = events::Processor::vector_cores;
  uint32_t blocks = 0, cores_used = 0;
  bool completed = false;
  Cycle start = 0;  // on the device's clock, which the trace uses
  Cycle cycles = 0;
  double task_us = 0;
  uint64_t instructions = 0;
  Pipes pipes{};                   // rounded means over the cores used
  std::vector<CoreFigures> cores;  // kept for the first kLaunchesInDetail launches
  events::MemoryTraffic traffic;
  std::vector<std::string> assumed;  // the keys of the unmeasured chip numbers that its time depends on
  // What limits it: a pipe's name, "HBM", "L2", "latency" or "AI CPU"; and a phrase that gives the evidence.
  std::string bound, bound_reason;
  // Of a completed launch on vector cores, among the first kLaunchesInDetail, in a run with an output folder.
  std::optional<Explanation> explanation;
};

// One output compared with what it should hold.
struct ValueCheck {
  struct Mismatch {
    uint64_t index = 0;  // in row-major order
    std::string actual, expected;
    std::optional<uint64_t> ulps{};  // for floating-point types
  };

  std::string name;
  uint64_t elements = 0, mismatches = 0;
  bool passed = true;
  std::optional<Mismatch> first_mismatch{};
};

struct CycleCheck {
  Cycle expected = 0, actual = 0;
  double tolerance = 0;  // a fraction of `expected`
  bool passed = true;
  std::string detail{};  // printed if it failed: the pipe that moved, for example
};

// How a user's own program ended.
struct ProgramEnd {
  int exit_status = 0;
  int signal = 0;  // that killed it; else 0

  bool passed() const { return exit_status == 0 && signal == 0; }
};

enum class TraceDetail : uint8_t {
  none,
  work,  // copies, vector work, and whatever holds up the scalar unit
  all,   // also every flag, barrier, mask write and queue call
};

struct TraceFigures {
  uint64_t slices = 0;
  uint64_t end_ns = 0;
  std::optional<Cycle> cut_at{};  // the trace reached its size limit and lacks instructions from about here on
};

struct Report {
  std::string chip;
  double clock_mhz = 0;
  bool auto_sync = true;
  std::vector<Launch> launches;
  std::vector<events::Finding> findings;
  std::vector<events::Finding> suppressed;
  std::vector<ValueCheck> values;
  std::optional<CycleCheck> expectation;
  std::optional<ProgramEnd> program;
  std::optional<TraceFigures> trace;
  std::vector<std::string> files;  // in the output folder

  bool passed() const;
  // Of all launches together.
  Cycle cycles() const;
  double task_us() const;
};

// To the six decimals of report.json; the rest is noise. Text shows this too, so that all agree on the last digit.
double rounded(double value);

// The text of report.json.
std::string to_json(const Report& report);

}  // namespace aivsim::report
