#include "sim/report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "sim/config/descriptor.h"
#include "sim/config/printable.h"
#include "sim/report/source_text.h"

namespace aivsim::report {
namespace {

constexpr size_t kFindingsShown = 20;
constexpr size_t kKernelsShown = 8;
constexpr size_t kAssumptionsShown = 3;
constexpr size_t kCausesShown = 3;
constexpr size_t kAdviceShown = 3;

std::string counted(uint64_t count, std::string_view one, std::string_view plural_ending = "s") {
  return fmt::format("{} {}{}", fmt::group_digits(count), one, count == 1 ? "" : plural_ending);
}

// Empty if the file cannot be read.
std::string quoted_source(const events::FindingSite& site) {
  const std::optional<std::string> text = SourceText().line(site.file, site.line);
  return text ? fmt::format("{:>5} | {}\n", site.line, *text) : "";
}

std::string position(const events::FindingSite& site) {
  return site.file.empty() ? "aivsim" : fmt::format("{}:{}", site.file, site.line);
}

std::string diagnostic(const events::Finding& finding) {
  // A race's sides are in program order, and the later is the one at fault.
  const size_t main_side = finding.kind == isa::FindingKind::race ? finding.sites.size() - 1 : 0;
  std::string text =
      fmt::format("{}: {}: {} [{}{}]\n", finding.sites.empty() ? "aivsim" : position(finding.sites[main_side]),
                  name(finding.severity), finding.message, name(finding.kind),
                  finding.count > 1 ? ", " + counted(finding.count, "time") : "");
  for (const events::FindingSite& site : finding.sites) {
    if (site.file.empty()) continue;
    text += fmt::format("{}: note: {} on pipe {} of core {}{}\n", position(site),
                        site.call.empty() ? "here" : site.call, name(site.pipe), site.core,
                        site.block != site.core ? fmt::format(", in block {}", site.block) : "");
    text += quoted_source(site);
  }
  if (!finding.repair.empty()) text += fmt::format("  repair: {}\n", finding.repair);
  return text;
}

std::string verdict(const Report& report) {
  std::vector<std::string> notes;
  const size_t errors = std::ranges::count(report.findings, isa::Severity::error, &events::Finding::severity);
  if (errors != 0) notes.push_back(counted(errors, "error"));
  if (report.findings.size() > errors) notes.push_back(counted(report.findings.size() - errors, "warning"));
  if (report.findings.empty()) notes.emplace_back("no findings");
  if (!report.suppressed.empty()) notes.push_back(fmt::format("{} suppressed", report.suppressed.size()));
  if (!report.values.empty()) {
    notes.emplace_back(std::ranges::all_of(report.values, &ValueCheck::passed) ? "values match" : "wrong values");
  }
  if (report.expectation) notes.emplace_back(report.expectation->passed ? "cycles as expected" : "cycles changed");
  if (report.program && report.program->signal != 0) {
    notes.push_back(fmt::format("the program was killed ({})", strsignal(report.program->signal)));
  } else if (report.program && report.program->exit_status != 0) {
    notes.push_back(fmt::format("the program returned {}", report.program->exit_status));
  }
  if (report.launches.empty() && report.findings.empty()) notes.emplace_back("no kernel was launched");
  return fmt::format("{} on {}: {}\n", report.passed() ? "PASSED" : "FAILED", report.chip, fmt::join(notes, ", "));
}

std::string row(std::string_view label, const std::string& text) { return fmt::format("  {:<8}{}\n", label, text); }

std::string utilisation(const Pipes& pipes, Cycle cycles) {
  std::vector<std::string> parts;
  for (const isa::Pipe pipe : kPipesInDataOrder) {
    const double busy = static_cast<double>(pipes[isa::index(pipe)].busy_cycles);
    parts.push_back(fmt::format("{} {:.0f}%", name(pipe), cycles == 0 ? 0 : 100 * busy / static_cast<double>(cycles)));
  }
  return fmt::to_string(fmt::join(parts, "  "));
}

double percent(Cycle part, Cycle whole) { return 100 * static_cast<double>(part) / static_cast<double>(whole); }

// The largest parts of the critical path, by pipe and cause.
std::string path_row(const Explanation& explanation) {
  std::map<std::pair<isa::Pipe, size_t>, Cycle> sums;
  for (const LineFigures& line : explanation.lines) {
    for (size_t cause = 0; cause < kCauseNames.size(); ++cause) {
      sums[{line.pipe, cause}] += line.critical.cycles[cause];
    }
    sums[{line.pipe, static_cast<size_t>(Cause::busy)}] -= line.critical_dispatch;
    sums[{isa::Pipe::s, static_cast<size_t>(Cause::busy)}] += line.critical_dispatch;
  }
  std::multimap<Cycle, std::string, std::greater<>> parts;
  for (const auto& [part, cycles] : sums) {
    if (cycles <= explanation.path.cycles / 100) continue;
    std::string text = fmt::format("{} {} {:.0f}%", name(part.first), kCauseNames[part.second],
                                   percent(cycles, explanation.path.cycles));
    std::ranges::replace(text, '_', ' ');
    parts.emplace(cycles, text);
  }
  std::vector<std::string> shown;
  for (const auto& [cycles, text] : parts) {
    if (shown.size() < kCausesShown) shown.push_back(text);
  }
  if (shown.empty()) return "";
  return row(
      "path",
      fmt::format("{}{}", fmt::join(shown, ", "),
                  explanation.path.complete ? "" : " of the first " + counted(explanation.path.cycles, "cycle")));
}

std::string gain_text(const Advice& advice, const Launch& launch) {
  const bool is_bound = advice.basis == Advice::Basis::bound;
  return fmt::format("saves {}{} ({:.0f}%, {})", is_bound ? "at most " : "", counted(advice.gain_cycles, "cycle"),
                     percent(advice.gain_cycles, launch.cycles), is_bound ? "a bound" : name(advice.basis));
}

// The best of all launches, a kind and line only once.
std::string advice_rows(const Report& report) {
  std::multimap<Cycle, std::pair<const Advice*, const Launch*>, std::greater<>> all;
  for (const Launch& launch : report.launches) {
    if (!launch.explanation) continue;
    for (const Advice& advice : launch.explanation->advice)
      all.emplace(advice.gain_cycles, std::pair(&advice, &launch));
  }
  std::string text;
  std::set<std::tuple<std::string_view, std::string_view, uint32_t>> seen;
  for (const auto& [gain, item] : all) {
    const auto [advice, launch] = item;
    if (!seen.emplace(advice->kind, advice->file, advice->line).second || seen.size() > kAdviceShown) continue;
    text +=
        row("advice", fmt::format("{}:{}: {}", advice->file, advice->line, advice->message)) + row("", advice->change) +
        row("", gain_text(*advice, *launch) + (report.launches.size() > 1 ? " in a launch of " + launch->kernel : ""));
  }
  if (seen.size() > kAdviceShown) text += row("", fmt::format("the report has {} more", seen.size() - kAdviceShown));
  return text;
}

std::string roof_text(const Launch& launch) {
  const Explanation& explanation = launch.explanation.value();
  const char* const remark =
      explanation.advice.empty() ? ": it is at the roof, and nothing is left but to move less" : "";
  return fmt::format("memory needs {}, {:.0f}% of the time{}", counted(explanation.roof_cycles, "cycle"),
                     percent(explanation.roof_cycles, std::max<Cycle>(launch.cycles, 1)),
                     explanation.at_roof ? remark : "");
}

std::string explanation_rows(const Launch& launch) {
  if (!launch.explanation) return "";
  const Explanation& explanation = *launch.explanation;
  return path_row(explanation) + (explanation.roof_cycles > 0 ? row("roof", roof_text(launch)) : "");
}

std::string launch_rows(const Launch& launch, double clock_mhz) {
  const bool on_cpus = launch.processor == events::Processor::ai_cpus;
  std::string text =
      row("kernel", on_cpus ? fmt::format("{} on {}", launch.kernel, counted(launch.cores_used, "AI CPU"))
                            : fmt::format("{}, {} on {}", launch.kernel, counted(launch.blocks, "block"),
                                          counted(launch.cores_used, "core")));
  if (!launch.completed) return text + row("time", "stopped after " + counted(launch.cycles, "cycle"));
  text += row("time", fmt::format("{} = {:.2f} us; {:.2f} us with the launch{}", counted(launch.cycles, "cycle"),
                                  static_cast<double>(launch.cycles) / clock_mhz, rounded(launch.task_us),
                                  on_cpus ? " (uncalibrated)" : ""));
  if (on_cpus) return text;
  return text + row("busy", utilisation(launch.pipes, launch.cycles)) +
         row("bound", fmt::format("{}: {}", launch.bound, launch.bound_reason)) + explanation_rows(launch);
}

// A row for each kernel, the costliest first.
std::string kernel_rows(const Report& report) {
  struct Total {
    const Launch* longest = nullptr;
    uint64_t launches = 0;
    Cycle cycles = 0;
    Pipes pipes{};
    bool stopped = false;
  };
  std::map<std::string_view, size_t> places;
  std::vector<Total> totals;
  for (const Launch& launch : report.launches) {
    const auto [place, is_new] = places.emplace(launch.kernel, totals.size());
    if (is_new) totals.push_back({&launch});
    Total& total = totals[place->second];
    if (launch.cycles > total.longest->cycles) total.longest = &launch;
    ++total.launches;
    total.cycles += launch.cycles;
    total.stopped |= !launch.completed;
    for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
      total.pipes[pipe].busy_cycles += launch.pipes[pipe].busy_cycles;
    }
  }
  std::ranges::sort(totals, [](const Total& a, const Total& b) {
    return std::tie(b.cycles, a.longest) < std::tie(a.cycles, b.longest);
  });

