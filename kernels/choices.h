// A request's tiling keys, checked, or the kernel's own choice for those that it leaves out. Each throws
// std::invalid_argument as Kernel::launch does.
#pragma once

#include <cstdint>

#include "kernels/catalog.h"

namespace aivsim::kernels {

// Two unless the request says one.
uint32_t chosen_buffers(const Request& request);
uint32_t chosen_blocks(const Request& request, uint32_t preferred);
// By default as many as have a worthwhile share of the input.
uint32_t chosen_blocks(const Request& request);
// `largest` is the most that fits in UB.
uint32_t chosen_tile_bytes(const Request& request, uint64_t preferred, uint32_t multiple, uint64_t largest);

}  // namespace aivsim::kernels
