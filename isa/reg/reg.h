// The 950's register API: AscendC::Reg, and its older name AscendC::MicroAPI.
#pragma once

#include "isa/reg/vocabulary.h"
