// Happens-before inside one core, as vector clocks. A pipe's work falls into epochs, which end whenever the pipe tells
// anyone that its work so far is complete. Simulated time plays no part.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "sim/checks/channels.h"

namespace aivsim::checks {

using Epoch = uint32_t;

// For each pipe, the last epoch whose work is known to have ended.
// It is one of the host's vectors, and is only ever written whole.
using Clock = Epoch __attribute__((vector_size(isa::kPipeCount * sizeof(Epoch))));

inline Clock later(Clock a, Clock b) { return a > b ? a : b; }
// All ones in the pipe's place.
inline Clock only(isa::Pipe pipe) {
  static constexpr Clock kMasks[] = {{~0U, 0, 0, 0}, {0, ~0U, 0, 0}, {0, 0, ~0U, 0}, {0, 0, 0, ~0U}};
  return kMasks[index(pipe)];
}

class Ordering {
 public:
  void reset() {
    known_ = {};
    current_ = Clock{1, 1, 1, 1};
    for_each_used([](Channel<Token>& channel) { channel.clear(); });
    used_ = {};
    travelling_.clear();
  }

  Clock current() const { return current_; }
  Epoch current(isa::Pipe pipe) const { return current_[index(pipe)]; }
  // What has ended before the pipe's next instruction starts.
  const Clock& known(isa::Pipe pipe) const { return known_[index(pipe)]; }

  void barrier(isa::Pipe pipe) { known_[index(pipe)] = end_epoch(pipe); }

  void drain() {
    known_.fill(current_);
    current_ += 1;
  }

  void release(isa::Pipe pipe, uint16_t channel) {
    Token& token = channels_[channel].release();
    token.clock = end_epoch(pipe);
    token.from = pipe;
    used_[channel / 64] |= uint64_t{1} << channel % 64;
  }

  // False if the pipe must wait for a release that has not been issued. A mutex that was last held by the same pipe
  // orders nothing.
  bool acquire(isa::Pipe pipe, uint16_t channel, uint64_t turn) {
    const Token* token = channels_[channel].acquire(turn);
    if (token != nullptr && token->from != pipe) learn(pipe, token->clock);
    return token != nullptr;
  }

  void learn(isa::Pipe pipe, const Clock& clock) { known_[index(pipe)] = later(known_[index(pipe)], clock); }

  // Declares a clock that a held pipe will learn later, and that no more are waiting.
  void will_learn(const Clock& clock) { travelling_.push_back(clock); }
  void all_learnt() { travelling_.clear(); }

  // The past epochs of `pipe` at which anyone's knowledge of it can ever stop, ascending. No later instruction can tell
  // apart the epochs between two of them.
  const std::vector<Epoch>& boundaries(isa::Pipe pipe) {
    boundaries_.assign(1, current(pipe));
    const auto add = [&](const Clock& clock) { boundaries_.push_back(clock[index(pipe)]); };
    std::ranges::for_each(known_, add);
    std::ranges::for_each(travelling_, add);
    for_each_used(
        [&](Channel<Token>& channel) { channel.for_each_pending([&](const Token& token) { add(token.clock); }); });
    std::ranges::sort(boundaries_);
    return boundaries_;
  }

 private:
  struct Token {
    Clock clock{};
    isa::Pipe from = isa::Pipe::s;
  };

  // What the pipe knows, and its own work so far.
  Clock end_epoch(isa::Pipe pipe) {
    const Clock own = only(pipe), ended = later(known(pipe), current_ & own);
    current_ += own & 1;
    return ended;
  }

  template <typename Visit>
  void for_each_used(Visit visit) {
    for (size_t word = 0; word < used_.size(); ++word) {
      for (uint64_t bits = used_[word]; bits != 0; bits &= bits - 1)
        visit(channels_[word * 64 + std::countr_zero(bits)]);
    }
  }

  std::array<Clock, isa::kPipeCount> known_{};
  Clock current_{1, 1, 1, 1};
  std::array<uint64_t, (kChannels + 63) / 64> used_{};
  std::array<Channel<Token>, kChannels> channels_;
  std::vector<Clock> travelling_;
  std::vector<Epoch> boundaries_;
};

}  // namespace aivsim::checks
