#pragma once

#include "sim/timing/register_program.h"
#include "sim/timing/vector_time.h"

namespace aivsim::timing {

// The time of one vector function on the 950.
VectorTime schedule(const config::Chip& chip, const RegisterProgram& program);

// From the start of the function: when a step begins, and when its result is ready.
struct StepTime {
  uint32_t start = 0, end = 0;
};

// The same schedule, step by step.
std::vector<StepTime> step_times(const config::Chip& chip, const RegisterProgram& program);

}  // namespace aivsim::timing
