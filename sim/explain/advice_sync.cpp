// Waits for buffers, and barriers.
#include <fmt/format.h>

#include <set>

#include "sim/explain/dependences.h"
#include "sim/explain/study.h"

namespace aivsim::explain {
namespace {

constexpr size_t kBarrierLinesTried = 8;

// Not one that the compiler adds or that is inside a library call, which the kernel cannot remove.
bool is_own_barrier(const Executed& event) {
  const std::string_view call = event.origin.call;
  return event.activity == Activity::barrier && event.sync.kind == isa::SyncKind::barrier && !event.automatic &&
         (call.ends_with("Barrier") || call.ends_with("barrier") || call == "TSYNC");
}

// The lines of the kernel's own barriers that hold up later work of their block, the dearest first.
std::vector<uint32_t> barrier_lines(const Study& study) {
  std::set<uint32_t> found;
  std::optional<uint32_t> next_work_block;
  for (auto step = study.steps.rbegin(); step != study.steps.rend(); ++step) {
    const Executed& event = step->event;
    if (event.activity == Activity::work) next_work_block = event.block;
    if (next_work_block == event.block && event.end > event.start && is_own_barrier(event)) found.insert(step->line);
  }
  std::vector<uint32_t> lines(found.begin(), found.end());
  std::ranges::sort(lines, std::greater(), [&](uint32_t line) {
    return std::pair(study.lines[line].cycles.total(), study.lines.size() - line);
  });
  return lines;
}

void remove_lines(const Study& study, const std::vector<uint32_t>& lines, Program& program) {
  std::vector<bool> chosen(study.lines.size());
  for (const uint32_t line : lines) chosen[line] = true;
  for (size_t position = 0; position < program.size(); ++position) {
    const Step& step = study.steps[position];
    if (chosen[step.line] && !step.event.automatic) program[position].removed = true;
  }
}

// ", and likewise at line 7, line 9", for all but the first.
std::string other_lines(const Study& study, const std::vector<uint32_t>& lines) {
  const report::LineFigures& first = study.lines[lines.front()];
  std::vector<std::string> places;
  for (const uint32_t line : std::set(lines.begin() + 1, lines.end())) {
    const report::LineFigures& other = study.lines[line];
    if (other.file != first.file) places.push_back(fmt::format("{}:{}", other.file, other.line));
    if (other.file == first.file && other.line != first.line) places.push_back(fmt::format("line {}", other.line));
  }
  return places.empty() ? "" : fmt::format(", and likewise at {}", fmt::join(places, ", "));
}

// Returns the lines whose barriers can all go together.
std::vector<uint32_t> advise_on_needless_barriers(Study& study, const Needs& needs, std::span<const uint32_t> lines) {
  std::vector<uint32_t> needless;
  for (const uint32_t line : lines.first(std::min(lines.size(), kBarrierLinesTried))) {
    needless.push_back(line);
    Program program = study.unchanged().program;
    remove_lines(study, needless, program);
    if (meet_needs(needs, program) > 0) needless.pop_back();
  }
  if (needless.empty()) return needless;
  Trial trial = study.unchanged();
  remove_lines(study, needless, trial.program);
  study.advise("needless_barrier", needless.front(),
               fmt::format("this barrier orders nothing that is not ordered without it{}",
                           study.whole ? "" : fmt::format(", in the first {} instructions", study.steps.size())),
               "remove it" + other_lines(study, needless), study.price(trial));
  return needless;
}

void advise_on_wide_barriers(Study& study, const Needs& needs, const std::vector<uint32_t>& lines) {
  Trial trial = study.unchanged();
  remove_lines(study, lines, trial.program);
  meet_needs(needs, trial.program);
  study.advise("wide_barrier", lines.front(), "this barrier stops every pipe, though only some depend on each other",
               "use flags between the pipes that share a buffer" + other_lines(study, lines), study.price(trial));
}

// With twice the buffers, a wait for one is a wait for the release that the same wait had the time before.
void wait_one_turn_earlier(const Study& study, Program& program) {
  std::vector<IndexByPipe> last_awaited(study.lines.size(), kNoneByPipe);
  for (size_t position = 0; position < program.size(); ++position) {
    const Step& step = study.steps[position];
    if (step.release == kNone) continue;
    const Pipe source = study.steps[step.release].event.pipe;
    if (!waits_for_buffer(step.event.pipe, source)) continue;
    std::swap(program[position].after[index(source)], last_awaited[step.line][index(source)]);
  }
}

void advise_on_buffers(Study& study, const Needs& needs, const std::vector<uint32_t>& wide_barriers, bool needs_flags) {
  // The wait that is most on the critical path.
  std::vector<Cycle> held(study.lines.size());
  for (const Step& step : study.steps) {
    if (step.release != kNone && waits_for_buffer(step.event.pipe, study.steps[step.release].event.pipe)) {
      held[step.line] = study.lines[step.line].critical.total();
    }
  }
  const auto longest = std::ranges::max_element(held);
  if (*longest == 0 && wide_barriers.empty()) return;
  const uint32_t line = wide_barriers.empty() ? longest - held.begin() : wide_barriers.front();

  Trial trial = study.unchanged();
  wait_one_turn_earlier(study, trial.program);
  remove_lines(study, wide_barriers, trial.program);
  meet_needs(needs, trial.program);
  const uint64_t more = study.ub_bytes(true);
  std::string change = fmt::format("double the number of buffers that copies use, for {} more of UB", size_text(more));
  if (study.ub_bytes(false) + more > study.chip.ub.bytes) {
    study.resize(trial, 1, 0.5);
    change = "halve the tile, to make room in UB, and double the number of buffers that copies use";
  }
  std::string message = "this barrier keeps each tile's copies from overlapping the work on the next";
  if (wide_barriers.empty()) {
    message =
        fmt::format("{} cannot start a tile until the buffer of an earlier one is free", name(study.lines[line].pipe));
  } else {
    change += (needs_flags ? ", with flags in place of the barrier" : ", and remove the barrier") +
              other_lines(study, wide_barriers);
  }
  const Gain gain = study.price(trial);
  // The buffers must add something to what the barriers' going gives alone.
  Cycle without_buffers = 0;
  for (const report::Advice& advice : study.explanation.advice) {
    if (!wide_barriers.empty() && advice.kind.ends_with("_barrier"))
      without_buffers = std::max(without_buffers, advice.gain_cycles);
  }
  if (gain.cycles >= without_buffers + study.least_gain()) study.advise("double_buffer", line, message, change, gain);
}

}  // namespace

void advise_on_synchronisation(Study& study) {
  const std::optional<Dependences> dependences =
      find_dependences(study.chip.generation, study.steps, study.unchanged().program);
  if (!dependences) return;
  const std::vector<uint32_t> barriers = barrier_lines(study);
  const std::vector<uint32_t> needless = advise_on_needless_barriers(study, dependences->as_written, barriers);

  std::vector<uint32_t> wide;
  std::ranges::copy_if(barriers, std::back_inserter(wide),
                       [&](uint32_t line) { return study.lines[line].pipe == Pipe::s && study.lines[line].count > 1; });
  const auto is_needless = [&](uint32_t line) { return std::ranges::count(needless, line) > 0; };
  const bool needs_flags = !std::ranges::all_of(wide, is_needless);
  if (needs_flags) advise_on_wide_barriers(study, dependences->as_written, wide);
  if (study.loop() && study.loop()->trips > 1)
    advise_on_buffers(study, dependences->double_buffered, wide, needs_flags);
}

}  // namespace aivsim::explain
