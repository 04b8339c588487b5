#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "isa/core/issue.h"

namespace aivsim::fuzz {

// Turns a fuzzer's bytes into decisions. Past the last byte, each is its first alternative.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  bool exhausted() const { return bytes_.empty(); }

  Choices after(size_t skipped) const { return Choices(bytes_.substr(std::min(skipped, bytes_.size()))); }

  uint64_t bits(uint32_t count) {
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < count && !exhausted(); shift += 8, bytes_.remove_prefix(1))
      value |= uint64_t{static_cast<uint8_t>(bytes_.front())} << shift;
    return count < 64 ? value & ((uint64_t{1} << count) - 1) : value;
  }
  uint32_t below(size_t limit) { return bits(limit <= 256 ? 8 : 16) % limit; }
  bool one_in(uint32_t odds) { return below(odds) == odds - 1; }

  template <typename T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }
  template <typename Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(below(static_cast<size_t>(last) + 1));
  }

  // An instruction's field of `width` bits: mostly its usual value or a small one, and sometimes any or the largest.
  uint32_t field(uint32_t width, uint32_t usual) {
    const uint32_t kind = below(16);
    return kind < 9 ? usual : kind < 14 ? below(10) : kind < 15 ? bits(width) : (uint64_t{1} << width) - 1;
  }

  // Mostly among the first few blocks, so that instructions meet; sometimes unaligned, near the end or anywhere.
  uint64_t offset(uint64_t size) {
    const uint32_t kind = below(32);
    if (kind < 26) return uint64_t{isa::kBlockBytes} * below(kind < 16 ? 32 : 256);
    if (kind < 28) return below(1024);
    if (kind < 30) return size - uint64_t{isa::kBlockBytes} * below(32);
    // Short of where the host maps a UB, which differs from run to run.
    return kind < 31 ? -uint64_t{below(256)} : bits(28);
  }

  isa::UbAddress ub_address() {
    const isa::BlockContext& context = isa::block_context();
    return offset(context.ub_bytes) + (one_in(4) ? reinterpret_cast<uintptr_t>(context.ub) : 0);
  }
  isa::UbAddress buffer_end() { return one_in(4) ? ub_address() : 0; }

 private:
  std::string_view bytes_;
};

}  // namespace aivsim::fuzz
