// Seeded test data. The values depend on the arguments alone, not on the host or its C++ library.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/tensors/layout.h"

namespace aivsim::tensors {

// Encodings of the values of a real type that most often break a kernel: zeros, ones, limits, subnormals, NaNs...
std::vector<uint64_t> edge_cases(isa::ElementType type);

// Starts with the edge cases. About one in eight of the rest is an edge case too; the others are any integer, or
// floating numbers of either sign between 2^-8 and 2^8.
void generate_with_edge_cases(isa::ElementType type, uint64_t seed, std::span<std::byte> tensor);

// Uniform between two encodings of the component type, both included.
void generate_uniform(isa::ElementType type, uint64_t seed, uint64_t least, uint64_t most, std::span<std::byte> tensor);

}  // namespace aivsim::tensors
