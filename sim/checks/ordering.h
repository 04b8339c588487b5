// Happens-before inside one core, as vector clocks. A pipe's work falls into epochs, which end whenever the pipe tells
// anyone that its work so far is complete. Simulated time plays no part.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "sim/checks/channels.h"

namespace aivsim::checks {

using Epoch = uint32_t;

// For each pipe, the last epoch whose work is known to have ended.
using Clock = std::array<Epoch, isa::kPipeCount>;

class Ordering {
 public:
  void reset() {
    known_ = {};
    current_.fill(1);
    for (Channel<Token>& channel : channels_) channel.clear();
    travelling_.clear();
  }

  Epoch current(isa::Pipe pipe) const { return current_[index(pipe)]; }
  // What has ended before the pipe's next instruction starts.
  const Clock& known(isa::Pipe pipe) const { return known_[index(pipe)]; }

  void barrier(isa::Pipe pipe) { known_[index(pipe)][index(pipe)] = current_[index(pipe)]++; }

  void drain() {
    known_.fill(current_);
    for (Epoch& epoch : current_) ++epoch;
  }

  void release(isa::Pipe pipe, uint16_t channel) {
    Token token{known(pipe), pipe};
    token.clock[index(pipe)] = current_[index(pipe)]++;
    channels_[channel].release(token);
  }

  // False if the pipe must wait for a release that has not been issued. A mutex that was last held by the same pipe
  // orders nothing.
  bool acquire(isa::Pipe pipe, uint16_t channel, uint32_t turn) {
    const Token* token = channels_[channel].acquire(turn);
    if (token != nullptr && token->from != pipe) learn(pipe, token->clock);
    return token != nullptr;
  }

  void learn(isa::Pipe pipe, const Clock& clock) {
    Clock& known = known_[index(pipe)];
    for (uint32_t i = 0; i < isa::kPipeCount; ++i) known[i] = std::max(known[i], clock[i]);
  }

  // Declares a clock that a held pipe will learn later, and that no more are waiting.
  void will_learn(const Clock& clock) { travelling_.push_back(clock); }
  void all_learnt() { travelling_.clear(); }

  // The past epochs of `pipe` at which anyone's knowledge of it can ever stop, ascending. No later instruction can tell
  // apart the epochs between two of them.
  std::vector<Epoch> boundaries(isa::Pipe pipe) const {
    std::vector<Epoch> epochs{current(pipe)};
    for (const Clock& clock : known_) epochs.push_back(clock[index(pipe)]);
    for (const Clock& clock : travelling_) epochs.push_back(clock[index(pipe)]);
    for (const Channel<Token>& channel : channels_) {
      channel.for_each_pending([&](const Token& token) { epochs.push_back(token.clock[index(pipe)]); });
    }
    std::ranges::sort(epochs);
    return epochs;
  }

 private:
  struct Token {
    Clock clock{};
    isa::Pipe from = isa::Pipe::s;
  };

  std::array<Clock, isa::kPipeCount> known_{};
  Clock current_{1, 1, 1, 1};
  std::array<Channel<Token>, kChannels> channels_;
  std::vector<Clock> travelling_;
};

}  // namespace aivsim::checks
