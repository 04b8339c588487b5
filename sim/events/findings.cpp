#include "sim/events/findings.h"

#include <algorithm>

namespace aivsim::events {

bool Findings::has_errors() const {
  return std::ranges::any_of(findings_, [](const Finding& finding) { return finding.severity == Severity::error; });
}

bool Findings::count_repeat(FindingKind kind, Severity severity, std::span<const Place> places) {
  const auto same_line = [](const FindingSite& site, const Place& place) {
    return site.line == place.origin.line && site.file == place.origin.file;
  };
  for (Finding& finding : findings_) {
    if (finding.kind != kind || finding.severity != severity) continue;
    if (std::ranges::equal(finding.sites, places, same_line)) {
      ++finding.count;
      return true;
    }
  }
  return false;
}

void Findings::append(FindingKind kind, Severity severity, std::span<const Place> places, Explanation explanation) {
  Finding finding{kind, severity, std::move(explanation.message), std::move(explanation.repair), 1, {}};
  for (const auto& [origin, core, block, pipe, instruction] : places) {
    finding.sites.push_back({origin.file, origin.call, origin.line, core, block, pipe, instruction});
  }
  findings_.push_back(std::move(finding));
}

}  // namespace aivsim::events
