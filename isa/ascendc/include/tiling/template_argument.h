#pragma once

#include "isa/ascendc/tiling.h"
