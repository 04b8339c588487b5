// Vector kernels include this without using it. Matmul itself is refused by name.
#pragma once

#include "kernel_operator.h"

namespace matmul {
using namespace AscendC;
}
