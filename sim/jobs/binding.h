// Matches a job's arguments with the parameters of the compiled kernel.
#pragma once

#include <cstddef>
#include <vector>

#include "isa/core/kernel_entry.h"
#include "sim/jobs/user_kernel.h"

namespace aivsim::jobs {

// For each argument, the bytes of its scalar or of its struct filled by field; empty for the others.
// Throws config::InputError if their number, a kind, a type or a value does not suit the kernel.
std::vector<std::vector<std::byte>> bind_arguments(const UserWork& work, const isa::KernelEntry& entry);

}  // namespace aivsim::jobs
