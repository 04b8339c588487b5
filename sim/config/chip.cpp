#include "sim/config/chip.h"

namespace aivsim::config {

uint64_t CostTable::add_assumed_row(const std::string& name) {
  assumed_rows_.push_back(name);
  return assumed_bit(assumed_rows_.size() - 1);
}

void CostTable::set(const isa::Operation& operation, const OperationCost& cost) {
  if (costs_.empty() || costs_.back() != cost) costs_.push_back(cost);
  rows_[slot(operation)] = static_cast<uint16_t>(costs_.size());
}

}  // namespace aivsim::config
