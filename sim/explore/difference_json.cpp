#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/explore/difference.h"
#include "sim/report/report.h"

namespace aivsim::explore {
namespace {

using Json = nlohmann::ordered_json;

Json number(double value) {
  if (std::trunc(value) == value && std::abs(value) < 0x1p63) return static_cast<int64_t>(value);
  return report::rounded(value);
}

Json json_of(const Change& change) {
  return {{"a", number(change.a)}, {"b", number(change.b)}, {"change", number(change.b - change.a)}};
}

Json json_of(const Changes& changes) {
  Json json = Json::object();
  for (const Change& change : changes) json[change.name] = json_of(change);
  return json;
}

Json json_of(const std::optional<SourceLine>& line) {
  return line ? Json{{"file", line->file}, {"line", line->line}} : Json();
}

Json json_of(const LineChange& change) {
  Json json{{"a", json_of(change.a)}, {"b", json_of(change.b)}, {"calls", change.calls}};
  json.update(json_of(Changes{change.cycles, change.critical}));
  json.update(json_of(change.work));
  json["causes"] = json_of(change.causes);
  return json;
}

Json json_of(const SavedLaunch* launch, const SavedReport& report) {
  if (launch == nullptr) return {};
  return {{"index", launch - report.launches.data()},
          {"kernel", launch->kernel},
          {"completed", launch->completed},
          {"bound", launch->bound}};
}

Json json_of(const LaunchChange& change, const Difference& difference) {
  Json json{{"a", json_of(change.a, difference.a)}, {"b", json_of(change.b, difference.b)}};
  json["figures"] = json_of(change.figures);
  json["pipes"] = Json::object();
  for (const Change& busy : change.busy) json["pipes"][busy.name]["busy_cycles"] = json_of(busy);
  if (!change.explained) return json;
  for (const auto& [pipe, causes] : change.causes) json["pipes"][pipe]["causes"] = json_of(causes);
  json["critical_path"] = json_of(change.critical_path);
  Json& lines = json["lines"] = Json::array();
  for (const LineChange& line : change.lines) lines.push_back(json_of(line));
  return json;
}

Json json_of(const FindingChange& change) {
  const SavedFinding& finding = change.finding();
  const auto count = [](const SavedFinding* side) { return side != nullptr ? side->count : 0; };
  Json json{{"change", change.kind()},
            {"kind", finding.kind},
            {"severity", finding.severity},
            {"message", finding.message},
            {"count", json_of(Change{"", count(change.a), count(change.b)})}};
  Json& sites = json["sites"] = Json::array();
  for (const SourceLine& site : finding.sites) sites.push_back(json_of(site));
  return json;
}

Json json_of(const SavedReport& report) {
  return {{"file", report.file.string()}, {"chip", report.chip}, {"status", report.status}};
}

}  // namespace

std::string difference_json(const Difference& difference) {
  Json json{{"format", 1}, {"same", difference.empty()}, {"a", json_of(difference.a)}, {"b", json_of(difference.b)}};
  json.update(json_of(difference.totals));
  json["mismatches"] = json_of(difference.mismatches);
  json["findings"] = Json::array();
  for (const FindingChange& change : difference.findings) json["findings"].push_back(json_of(change));
  Json& launches = json["launches"] = Json::array();
  for (const LaunchChange& change : difference.launches) launches.push_back(json_of(change, difference));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace aivsim::explore
