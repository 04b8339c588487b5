// One core in detail: figures by source line for its whole run, and its first instructions one by one.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>

#include "isa/semantics/lanes.h"
#include "sim/explain/account.h"

namespace aivsim::explain {

inline constexpr size_t kRecordedInstructions = 32768;

// A place in program order.
using Index = int32_t;
inline constexpr Index kNone = -1;
using IndexByPipe = std::array<Index, isa::kPipeCount>;
inline constexpr IndexByPipe kNoneByPipe{kNone, kNone, kNone, kNone};

struct VectorInstruction {
  isa::MemoryVector instruction;
  semantics::Lanes lanes;
};

struct Step {
  Executed event;
  uint32_t line = 0;                    // an index into Recording::lines
  Index previous = kNone;               // on its pipe
  Index release = kNone;                // of an acquire
  IndexByPipe last_work = kNoneByPipe;  // before it
  std::span<const semantics::Access> accesses{};
  const VectorInstruction* vector = nullptr;
  bool bypass_l2 = false;

  // Its first access there, or null.
  const semantics::Region* region_in(isa::MemorySpace space) const;
};

// It points into its Recorder.
struct Recording {
  std::vector<report::LineFigures> lines;  // by file and line
  std::vector<Step> steps;                 // in program order
  uint64_t instructions = 0;               // of the whole run, counted as steps are
  Cycle start = 0;                         // of the launch
};

class Recorder {
 public:
  void executed(const Executed& event);
  // An instruction that waits for a later set takes effect late, so the recording being full is not enough.
  bool wants_accesses() const { return instructions_ < 2 * kRecordedInstructions; }
  void accessed(const events::Accessed& event);
  Recording finish(Cycle start, Cycle end);

 private:
  using Key = std::tuple<std::string_view, uint32_t, std::string_view, std::string_view, Pipe, Pipe, int64_t>;
  struct Touch {
    events::InstructionId id = 0;
    size_t first_access = 0, accesses = 0;
    std::optional<size_t> vector;
    bool bypass_l2 = false;
  };

  uint32_t find_line(const Executed& event);
  uint32_t line_of(const Executed& event);
  void attach_accesses(std::vector<Step>& steps);

  std::vector<report::LineFigures> lines_;
  std::map<Key, uint32_t> line_indices_;
  std::vector<uint32_t> lines_by_form_;
  std::array<PipeAccount, isa::kPipeCount> accounts_{};
  std::array<uint32_t, isa::kPipeCount> last_work_lines_{};
  uint64_t instructions_ = 0;

  // Ids follow program order, and events do not: once the recording is full it takes only those it has skipped.
  std::vector<std::pair<Executed, uint32_t>> events_;
  events::InstructionId last_id_ = 0;
  std::vector<Touch> touches_;
  std::vector<semantics::Access> accesses_;
  std::vector<VectorInstruction> vectors_;
};

}  // namespace aivsim::explain
