// Happens-before by brute force: a graph with an issue, a start and an end for every instruction, and one edge for
// each rule of the hardware. It knows nothing of clocks or epochs.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "isa/semantics/region.h"

namespace aivsim::test {

struct Step {
  isa::Pipe pipe = isa::Pipe::s;  // whose queue it is in
  std::optional<isa::Sync> sync{};
  std::vector<semantics::Range> reads{}, writes{};  // GM lies above kGlobal
};

inline constexpr uint64_t kGlobal = uint64_t{1} << 32;

struct Verdict {
  bool hangs = false;
  std::set<std::pair<size_t, size_t>> races;  // earlier step, later step
};

Verdict judge(const std::vector<Step>& program, isa::Generation generation);

}  // namespace aivsim::test
