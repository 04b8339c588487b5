#include "sim/explore/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

namespace aivsim::explore {
namespace {

constexpr uint64_t kColumns = 24;
constexpr auto kBetweenDrawings = std::chrono::milliseconds(100);
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(uint64_t total) : shown_(total != 0 && isatty(STDERR_FILENO) != 0), total_(total) { draw(); }

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

void ProgressBar::advance(bool passed, bool reused) {
  ++done_;
  not_passed_ += !passed;
  reused_ += reused;
  if (done_ == total_ || Clock::now() - drawn_ >= kBetweenDrawings) draw();
}

void ProgressBar::draw() {
  if (!shown_) return;
  drawn_ = Clock::now();
  std::string line =
      fmt::format("{}[{:<{}}] {}/{}", kEraseLine, std::string(kColumns * done_ / total_, '#'), kColumns, done_, total_);
  if (not_passed_ != 0) line += fmt::format(", {} not passed", not_passed_);
  if (done_ > reused_) {
    const auto left = std::chrono::ceil<std::chrono::seconds>((drawn_ - start_) / (done_ - reused_) * (total_ - done_));
    line += fmt::format(", {}:{:02} left", left.count() / 60, left.count() % 60);
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace aivsim::explore
