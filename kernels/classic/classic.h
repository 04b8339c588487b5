// The forms of neg and invert for the A2, which has no register API. They behave as Kernel::launch.
#pragma once

#include "kernels/catalog.h"

namespace aivsim::kernels {

// float16, bfloat16, float32 and int32.
void launch_classic_neg(const Request& request, void* x, void* y);
// The eight integer types.
void launch_classic_invert(const Request& request, void* x, void* y);

}  // namespace aivsim::kernels
