#pragma once

#include "isa/aicpu/include/log.h"
