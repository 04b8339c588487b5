#include "sim/explore/saved_report.h"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "sim/config/json_file.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;
using config::InputError;
using Json = nlohmann::json;

// A value and its dotted key. config::JsonValue keeps every value's place, which a long program's report is too large
// for.
class Node {
 public:
  Node(const Json& json, std::string key) : json_(&json), key_(std::move(key)) {}

  std::optional<Node> find(const std::string& name) const {
    require(json_->is_object(), "an object");
    const auto found = json_->find(name);
    return found == json_->end() ? std::nullopt : std::optional(child(*found, name));
  }

  Node at(const std::string& name) const {
    if (auto found = find(name)) return *std::move(found);
    throw InputError(fmt::format("the key '{}' is missing", child(*json_, name).key_));
  }

  std::vector<Node> list() const {
    require(json_->is_array(), "a list");
    std::vector<Node> nodes;
    for (const Json& element : *json_) nodes.push_back(child(element, std::to_string(nodes.size())));
    return nodes;
  }

  std::map<std::string, Node> members() const {
    require(json_->is_object(), "an object");
    std::map<std::string, Node> nodes;
    for (const auto& member : json_->items()) nodes.emplace(member.key(), child(member.value(), member.key()));
    return nodes;
  }

  double number(double most = 0x1p63) const {
    require(json_->is_number(), "a number");
    const auto value = json_->get<double>();
    if (value < 0 || value > most) require(false, fmt::format("a number from 0 to {:.0f}", most));
    return value;
  }

  bool boolean() const {
    require(json_->is_boolean(), "true or false");
    return json_->get<bool>();
  }

  std::string text() const {
    require(json_->is_string(), "a string");
    return json_->get<std::string>();
  }

  std::string either(const char* one, const char* other) const {
    require(text() == one || text() == other, fmt::format("'{}' or '{}'", one, other));
    return text();
  }

  std::string text_if_any(const std::string& name) const { return find(name) ? at(name).text() : ""; }
  std::vector<Node> list_if_any(const std::string& name) const {
    return find(name) ? at(name).list() : std::vector<Node>{};
  }

 private:
  Node child(const Json& json, const std::string& name) const {
    return {json, key_.empty() ? name : key_ + '.' + name};
  }

  void require(bool holds, std::string_view kind) const {
    if (!holds) throw InputError(fmt::format("{} must be {}", key_.empty() ? "it" : key_, kind));
  }

  const Json* json_;
  std::string key_;
};

// Listens to the parser, and stops it at a text so deep or so dense that its tree would take many times its size. In a
// report nearly every value has a key, which is longer than this.
struct ShapeLimit final : nlohmann::json_sax<Json> {
  static constexpr size_t kLeastValueBytes = 8, kFewValues = 200'000;

  explicit ShapeLimit(size_t bytes) : values_left(kFewValues + bytes / kLeastValueBytes) {}

  bool count() {
    if (values_left-- == 0) throw InputError("it has far more values than a report of its size");
    return true;
  }

  bool start_object(size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }
  bool start_array(size_t /*size*/) override {
    if (++depth > config::kMaxJsonDepth)
      throw InputError(fmt::format("nested more than {} deep", config::kMaxJsonDepth));
    return count();
  }
  bool end_array() override { return depth-- > 0; }

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(int64_t /*value*/) override { return count(); }
  bool number_unsigned(uint64_t /*value*/) override { return count(); }
  bool number_float(double /*value*/, const std::string& /*spelling*/) override { return count(); }
  bool string(std::string& /*value*/) override { return count(); }
  bool binary(Json::binary_t& /*value*/) override { return count(); }
  bool key(std::string& /*name*/) override { return true; }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }

  size_t depth = 0, values_left;
};

