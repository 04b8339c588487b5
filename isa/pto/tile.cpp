#include "isa/pto/tile.h"

#include <cstring>

namespace aivsim::pto {

using isa::FindingKind;

void refuse_tile(::pto::TileType location, const Placement& placement, int rows, int cols, const isa::Origin& origin) {
  if (location != ::pto::TileType::Vec) {
    stop(FindingKind::unsupported, origin, "Only TileType::Vec is simulated; other tiles are in the cube core");
  }
  if (placement.offset == Placement::kUnassigned) {
    stop(FindingKind::bounds, origin, "A tile of %d x %d has no address; give it one with TASSIGN", rows, cols);
  }
  stop(FindingKind::bounds, origin, "The valid region, %lld x %lld, does not fit a tile of %d x %d",
       static_cast<long long>(placement.valid_rows), static_cast<long long>(placement.valid_cols), rows, cols);
}

uint64_t read_element(isa::UbAddress address, uint32_t size, isa::UbAddress end, const isa::Origin& origin) {
  uint64_t value = 0;
  std::memcpy(&value, issue(isa::ScalarAccess{isa::ScalarKind::read, isa::MemorySpace::ub, size, address, end}, origin),
              size);
  return value;
}

void write_element(isa::UbAddress address, uint32_t size, uint64_t value, isa::UbAddress end,
                   const isa::Origin& origin) {
  std::memcpy(issue(isa::ScalarAccess{isa::ScalarKind::write, isa::MemorySpace::ub, size, address, end}, origin),
              &value, size);
}

}  // namespace aivsim::pto
