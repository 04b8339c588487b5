#include "sim/runtime/session.h"

#include <algorithm>

#include "sim/explain/explainer.h"
#include "sim/report/msprof.h"
#include "sim/report/output_folder.h"
#include "sim/report/page.h"
#include "sim/report/progress.h"
#include "sim/report/statistics.h"
#include "sim/report/trace.h"

namespace aivsim::runtime {
namespace {

constexpr const char* kReportName = "report.json";
constexpr const char* kPageName = "report.html";
constexpr const char* kBasicInfoName = "OpBasicInfo.csv";
constexpr const char* kUtilizationName = "PipeUtilization.csv";

}  // namespace

struct Session::Parts {
  Parts(config::Chip session_chip, const SessionOptions& options)
      : chip(std::move(session_chip)), policy(options.policy), trace_options(options.trace), statistics(chip) {
    report.chip = chip.name;
    report.clock_mhz = chip.clock_mhz;
    report.auto_sync = options.device.auto_sync;
    if (!options.out.empty()) {
      folder.emplace(options.out);
      for (const char* name : {kReportName, kBasicInfoName, kUtilizationName}) folder->check_free(name);
      report.files.emplace_back(kReportName);
      listeners.push_back(&explainer.emplace(chip, statistics));
    }
    if (folder && options.page) {
      page = &stage(kPageName);
      listeners.push_back(&sketcher);
    }
    if (folder && trace_options.detail != TraceDetail::none) start_trace();
    if (const auto terminal = options.progress ? report::Progress::Terminal::of_standard_error() : std::nullopt) {
      listeners.push_back(&progress.emplace(chip, *terminal));
    }
    device.emplace(chip, options.device, findings, listeners);
  }

  void start_trace() {
    const auto sink = [this, &file = stage(trace_options.file_name())](std::string_view bytes) {
      file.write(bytes);
      trace_bytes += bytes.size();
      if (page != nullptr && trace_bytes <= report::kLargestEmbeddedTrace) trace_start += bytes;
    };
    listeners.push_back(&trace.emplace(chip, findings, policy, statistics.launches(), trace_options, sink));
  }

  void write_files(report::Report& finished) {
    if (std::ranges::any_of(finished.launches, report::is_profiled)) {
      folder->stage(finished.files.emplace_back(kBasicInfoName)).write(op_basic_info_csv(chip, finished));
      folder->stage(finished.files.emplace_back(kUtilizationName)).write(pipe_utilization_csv(chip, finished));
    }
    const std::string json = to_json(finished);
    if (trace_start.size() != trace_bytes) trace_start.clear();
    if (page != nullptr)
      page->write(report::page_html({chip, finished, json, sketcher.sketches(), trace_options, trace_start}));
    folder->stage(kReportName).write(json);
    folder->commit();
  }

  report::StagedFile& stage(const std::string& name) {
    report::StagedFile& file = folder->stage(name);
    report.files.push_back(name);
    return file;
  }

  const config::Chip chip;
  const report::FindingPolicy policy;
  const report::TraceOptions trace_options;
  report::Report report;
  events::Findings findings;
  std::optional<report::OutputFolder> folder;
  report::Statistics statistics;
  std::optional<explain::Explainer> explainer;
  std::optional<report::Trace> trace;
  uint64_t trace_bytes = 0;
  std::string trace_start;  // for the page to carry, if it is the whole trace
  report::StagedFile* page = nullptr;
  report::Sketcher sketcher;
  std::optional<report::Progress> progress;
  std::vector<events::Listener*> listeners{&statistics};
  std::optional<Device> device;
};

Session::Session(config::Chip chip, const SessionOptions& options)
    : parts_(std::make_unique<Parts>(std::move(chip), options)) {}

Session::~Session() = default;

Device& Session::device() { return *parts_->device; }
events::Findings& Session::findings() { return parts_->findings; }
const std::vector<report::Launch>& Session::launches() const { return parts_->statistics.launches(); }

void Session::add(report::ValueCheck check) { parts_->report.values.push_back(std::move(check)); }
void Session::set(report::CycleCheck check) { parts_->report.expectation = std::move(check); }
void Session::set(report::ProgramEnd end) { parts_->report.program = end; }

void Session::add_file(const std::string& name, std::initializer_list<std::string_view> pieces) {
  if (!parts_->folder) return;
  report::StagedFile& file = parts_->stage(name);
  for (const std::string_view piece : pieces) file.write(piece);
}

report::Report Session::finish() {
  Parts& parts = *parts_;
  if (const auto end = parts.statistics.missing_end()) {
    for (events::Listener* listener : parts.listeners) listener->launch_ended(*end);
  }
  report::Report report = parts.report;
  report.launches = launches();
  parts.policy.apply(parts.findings.all(), report);
  if (parts.trace) report.trace = parts.trace->finish();
  if (parts.folder) parts.write_files(report);
  return report;
}

void retire_results(const std::filesystem::path& out) { report::OutputFolder::retire(out); }

void retire_results_quietly(const std::filesystem::path& out) noexcept {
  try {
    retire_results(out);
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace aivsim::runtime
