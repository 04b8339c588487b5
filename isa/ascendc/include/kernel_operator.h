// The Ascend C API.
#pragma once

#include "isa/ascendc/atomic.h"
#include "isa/ascendc/compare_select.h"
#include "isa/ascendc/copy.h"
#include "isa/ascendc/debug.h"
#include "isa/ascendc/lanewise.h"
#include "isa/ascendc/library/library.h"
#include "isa/ascendc/queue.h"
#include "isa/ascendc/system.h"
#include "isa/ascendc/tiling.h"
#include "isa/ascendc/utility.h"
#include "isa/reg/reg.h"
