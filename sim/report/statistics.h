#pragma once

#include <vector>

#include "sim/config/chip.h"
#include "sim/report/report.h"

namespace aivsim::report {

// Adds up each launch's figures. Its memory does not grow with the number of instructions.
class Statistics final : public events::Listener {
 public:
  explicit Statistics(const config::Chip& chip) : chip_(chip) {}

  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const events::Executed& event) override;
  void cpu_shard(const events::CpuShard& event) override;
  void block_ended(const events::BlockEnded& event) override;
  void launch_ended(const events::LaunchEnded& event) override;

  const std::vector<Launch>& launches() const { return launches_; }
  // For a later listener to add to.
  Launch& last_launch() { return launches_.back(); }
  // What ends a launch that the program left by exit(), if there is one.
  std::optional<events::LaunchEnded> missing_end() const;

 private:
  struct Core {
    void add_block(Cycle start, Cycle end);
    Cycle last_end() const;

    CoreFigures figures;  // on the device's clock
    std::array<Cycle, isa::kPipeCount> busy_until{}, held_until{};
  };

  const config::Chip& chip_;
  std::optional<events::LaunchBegun> running_;
  std::vector<Core> cores_;
  std::vector<Launch> launches_;
};

}  // namespace aivsim::report
