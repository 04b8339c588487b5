#pragma once

#include "kernels/catalog.h"

namespace aivsim::kernels {

extern const Kernel kNegAicpu;

}  // namespace aivsim::kernels
