#pragma once

#include "sim/timing/register_program.h"
#include "sim/timing/vector_time.h"

namespace aivsim::timing {

// The time of one vector function on the 950.
VectorTime schedule(const config::Chip& chip, const RegisterProgram& program);

}  // namespace aivsim::timing
