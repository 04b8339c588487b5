#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/config/printable.h"
#include "sim/explore/difference.h"

namespace aivsim::explore {
namespace {

constexpr size_t kLaunchesShown = 4, kLinesShown = 10, kCausesOfALine = 3, kFindingsShown = 20;

std::string number(double value) {
  if (std::trunc(value) != value || value >= 0x1p63) return fmt::format("{:.2f}", value);
  return fmt::to_string(fmt::group_digits(static_cast<uint64_t>(value)));
}

std::string signed_change(const Change& change) {
  if (change.a == change.b) return "0";
  return fmt::format("{}{}", change.b > change.a ? '+' : '-', number(std::abs(change.b - change.a)));
}

std::string cells(std::string_view name, std::string_view a, std::string_view b, std::string_view change,
                  std::string_view rest) {
  std::string text = fmt::format("  {:<26} {:>13} {:>13} {:>13}  {}", name, a, b, change, rest);
  return text.erase(text.find_last_not_of(' ') + 1) + '\n';
}

std::string row(const std::string& name, const Change& change) {
  const bool has_share = change.a != 0 && change.b != 0 && change.a != change.b;
  return cells(name, number(change.a), number(change.b), signed_change(change),
               has_share ? fmt::format("{:+.1f}%", 100 * (change.b / change.a - 1)) : "");
}

std::string rows(const Changes& changes, const std::string& prefix = "") {
  std::string text;
  for (const Change& change : changes) text += row(prefix + change.name, change);
  return text;
}

std::string titled(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format(" {}\n{}", title, body);
}

std::string place(const SourceLine& line) {
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

std::string line_rows(const LineChange& change) {
  std::string title = fmt::format("  {} {}", place(change.b ? *change.b : *change.a), change.calls);
  if (!change.a || !change.b) {
    title += change.a ? " (only in A)" : " (only in B)";
  } else if (place(*change.a) != place(*change.b)) {
    title += fmt::format(" (in A, {})", place(*change.a));
  }
  std::vector<std::string> causes;
  for (const Change& cause : change.causes) {
    if (causes.size() < kCausesOfALine) causes.push_back(cause.name + ' ' + signed_change(cause));
  }
  const Change& cycles = change.cycles;
  return title + '\n' +
         cells("  cycles", number(cycles.a), number(cycles.b), signed_change(cycles),
               fmt::to_string(fmt::join(causes, ", "))) +
         (change.critical.a != change.critical.b ? row("  on the critical path", change.critical) : "");
}

// The first `most` items, and a note of the others.
template <typename Item, typename Describe>
std::string first_of(const std::vector<Item>& items, size_t most, const char* what, Describe describe) {
  std::string text;
  for (size_t index = 0; index < std::min(items.size(), most); ++index) text += describe(items[index]);
  if (items.size() > most) text += fmt::format("  --all shows the other {}: {}\n", what, items.size() - most);
  return text;
}

std::string launch_text(const Difference& difference, const LaunchChange& change, bool all) {
  const auto title = [](const SavedLaunch* launch, const SavedReport& report) {
    return fmt::format("{}, {}{}", launch - report.launches.data() + 1, launch->kernel,
                       launch->completed ? "" : ", stopped");
  };
  const std::string a = change.a != nullptr ? title(change.a, difference.a) : "";
  const std::string b = change.b != nullptr ? title(change.b, difference.b) : "";
  if (a.empty() || b.empty()) {
    return fmt::format("\nLaunch {}{} (only in {})\n{}", a, b, b.empty() ? 'A' : 'B', rows(change.figures));
  }
  std::string text = fmt::format("\nLaunch {}{}\n{}", b, a == b ? "" : " (in A, " + a + ')', rows(change.figures));
  if (change.a->bound != change.b->bound) text += cells("bound", change.a->bound, change.b->bound, "", "");
  text += titled("Busy cycles by pipe", rows(change.busy));
  if (!change.explained) return text + " Causes and lines are not compared, as a report lacks them for this launch.\n";
  std::string causes;
  for (const auto& [pipe, changes] : change.causes) causes += rows(changes, pipe + ' ');
  return text + titled("Cycles by pipe and cause", causes) +
         titled("Critical path by cause", rows(change.critical_path)) +
         titled("Lines", first_of(change.lines, all ? SIZE_MAX : kLinesShown, "lines", line_rows));
}

std::string finding_row(const FindingChange& change) {
  const SavedFinding& finding = change.finding();
  std::string sites;
  for (const SourceLine& site : finding.sites) sites += (sites.empty() ? " at " : ", ") + place(site);
  if (change.a != nullptr && change.b != nullptr) {
    sites += fmt::format(", {} -> {} times", number(change.a->count), number(change.b->count));
  }
  return fmt::format("  {:<10}{} {}{}: {}\n", change.kind(), finding.kind, finding.severity, sites, finding.message);
}

double cycles_moved(const LaunchChange* change) {
  const auto cycles = std::ranges::find(change->figures, "cycles", &Change::name);
  return cycles == change->figures.end() ? 0 : std::abs(cycles->b - cycles->a);
}

}  // namespace

std::string difference_text(const Difference& difference, bool all) {
  std::string text;
  for (const auto& [letter, report] : {std::pair('A', &difference.a), std::pair('B', &difference.b)}) {
    text += fmt::format("{}  {}: {} on {}\n", letter, report->file.string(), report->status, report->chip);
  }
  text += '\n' + cells("", "A", "B", "change", "") + rows(difference.totals) +
          rows(difference.mismatches, "wrong elements of ");
  if (difference.empty()) text += "\nNothing moved.\n";
  if (!difference.findings.empty()) {
    text += "\nFindings\n" + first_of(difference.findings, all ? SIZE_MAX : kFindingsShown, "findings", finding_row);
  }
  std::vector<const LaunchChange*> launches;
  launches.reserve(difference.launches.size());
  for (const LaunchChange& change : difference.launches) launches.push_back(&change);
  std::ranges::stable_sort(launches, std::greater(), cycles_moved);
  text += first_of(launches, all ? SIZE_MAX : kLaunchesShown, "launches",
                   [&](const LaunchChange* change) { return launch_text(difference, *change, all); });
  return config::printable_lines(text);
}

}  // namespace aivsim::explore
