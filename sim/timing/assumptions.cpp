#include "sim/timing/assumptions.h"

namespace aivsim::timing {

std::vector<std::string> Assumptions::take() {
  std::vector<std::string> keys;
  for (const auto& [key, use] : chip_.assumed) {
    if (use != config::Use::none && (uses_ >> static_cast<uint32_t>(use) & 1) != 0) keys.push_back(key);
  }
  const std::vector<std::string>& rows = chip_.vector.costs.assumed_rows();
  for (size_t row = 0; row < rows.size(); ++row) {
    if ((rows_ & config::CostTable::assumed_bit(row)) != 0) keys.push_back("costs." + rows[row]);
  }
  uses_ = 0;
  rows_ = 0;
  return keys;
}

}  // namespace aivsim::timing
