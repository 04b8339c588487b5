#include "sim/report/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace aivsim::report {
namespace {

using namespace std::chrono_literals;

constexpr auto kDelay = 2s;
constexpr auto kInterval = 200ms;
// Reading the clock costs about as much as an instruction.
constexpr uint64_t kEventsPerLook = 1024;
constexpr size_t kUsualColumns = 80;

}  // namespace

std::optional<Progress::Terminal> Progress::Terminal::of_standard_error() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return Terminal{
      size.ws_col != 0 ? size.ws_col : kUsualColumns, [](const std::string& text) { std::fputs(text.c_str(), stderr); },
      [] { return duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now().time_since_epoch()); }};
}

Progress::Progress(const config::Chip& chip, Terminal terminal)
    : chip_(chip), terminal_(std::move(terminal)), due_(terminal_.now() + kDelay) {}

void Progress::launch_begun(const events::LaunchBegun& event) {
  launch_ = event;
  ++launches_;
  blocks_done_ = 0;
  // Among short launches the line would otherwise be gone most of the time.
  show(line_);
  advance(event.start);
}

void Progress::executed(const events::Executed& event) {
  instructions_ += event.instructions;
  if (++events_ % kEventsPerLook == 0) advance(event.end);
}

void Progress::block_ended(const events::BlockEnded& event) {
  ++blocks_done_;
  advance(event.end);
}

void Progress::advance(events::Cycle time) {
  time_ = std::max(time_, time);
  const auto now = terminal_.now();
  if (now < due_) return;
  due_ = now + kInterval;
  const bool has_blocks = launch_.processor == events::Processor::vector_cores;
  // Cores that share nothing run one after another, and then only the number of instructions moves.
  line_ = fmt::format("launch {}: {}{:.1f} us, {:.1f}M instructions, in {}", launches_,
                      has_blocks ? fmt::format("{} of {} blocks done, ", blocks_done_, launch_.blocks) : "",
                      chip_.microseconds(time_), static_cast<double>(instructions_) / 1e6, launch_.kernel);
  // A line that wraps, or steers the terminal, could not be erased.
  std::ranges::replace_if(line_, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  line_.resize(std::min(line_.size(), terminal_.columns - 1));
  show(line_);
}

void Progress::show(const std::string& line) {
  if (!line.empty() || shown_columns_ != 0) terminal_.write(fmt::format("\r{:<{}}\r", line, shown_columns_));
  shown_columns_ = line.size();
}

}  // namespace aivsim::report
