#include "sim/explore/plan.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "sim/config/input_log.h"
#include "sim/config/installation.h"
#include "sim/config/names.h"
#include "sim/explore/text.h"
#include "sim/report/digest.h"
#include "sim/runtime/process.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr size_t kMaxMessageBytes = 500;

std::string hash_of_simulator() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&config::installation_prefix), &library);
  return report::Digest().add_file("/proc/self/exe").add_file(library.dli_fname).hex();
}

void add_value(report::Digest& digest, const std::string& key, const Value& value) {
  digest.add_field(key).add_field(value.is_string ? "string" : "").add_field(value.text);
}

bool is_below(const fs::path& file, const fs::path& folder) {
  return file.string().starts_with((folder / "").string());
}

fs::path full(const fs::path& file) { return fs::absolute(file).lexically_normal(); }

// Not the system's or the simulator's. The name of the built file stands for those.
bool is_own_source(const fs::path& file) {
  const fs::path& prefix = config::installation_prefix();
  const fs::path folders[] = {"/usr", "/lib", "/lib64", prefix / "include" / "aivsim", prefix / "lib"};
  return std::ranges::none_of(folders, [&](const fs::path& folder) { return is_below(full(file), folder); });
}

FileHashes hashes_of(const Paths& files, const fs::path& job_file) {
  const fs::path data = config::installation_prefix() / "share";
  FileHashes hashes;
  for (const fs::path& file : files) {
    const fs::path base = is_below(full(file), data / "aivsim") ? data : full(job_file).parent_path();
    hashes[full(file).lexically_proximate(base)] += report::Digest().add_file(file).hex();
  }
  return hashes;
}

std::string first_error(const report::Report& report) {
  const auto error = std::ranges::find(report.findings, isa::Severity::error, &events::Finding::severity);
  if (error != report.findings.end()) {
    std::string text = fmt::format("{}: {}", name(error->kind), error->message);
    if (error->sites.empty() || error->sites.back().file.empty()) return text;
    const events::FindingSite& site = error->sites.back();
    return fmt::format("{} ({}:{})", text, fs::path(site.file).filename().string(), site.line);
  }
  for (const report::ValueCheck& check : report.values) {
    if (!check.passed)
      return fmt::format("{} differs in {} of {} elements", check.name, check.mismatches, check.elements);
  }
  return report.passed() ? "" : "the launch was stopped";
}

Row row_of(const report::Report& report) {
  Row row{report.passed() ? Status::passed : Status::failed, first_error(report), "unchecked"};
  if (!report.values.empty()) {
    row.values = std::ranges::all_of(report.values, &report::ValueCheck::passed) ? "match" : "wrong";
  }
  row.errors = std::ranges::count(report.findings, isa::Severity::error, &events::Finding::severity);
  row.warnings = report.findings.size() - row.errors;
  row.timed = !report.launches.empty() && std::ranges::all_of(report.launches, &report::Launch::completed);
  if (!row.timed) return row;
  row.cycles = report.cycles();
  row.task_us = report::rounded(report.task_us());
  const report::Launch& longest = *std::ranges::max_element(report.launches, {}, &report::Launch::cycles);
  row.bound = longest.bound;
  row.cores_used = longest.cores_used;
  for (const report::Launch& launch : report.launches) {
    row.instructions += launch.instructions;
    for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) row.busy_cycles[pipe] += launch.pipes[pipe].busy_cycles;
  }
  return row;
}

// Without the names of temporary files, which differ from run to run.
std::string first_compiler_error(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const size_t at = std::min(line.find("error: "), line.find("undefined reference"));
    if (at == line.npos) continue;
    const bool has_place = line[at] == 'e' && line.find(runtime::TemporaryFolder::kPrefix) == line.npos;
    return has_place ? line : line.substr(at);
  }
  return "";
}

}  // namespace