  std::string text =
      row("time", fmt::format("{} = {:.2f} us; {:.2f} us with the {}", counted(report.cycles(), "cycle"),
                              static_cast<double>(report.cycles()) / report.clock_mhz, rounded(report.task_us()),
                              counted(report.launches.size(), "launch", "es")));
  for (const Total& total : std::span(totals).first(std::min(totals.size(), kKernelsShown))) {
    const Launch& longest = *total.longest;
    std::string state = fmt::format("{}; bound: {}", utilisation(total.pipes, total.cycles), longest.bound);
    if (longest.processor == events::Processor::ai_cpus) state = "on AI CPUs, uncalibrated";
    if (total.stopped) state = "stopped";
    text += row("kernel",
                fmt::format("{} x{}, {}; {}", longest.kernel, total.launches, counted(total.cycles, "cycle"), state));
  }
  if (totals.size() > kKernelsShown) text += row("", "and " + counted(totals.size() - kKernelsShown, "more kernel"));
  return text;
}

std::string assumed_row(const Report& report) {
  std::set<std::string_view> keys;
  for (const Launch& launch : report.launches) keys.insert(launch.assumed.begin(), launch.assumed.end());
  if (keys.empty()) return "";
  const size_t shown = std::min(keys.size(), kAssumptionsShown);
  return row("assumed", fmt::format("the time rests on unmeasured chip numbers: {}{}",
                                    fmt::join(keys.begin(), std::next(keys.begin(), shown), ", "),
                                    keys.size() > shown ? fmt::format(" and {} more", keys.size() - shown) : ""));
}

std::string mismatch_row(const ValueCheck& check) {
  std::string text = fmt::format("{} differs in {} of {}", check.name, fmt::group_digits(check.mismatches),
                                 counted(check.elements, "element"));
  if (const auto& first = check.first_mismatch) {
    text +=
        fmt::format("; the first, at index {}, is {} but should be {}", first->index, first->actual, first->expected);
    if (first->ulps) text += fmt::format(" ({} apart)", counted(*first->ulps, "ULP"));
  }
  return row("values", text);
}

std::string expectation_row(const CycleCheck& check) {
  return row("expect",
             fmt::format("{} within {:g}%, but it took {}{}{}", counted(check.expected, "cycle"), 100 * check.tolerance,
                         fmt::group_digits(check.actual), check.detail.empty() ? "" : "; ", check.detail));
}

}  // namespace

