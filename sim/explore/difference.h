// What moved between two reports, A and B. Whatever is equal in both is left out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/explore/saved_report.h"

namespace aivsim::explore {

struct Change {
  std::string name;
  double a = 0, b = 0;
};
using Changes = std::vector<Change>;

struct LineChange {
  std::optional<SourceLine> a, b;
  std::string calls;
  Change cycles, critical;
  Changes work, causes;
};

// A launch that only one report has is compared with nothing.
struct LaunchChange {
  const SavedLaunch *a = nullptr, *b = nullptr;
  Changes figures{}, busy{};
  // The rest needs both launches to have been explained. The largest changes come first.
  bool explained = false;
  std::map<std::string, Changes> causes{};  // by pipe
  Changes critical_path{};
  std::vector<LineChange> lines{};
};

// It came, went, or occurs more or less often.
struct FindingChange {
  const SavedFinding *a = nullptr, *b = nullptr;

  const SavedFinding& finding() const { return b != nullptr ? *b : *a; }
  const char* kind() const { return a == nullptr ? "came" : b == nullptr ? "went" : "recounted"; }
};

// It points into the reports.
struct Difference {
  Difference(const SavedReport& report_a, const SavedReport& report_b);

  bool empty() const;

  const SavedReport &a, &b;
  Changes totals, mismatches;
  std::vector<LaunchChange> launches;
  std::vector<FindingChange> findings;
};

// Unless `all` is set, only the launches and lines that moved most.
std::string difference_text(const Difference& difference, bool all);
std::string difference_json(const Difference& difference);

}  // namespace aivsim::explore
