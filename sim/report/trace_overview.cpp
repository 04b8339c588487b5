// A trace's tracks for the whole chip: the critical path, what was left out, bandwidth and findings.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/report/trace.h"

namespace aivsim::report {

void Trace::write_critical_path(const Explanation& explanation) {
  for (const PathStep& step : explanation.path.steps) {
    if (figures_.cut_at && step.start >= *figures_.cut_at) break;
    if (!options_.window.meets(step.start, step.end)) continue;
    const LineFigures& line = explanation.lines[step.line];
    Slice slice;
    begin(slice, path_lanes_, step.start, step.end);
    slice.name = slice_name(step.pipe == isa::Pipe::s ? "S" : fmt::format("{} {}", name(step.pipe), line.instruction));
    slice.position = position(line.file, line.line, line.call);
    slice.add(numbers_.core, explanation.core);
    write(slice);
  }
}

// Whoever opens the file may never have seen the summary.
void Trace::write_omissions() {
  const std::string selection = options_.selection();
  if (selection.empty() && !figures_.cut_at) return;
  const TrackId track = writer_->add_track("Left out", chip_track_, kOmissionsRank);
  if (!selection.empty()) {
    write({track,
           ns(std::min(options_.window.first, end_)),
           "all but " + selection,
           0,
           {{"reason", "--trace-cores or --trace-window"}}});
  }
  if (figures_.cut_at) {
    write({track,
           ns(*figures_.cut_at),
           "instructions from about here on",
           0,
           {{"reason", "the size limit: raise --trace-limit, or choose with --trace-cores or --trace-window"}}});
  }
}

void Trace::write_rates(RateMeter& meter, TrackId track, Cycle end) {
  const RateMeter rates = std::exchange(meter, {});
  if (rates.buckets().empty()) return;
  const auto edge = [&](size_t bucket) { return std::min(launch_.start + rates.edge(bucket), end); };
  for (size_t i = 0; i < rates.buckets().size() && edge(i) < end; ++i) {
    const double bytes_per_ns = rates.buckets()[i] / (static_cast<double>(edge(i + 1) - edge(i)) * ns_per_cycle_);
    writer_->write_counter(track, ns(edge(i)), std::round(bytes_per_ns * 100) / 100);
  }
  writer_->write_counter(track, ns(edge(rates.buckets().size())), 0);
}

void Trace::notice_findings() {
  for (; findings_noticed_ < findings_.all().size(); ++findings_noticed_) {
    const events::Finding& finding = findings_.all()[findings_noticed_];
    if (policy_.suppresses(finding)) continue;
    for (size_t i = 0; i < finding.sites.size(); ++i) {
      const events::FindingSite& site = finding.sites[i];
      const Cycle now = std::max(launch_.start, site.core < cores_.size() ? cores_[site.core]->latest : 0);
      marks_.emplace(site.instruction, Mark{findings_noticed_, i, now});
    }
  }
}

void Trace::write_marks_of(const events::Executed& event) {
  const auto [first, last] = marks_.equal_range(event.id);
  for (auto mark = first; mark != last; ++mark) write_mark(mark->second, event.start);
  marks_.erase(first, last);
}

// Their instructions were timed before the finding was made, or never.
void Trace::write_remaining_marks(Cycle end) {
  notice_findings();
  for (const auto& [instruction, mark] : marks_) write_mark(mark, std::min(mark.noticed, end));
  marks_.clear();
}

void Trace::write_mark(const Mark& mark, Cycle time) {
  const events::Finding& finding = findings_.all()[mark.finding];
  const events::FindingSite& site = finding.sites[mark.site];
  if (findings_track_ == 0) findings_track_ = writer_->add_track("Findings", chip_track_, kFindingsRank);
  write({findings_track_,
         ns(time),
         fmt::format("{}: {}", name(policy_.severity(finding)), name(finding.kind)),
         position(site.file, site.line, site.call),
         {{"message", finding.message},
          {"repair", finding.repair},
          {"where", fmt::format("core {}, pipe {}", site.core, name(site.pipe))}}});
}

}  // namespace aivsim::report
