#pragma once

#include "utils/kernel_util.h"
