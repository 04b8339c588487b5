// Streams of instructions that are right or wrong at random, with fields in the ranges that the dialects can produce.
#pragma once

#include <array>
#include <vector>

#include "sim/config/chip.h"
#include "tests/fuzz/choices.h"

namespace aivsim::fuzz {

inline constexpr size_t kGlobalBytes = 16 << 10;
using Globals = std::array<uint64_t, 2>;

// A small chip with its priced operations, by opcode.
struct Target {
  explicit Target(const char* name);

  config::Chip chip;
  std::vector<std::vector<isa::Operation>> operations;
};

// One of each generation.
const Target& choose_target(Choices& choose);
// On the active device, starting with `contents`.
Globals allocate_globals(Choices& choose, std::string_view contents);

// From inside a launch. With `step_bytes`, each instruction takes its choices from that many bytes, so that changing a
// byte changes one instruction only.
void run_random_kernel(Choices choose, const Target& target, const Globals& globals, size_t step_bytes = 0);

}  // namespace aivsim::fuzz
