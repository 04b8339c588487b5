// Two of the tables that `msprof op` writes, under its column names. docs/traces.md describes them.
#pragma once

#include <string>

#include "sim/config/chip.h"
#include "sim/report/report.h"

namespace aivsim::report {

// The launches that the tables cover.
inline bool is_profiled(const Launch& launch) {
  return launch.completed && launch.processor == events::Processor::vector_cores;
}

std::string op_basic_info_csv(const config::Chip& chip, const Report& report);
std::string pipe_utilization_csv(const config::Chip& chip, const Report& report);

}  // namespace aivsim::report
