#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "sim/config/chip.h"
#include "sim/events/events.h"

namespace aivsim::report {

// One line that says how far a long run has come. It stands only during a launch, so that a program's own output never
// mixes with it.
class Progress final : public events::Listener {
 public:
  struct Terminal {
    // Nothing if standard error is not one.
    static std::optional<Terminal> of_standard_error();

    size_t columns = 0;
    std::function<void(const std::string&)> write;
    std::function<std::chrono::milliseconds()> now;
  };

  Progress(const config::Chip& chip, Terminal terminal);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() override { show(""); }

  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const events::Executed& event) override;
  void cpu_shard(const events::CpuShard& event) override { advance(event.end); }
  void block_ended(const events::BlockEnded& event) override;
  void launch_ended(const events::LaunchEnded& /*event*/) override { show(""); }

 private:
  void advance(events::Cycle time);
  void show(const std::string& line);

  const config::Chip& chip_;
  Terminal terminal_;
  std::chrono::milliseconds due_;
  std::string line_;
  size_t shown_columns_ = 0;

  events::LaunchBegun launch_;
  uint64_t launches_ = 0, events_ = 0, instructions_ = 0;
  uint32_t blocks_done_ = 0;
  events::Cycle time_ = 0;
};

}  // namespace aivsim::report
