// What the page draws of a run beyond its figures. Its size does not grow with the number of instructions.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sim/events/events.h"

namespace aivsim::report {

// The work of one pipe of one core: the first instructions one by one, and the rest in stretches.
class Lane {
 public:
  using Cycle = events::Cycle;
  struct Work {
    Cycle start = 0, end = 0;
    uint64_t bytes = 0;
    uint32_t label = 0;
  };
  struct Stretch {
    Cycle start = 0, end = 0, busy = 0;
    uint64_t instructions = 0;
  };
  static constexpr size_t kMostStretches = 128;

  explicit Lane(size_t room) : room_(room) {}

  bool has_room() const { return work_.size() < room_; }
  // Neither starts nor ends may decrease.
  void add(const Work& work);
  void add_to_stretches(Cycle start, Cycle end);

  const std::vector<Work>& work() const { return work_; }
  const std::vector<Stretch>& stretches() const { return stretches_; }

 private:
  void widen();

  size_t room_;
  std::vector<Work> work_;
  std::vector<Stretch> stretches_;
  Cycle busy_until_ = 0;
  Cycle width_ = 64;  // a stretch takes the work that starts within this of its own start
};

struct LaunchSketch {
  struct Label {
    std::string name, call, file;
    uint32_t line = 0;
  };
  struct UbUser {
    uint32_t label = 0;
    isa::Pipe pipe = isa::Pipe::s;
    bool writes = false;

    auto operator<=>(const UbUser&) const = default;
  };

  size_t launch = 0;  // its index in the report
  std::string kernel;
  std::vector<Label> labels{};
  std::vector<Lane> lanes{};  // isa::kPipeCount for each core; times count from the start of the launch
  // Of core 0. Ranges that overlap are joined; those that only touch are likely to be different buffers.
  std::map<UbUser, std::vector<semantics::Range>> ub{};
  bool ub_complete = true;
};

// Sketches the first few launches, and then the first of each further kernel.
class Sketcher final : public events::Listener {
 public:
  static constexpr size_t kFirstLaunches = 4, kMostLaunches = 12;

  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const events::Executed& event) override;
  bool wants_accesses(uint32_t core) const override {
    return core == 0 && current_ != nullptr && current_->ub_complete;
  }
  void accessed(const events::Accessed& event) override;
  void cpu_shard(const events::CpuShard& event) override;

  const std::vector<LaunchSketch>& sketches() const { return sketches_; }

 private:
  uint32_t label(const char* name, const isa::Origin& origin);
  void add_cores(uint32_t cores);
  template <typename Event>
  void add_work(Lane& lane, const Event& event, const char* name, uint64_t bytes);

  std::vector<LaunchSketch> sketches_;
  LaunchSketch* current_ = nullptr;
  size_t launches_ = 0, accesses_ = 0;
  events::Cycle start_ = 0;
  // The pointers are to literals, which last as long as the launch.
  std::map<std::tuple<uint32_t, const char*, const char*, const char*>, uint32_t> labels_;
};

}  // namespace aivsim::report
