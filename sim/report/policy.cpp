#include "sim/report/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/config/input_error.h"
#include "sim/config/names.h"
#include "sim/config/parse_number.h"

namespace aivsim::report {
namespace {

// Whole components only: "add.asc" is not the end of "vadd.asc".
bool ends_with_path(const std::string& path, const std::string& tail) {
  const auto normal = [](const std::string& text) { return std::filesystem::path(text).lexically_normal().string(); };
  const std::string whole = normal(path), end = normal(tail);
  return whole == end || whole.ends_with("/" + end);
}

}  // namespace

Suppression Suppression::parse(const std::string& text) {
  const auto refuse = [&](const std::string& cause) {
    return config::InputError(fmt::format("cannot suppress {}: {}", config::in_quotes(text), cause));
  };
  const size_t first_colon = text.find(':');
  const auto* const kind = std::ranges::find(isa::kFindingKindNames, text.substr(0, first_colon));
  if (kind == std::end(isa::kFindingKindNames)) {
    throw refuse(
        fmt::format("the form is KIND[:FILE[:LINE]], and the kinds are {}", fmt::join(isa::kFindingKindNames, ", ")));
  }
  Suppression suppression{static_cast<isa::FindingKind>(kind - std::begin(isa::kFindingKindNames))};
  if (first_colon == std::string::npos) return suppression;

  const size_t last_colon = text.rfind(':');
  if (last_colon == first_colon) {
    suppression.file = text.substr(first_colon + 1);
  } else {
    suppression.file = text.substr(first_colon + 1, last_colon - first_colon - 1);
    suppression.line = config::parse_number<uint32_t>(text.substr(last_colon + 1)).value_or(0);
    if (suppression.line == 0) throw refuse("the line must be a number from 1");
  }
  if (suppression.file.empty()) throw refuse("the file's name is empty");
  return suppression;
}

bool Suppression::matches(const events::Finding& finding) const {
  if (finding.kind != kind) return false;
  return file.empty() || std::ranges::any_of(finding.sites, [&](const events::FindingSite& site) {
           return (line == 0 || site.line == line) &&
                  (ends_with_path(site.file, file) || ends_with_path(file, site.file));
         });
}

bool FindingPolicy::suppresses(const events::Finding& finding) const {
  return std::ranges::any_of(suppressions, [&](const Suppression& rule) { return rule.matches(finding); });
}

void FindingPolicy::apply(const std::vector<events::Finding>& findings, Report& report) const {
  for (const events::Finding& finding : findings) {
    if (suppresses(finding)) {
      report.suppressed.push_back(finding);
    } else {
      report.findings.emplace_back(finding).severity = severity(finding);
    }
  }
}

}  // namespace aivsim::report
