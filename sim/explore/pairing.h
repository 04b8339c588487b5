// Which launch or line of one report is which of another.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/explore/saved_report.h"

namespace aivsim::explore {

// For each launch of `b`, the number of its partner in `a`, if any.
std::vector<std::optional<size_t>> pair_launches(const SavedReport& a, const SavedReport& b);

// The lines of `a` that are still in `b`, and where they are there. Lines may have shifted, moved or been edited, and
// files may have been renamed.
std::map<SourceLine, SourceLine> pair_lines(const SavedReport& a, const SavedReport& b);

}  // namespace aivsim::explore
