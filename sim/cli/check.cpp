#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/cli/output_diversion.h"
#include "sim/jobs/job.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

namespace fs = std::filesystem;
using config::InputError;
using config::JsonValue;
using Texts = std::vector<std::string>;

constexpr const char* kUsage = R"(Usage: aivsim check PATH... [OPTIONS]

Runs jobs and compares their cycles with 'expect'. A folder stands for all the jobs in and below it.
A job also fails if its values are wrong, if it has an error finding, or if it has no expectation.
Results are written only with --out, in a folder for each job.)";

enum class Verdict : uint8_t { passed, updated, changed, unrecorded, failed, invalid };
constexpr const char* kVerdictNames[] = {"passed", "updated", "changed", "unrecorded", "failed", "invalid"};

struct Result {
  fs::path job;
  Verdict verdict = Verdict::invalid;
  std::optional<uint64_t> expected{}, cycles{};
  std::string detail{};

  const char* verdict_name() const { return kVerdictNames[static_cast<size_t>(verdict)]; }
};

// A file that cannot be read may be a damaged job, so it counts as one.
bool may_be_job(const fs::directory_entry& entry) {
  if (entry.path().extension() != ".json" || entry.path().filename() == "report.json") return false;
  try {
    return entry.is_regular_file() && jobs::looks_like_job(JsonValue::read_file(entry.path()));
  } catch (const InputError&) {
    return true;
  }
}

std::set<fs::path> jobs_in(const fs::path& folder) {
  std::set<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (may_be_job(*entry)) {
      found.insert(entry->path());
    }
  }
  if (found.empty()) throw InputError(fmt::format("{}: there is no job in this folder", folder.string()));
  return found;
}

class Checker {
 public:
  Checker(const CommonOptions& common, bool update) : common_(common), update_(update) {}

  Result check(const fs::path& file) {
    const OutputDiversion diversion(common_.json);
    const fs::path out = folder_for(file);
    try {
      const jobs::Job job = jobs::read_job(JsonValue::read_file(file), {common_.chip, common_.settings});
      runtime::SessionOptions options = common_.session(job.options);
      options.out = out;
      return judge(file, job, update_ ? job.run(options) : job.check(options));
    } catch (const std::exception& error) {
      fmt::print(stderr, "aivsim: {}\n", error.what());
      if (!out.empty()) runtime::retire_results(out);
      return {.job = file, .detail = common_.json ? error.what() : ""};
    }
  }

 private:
  fs::path folder_for(const fs::path& file) {
    if (!common_.out) return {};
    std::string name = file.stem();
    for (int number = 2; !folders_.insert(name).second; ++number)
      name = fmt::format("{}-{}", file.stem().string(), number);
    return fs::path(*common_.out) / name;
  }

  Result judge(const fs::path& file, const jobs::Job& job, report::Report report) const {
    const auto actual = jobs::Expectation::of(report.launches);
    Result result{file, Verdict::unrecorded, {}, actual.cycles, "record it with --update"};
    if (job.expectation) {
      const report::CycleCheck check = job.expectation->compare(actual);
      result = {file, check.passed ? Verdict::passed : Verdict::changed, check.expected, check.actual, check.detail};
    }
    report.expectation.reset();
    fmt::print(stderr, "{}", report::findings_text(report));
    if (!report.passed()) {
      fmt::print(stderr, "{}", report::summary_text(report, {}));
      result.verdict = Verdict::failed;
      result.detail = "wrong values or an error finding";
    } else if (update_ && actual.record_in(file)) {
      result.verdict = Verdict::updated;
      if (!job.expectation) result.detail.clear();
    }
    return result;
  }

  const CommonOptions& common_;
  bool update_;
  std::set<std::string> folders_;
};

std::string line_of(const Result& result) {
  std::string line = fmt::format("{:<11}{}", result.verdict_name(), result.job.string());
  if (result.cycles && result.expected && result.cycles != result.expected) {
    line += fmt::format(": {} -> {} cycles", *result.expected, *result.cycles);
    const double ratio = static_cast<double>(*result.cycles) / static_cast<double>(*result.expected);
    if (*result.expected != 0) line += fmt::format(" ({:+.2f}%)", 100 * (ratio - 1));
  } else if (result.cycles) {
    line += fmt::format(": {} cycles", *result.cycles);
  }
  return line + (result.detail.empty() ? "" : "; " + result.detail) + '\n';
}

std::string totals_of(const std::vector<Result>& results) {
  std::string text = fmt::format("{} job{}", results.size(), results.size() == 1 ? "" : "s");
  for (size_t verdict = 0; verdict < std::size(kVerdictNames); ++verdict) {
    const auto count = std::ranges::count(results, static_cast<Verdict>(verdict), &Result::verdict);
    if (count != 0) text += fmt::format(", {} {}", count, kVerdictNames[verdict]);
  }
  return text + '\n';
}

std::string json_of(const std::vector<Result>& results, bool passed) {
  nlohmann::ordered_json all{{"format", 1}, {"status", passed ? "passed" : "failed"}};
  for (const Result& result : results) {
    nlohmann::ordered_json entry{{"job", result.job.string()}, {"status", result.verdict_name()}};
    if (result.expected) entry["expected_cycles"] = *result.expected;
    if (result.cycles) entry["cycles"] = *result.cycles;
    entry["detail"] = result.detail;
    all["jobs"].push_back(entry);
  }
  return all.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

int check(const Texts& arguments) {
  CommonOptions common;
  bool update = false;
  CommandLine line(kUsage);
  line.add()("update", boost::program_options::bool_switch(&update),
             "record the cycles of each correct job in its file");
  line.add_simulation_options(common).add_output_options(common).add_json_option(common);
  const auto paths = line.parse(arguments);
  if (!paths) return kPassed;
  if (paths->empty()) throw InputError("check takes job files or folders; see 'aivsim check --help'");
  if (update && (common.chip || common.auto_sync || !common.settings.empty())) {
    throw InputError("--update records what a job takes as it is written, so not with --chip, --set or --auto-sync");
  }

  std::vector<fs::path> files;
  for (const fs::path path : *paths) {
    std::ranges::copy(fs::is_directory(path) ? jobs_in(path) : std::set{path}, std::back_inserter(files));
  }
  Checker checker(common, update);
  std::vector<Result> results;
  for (const fs::path& file : files) {
    results.push_back(checker.check(file));
    if (!common.json) report::print("", line_of(results.back()));
  }
  const Verdict worst = std::ranges::max(results, {}, &Result::verdict).verdict;
  report::print("", common.json ? json_of(results, worst <= Verdict::updated) : totals_of(results));
  if (worst == Verdict::invalid) return kCouldNotRun;
  return worst <= Verdict::updated ? kPassed : kFailed;
}

const Command kCheck("check", "run jobs and compare their cycles with the recorded ones", check);

}  // namespace
}  // namespace aivsim::cli
