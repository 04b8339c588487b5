#pragma once

#include "sim/explain/recording.h"

namespace aivsim::explain {

// Goes back from the last recorded instruction to the start of the launch, always to what came last of the things that
// an instruction waited for. Fills in the lines' `critical`.
report::CriticalPath find_critical_path(Recording& recording, uint32_t queue_depth);

}  // namespace aivsim::explain
