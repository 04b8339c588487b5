// The banks of the unified buffer. Consecutive 32-byte blocks walk the groups; which bank of its group a block is in
// changes every `bank_span_bytes`.
#pragma once

#include <bit>
#include <cstdint>

#include "isa/core/geometry.h"
#include "sim/config/chip.h"

namespace aivsim::timing {

class Banks {
 public:
  static constexpr uint32_t kMostGroups = 32, kMostBanks = kMostGroups * 8;

  explicit Banks(const config::UnifiedBuffer& ub)
      : groups_(ub.bank_groups), per_group_(ub.banks_per_group), span_shift_(std::countr_zero(ub.bank_span_bytes)) {}

  uint32_t group(uint64_t offset) const { return offset / isa::kBlockBytes & (groups_ - 1); }
  uint32_t bank_in_group(uint64_t offset) const { return static_cast<uint32_t>(offset >> span_shift_) % per_group_; }
  uint32_t bank(uint64_t offset) const { return group(offset) + groups_ * bank_in_group(offset); }

 private:
  uint32_t groups_, per_group_, span_shift_;
};

}  // namespace aivsim::timing
