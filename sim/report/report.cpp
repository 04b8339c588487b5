#include "sim/report/report.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace aivsim::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

const char* status(bool passed) { return passed ? "passed" : "failed"; }

template <typename Item, typename Describe>
Json list(const std::vector<Item>& items, Describe describe) {
  Json json = Json::array();
  for (const Item& item : items) json.push_back(describe(item));
  return json;
}

Json pipes_json(const Pipes& pipes, Cycle cycles) {
  Json json;
  for (uint32_t index = 0; index < isa::kPipeCount; ++index) {
    const PipeFigures& pipe = pipes[index];
    Json& entry = json[isa::kPipeNames[index]];
    entry["busy_cycles"] = pipe.busy_cycles;
    entry["utilisation"] = cycles == 0 ? 0 : rounded(static_cast<double>(pipe.busy_cycles) / cycles);
    entry["wait_cycles"] = pipe.wait_cycles;
    entry["queue_full_cycles"] = pipe.queue_full_cycles;
    entry["bank_conflict_cycles"] = pipe.bank_conflict_cycles;
    entry["contention_cycles"] = pipe.contention_cycles;
    entry["instructions"] = pipe.instructions;
    entry["bytes"] = pipe.bytes;
  }
  return json;
}

// Causes that took no cycle are left out.
Json breakdown_json(const Breakdown& breakdown) {
  Json json = Json::object();
  for (size_t cause = 0; cause < kCauseNames.size(); ++cause) {
    if (breakdown.cycles[cause] != 0) json[kCauseNames[cause]] = breakdown.cycles[cause];
  }
  return json;
}

void add_breakdowns(const PipeBreakdowns& breakdowns, Json& pipes) {
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    pipes[isa::kPipeNames[pipe]]["causes"] = breakdown_json(breakdowns[pipe]);
  }
}

Json line_json(const LineFigures& line) {
  Json json;
  json["file"] = line.file;
  json["line"] = line.line;
  json["text"] = line.text;
  json["call"] = line.call;
  json["instruction"] = line.instruction;
  json["pipe"] = name(line.pipe);
  if (!line.waits_for.empty()) json["waits_for"] = line.waits_for;
  json["count"] = line.count;
  json["bytes"] = line.bytes;
  json["cycles"] = line.cycles.total();
  json["causes"] = breakdown_json(line.cycles);
  json["dispatch"] = breakdown_json(line.dispatch);
  json["critical"] = breakdown_json(line.critical);
  return json;
}

Json advice_json(const Advice& advice) {
  Json json;
  json["kind"] = advice.kind;
  json["file"] = advice.file;
  json["line"] = advice.line;
  json["message"] = advice.message;
  json["change"] = advice.change;
  json["gain_cycles"] = advice.gain_cycles;
  json["basis"] = name(advice.basis);
  return json;
}

void add_explanation(const Explanation& explanation, Json& launch) {
  add_breakdowns(explanation.pipes, launch["pipes"]);
  for (size_t core = 0; core < explanation.cores.size(); ++core) {
    add_breakdowns(explanation.cores[core], launch["cores"][core]["pipes"]);
  }
  launch["roof_cycles"] = explanation.roof_cycles;
  launch["at_roof"] = explanation.at_roof;
  launch["advice"] = list(explanation.advice, advice_json);
  launch["followed_core"] = explanation.core;
  launch["critical_path"]["cycles"] = explanation.path.cycles;
  launch["critical_path"]["complete"] = explanation.path.complete;
  launch["critical_path"]["causes"] = breakdown_json(explanation.path.causes);
  launch["lines"] = list(explanation.lines, line_json);
}

