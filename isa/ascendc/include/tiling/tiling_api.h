// What host code uses to size and tile calls of the library.
#pragma once

#include "isa/ascendc/library/temporary_sizes.h"
#include "register/tilingdata_base.h"
