#include "sim/runtime/session.h"

#include "sim/report/output_folder.h"
#include "sim/report/statistics.h"
#include "sim/report/trace.h"

namespace aivsim::runtime {
namespace {

constexpr const char* kReportName = "report.json";
constexpr const char* kTraceName = "trace.pftrace";

}  // namespace

struct Session::Parts {
  Parts(config::Chip session_chip, const SessionOptions& options)
      : chip(std::move(session_chip)), policy(options.policy), statistics(chip) {
    report.chip = chip.name;
    report.clock_mhz = chip.clock_mhz;
    report.auto_sync = options.device.auto_sync;
    if (!options.out.empty()) {
      folder.emplace(options.out);
      folder->check_free(kReportName);
      report.files.emplace_back(kReportName);
    }
    if (folder && options.trace != TraceDetail::none) {
      trace.emplace(chip, findings, policy, options.trace, options.trace_limit_mib << 20,
                    [&file = stage(kTraceName)](std::string_view bytes) { file.write(bytes); });
      listeners.push_back(&*trace);
    }
    device.emplace(chip, options.device, findings, listeners);
  }

  report::StagedFile& stage(const std::string& name) {
    report::StagedFile& file = folder->stage(name);
    report.files.push_back(name);
    return file;
  }

  const config::Chip chip;
  const report::FindingPolicy policy;
  report::Report report;
  events::Findings findings;
  std::optional<report::OutputFolder> folder;
  report::Statistics statistics;
  std::optional<report::Trace> trace;
  std::vector<events::Listener*> listeners{&statistics};
  std::optional<Device> device;
};

Session::Session(config::Chip chip, const SessionOptions& options)
    : parts_(std::make_unique<Parts>(std::move(chip), options)) {}

Session::~Session() = default;

const config::Chip& Session::chip() const { return parts_->chip; }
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
  if (parts.folder) {
    parts.folder->stage(kReportName).write(to_json(report));
    parts.folder->commit();
  }
  return report;
}

void retire_results(const std::filesystem::path& out) { report::OutputFolder::retire(out); }

}  // namespace aivsim::runtime