Plan::Plan(config::JsonValue job, Choices choices)
    : job_(std::move(job)),
      choices_(std::move(choices)),
      axes_(jobs::read_sweep(job_, choices_.overrides, choices_.axes)),
      simulator_hash_(hash_of_simulator()) {
  if (axes_.empty()) {
    job_.fail(R"(there is nothing to sweep; add "sweep": {"blocks": [8, 16]}, for example, or give --over)");
  }
  for (const jobs::SweepAxis& read : axes_) {
    Axis& axis = grid_.axes.emplace_back(Axis{read.keys, {}});
    for (const auto& step : read.steps)
      std::ranges::transform(step, std::back_inserter(axis.steps.emplace_back()), value_of);
  }
  report::Digest digest;
  for (const auto& [key, value] : job_.members()) {
    if (!config::find_name(key, {"sweep", "expect"})) add_value(digest, key, value_of(value));
  }
  for (const std::string& word : choices_.spelling) digest.add_field(word);
  base_hash_ = digest.hex();
  // Each point would otherwise read the whole sweep again.
  job_ = job_.with("sweep", config::JsonValue::from_argument("sweep", "{}"));
}

SweepRecord Plan::empty_record(const Share& share) const {
  const std::string axes = encode(SweepRecord{.table = {grid_, {}}});
  return {share, report::Digest().add(base_hash_).add(axes).hex(), simulator_hash_, {}, {grid_, {}}};
}

jobs::Job Plan::job_at(uint64_t point) const {
  jobs::Overrides overrides = choices_.overrides;
  const std::vector<size_t> steps = grid_.steps_at(point);
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const auto& [keys, values] = axes_[axis];
    for (size_t key = 0; key < keys.size(); ++key) overrides.point.push_back({keys[key], values[steps[axis]][key]});
  }
  return jobs::read_job(job_, overrides);
}

Paths Plan::files_named(uint64_t point) const {
  config::InputLog log;
  try {
    job_at(point);
  } catch (const std::exception&) {
    return {};
  }
  return {log.files().begin(), log.files().end()};
}

PointRecord Plan::run(uint64_t point, const Journal* journal) const {
  PointRecord record;
  try {
    config::InputLog log;
    const jobs::Job job = job_at(point);
    const std::set<fs::path> named(log.files().begin(), log.files().end());  // before the build adds its own
    const fs::path built = job.build();
    Paths files;
    std::ranges::copy_if(log.files(), std::back_inserter(files),
                         [&](const fs::path& file) { return named.contains(file) || is_own_source(file); });
    record.files = hashes_of(files, job_.file());

    report::Digest digest;
    digest.add(base_hash_).add(simulator_hash_).add_field(built.filename().string());
    const std::vector<std::string> keys = grid_.keys();
    const std::vector<Value> values = grid_.values_at(point);
    for (size_t key = 0; key < keys.size(); ++key) add_value(digest, keys[key], values[key]);
    for (const auto& [name, hash] : record.files) digest.add_field(name).add_field(hash);

    const Row* const earlier = journal != nullptr ? journal->find(digest.hex()) : nullptr;
    record.reused = earlier != nullptr;
    if (record.reused) {
      record.row = *earlier;
    } else {
      runtime::SessionOptions options = choices_.session(job.options);
      options.out.clear();
      record.row = row_of(job.run(options));
      record.changed_file = join(record.files, hashes_of(files, job_.file())).value_or("");
    }
    record.fingerprint = digest.hex();
  } catch (const std::exception& error) {
    record.row = {Status::invalid, error.what()};
  }
  return record;
}

PointRecord record_of(const WorkerEnd& end) {
  std::optional<PointRecord> record = end.failure.empty() ? decode_point(end.result) : std::nullopt;
  if (!record) return {{Status::crashed, end.failure.empty() ? "its result was damaged" : end.failure}};
  std::string& message = record->row.message;
  if (record->row.status == Status::invalid) {
    if (std::string error = first_compiler_error(end.output); !error.empty()) message = std::move(error);
  }
  message.resize(std::min({message.size(), message.find('\n'), kMaxMessageBytes}));
  // The same text as it will be when a shard's file has held it.
  message = valid_utf8(message);
  return *record;
}

}  // namespace aivsim::explore
