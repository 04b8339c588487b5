// The 950's register API: AscendC::Reg, and its older name AscendC::MicroAPI.
#pragma once

#include "isa/reg/aligned.h"
#include "isa/reg/arithmetic.h"
#include "isa/reg/lanes.h"
#include "isa/reg/masks.h"
#include "isa/reg/unaligned.h"
#include "isa/reg/vector_function.h"
