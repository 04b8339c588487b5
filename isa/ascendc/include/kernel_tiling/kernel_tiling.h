// Tiling headers rely on this one for memcpy.
#pragma once

#include <cstring>

#include "isa/ascendc/library/tilings.h"
#include "isa/ascendc/tiling.h"
