#include "sim/checks/allocation.h"

#include <fmt/format.h>

namespace aivsim::checks {

std::string describe_bytes(semantics::Range bytes, const Allocation* allocation) {
  const uint64_t origin = allocation != nullptr ? allocation->device : 0;
  const auto first = static_cast<int64_t>(bytes.begin - origin), last = static_cast<int64_t>(bytes.end - 1 - origin);
  return allocation != nullptr ? fmt::format("bytes {} to {} of {}", first, last, allocation->label)
                               : fmt::format("UB bytes {} to {}", first, last);
}

}  // namespace aivsim::checks
