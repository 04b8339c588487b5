// The built-in kernels, as the command line sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "isa/core/element_type.h"
#include "isa/core/geometry.h"

namespace aivsim::kernels {

struct Request {
  isa::ElementType type = isa::ElementType::float32;
  std::vector<int64_t> shape;  // row-major and dense; every extent is at least 1
  // The kernel's own tiling chooses whatever is not given.
  std::optional<uint32_t> blocks{};
  std::optional<uint32_t> tile_bytes{};  // of input in one tile
  std::optional<uint32_t> buffers{};     // 1 or 2 for each of input and output

  int64_t elements() const {
    int64_t product = 1;
    for (const int64_t extent : shape) product *= extent;
    return product;
  }
};

struct Kernel {
  const char* name;
  const char* description;
  std::vector<isa::ElementType> a2_types, a950_types;
  std::optional<isa::ElementType> output_type;  // the input's if not given

  // Tiles the request for the active device and launches; x and y are global memory. Throws std::invalid_argument,
  // with a message that starts with the job key at fault and says what is allowed, before it launches anything.
  void (*launch)(const Request& request, void* x, void* y);
  // What y must hold, bit for bit except that any NaN stands for any other. It shares no code with the simulator.
  void (*reference)(isa::ElementType type, const void* x, void* y, size_t elements);

  const std::vector<isa::ElementType>& types(isa::Generation generation) const {
    return generation == isa::Generation::a2 ? a2_types : a950_types;
  }
};

std::span<const Kernel* const> catalog();

}  // namespace aivsim::kernels
