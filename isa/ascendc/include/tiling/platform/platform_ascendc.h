#pragma once

#include "isa/ascendc/library/platform.h"
