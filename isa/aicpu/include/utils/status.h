#pragma once

#include "isa/aicpu/include/status.h"
