#pragma once

#include "kernels/catalog.h"

namespace aivsim::kernels {

extern const Kernel kSign;

}  // namespace aivsim::kernels
