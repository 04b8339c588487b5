// Flags and mutexes are both channels from one pipe to another: the n-th acquire takes the token of the n-th release.
// The ordering check sends clocks down them and the pipeline sends times, so the two always pair alike.
#pragma once

#include <cstdint>
#include <memory>

#include "isa/core/geometry.h"

namespace aivsim::checks {

inline constexpr uint32_t kAutomaticFlagId = isa::kFlagIds;
inline constexpr uint32_t kFlagChannels = isa::kPipeCount * isa::kPipeCount * (isa::kFlagIds + 1);
inline constexpr uint32_t kChannels = kFlagChannels + isa::kMutexIds;

constexpr uint16_t flag_channel(isa::Pipe source, isa::Pipe target, uint32_t id) {
  return static_cast<uint16_t>((id * isa::kPipeCount + index(source)) * isa::kPipeCount + index(target));
}
constexpr isa::Pipe flag_target(uint16_t channel) { return static_cast<isa::Pipe>(channel % isa::kPipeCount); }
constexpr uint16_t mutex_channel(uint32_t id) { return static_cast<uint16_t>(kFlagChannels + id); }

// The turn of a mutex's first lock, which has nothing to wait for.
inline constexpr uint64_t kNoTurn = ~uint64_t{0};

template <typename Token>
class Channel {
 public:
  // For the caller to fill in.
  Token& release() {
    if (released_ - acquired_ == size_) [[unlikely]]
      grow();
    return at(released_++);
  }

  // Null while it is another's turn, or the token has not come.
  const Token* acquire(uint64_t turn) {
    return static_cast<uint32_t>(turn) == acquired_ && released_ != acquired_ ? &at(acquired_++) : nullptr;
  }

  template <typename Visit>
  void for_each_pending(Visit visit) const {
    for (uint32_t n = acquired_; n != released_; ++n) visit(at(n));
  }

  // There must have been one.
  const Token& last_released() const { return at(released_ - 1); }
  uint32_t released() const { return released_; }
  uint32_t acquired() const { return acquired_; }
  void clear() { released_ = acquired_ = 0; }

 private:
  Token& at(uint32_t n) const { return ring_[n & (size_ - 1)]; }

  [[gnu::noinline]] void grow() {
    const uint32_t size = size_ == 0 ? 1 : 2 * size_;
    auto larger = std::make_unique<Token[]>(size);
    for (uint32_t n = acquired_; n != released_; ++n) larger[n & (size - 1)] = at(n);
    ring_ = std::move(larger);
    size_ = size;
  }

  std::unique_ptr<Token[]> ring_;
  uint32_t size_ = 0, released_ = 0, acquired_ = 0;
};

}  // namespace aivsim::checks
