#pragma once

#include "isa/pto/vocabulary.h"
