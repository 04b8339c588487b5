// What a task takes beyond its cores' cycles: scheduling, starting each core, reporting completion and, the first time
// that a kernel runs, fetching its code from HBM.
#pragma once

#include <string>
#include <unordered_set>

#include "sim/config/chip.h"

namespace aivsim::timing {

class Launcher {
 public:
  explicit Launcher(const config::LaunchOverhead& costs) : costs_(costs) {}

  double overhead_us(const std::string& kernel, uint32_t cores) {
    return costs_.base_us + costs_.per_core_us * cores + (launched_.insert(kernel).second ? costs_.cold_us : 0);
  }

 private:
  const config::LaunchOverhead& costs_;
  std::unordered_set<std::string> launched_;
};

}  // namespace aivsim::timing
