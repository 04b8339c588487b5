#pragma once

#error "the pointer-based C API is not simulated; the tensor API of kernel_operator.h is"
