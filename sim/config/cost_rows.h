#pragma once

#include <vector>

#include "sim/config/chip.h"
#include "sim/config/json_file.h"

namespace aivsim::config {

Provenance read_provenance(const JsonValue& origin);

// The "costs" objects of a chip file and those it extends, the most basic first. A row of the same name in a later one
// changes the fields it gives; where two rows price the same operation, the later row holds.
CostTable read_costs(const std::vector<JsonValue>& layers, isa::Generation generation);

}  // namespace aivsim::config
