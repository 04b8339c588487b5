#pragma once

#include <string>

#include "sim/explore/table.h"

namespace aivsim::explore {

// Cycles against the axis with the most steps, with a line for each setting of the other keys. The table is complete.
std::string plot_svg(const Table& table);

}  // namespace aivsim::explore
