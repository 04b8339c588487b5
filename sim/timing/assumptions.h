// Which of a chip's assumed numbers, those with no measurement behind them, a launch's time has come to depend on.
#pragma once

#include <string>
#include <vector>

#include "sim/config/chip.h"

namespace aivsim::timing {

class Assumptions {
 public:
  explicit Assumptions(const config::Chip& chip) : chip_(chip) {}

  void note(config::Use use) { uses_ |= 1U << static_cast<uint32_t>(use); }
  // Of OperationCost::assumed_row.
  void note_rows(uint64_t rows) { rows_ |= rows; }

  // The keys of what has been noted since the last call.
  std::vector<std::string> take();

 private:
  const config::Chip& chip_;
  uint32_t uses_ = 0;
  uint64_t rows_ = 0;
};

}  // namespace aivsim::timing