Json parse(std::istream& input) {
  // The parser too ends at a zero byte.
  std::string text;
  std::getline(input, text, '\0');
  if (input.bad()) throw InputError("it cannot be read to its end");
  ShapeLimit limit(text.size());
  Json::sax_parse(text, &limit, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

// Returns their sum.
double add_figures(const Node& object, Figures& figures) {
  double sum = 0;
  for (const auto& [name, value] : object.members()) {
    figures[name] += value.number();
    sum += value.number();
  }
  return sum;
}

SourceLine read_place(const Node& place, SavedReport& report) {
  SourceLine line{place.at("file").text(), static_cast<uint32_t>(place.at("line").number(UINT32_MAX))};
  LineTraits& traits = report.traits[line];
  if (const auto text = place.find("text")) traits.text = boost::trim_copy(text->text());
  if (const std::string call = place.text_if_any("call"); !call.empty()) {
    traits.calls[call] += place.find("bytes") ? place.at("bytes").number() : 0;
  }
  return line;
}

// A line has a row for each kind of instruction that it issued.
void add_row(const Node& row, SavedLine& line) {
  Figures by_cause;
  line.figures["cycles"] += add_figures(row.at("causes"), line.causes) + add_figures(row.at("dispatch"), line.causes);
  line.figures["critical"] += add_figures(row.at("critical"), by_cause);
  for (const char* name : {"count", "bytes"}) line.figures[name] += row.at(name).number();
}

SavedLaunch read_launch(const Node& node, SavedReport& report) {
  SavedLaunch launch;
  launch.kernel = node.at("kernel").text();
  launch.bound = node.text_if_any("bound");
  if (const auto completed = node.find("completed")) launch.completed = completed->boolean();
  for (const char* name : {"cycles", "task_us"}) report.totals[name] += launch.figures[name] = node.at(name).number();
  for (const char* name : {"blocks", "cores_used", "instructions"}) {
    if (const auto figure = node.find(name)) launch.figures[name] = figure->number();
  }
  if (const auto memory = node.find("memory")) add_figures(*memory, launch.figures);
  for (const auto& [name, pipe] : node.at("pipes").members()) {
    launch.busy[name] = pipe.at("busy_cycles").number();
    if (const auto causes = pipe.find("causes")) add_figures(*causes, launch.causes[name]);
  }
  launch.explained = node.find("lines").has_value();
  if (const auto path = node.find("critical_path")) add_figures(path->at("causes"), launch.critical_path);
  for (const Node& row : node.list_if_any("lines")) add_row(row, launch.lines[read_place(row, report)]);
  return launch;
}

SavedFinding read_finding(const Node& node, SavedReport& report) {
  SavedFinding finding{node.at("kind").text(),
                       node.at("severity").either("error", "warning"),
                       node.at("message").text(),
                       node.at("count").number(),
                       {}};
  for (const Node& site : node.at("sites").list()) finding.sites.push_back(read_place(site, report));
  return finding;
}

void read_all(const Node& top, SavedReport& report) {
  for (const Node& launch : top.at("launches").list()) report.launches.push_back(read_launch(launch, report));
  for (const Node& finding : top.at("findings").list()) report.findings.push_back(read_finding(finding, report));
  for (const Node& check : top.list_if_any("values")) {
    report.mismatches[check.at("name").text()] += check.at("mismatches").number();
  }
  report.chip = top.at("chip").text();
  report.status = top.at("status").either("passed", "failed");
}

fs::path report_in(const fs::path& folder) {
  if (fs::exists(folder / "report.json")) return folder / "report.json";
  const char* hint = "";
  if (fs::exists(folder / "sweep.csv")) hint = "; a sweep writes none, so run the two points with 'aivsim run'";
  if (fs::exists(folder / "report.json.previous")) hint = ", as its last run did not finish; see report.json.previous";
  throw InputError(fmt::format("{}: this folder has no report.json{}", folder.string(), hint));
}

}  // namespace

SavedReport read_report(const fs::path& path) {
  SavedReport report;
  report.file = fs::is_directory(path) ? report_in(path) : path;
  const auto error = [&](const std::string& cause) { return InputError(report.file.string() + ": " + cause); };
  std::ifstream input(report.file, std::ios::binary);
  if (!input) throw error(fmt::format("cannot read: {}", std::strerror(errno)));
  try {
    const Json json = parse(input);
    const Node top(json, "");
    if (top.at("format").number() != 1) throw InputError("its format is not 1, the only one that this version reads");
    read_all(top, report);
  } catch (const Json::exception& cause) {
    const std::string_view text = cause.what();
    throw error(
        fmt::format("not a report of aivsim, which is JSON in UTF-8: {:.200}", text.substr(text.find(' ') + 1)));
  } catch (const InputError& cause) {
    throw error(fmt::format("not a report of aivsim: {}", cause.what()));
  }
  return report;
}

}  // namespace aivsim::explore
