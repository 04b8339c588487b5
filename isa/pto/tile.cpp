#include "isa/pto/tile.h"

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

}  // namespace aivsim::pto
