#pragma once

#include "kernels/catalog.h"

namespace aivsim::kernels {

extern const Kernel kLogicalNot;

}  // namespace aivsim::kernels
