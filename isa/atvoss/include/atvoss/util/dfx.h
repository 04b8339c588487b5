// Operators include this for the vendor's graph printer, which runs only in its debug builds.
#pragma once

#include "atvoss/util/dag.h"
