#include "isa/ascendc/mask.h"

#include <algorithm>

namespace aivsim::ascendc {

namespace {

uint64_t low_bits(int64_t count) { return count >= 64 ? AscendC::FULL_MASK : (uint64_t{1} << count) - 1; }

}  // namespace

MaskBits mask_bits(const Mask& mask, uint32_t repeat_lanes, const Origin& origin) {
  // Types with 64 lanes or fewer may be given an array of one word.
  if (mask.words != nullptr) return {mask.words[0], repeat_lanes > 64 ? mask.words[1] : 0};
  if (mask.lanes < 0 || mask.lanes > repeat_lanes) {
    report(isa::FindingKind::truncation, isa::Severity::warning, origin,
           "the mask is %lld lanes, but a repeat of this type has %u", static_cast<long long>(mask.lanes),
           repeat_lanes);
  }
  const int64_t lanes = mask.lanes < 0 ? repeat_lanes : mask.lanes;
  return {low_bits(lanes), low_bits(std::max<int64_t>(lanes - 64, 0))};
}

void write_mask(MaskBits bits, const Origin& origin) {
  issue(isa::StateWrite{isa::StateRegister::mask, bits.low, bits.high}, origin);
}

void set_mask_mode(AscendC::MaskMode mode, const Origin& origin) {
  issue(isa::StateWrite{isa::StateRegister::mask_mode, static_cast<uint64_t>(mode)}, origin);
}

void reset_mask_state(const Origin& origin) {
  set_mask_mode(AscendC::MaskMode::NORMAL, origin);
  write_mask({AscendC::FULL_MASK, AscendC::FULL_MASK}, origin);
}

}  // namespace aivsim::ascendc
