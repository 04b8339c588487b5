#include "kernels/classic/classic.h"

#include <limits>
#include <stdexcept>

#include "kernels/classic/stream.h"

namespace aivsim::kernels {
namespace {

using AscendC::LocalTensor;
using isa::ElementType;

// The A2 has no negation, no exclusive or and no bfloat16 arithmetic. But integers wrap, so adding the lowest one to a
// float's bits flips its sign and nothing else.
template <typename Bits>
__aicore__ void flip_signs(const LocalTensor<Bits>& dst, const LocalTensor<Bits>& src,
                           const LocalTensor<uint8_t>& /*scratch*/, uint32_t count) {
  AscendC::Adds(dst, src, std::numeric_limits<Bits>::min(), count);
}

__aicore__ void negate_integers(const LocalTensor<int32_t>& dst, const LocalTensor<int32_t>& src,
                                const LocalTensor<uint8_t>& /*scratch*/, uint32_t count) {
  AscendC::Muls(dst, src, -1, count);
}

// The A2 inverts only 16-bit lanes, which serves every width. After an odd number of bytes, the last lane is half pad.
__aicore__ void invert_bits(const LocalTensor<uint16_t>& dst, const LocalTensor<uint16_t>& src,
                            const LocalTensor<uint8_t>& /*scratch*/, uint32_t count) {
  AscendC::Not(dst, src, count);
}

}  // namespace

void launch_classic_neg(const Request& request, void* x, void* y) {
  switch (request.type) {
    case ElementType::float16:
    case ElementType::bfloat16: return launch_stream<int16_t>("neg", request, x, y, {}, flip_signs<int16_t>);
    case ElementType::float32: return launch_stream<int32_t>("neg", request, x, y, {}, flip_signs<int32_t>);
    case ElementType::int32: return launch_stream<int32_t>("neg", request, x, y, {}, negate_integers);
    default: throw std::invalid_argument("dtype: must be float16, bfloat16, float32 or int32 on this chip");
  }
}

void launch_classic_invert(const Request& request, void* x, void* y) {
  if (request.type < ElementType::int8 || request.type > ElementType::uint64) {
    throw std::invalid_argument("dtype: must be a signed or unsigned integer type of 8 to 64 bits");
  }
  launch_stream<uint16_t>("invert", request, x, y, {}, invert_bits);
}

}  // namespace aivsim::kernels
