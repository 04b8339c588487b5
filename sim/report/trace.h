#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "sim/config/chip.h"
#include "sim/report/perfetto.h"
#include "sim/report/policy.h"
#include "sim/report/rate_meter.h"

namespace aivsim::report {

// Streams a run as a Perfetto trace. docs/reports.md describes its tracks.
class Trace final : public events::Listener {
 public:
  // Past `limit_bytes`, unless that is 0, it leaves out instructions, blocks and shards.
  Trace(const config::Chip& chip, const events::Findings& findings, const FindingPolicy& policy, TraceDetail detail,
        uint64_t limit_bytes, perfetto::Writer::Sink sink);

  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const events::Executed& event) override;
  void cpu_shard(const events::CpuShard& event) override;
  void block_ended(const events::BlockEnded& event) override;
  void launch_ended(const events::LaunchEnded& event) override;

  TraceFigures finish();

 private:
  // Tracks of one name, as many as its slices overlap.
  struct Lanes {
    struct Lane {
      perfetto::TrackId track = 0;
      uint64_t free_ns = 0;
    };
    std::string name;
    perfetto::TrackId parent = 0;
    int rank = 0;
    std::vector<Lane> lanes{};
  };
  struct Pipe {
    Lanes work, waits;
    // Work is written when the next arrives, for only the releases between them tell which arrows leave it.
    perfetto::Slice last_work{};
    events::InstructionId last_work_id = 0;  // 0 once written
    uint32_t released_to = 0;                // a bit for each pipe
  };
  struct Core {
    Lanes blocks;
    std::array<Pipe, isa::kPipeCount> pipes;
    Cycle latest = 0;
  };
  // What a slice says about its instruction. The pointers are to literals, so they identify the text.
  struct Label {
    const char *name = nullptr, *file = nullptr, *call = nullptr;
    uint32_t line = 0;
    perfetto::InternedId name_id = 0, position_id = 0;
  };
  // A side of a finding that waits for its instruction's time.
  struct Mark {
    size_t finding = 0, site = 0;
    Cycle noticed = 0;
  };
  struct NumberNames {
    perfetto::InternedId start, cycles, bytes, instructions, bank_conflict, contention, block, blocks, first_item,
        items;
  };

  uint64_t ns(Cycle cycle) const;
  bool full(Cycle now);
  Core& core(uint32_t index);
  void begin(perfetto::Slice& slice, Lanes& lanes, Cycle start, Cycle end);
  void label(perfetto::Slice& slice, const char* name, const isa::Origin& origin);
  perfetto::InternedId slice_name(const std::string& name);
  perfetto::InternedId position(const std::string& file, uint32_t line, const std::string& call);

  void add_work(const events::Executed& event, Pipe& pipe);
  void add_wait(const events::Executed& event, Pipe& pipe);
  void write_last_work(Pipe& pipe);
  void write_rates(RateMeter& meter, perfetto::TrackId track, Cycle end);

  void notice_findings();
  void write_marks_of(const events::Executed& event);
  void write_mark(const Mark& mark, Cycle time);
  void write_remaining_marks(Cycle end);

  const events::Findings& findings_;
  const FindingPolicy& policy_;
  const double ns_per_cycle_;
  const TraceDetail detail_;
  const uint64_t limit_bytes_;
  std::optional<Cycle> cut_at_;

  perfetto::Writer writer_;
  perfetto::TrackId chip_track_, load_track_ = 0, store_track_ = 0, findings_track_ = 0;
  NumberNames numbers_;
  Lanes launches_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<Lanes> cpus_;

  std::array<Label, 512> recent_labels_{};
  std::map<std::string, perfetto::InternedId> slice_names_;
  std::map<std::tuple<std::string, uint32_t, std::string>, perfetto::InternedId> positions_;

  events::LaunchBegun launch_;
  Cycle end_ = 0;
  RateMeter loads_, stores_;
  size_t findings_noticed_ = 0;
  std::multimap<events::InstructionId, Mark> marks_;
};

}  // namespace aivsim::report
