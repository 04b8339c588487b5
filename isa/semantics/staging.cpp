#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

void fill_words(void* dst, const void* word, const void*, const void*, size_t words) {
  const auto value = load_lane<uint64_t>(word, 0);
  for (size_t i = 0; i < words; ++i) store_lane(dst, i, value);
}

}  // namespace

void fill_lanes(void* dst, uint64_t value, uint32_t lane_bytes, size_t lanes) {
  if (lane_bytes < 8) value &= (uint64_t{1} << lane_bytes * 8) - 1;
  for (uint32_t filled = lane_bytes; filled < 8; filled *= 2) value |= value << filled * 8;
  const size_t total = lanes * lane_bytes;
  kVectorised<fill_words>(dst, &value, total / 8);
  for (size_t i = total / 8 * 8; i < total; ++i) store_lane(dst, i, load_lane<uint8_t>(&value, i % 8));
}

}  // namespace aivsim::semantics
