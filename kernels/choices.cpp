#include "kernels/choices.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "isa/core/host.h"

namespace aivsim::kernels {

uint32_t chosen_buffers(const Request& request) {
  const uint32_t buffers = request.buffers.value_or(2);
  if (buffers != 1 && buffers != 2) throw std::invalid_argument("buffers: must be 1 or 2");
  return buffers;
}

uint32_t chosen_blocks(const Request& request, uint32_t preferred) {
  const uint32_t blocks = request.blocks.value_or(preferred);
  if (blocks == 0) throw std::invalid_argument("blocks: must be at least 1");
  return blocks;
}

uint32_t chosen_blocks(const Request& request) {
  constexpr int64_t kLeastBytesPerCore = 4096;
  const int64_t shares = (request.elements() * bytes(request.type) + kLeastBytesPerCore - 1) / kLeastBytesPerCore;
  return chosen_blocks(request, std::min<int64_t>(isa::platform().cores, shares));
}

uint32_t chosen_tile_bytes(const Request& request, uint64_t preferred, uint32_t multiple, uint64_t largest) {
  if (largest == 0) throw std::invalid_argument("chip: its unified buffer is too small for this kernel");
  const uint32_t size = request.tile_bytes.value_or(std::min(preferred, largest));
  if (size == 0 || size % multiple != 0 || size > largest) {
    const std::string least = std::to_string(multiple);
    throw std::invalid_argument("tile_bytes: must be a multiple of " + least + " from " + least + " to " +
                                std::to_string(largest) + ", for the buffers to fit in UB");
  }
  return size;
}

}  // namespace aivsim::kernels
