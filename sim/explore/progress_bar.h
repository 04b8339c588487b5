#pragma once

#include <chrono>
#include <cstdint>

namespace aivsim::explore {

// One line on standard error, if that is a terminal. It is erased at the end.
class ProgressBar {
 public:
  explicit ProgressBar(uint64_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // A point that was reused says nothing of the time that is left.
  void advance(bool passed, bool reused);

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  bool shown_;
  uint64_t total_, done_ = 0, not_passed_ = 0, reused_ = 0;
  Clock::time_point start_ = Clock::now(), drawn_;
};

}  // namespace aivsim::explore
