// y = 1 where x is positive, -1 where it is negative, and +0 for zeros and NaN.
#include "kernels/sign/sign.h"

#include <limits>
#include <stdexcept>

#include "kernels/classic/stream.h"

namespace aivsim::kernels {
namespace {

using AscendC::LocalTensor;
using AscendC::RoundMode;
using isa::ElementType;

// The A2's Sign cuts its space in three, and its compares stay inside a third only if that is whole repeats.
constexpr uint32_t kSignUnitBytes = 3 * AscendC::ONE_REPEAT_BYTE_SIZE;

template <typename T>
__aicore__ void sign_of_floats(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                               const LocalTensor<uint8_t>& scratch, uint32_t count) {
  AscendC::Sign(dst, src, scratch, count);
}

// Rounding to float keeps an integer's sign. The scratch is in thirds: the floats, their signs, and Sign's own space.
template <typename T>
__aicore__ void sign_of_integers(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                 const LocalTensor<uint8_t>& scratch, uint32_t count) {
  const uint32_t third = scratch.GetSize() / 3, piece = third / sizeof(float);
  const LocalTensor<float> floats = scratch.ReinterpretCast<float>(), signs = floats[piece];
  for (uint32_t done = 0; done < count; done += piece) {
    const uint32_t length = min(piece, count - done);
    AscendC::Cast(floats, src[done], RoundMode::CAST_RINT, length);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Sign(signs, floats, scratch[2 * third], length);  // ends with a barrier
    AscendC::Cast(dst[done], signs, RoundMode::CAST_TRUNC, length);
  }
}

void launch(const Request& request, void* x, void* y) {
  const bool in_registers = isa::platform().generation == isa::Generation::a950;
  const ScratchNeed floats = in_registers ? ScratchNeed{} : ScratchNeed{3, kSignUnitBytes};
  const ScratchNeed integers{3, 3 * kSignUnitBytes};
  switch (request.type) {
    case ElementType::float16: return launch_stream<half>("sign", request, x, y, floats, sign_of_floats<half>);
    case ElementType::float32: return launch_stream<float>("sign", request, x, y, floats, sign_of_floats<float>);
    case ElementType::int32: return launch_stream<int32_t>("sign", request, x, y, integers, sign_of_integers<int32_t>);
    case ElementType::int64: return launch_stream<int64_t>("sign", request, x, y, integers, sign_of_integers<int64_t>);
    default: throw std::invalid_argument("dtype: must be float16, float32, int32 or int64");
  }
}

// On the encodings alone.
template <typename Bits>
void reference_for_floats(const void* x, void* y, size_t elements, Bits one, Bits infinity) {
  constexpr Bits kMagnitude = std::numeric_limits<Bits>::max() / 2;
  for (size_t i = 0; i < elements; ++i) {
    const Bits value = static_cast<const Bits*>(x)[i], magnitude = value & kMagnitude;
    static_cast<Bits*>(y)[i] = magnitude == 0 || magnitude > infinity ? 0 : (value - magnitude) | one;
  }
}

template <typename T>
void reference_for_integers(const void* x, void* y, size_t elements) {
  for (size_t i = 0; i < elements; ++i) {
    const T value = static_cast<const T*>(x)[i];
    static_cast<T*>(y)[i] = (value > 0) - (value < 0);
  }
}

void reference(ElementType type, const void* x, void* y, size_t elements) {
  switch (type) {
    case ElementType::float16: return reference_for_floats<uint16_t>(x, y, elements, 0x3c00, 0x7c00);
    case ElementType::float32: return reference_for_floats<uint32_t>(x, y, elements, 0x3f80'0000, 0x7f80'0000);
    case ElementType::int32: return reference_for_integers<int32_t>(x, y, elements);
    default: return reference_for_integers<int64_t>(x, y, elements);
  }
}

const std::vector<ElementType> kTypes{ElementType::float16, ElementType::float32, ElementType::int32,
                                      ElementType::int64};

}  // namespace

const Kernel kSign{.name = "sign",
                   .description = "The sign of each element, in classic Ascend C",
                   .a2_types = kTypes,
                   .a950_types = kTypes,
                   .output_type = {},
                   .launch = launch,
                   .reference = reference};

}  // namespace aivsim::kernels
