#pragma once

#include "isa/pto/axis_instructions.h"
#include "isa/pto/data_instructions.h"
#include "isa/pto/elementwise_instructions.h"
#include "isa/pto/refused_instructions.h"
