#pragma once

#include "kernels/catalog.h"

namespace aivsim::kernels {

extern const Kernel kInvert;

}  // namespace aivsim::kernels
