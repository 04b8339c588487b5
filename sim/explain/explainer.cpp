#include "sim/explain/explainer.h"

#include "sim/explain/critical_path.h"
#include "sim/explain/study.h"
#include "sim/report/bound.h"

namespace aivsim::explain {
namespace {

constexpr double kNearRoof = 1.1;
// Of each kernel. The second finds L2 warm; more would only say the same again.
constexpr uint32_t kAdvisedLaunches = 2;

// Rounding the running sum, rather than each part, keeps the total.
Breakdown mean(const std::vector<report::PipeBreakdowns>& cores, uint32_t pipe) {
  Breakdown means;
  Cycle sum = 0, given = 0;
  for (size_t cause = 0; cause < means.cycles.size(); ++cause) {
    for (const report::PipeBreakdowns& core : cores) sum += core[pipe].cycles[cause];
    means.cycles[cause] = (sum + cores.size() / 2) / cores.size() - given;
    given += means.cycles[cause];
  }
  return means;
}

void advise(Study study) {
  advise_on_copies(study);
  if (study.floor() + study.least_gain() > study.launch.cycles) return;
  advise_on_synchronisation(study);
  advise_on_computation(study);
  advise_on_cores(study);
}

}  // namespace

Explainer::Explainer(const config::Chip& chip, report::Statistics& statistics) : chip_(chip), statistics_(statistics) {}

Explainer::~Explainer() = default;

void Explainer::launch_begun(const events::LaunchBegun& event) {
  cores_.clear();
  if (event.processor != events::Processor::vector_cores || event.cores == 0 ||
      statistics_.launches().size() >= report::kLaunchesInDetail) {
    return;
  }
  cores_.resize(event.cores);
  for (Core* core : {&cores_.front(), &cores_.back()}) core->recorder = std::make_unique<Recorder>();
}

void Explainer::executed(const Executed& event) {
  if (cores_.empty()) return;
  Core& core = cores_[event.core];
  Breakdown& cycles = core.pipes[index(event.pipe)];
  core.accounts[index(event.pipe)].add(event, cycles, cycles);
  add_dispatch(event, core.pipes[index(Pipe::s)]);
  if (core.recorder) core.recorder->executed(event);
}

bool Explainer::wants_accesses(uint32_t core) const {
  return !cores_.empty() && cores_[core].recorder && cores_[core].recorder->wants_accesses();
}

void Explainer::accessed(const events::Accessed& event) { cores_[event.core].recorder->accessed(event); }

void Explainer::launch_ended(const events::LaunchEnded& event) {
  if (!cores_.empty() && event.completed) {
    report::Launch& launch = statistics_.last_launch();
    report::Explanation explanation;
    explanation.roof_cycles = report::roof_cycles(chip_, launch);
    explanation.at_roof = static_cast<double>(launch.cycles) < kNearRoof * static_cast<double>(explanation.roof_cycles);
    attribute(launch, explanation);
    follow(launch, explanation);
    launch.explanation = std::move(explanation);
  }
  cores_.clear();
}

void Explainer::attribute(const report::Launch& launch, report::Explanation& explanation) {
  for (Core& core : cores_) {
    for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
      Breakdown& cycles = core.pipes[pipe];
      core.accounts[pipe].close(static_cast<Pipe>(pipe), launch.start + launch.cycles, cycles);
      cycles[Cause::idle] = launch.cycles - cycles.total();
    }
    explanation.cores.push_back(core.pipes);
  }
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) explanation.pipes[pipe] = mean(explanation.cores, pipe);
}

void Explainer::follow(const report::Launch& launch, report::Explanation& explanation) {
  explanation.core = launch.cores.back().end > launch.cores.front().end ? launch.cores_used - 1 : 0;
  Recording recording = cores_[explanation.core].recorder->finish(launch.start, launch.start + launch.cycles);
  explanation.path = find_critical_path(recording, chip_.sync.queue_depth);
  if (explanation.path.cycles > 0 && advised_launches_[launch.kernel]++ < kAdvisedLaunches) {
    advise(Study(chip_, launch, recording, explanation));
    std::ranges::sort(explanation.advice, std::greater(),
                      [](const report::Advice& advice) { return std::tie(advice.gain_cycles, advice.kind); });
  }
  explanation.lines = std::move(recording.lines);
  for (report::LineFigures& line : explanation.lines) line.text = sources_.line(line.file, line.line).value_or("");
}

}  // namespace aivsim::explain
