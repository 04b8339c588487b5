// The numbers of a chip file: their keys, units and limits, and where each goes in a Chip.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/chip.h"

namespace aivsim::config {

struct ChipParameter {
  std::string key;
  std::string unit;
  double least = 0, most = 0;
  bool whole = true;
  Use use = Use::none;
  std::optional<isa::Generation> only_on;
  std::function<void(Chip&, double)> assign;
};

const std::vector<ChipParameter>& chip_parameters();

}  // namespace aivsim::config
