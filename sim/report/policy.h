// Which findings the user has chosen to ignore, and which to fail on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/report/report.h"

namespace aivsim::report {

struct Suppression {
  // From KIND[:FILE[:LINE]]. Throws config::InputError.
  static Suppression parse(const std::string& text);
  bool matches(const events::Finding& finding) const;

  isa::FindingKind kind = isa::FindingKind::race;
  std::string file{};  // the last components of either side's path; empty for any
  uint32_t line = 0;   // 0 for any
};

struct FindingPolicy {
  bool suppresses(const events::Finding& finding) const;
  isa::Severity severity(const events::Finding& finding) const {
    return warnings_fail ? isa::Severity::error : finding.severity;
  }
  // Sorts `findings` into the report's `findings` and `suppressed`.
  void apply(const std::vector<events::Finding>& findings, Report& report) const;

  std::vector<Suppression> suppressions{};
  bool warnings_fail = false;
};

}  // namespace aivsim::report
