#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "sim/config/chip.h"
#include "sim/report/policy.h"
#include "sim/report/rate_meter.h"
#include "sim/report/trace_options.h"
#include "sim/report/trace_writer.h"

namespace aivsim::report {

// Streams a run as a trace. docs/traces.md describes its tracks.
class Trace final : public events::Listener {
 public:
  // `launches` must have each launch by the time that this hears of its end.
  Trace(const config::Chip& chip, const events::Findings& findings, const FindingPolicy& policy,
        const std::vector<Launch>& launches, TraceOptions options, TraceWriter::Sink sink);

  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const events::Executed& event) override;
  bool wants_functions() const override { return options_.registers; }
  void function_issued(const events::FunctionIssued& event) override;
  void cpu_shard(const events::CpuShard& event) override;
  void block_ended(const events::BlockEnded& event) override;
  void launch_ended(const events::LaunchEnded& event) override;

  TraceFigures finish();

 private:
  // The order of the chip's tracks. Cores and AI CPUs add their number.
  static constexpr int kOmissionsRank = 0, kLaunchRank = 1, kFindingsRank = 2, kPathRank = 3, kLoadRank = 4,
                       kStoreRank = 5;
  static constexpr int kCoreRank = 6, kCpuRank = 1 << 20;

  // Tracks of one name, as many as its slices overlap.
  struct Lanes {
    struct Lane {
      TrackId track = 0;
      uint64_t free_ns = 0;
    };
    std::string name;
    TrackId parent = 0;
    int rank = 0;
    std::vector<Lane> lanes{};
  };
  struct Pipe {
    Lanes work, waits;
    // Work is written when the next arrives, for only the releases between them tell which arrows leave it.
    Slice last_work{};
    events::InstructionId last_work_id = 0;  // 0 once written
    Cycle last_start = 0;
    uint32_t released_to = 0;               // a bit for each pipe
    events::InstructionId left_out_id = 0;  // the last work before the window, from which no arrow can lead
  };
  struct Core {
    TrackId group = 0;  // 0 if the core is not selected
    Lanes blocks;
    std::map<std::string_view, Lanes> units;
    std::array<Pipe, isa::kPipeCount> pipes;
    Cycle latest = 0;
  };
  // What a slice says about its instruction. The pointers are to literals, so they identify the text.
  struct Label {
    const char *name = nullptr, *file = nullptr, *call = nullptr;
    uint32_t line = 0;
    InternedId name_id = 0, position_id = 0;
  };
  // A side of a finding that waits for its instruction's time.
  struct Mark {
    size_t finding = 0, site = 0;
    Cycle noticed = 0;
  };
  struct NumberNames {
    InternedId start, cycles, bytes, instructions, bank_conflict, contention, block, blocks, first_item, items, core;
  };

  uint64_t ns(Cycle cycle) const;
  bool shows(Cycle start, Cycle end);
  Core& core(uint32_t index);
  void begin(Slice& slice, Lanes& lanes, Cycle start, Cycle end);
  void write(const Slice& slice);
  void write(const Instant& instant);
  void label(Slice& slice, const char* name, const isa::Origin& origin);
  InternedId slice_name(const std::string& name);
  InternedId position(const std::string& file, uint32_t line, const std::string& call);

  void add_work(const events::Executed& event, Core& owner);
  void add_wait(const events::Executed& event, Pipe& pipe);
  void write_last_work(Pipe& pipe);
  void write_steps(const events::Executed& function, Core& owner);
  void write_critical_path(const Explanation& explanation);
  void write_omissions();
  void write_rates(RateMeter& meter, TrackId track, Cycle end);

  void notice_findings();
  void write_marks_of(const events::Executed& event);
  void write_mark(const Mark& mark, Cycle time);
  void write_remaining_marks(Cycle end);

  const events::Findings& findings_;
  const FindingPolicy& policy_;
  const double ns_per_cycle_;
  const std::vector<Launch>& launches_;
  const TraceOptions options_;

  std::unique_ptr<TraceWriter> writer_;
  TraceFigures figures_;
  TrackId chip_track_, load_track_ = 0, store_track_ = 0, findings_track_ = 0;
  NumberNames numbers_;
  Lanes launch_lanes_, path_lanes_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<Lanes> cpus_;

  std::array<Label, 512> recent_labels_{};
  std::map<std::string, InternedId> slice_names_;
  std::map<std::tuple<std::string, uint32_t, std::string>, InternedId> positions_;

  events::LaunchBegun launch_;
  Cycle end_ = 0;
  RateMeter loads_, stores_;
  // Of the vector functions that are issued and not yet timed.
  std::map<events::InstructionId, std::vector<events::RegisterStep>> steps_;
  size_t findings_noticed_ = 0;
  std::multimap<events::InstructionId, Mark> marks_;
};

}  // namespace aivsim::report
