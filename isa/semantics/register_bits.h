// The bits of a mask register, and the two forms they take: one per byte as the hardware keeps them, or one per lane.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "isa/core/register_vector.h"
#include "isa/semantics/lane_mask.h"

namespace aivsim::semantics {

class MaskBits : public LaneMask {
 public:
  MaskBits() = default;
  explicit MaskBits(const LaneMask& bits) : LaneMask(bits) {}
  // A null mask enables every lane.
  explicit MaskBits(const isa::MaskRegister* mask) {
    for (uint32_t i = 0; i < kWords; ++i) words[i] = mask != nullptr ? mask->words[i] : ~uint64_t{0};
  }
  MaskBits(const void* source, size_t size) { std::memcpy(words, source, size); }

  // The bits of one word that govern lanes of `width` bytes.
  static uint64_t lane_pattern(uint32_t width) {
    static constexpr uint64_t kPatterns[] = {~uint64_t{0}, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101};
    return kPatterns[std::countr_zero(width)];
  }

  static bool enables_all(const isa::MaskRegister* mask, uint32_t width) {
    if (mask == nullptr) return true;
    return (~(mask->words[0] & mask->words[1] & mask->words[2] & mask->words[3]) & lane_pattern(width)) == 0;
  }

  void write_to(isa::MaskRegister& mask) const { std::memcpy(mask.words, words, sizeof mask.words); }

  template <typename Combine>
  MaskBits combined(const MaskBits& other, Combine combine) const {
    MaskBits result;
    for (uint32_t i = 0; i < kWords; ++i) result.words[i] = combine(words[i], other.words[i]);
    return result;
  }
  MaskBits operator&(const MaskBits& other) const {
    return combined(other, [](uint64_t a, uint64_t b) { return a & b; });
  }

  // Clears the bits that govern no lane.
  MaskBits lanes_only(uint32_t width) const {
    return combined(*this, [&](uint64_t word, uint64_t) { return word & lane_pattern(width); });
  }
  // Copies each lane's bit to all the bits of the lane.
  MaskBits smeared(uint32_t width) const {
    return lanes_only(width).combined(*this, [&](uint64_t word, uint64_t) { return word * ((1U << width) - 1); });
  }

  // Bit i of the result is bit i * stride + phase, where phase < stride. A stride is 1, 2, 4 or 8.
  MaskBits gathered(uint32_t stride, uint32_t phase = 0) const {
    if (stride == 1) return *this;
    return stride == 2 ? gathered_by<2>(phase) : stride == 4 ? gathered_by<4>(phase) : gathered_by<8>(phase);
  }

  // Bit i goes to bit i * stride, and the bits between are 0.
  MaskBits spread(uint32_t stride) const {
    if (stride == 1) return *this;
    return stride == 2 ? spread_by<2>() : stride == 4 ? spread_by<4>() : spread_by<8>();
  }

 private:
  // `size` ones at the start of every size * stride bits.
  static constexpr uint64_t groups(uint32_t size, uint32_t stride) {
    const uint64_t ones = (uint64_t{1} << size) - 1;
    return size * stride == 64 ? ones : ~uint64_t{0} / ((uint64_t{1} << size * stride) - 1) * ones;
  }

  // Neighbouring groups of bits close up, or part, a level at a time.
  template <uint32_t kStride>
  MaskBits gathered_by(uint32_t phase) const {
    MaskBits result;
    for (uint32_t i = 0; i < kWords; ++i) {
      uint64_t word = words[i] >> phase & groups(1, kStride);
      for (uint32_t size = 1; size < 64 / kStride; size *= 2)
        word = (word | word >> size * (kStride - 1)) & groups(2 * size, kStride);
      result.words[i / kStride] |= word << i % kStride * (64 / kStride);
    }
    return result;
  }
  template <uint32_t kStride>
  MaskBits spread_by() const {
    MaskBits result;
    for (uint32_t i = 0; i < kWords; ++i) {
      uint64_t word = words[i / kStride] >> i % kStride * (64 / kStride) & groups(64 / kStride, kStride);
      for (uint32_t size = 32 / kStride; size > 0; size /= 2)
        word = (word | word << size * (kStride - 1)) & groups(size, kStride);
      result.words[i] = word;
    }
    return result;
  }
};

// The opcodes of Shape::mask.
void execute_on_masks(const isa::RegisterVector& instruction, const uint64_t (&classic_mask)[2]);

}  // namespace aivsim::semantics
