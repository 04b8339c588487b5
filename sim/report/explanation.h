// Why a launch took as long as it did, and what would shorten it. sim/explain fills these in.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/events/events.h"

namespace aivsim::report {

using events::Cycle;

// What a pipe does with a cycle.
enum class Cause : uint8_t {
  busy,
  bank_conflict,
  drain,  // vector results on their way to UB
  memory_latency,
  shared_bandwidth,
  flag,
  mutex,
  barrier,
  other_cores,
  queue_full,
  idle,
};
inline constexpr std::array kCauseNames{"busy", "bank_conflict", "drain",   "memory_latency", "shared_bandwidth",
                                        "flag", "mutex",         "barrier", "other_cores",    "queue_full",
                                        "idle"};
constexpr const char* name(Cause cause) { return kCauseNames[static_cast<size_t>(cause)]; }

struct Breakdown {
  std::array<Cycle, kCauseNames.size()> cycles{};

  Cycle& operator[](Cause cause) { return cycles[static_cast<size_t>(cause)]; }
  Cycle operator[](Cause cause) const { return cycles[static_cast<size_t>(cause)]; }
  Cycle total() const {
    Cycle sum = 0;
    for (const Cycle part : cycles) sum += part;
    return sum;
  }
};

// Indexed by isa::index(pipe). Each adds up to the launch's cycles.
using PipeBreakdowns = std::array<Breakdown, isa::kPipeCount>;

// One kind of instruction at one source line, on the followed core.
struct LineFigures {
  std::string file;
  uint32_t line = 0;
  std::string call;         // as the user spelt it
  std::string instruction;  // the machine's name: "add", "load", "wait_flag"
  isa::Pipe pipe = isa::Pipe::s;
  std::string waits_for{};  // of a wait: "flag 0 from V to MTE2", "mutex 3"
  std::string text{};       // of the source line, if its file could be read
  uint64_t count = 0, bytes = 0;
  Breakdown cycles{};           // of its own pipe
  Breakdown dispatch{};         // of S, in handing it over: `busy` and `queue_full`
  Breakdown critical{};         // its part of the critical path
  Cycle critical_dispatch = 0;  // the part of that, and of its `busy`, that S spends in handing it over
};

// A stretch of the critical path. Times are on the device's clock, as in events.
struct PathStep {
  events::InstructionId instruction = 0;
  uint32_t line = 0;              // an index into Explanation::lines
  isa::Pipe pipe = isa::Pipe::s;  // S where the path goes through dispatching
  Cycle start = 0, end = 0;
};

struct CriticalPath {
  Cycle cycles = 0;      // from the start of the launch; the sum of `causes`, and of the lines' `critical`
  bool complete = true;  // false if it covers only the core's first instructions
  Breakdown causes{};
  std::vector<PathStep> steps{};  // in order, without gaps; a run of scalar instructions is one step
};

struct Advice {
  enum class Basis : uint8_t {
    simulated,     // the core's instructions were timed again with the change
    extrapolated,  // the same, on their first part
    bound,         // the most that the change can give
  };

  std::string kind;  // "double_buffer", "bank_conflict"...
  std::string file;
  uint32_t line = 0;
  std::string message, change;
  Cycle gain_cycles = 0;
  Basis basis = Basis::bound;
};
constexpr const char* name(Advice::Basis basis) {
  return std::array{"simulated", "extrapolated", "bound"}[static_cast<size_t>(basis)];
}

struct Explanation {
  PipeBreakdowns pipes{};             // means over the cores used
  std::vector<PipeBreakdowns> cores;  // as Launch::cores
  Cycle roof_cycles = 0;              // that the launch's traffic needs at the full bandwidth of HBM or L2
  bool at_roof = false;               // the launch is within 10% of that

  // The rest follows one core: of the first and the last, the one that ends later.
  uint32_t core = 0;
  std::vector<LineFigures> lines;  // by file and line
  CriticalPath path;
  std::vector<Advice> advice;  // the largest gain first; gains do not add up
};

}  // namespace aivsim::report
