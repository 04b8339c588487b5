#pragma once

#include "kernels/catalog.h"

namespace aivsim::kernels {

extern const Kernel kNeg;

}  // namespace aivsim::kernels
