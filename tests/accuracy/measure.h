#pragma once

#include <array>

#include "isa/core/geometry.h"
#include "sim/config/chip_file.h"
#include "tests/accuracy/cases.h"

namespace aivsim::accuracy {

struct Figures {
  double task_us = 0;
  std::array<double, isa::kPipeCount> busy_us{};  // means over the cores
  double vector_cycles = 0;
};

const Cases& all_cases();
// Throws std::invalid_argument if there is none.
const Case& find_case(const std::string& id);

// If `shortened`, runs the case's short part and scales the figures up. Throws if the launch does not complete.
Figures measure(const Case& chosen, const std::vector<config::ChipSetting>& settings = {}, bool shortened = false);

}  // namespace aivsim::accuracy
