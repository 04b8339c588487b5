// The high-level functions: routines made of machine instructions.
#pragma once

#include "isa/ascendc/library/filters.h"
#include "isa/ascendc/library/generators.h"
#include "isa/ascendc/library/layouts.h"
#include "isa/ascendc/library/logic.h"
#include "isa/ascendc/library/mathematics.h"
#include "isa/ascendc/library/norm_gradients.h"
#include "isa/ascendc/library/norms.h"
#include "isa/ascendc/library/quantization.h"
#include "isa/ascendc/library/random.h"
#include "isa/ascendc/library/reductions.h"
#include "isa/ascendc/library/sign.h"
#include "isa/ascendc/library/softmax.h"
#include "isa/ascendc/library/welford.h"
