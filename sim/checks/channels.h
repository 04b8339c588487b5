// Flags and mutexes are both channels from one pipe to another: the n-th acquire takes the token of the n-th release.
// The ordering check sends clocks down them and the pipeline sends times, so the two always pair alike.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/core/geometry.h"

namespace aivsim::checks {

inline constexpr uint32_t kAutomaticFlagId = isa::kFlagIds;
inline constexpr uint32_t kFlagChannels = isa::kPipeCount * isa::kPipeCount * (isa::kFlagIds + 1);
inline constexpr uint32_t kChannels = kFlagChannels + isa::kMutexIds;

constexpr uint16_t flag_channel(isa::Pipe source, isa::Pipe target, uint32_t id) {
  return static_cast<uint16_t>((id * isa::kPipeCount + index(source)) * isa::kPipeCount + index(target));
}
constexpr uint16_t mutex_channel(uint32_t id) { return static_cast<uint16_t>(kFlagChannels + id); }

template <typename Token>
class Channel {
 public:
  void release(const Token& token) {
    if (released_ - acquired_ == ring_.size()) grow();
    ring_[released_++ & (ring_.size() - 1)] = token;
  }

  // Null while it is another's turn, or the token has not come.
  const Token* acquire(uint32_t turn) {
    return turn == acquired_ && released_ != acquired_ ? &ring_[acquired_++ & (ring_.size() - 1)] : nullptr;
  }

  template <typename Visit>
  void for_each_pending(Visit visit) const {
    for (uint32_t n = acquired_; n != released_; ++n) visit(ring_[n & (ring_.size() - 1)]);
  }

  uint32_t released() const { return released_; }
  uint32_t acquired() const { return acquired_; }
  void clear() { released_ = acquired_ = 0; }

 private:
  void grow() {
    std::vector<Token> larger(ring_.empty() ? 2 : 2 * ring_.size());
    for (uint32_t n = acquired_; n != released_; ++n) larger[n & (larger.size() - 1)] = ring_[n & (ring_.size() - 1)];
    ring_.swap(larger);
  }

  std::vector<Token> ring_;
  uint32_t released_ = 0, acquired_ = 0;
};

}  // namespace aivsim::checks