Json launch_json(const Launch& launch) {
  const bool on_cpus = launch.processor == events::Processor::ai_cpus;
  Json json;
  json["kernel"] = launch.kernel;
  json["processor"] = on_cpus ? "ai_cpu" : "vector_core";
  if (on_cpus) json["timing"] = "uncalibrated";
  json["completed"] = launch.completed;
  json["blocks"] = launch.blocks;
  json["cores_used"] = launch.cores_used;
  json["start_cycle"] = launch.start;
  json["cycles"] = launch.cycles;
  json["task_us"] = rounded(launch.task_us);
  json["instructions"] = launch.instructions;
  if (launch.completed) {
    json["bound"] = launch.bound;
    json["bound_reason"] = launch.bound_reason;
  }
  json["assumed"] = launch.assumed;
  json["pipes"] = pipes_json(launch.pipes, launch.cycles);
  json["memory"]["l2_hit_bytes"] = launch.traffic.l2_hit_bytes;
  json["memory"]["hbm_read_bytes"] = launch.traffic.hbm_read_bytes;
  json["memory"]["hbm_write_bytes"] = launch.traffic.hbm_write_bytes;
  json["cores"] = list(launch.cores, [&](const CoreFigures& core) {
    Json entry;
    entry["core"] = &core - launch.cores.data();
    entry["blocks"] = core.blocks;
    entry["start"] = core.start;
    entry["end"] = core.end;
    entry["cycles"] = core.end - core.start;
    entry["pipes"] = pipes_json(core.pipes, core.end - core.start);
    return entry;
  });
  if (launch.explanation) add_explanation(*launch.explanation, json);
  return json;
}

Json site_json(const events::FindingSite& site) {
  Json json;
  json["file"] = site.file;
  json["line"] = site.line;
  json["call"] = site.call;
  json["core"] = site.core;
  json["block"] = site.block;
  json["pipe"] = name(site.pipe);
  return json;
}

Json finding_json(const events::Finding& finding) {
  Json json;
  json["kind"] = name(finding.kind);
  json["severity"] = name(finding.severity);
  json["message"] = finding.message;
  json["repair"] = finding.repair;
  json["count"] = finding.count;
  json["sites"] = list(finding.sites, site_json);
  return json;
}

Json values_json(const ValueCheck& check) {
  Json json;
  json["name"] = check.name;
  json["status"] = status(check.passed);
  json["elements"] = check.elements;
  json["mismatches"] = check.mismatches;
  if (const auto& mismatch = check.first_mismatch) {
    Json& first = json["first_mismatch"];
    first["index"] = mismatch->index;
    first["actual"] = mismatch->actual;
    first["expected"] = mismatch->expected;
    if (mismatch->ulps) first["ulps"] = *mismatch->ulps;
  }
  return json;
}

}  // namespace

double rounded(double value) { return std::round(value * 1e6) / 1e6; }

bool Report::passed() const {
  const auto is_error = [](const events::Finding& finding) { return finding.severity == isa::Severity::error; };
  // A launch that was cut short fails even if the finding that says why is suppressed.
  return std::ranges::none_of(findings, is_error) && std::ranges::all_of(launches, &Launch::completed) &&
         std::ranges::all_of(values, &ValueCheck::passed) && (!expectation || expectation->passed) &&
         (!program || program->passed());
}

Cycle Report::cycles() const {
  Cycle sum = 0;
  for (const Launch& launch : launches) sum += launch.cycles;
  return sum;
}

double Report::task_us() const {
  double sum = 0;
  for (const Launch& launch : launches) sum += launch.task_us;
  return sum;
}

std::string to_json(const Report& report) {
  Json json;
  json["format"] = kFormat;
  json["chip"] = report.chip;
  json["status"] = status(report.passed());
  json["clock_mhz"] = report.clock_mhz;
  json["auto_sync"] = report.auto_sync;
  json["cycles"] = report.cycles();
  json["task_us"] = rounded(report.task_us());
  json["findings"] = list(report.findings, finding_json);
  json["suppressed"] = list(report.suppressed, finding_json);
  json["values"] = list(report.values, values_json);
  if (const auto& check = report.expectation) {
    Json& entry = json["expect"];
    entry["status"] = status(check->passed);
    entry["expected_cycles"] = check->expected;
    entry["cycles"] = check->actual;
    entry["tolerance"] = check->tolerance;
    if (!check->detail.empty()) entry["detail"] = check->detail;
  }
  if (const auto& end = report.program) {
    json["program"][end->signal != 0 ? "signal" : "exit_status"] = end->signal != 0 ? end->signal : end->exit_status;
  }
  if (const auto& trace = report.trace) {
    Json& entry = json["trace"];
    entry["slices"] = trace->slices;
    entry["end_ns"] = trace->end_ns;
    if (trace->cut_at) entry["cut_at_cycle"] = *trace->cut_at;
  }
  json["files"] = report.files;
  json["launches"] = list(report.launches, launch_json);
  // File names and messages may hold any bytes.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace aivsim::report
