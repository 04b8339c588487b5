#pragma once

#include "cpu_kernel.h"

#define OPS_MATH_REGISTER_CPU_KERNELV2(name, Class) REGISTER_CPU_KERNEL(name, Class)
