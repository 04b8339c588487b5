// The session of a user's own program, which has a main() of its own and knows nothing of sessions.
#pragma once

#include "sim/runtime/device.h"

namespace aivsim::runtime {

// Starts the session on first use. Its report is written when the program ends, however that happens.
Device& program_device();

}  // namespace aivsim::runtime
