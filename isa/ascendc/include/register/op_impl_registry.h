// Headers that kernels share with their host code include this for the tiling macros.
#pragma once

#include "register/tilingdata_base.h"
