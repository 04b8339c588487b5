// The high-level functions: routines made of the basic calls.
#pragma once

#include "isa/ascendc/sign.h"
