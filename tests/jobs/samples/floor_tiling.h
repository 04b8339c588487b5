// A host header: most of it needs a library that is not there.
#include "graph/absent.h"

#define ROWS 2
namespace optiling {
constexpr int kHalf = 2;
const int kRank = kHalf * ROWS;
const gert::Shape kUnrelated = gert::Shape(1);

BEGIN_TILING_DATA_DEF(Bounds)
TILING_DATA_FIELD_DEF(float, limit);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(FloorTiling)
TILING_DATA_FIELD_DEF_ARR(uint32_t, kRank, dims);
TILING_DATA_FIELD_DEF_STRUCT(Bounds, bounds);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Floor, FloorTiling)
}  // namespace optiling
