// The bits of a mask register, and the two forms they take: one per byte as the hardware keeps them, or one per lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "isa/core/register_vector.h"

namespace aivsim::semantics {

class MaskBits {
 public:
  static constexpr uint32_t kBits = isa::kRepeatBytes, kWords = kBits / 64;

  MaskBits() = default;
  // A null mask enables every lane.
  explicit MaskBits(const isa::MaskRegister* mask) {
    for (uint32_t i = 0; i < kWords; ++i) words_[i] = mask != nullptr ? mask->words[i] : ~uint64_t{0};
  }
  MaskBits(const void* source, size_t size) { std::memcpy(words_.data(), source, size); }

  static MaskBits first(uint64_t count) {
    MaskBits bits;
    for (uint64_t i = 0; i < kWords && 64 * i < count; ++i) {
      bits.words_[i] = count - 64 * i >= 64 ? ~uint64_t{0} : (uint64_t{1} << (count - 64 * i)) - 1;
    }
    return bits;
  }

  // The bits of one word that govern lanes of `width` bytes.
  static uint64_t lane_pattern(uint32_t width) {
    static constexpr uint64_t kPatterns[] = {~uint64_t{0}, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101};
    return kPatterns[std::countr_zero(width)];
  }

  static bool enables_all(const isa::MaskRegister* mask, uint32_t width) {
    if (mask == nullptr) return true;
    return (~(mask->words[0] & mask->words[1] & mask->words[2] & mask->words[3]) & lane_pattern(width)) == 0;
  }

  bool test(uint32_t bit) const { return (words_[bit / 64] >> (bit % 64) & 1) != 0; }
  void set(uint32_t bit) { words_[bit / 64] |= uint64_t{1} << (bit % 64); }
  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(words_.data()); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(words_.data()); }
  void write_to(isa::MaskRegister& mask) const { std::memcpy(mask.words, words_.data(), sizeof mask.words); }

  // The first bit at or after `bit` that has `value`; kBits if there is none.
  uint32_t find(bool value, uint32_t bit) const {
    for (; bit < kBits; bit = (bit / 64 + 1) * 64) {
      const uint64_t rest = (value ? words_[bit / 64] : ~words_[bit / 64]) >> (bit % 64);
      if (rest != 0) return bit + std::countr_zero(rest);
    }
    return kBits;
  }

  template <typename Combine>
  MaskBits combined(const MaskBits& other, Combine combine) const {
    MaskBits result;
    for (uint32_t i = 0; i < kWords; ++i) result.words_[i] = combine(words_[i], other.words_[i]);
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

  // Bit i of the result is bit i * stride + phase, where phase < stride.
  MaskBits gathered(uint32_t stride, uint32_t phase = 0) const {
    MaskBits result;
    const int halvings = std::countr_zero(stride);
    for (uint32_t i = 0; i < kWords; ++i) {
      uint64_t word = words_[i] >> phase;
      for (int step = 0; step < halvings; ++step) word = even_bits(word);
      const uint32_t place = 64 * i >> halvings;
      result.words_[place / 64] |= word << (place % 64);
    }
    return result;
  }

  // Bit i goes to bit i * stride, and the bits between are 0.
  MaskBits spread(uint32_t stride) const {
    MaskBits result;
    const int doublings = std::countr_zero(stride);
    for (uint32_t i = 0; i < kWords; ++i) {
      const uint32_t place = 64 * i >> doublings;
      uint64_t word = words_[place / 64] >> (place % 64);
      for (int step = 0; step < doublings; ++step) word = to_even_bits(word);
      result.words_[i] = word;
    }
    return result;
  }

 private:
  static constexpr uint64_t kGroups[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                         0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};

  static uint64_t even_bits(uint64_t word) {
    word &= kGroups[0];
    for (int level = 0; level < 5; ++level) word = (word | word >> (1 << level)) & kGroups[level + 1];
    return word;
  }
  static uint64_t to_even_bits(uint64_t word) {
    word &= kGroups[5];
    for (int level = 4; level >= 0; --level) word = (word | word << (1 << level)) & kGroups[level];
    return word;
  }

  std::array<uint64_t, kWords> words_{};
};

// The opcodes of Shape::mask.
void execute_on_masks(const isa::RegisterVector& instruction, const uint64_t (&classic_mask)[2]);

}  // namespace aivsim::semantics
