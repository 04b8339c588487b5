#include "isa/ascendc/library/scratch.h"

namespace aivsim::ascendc::library {

uint32_t Scratch::available_bytes() const {
  if (is_given()) return given_->bytes;
  return core_state().pipe != nullptr ? stack_space(isa::ElementType::uint8, {}).bytes : 0;
}

Local Scratch::take(int64_t least_bytes, const Origin& origin) const {
  const Local space = is_given() ? *given_ : stack_space(isa::ElementType::uint8, origin);
  if (space.bytes < least_bytes) {
    stop(isa::FindingKind::bounds, origin, "it needs at least %lld bytes of temporary space, and %s %u",
         static_cast<long long>(least_bytes), is_given() ? "the temporary buffer has" : "the TPipe's buffers leave",
         space.bytes);
  }
  return space;
}

}  // namespace aivsim::ascendc::library
