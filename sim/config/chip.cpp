#include "sim/config/chip.h"

namespace aivsim::config {

void CostTable::set(const isa::Operation& operation, const OperationCost& cost) {
  if (costs_.empty() || costs_.back() != cost) costs_.push_back(cost);
  rows_[slot(operation)] = static_cast<uint16_t>(costs_.size());
}

}  // namespace aivsim::config
