#pragma once

#include "isa/atvoss/tiling.h"
