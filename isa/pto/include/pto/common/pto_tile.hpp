#pragma once

#include "isa/pto/global_tensor.h"
#include "isa/pto/tile.h"
