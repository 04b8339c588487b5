#include "isa/semantics/short_floats.h"

#include <bit>

#include "isa/semantics/host_vectors.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace aivsim::semantics {
namespace {

using isa::ElementType;

constexpr uint32_t kFloatSign = 0x80000000, kFloatInfinity = 0x7f800000, kFloatQuiet = 0x00400000;

uint32_t widen_brain(uint16_t value) { return uint32_t{value} << 16; }

uint16_t narrow_brain(uint32_t value) {
  const bool is_nan = (value & ~kFloatSign) > kFloatInfinity;
  return static_cast<uint16_t>((is_nan ? value | kFloatQuiet : value + 0x7fff + ((value >> 16) & 1)) >> 16);
}

// Moving the fields into place and scaling by the difference of the biases is exact for subnormals too.
uint32_t widen_half(uint16_t value) {
  const uint32_t magnitude = (value & 0x7fffU) << 13;
  const uint32_t finite = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  const uint32_t special = magnitude | kFloatInfinity | ((value & 0x3ffU) != 0 ? kFloatQuiet : 0);
  return (value & 0x8000U) << 16 | ((value & 0x7c00U) == 0x7c00U ? special : finite);
}

uint16_t narrow_half(uint32_t value) {
  constexpr uint32_t kSmallestNormal = 113U << 23, kBeyondRange = 143U << 23, kBiasDifference = 112U << 23;
  const uint32_t magnitude = value & ~kFloatSign;
  // Floats next to 0.5 are as far apart as subnormal halves, so the addition does the rounding.
  const uint32_t subnormal = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) & 0x7ffU;
  const uint32_t normal = (magnitude - kBiasDifference + 0xfff + ((magnitude >> 13) & 1)) >> 13;
  const uint32_t special = magnitude > kFloatInfinity ? 0x7e00U | ((magnitude >> 13) & 0x3ffU) : 0x7c00U;
  const uint32_t finite = magnitude < kSmallestNormal ? subnormal : normal;
  return static_cast<uint16_t>((value & kFloatSign) >> 16 | (magnitude >= kBeyondRange ? special : finite));
}

#ifdef __x86_64__
// The compilers do not find the conversion instructions by themselves.
[[AIVSIM_FOR_AVX2]] void widen_halves_f16c(void* dst, const void* a, const void*, const void*, size_t lanes) {
  size_t i = 0;
  for (; i + 8 <= lanes; i += 8) {
    _mm256_storeu_ps(static_cast<float*>(dst) + i,
                     _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i_u*>(a) + i / 8)));
  }
  for (; i < lanes; ++i) store_lane(dst, i, _cvtsh_ss(load_lane<uint16_t>(a, i)));
}

[[AIVSIM_FOR_AVX2]] void narrow_halves_f16c(void* dst, const void* a, const void*, const void*, size_t lanes) {
  size_t i = 0;
  for (; i + 8 <= lanes; i += 8) {
    const __m128i halves =
        _mm256_cvtps_ph(_mm256_loadu_ps(static_cast<const float*>(a) + i), _MM_FROUND_TO_NEAREST_INT);
    _mm_storeu_si128(static_cast<__m128i_u*>(dst) + i / 8, halves);
  }
  for (; i < lanes; ++i) store_lane(dst, i, narrow_half(load_lane<uint32_t>(a, i)));
}

[[AIVSIM_FOR_AVX512]] void widen_halves_avx512(void* dst, const void* a, const void*, const void*, size_t lanes) {
  size_t i = 0;
  for (; i + 16 <= lanes; i += 16) {
    const __m256i halves = _mm256_loadu_si256(static_cast<const __m256i_u*>(a) + i / 16);
    _mm512_storeu_ps(static_cast<float*>(dst) + i, _mm512_maskz_cvtph_ps(0xffff, halves));
  }
  widen_halves_f16c(advance(dst, i * 4), advance(a, i * 2), nullptr, nullptr, lanes - i);
}

[[AIVSIM_FOR_AVX512]] void narrow_halves_avx512(void* dst, const void* a, const void*, const void*, size_t lanes) {
  size_t i = 0;
  for (; i + 16 <= lanes; i += 16) {
    const __m512 floats = _mm512_loadu_ps(static_cast<const float*>(a) + i);
    _mm256_storeu_si256(static_cast<__m256i_u*>(dst) + i / 16,
                        _mm512_maskz_cvtps_ph(0xffff, floats, _MM_FROUND_TO_NEAREST_INT));
  }
  narrow_halves_f16c(advance(dst, i * 2), advance(a, i * 4), nullptr, nullptr, lanes - i);
}

constexpr Loop kWidenHalves{{EachLane<widen_half>::run, widen_halves_f16c, widen_halves_avx512}};
constexpr Loop kNarrowHalves{{EachLane<narrow_half>::run, narrow_halves_f16c, narrow_halves_avx512}};
#else
constexpr Loop kWidenHalves = kEachLane<widen_half>, kNarrowHalves = kEachLane<narrow_half>;
#endif

template <uint16_t kInfinity>
uint16_t saturated(uint16_t value) {
  const uint16_t magnitude = value & 0x7fffU;
  return magnitude > kInfinity ? 0 : static_cast<uint16_t>(value - (magnitude == kInfinity ? 1 : 0));
}

template <typename Bits, Bits kExponentField>
Bits flushed(Bits value) {
  constexpr auto kSign = static_cast<Bits>(Bits{1} << (sizeof(Bits) * 8 - 1));
  return (value & kExponentField) == 0 ? static_cast<Bits>(value & kSign) : value;
}

constexpr uint16_t kHalfInfinity = isa::kBinary16.infinity(), kBrainInfinity = isa::kBrain16.infinity();

}  // namespace

void widen(ElementType type, void* floats, const void* source, size_t lanes) {
  (type == ElementType::float16 ? kWidenHalves : kEachLane<widen_brain>)(floats, source, lanes);
}

void narrow(ElementType type, void* dst, const void* floats, size_t lanes) {
  (type == ElementType::float16 ? kNarrowHalves : kEachLane<narrow_brain>)(dst, floats, lanes);
}

void saturate(ElementType type, void* values, size_t lanes) {
  (type == ElementType::float16 ? kEachLane<saturated<kHalfInfinity>>
                                : kEachLane<saturated<kBrainInfinity>>)(values, values, lanes);
}

void flush_subnormals(ElementType type, void* dst, const void* source, size_t lanes) {
  switch (type) {
    case ElementType::float16: return kEachLane<flushed<uint16_t, kHalfInfinity>>(dst, source, lanes);
    case ElementType::bfloat16: return kEachLane<flushed<uint16_t, kBrainInfinity>>(dst, source, lanes);
    default: return kEachLane<flushed<uint32_t, kFloatInfinity>>(dst, source, lanes);
  }
}

}  // namespace aivsim::semantics
