#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/cli/worker_option.h"
#include "sim/explore/junit.h"
#include "sim/jobs/job.h"
#include "sim/report/output_folder.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

namespace fs = std::filesystem;
using config::InputError;
using config::JsonValue;
using Json = nlohmann::ordered_json;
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
  std::string output{};  // its findings, and what the compiler and the kernel printed
  double seconds = 0;

  const char* verdict_name() const { return kVerdictNames[static_cast<size_t>(verdict)]; }
};

bool is_result(const fs::path& file) {
  return file.filename() == "report.json" ||
         (file.filename() == "trace.json" && fs::exists(file.parent_path() / report::kManifestName));
}

// A file that cannot be read may be a damaged job, so it counts as one. A sweep does only if it has an expectation.
bool may_be_job(const fs::directory_entry& entry) {
  if (entry.path().extension() != ".json" || is_result(entry.path())) return false;
  try {
    if (!entry.is_regular_file()) return false;
    const JsonValue text = JsonValue::read_file(entry.path());
    return jobs::looks_like_job(text) && (text.find("expect") || !text.find("sweep"));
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

// A folder of `out` for each job, named after it.
std::vector<fs::path> folders_for(const std::vector<fs::path>& files, const fs::path& out) {
  std::set<std::string> taken;
  std::vector<fs::path> folders;
  for (const fs::path& file : files) {
    std::string name = file.stem();
    for (int number = 2; !taken.insert(name).second; ++number)
      name = fmt::format("{}-{}", file.stem().string(), number);
    folders.push_back(out.empty() ? out : out / name);
  }
  return folders;
}

// From a worker to this process.
std::string encode(const Result& result) {
  const auto figure = [](const std::optional<uint64_t>& value) { return value ? Json(*value) : Json(); };
  return Json{result.verdict, figure(result.expected), figure(result.cycles), result.detail}.dump(
      -1, ' ', false, Json::error_handler_t::replace);
}

Result decode(const fs::path& file, const explore::WorkerEnd& end) {
  if (!end.failure.empty()) return {file, Verdict::failed, {}, {}, end.failure, end.output};
  const Json fields = Json::parse(end.result);
  const auto figure = [](const Json& value) {
    return value.is_null() ? std::nullopt : std::optional(value.get<uint64_t>());
  };
  return {file, fields[0], figure(fields[1]), figure(fields[2]), fields[3], end.output};
}

class Checker {
 public:
  Checker(const CommonOptions& common, bool update) : common_(common), update_(update) {}

  Result check(const fs::path& file, const fs::path& out) const {
    try {
      const jobs::Job job = jobs::read_job(JsonValue::read_file(file), {common_.chip, common_.settings});
      runtime::SessionOptions options = common_.session(job.options);
      options.out = out;
      return judge(file, job, update_ ? job.run(options) : job.check(options));
    } catch (const std::exception& error) {
      fmt::print(stderr, "aivsim: {}\n", error.what());
      return {.job = file, .detail = error.what()};
    }
  }

 private:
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
};

// What follows the job's name.
std::string figures_of(const Result& result) {
  std::string line;
  if (result.cycles && result.expected && result.cycles != result.expected) {
    line += fmt::format(": {} -> {} cycles", *result.expected, *result.cycles);
    const double ratio = static_cast<double>(*result.cycles) / static_cast<double>(*result.expected);
    if (*result.expected != 0) line += fmt::format(" ({:+.2f}%)", 100 * (ratio - 1));
  } else if (result.cycles) {
    line += fmt::format(": {} cycles", *result.cycles);
  }
  return line + (result.detail.empty() ? "" : "; " + result.detail);
}

// The cause of an invalid job is in its output already.
std::string line_of(const Result& result) {
  return fmt::format("{:<11}{}{}\n", result.verdict_name(), result.job.string(),
                     result.verdict == Verdict::invalid ? "" : figures_of(result));
}

explore::TestCase test_case_of(const Result& result) {
  using Outcome = explore::TestCase::Outcome;
  Outcome outcome = result.verdict == Verdict::invalid ? Outcome::error : Outcome::failure;
  if (result.verdict <= Verdict::updated) outcome = Outcome::passed;
  return {result.job,
          outcome,
          result.verdict_name(),
          result.verdict_name() + figures_of(result),
          result.output + line_of(result),
          result.seconds};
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
  Json all{{"format", 1}, {"status", passed ? "passed" : "failed"}};
  for (const Result& result : results) {
    Json entry{{"job", result.job.string()}, {"status", result.verdict_name()}};
    if (result.expected) entry["expected_cycles"] = *result.expected;
    if (result.cycles) entry["cycles"] = *result.cycles;
    entry["detail"] = result.detail;
    all["jobs"].push_back(entry);
  }
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// Prints each job's result once those before it are known.
std::vector<Result> check_all(const std::vector<fs::path>& files, const CommonOptions& common, bool update,
                              int at_once) {
  const std::vector<fs::path> folders = folders_for(files, common.out.value_or(""));
  // The check may be interrupted before it comes to a job.
  for (const fs::path& folder : folders) runtime::retire_results(folder);
  std::vector<Result> results(files.size());
  size_t printed = 0;
  const auto run = [&](uint64_t job) { return encode(Checker(common, update).check(files[job], folders[job])); };
  explore::run_workers(files.size(), at_once, run, [&](uint64_t job, const explore::WorkerEnd& end) {
    results[job] = decode(files[job], end);
    results[job].seconds = end.seconds;
    for (; printed < results.size() && !results[printed].job.empty(); ++printed) {
      report::print(results[printed].output, common.json ? "" : line_of(results[printed]));
    }
  });
  return results;
}

int check(const Texts& arguments) {
  CommonOptions common;
  bool update = false;
  std::optional<std::string> junit_file;
  WorkerOption workers;
  CommandLine line(kUsage);
  line.add()("update", boost::program_options::bool_switch(&update),
             "record the cycles of each correct job in its file");
  line.add()("junit",
             boost::program_options::value<std::string>()->value_name("FILE")->notifier(
                 [&](const std::string& file) { junit_file = file; }),
             "also write the results as JUnit XML");
  workers.add_to(line);
  line.add_simulation_options(common)
      .add_output_options(common, "write each job's results below this folder (default: none)")
      .add_json_option(common);
  const auto paths = line.parse(arguments);
  if (!paths) return kPassed;
  if (paths->empty() || std::ranges::count(*paths, "") != 0)
    throw InputError("check takes job files or folders; see 'aivsim check --help'");
  if (update && (common.chip || common.auto_sync || !common.settings.empty())) {
    throw InputError("--update records what a job takes as it is written, so not with --chip, --set or --auto-sync");
  }

  if (junit_file == "") throw InputError("--junit takes a file's name, which cannot be empty");
  const std::optional<explore::JunitFile> junit(junit_file);
  std::vector<fs::path> files;
  for (const fs::path path : *paths) {
    std::ranges::copy(fs::is_directory(path) ? jobs_in(path) : std::set{path}, std::back_inserter(files));
  }
  const std::vector<Result> results = check_all(files, common, update, workers.count());
  if (junit) {
    std::vector<explore::TestCase> cases(results.size());
    std::ranges::transform(results, cases.begin(), test_case_of);
    junit->finish(cases);
  }
  const Verdict worst = std::ranges::max(results, {}, &Result::verdict).verdict;
  report::print("", common.json ? json_of(results, worst <= Verdict::updated) : totals_of(results));
  if (worst == Verdict::invalid) return kCouldNotRun;
  return worst <= Verdict::updated ? kPassed : kFailed;
}

const Command kCheck("check", "run jobs and compare their cycles with the recorded ones", check);

}  // namespace
}  // namespace aivsim::cli
