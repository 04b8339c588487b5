// The vendor's CPU build needs this header for <<<>>>. Here the compile driver rewrites launches.
#pragma once

#include "isa/acl/launch.h"