std::string findings_text(const Report& report) {
  // Errors first, so that warnings never crowd them out.
  const std::vector<events::Finding>& findings = report.findings;
  std::string text;
  size_t shown = 0;
  for (const isa::Severity severity : {isa::Severity::error, isa::Severity::warning}) {
    for (const events::Finding& finding : findings) {
      if (finding.severity == severity && shown++ < kFindingsShown) text += diagnostic(finding) + '\n';
    }
  }
  if (findings.size() > kFindingsShown) {
    text += fmt::format("The report has {}.\n\n", counted(findings.size() - kFindingsShown, "more finding"));
  }
  return config::printable_lines(text);
}

std::string summary_text(const Report& report, const std::filesystem::path& folder) {
  std::string text = verdict(report);
  if (report.launches.size() == 1) text += launch_rows(report.launches[0], report.clock_mhz);
  if (report.launches.size() > 1) text += kernel_rows(report);
  // Speed can wait until the kernel is right.
  if (report.passed()) text += advice_rows(report);
  text += assumed_row(report);
  for (const ValueCheck& check : report.values) {
    if (!check.passed) text += mismatch_row(check);
  }
  if (report.expectation && !report.expectation->passed) text += expectation_row(*report.expectation);
  if (report.trace && report.trace->cut_at) {
    text += row("trace", fmt::format("cut near cycle {} by its size limit; --trace-limit raises it",
                                     fmt::group_digits(*report.trace->cut_at)));
  }
  if (!report.files.empty()) {
    text += row("files", fmt::format("{} in {}", fmt::join(report.files, ", "), (folder / "").string()));
  }
  return config::printable_lines(text);
}

void flush_standard_output() {
  if (std::fflush(stdout) == EOF || std::ferror(stdout) != 0)
    config::fail_with_errno("cannot write to standard output");
}

void print(const std::string& findings, const std::string& result) {
  std::fflush(stdout);
  std::fputs(findings.c_str(), stderr);
  std::fputs(result.c_str(), stdout);
  flush_standard_output();
}

void print(const Report& report, const std::filesystem::path& folder, bool json) {
  print(findings_text(report), json ? to_json(report) : summary_text(report, folder));
}

}  // namespace aivsim::report
