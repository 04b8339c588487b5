// What host code uses to size and tile calls of the library.
#pragma once

#include "isa/ascendc/library/row_tilings.h"
#include "register/tilingdata_base.h"
#include "securec.h"
