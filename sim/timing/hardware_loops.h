// A vector function reaches the machine unrolled. Its innermost loops are found again from the source lines that recur.
#pragma once

#include "sim/timing/register_program.h"

namespace aivsim::timing {

enum class LoopMark : uint8_t {
  none,
  entry,     // the first step of an innermost loop
  boundary,  // the first step of a later trip, or the first after the loop
};

// A mark for each step.
std::vector<LoopMark> find_loops(const RegisterProgram& program);

}  // namespace aivsim::timing
