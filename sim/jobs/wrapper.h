// The C++ that stands in for a kernel's host code. It holds names only, so new data and values need no new build.
#pragma once

#include <set>
#include <string>

#include "sim/jobs/user_kernel.h"

namespace aivsim::jobs {

bool is_identifier(std::string_view text);

// The wrapper's variable for the struct of an argument.
std::string record_variable(size_t argument);

// Each struct and field that the arguments name, as an expression: "aivsim_argument_3.dims[0].size". The order is that
// of isa::KernelEntry::fields.
std::set<std::string> field_expressions(const std::vector<Argument>& arguments);

// Includes the kernel and, unless it is an AI CPU operator, exports its isa::KernelEntry.
std::string wrapper_source(const KernelSource& source, const std::vector<Argument>& arguments);

}  // namespace aivsim::jobs
