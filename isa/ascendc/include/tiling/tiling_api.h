// What host code uses to size and tile calls of the library.
#pragma once

#include "isa/ascendc/library/layout_tilings.h"
#include "isa/ascendc/library/row_tilings.h"
#include "register/tilingdata_base.h"
#include "securec.h"
