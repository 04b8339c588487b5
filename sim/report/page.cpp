#include "sim/report/page.h"

#include <fmt/format.h>

#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/config/installation.h"
#include "sim/report/source_text.h"
#include "sim/report/summary.h"

namespace aivsim::report {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kTemplate =
#include "page_template.inc"
    ;
constexpr std::string_view kDataPlace = "<!-- data -->";

constexpr uint32_t kContextLines = 6;
constexpr size_t kMostSourceLines = 10'000, kMostPathSteps = 4096;

// Rows of numbers as one text, which is many times quicker to make than JSON's arrays.
class Numbers {
 public:
  void add(std::initializer_list<uint64_t> row) {
    for (const uint64_t number : row) {
      const fmt::format_int digits(number);
      if (!text_.empty()) text_ += ' ';
      text_.append(digits.data(), digits.size());
    }
  }
  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

// The lines around those that the page mentions.
class Excerpts {
 public:
  void mention(const std::string& file, uint32_t line) {
    if (line != 0) mentioned_[file].insert(line);
  }

  Json json() const {
    Json files = Json::object();
    SourceText source;
    size_t room = kMostSourceLines;
    for (const auto& [name, lines] : mentioned_) {
      Json& excerpt = files[name] = Json::object();
      // The built-in kernels name their files from the top of the source tree, and are installed under those names.
      const std::string path =
          source.line(name, 1) ? name : (config::installation_prefix() / "share/aivsim" / name).string();
      uint32_t next = 1;
      for (const uint32_t line : lines) {
        for (next = std::max(next, line - std::min(line, kContextLines)); next <= line + kContextLines && room > 0;
             ++next) {
          const std::optional<std::string> text = source.line(path, next);
          if (!text) break;
          excerpt[std::to_string(next)] = *text;
          --room;
        }
      }
    }
    return files;
  }

 private:
  std::map<std::string, std::set<uint32_t>> mentioned_;
};

// Starts count from the one before, which keeps the numbers short.
Json lane_json(const Lane& lane) {
  Numbers work, stretches;
  Cycle previous = 0;
  for (const auto& [start, end, bytes, label] : lane.work()) {
    work.add({start - std::exchange(previous, start), end - start, bytes, label});
  }
  previous = 0;
  for (const auto& [start, end, busy, instructions] : lane.stretches()) {
    stretches.add({start - std::exchange(previous, start), end - start, busy, instructions});
  }
  return Json::array({work.take(), stretches.take()});
}

std::string path_text(const Launch& launch) {
  if (!launch.explanation) return "";
  const std::span steps(launch.explanation->path.steps);
  Numbers numbers;
  Cycle previous = launch.start;
  for (const PathStep& step : steps.first(std::min(steps.size(), kMostPathSteps))) {
    numbers.add(
        {step.start - std::exchange(previous, step.start), step.end - step.start, isa::index(step.pipe), step.line});
  }
  return numbers.take();
}

Json sketch_json(const LaunchSketch& sketch, const Launch& launch) {
  Json json{{"number", sketch.launch}, {"path", path_text(launch)}, {"ub_complete", sketch.ub_complete}};
  for (const char* key : {"labels", "lanes", "ub"}) json[key] = Json::array();
  for (const auto& [name, call, file, line] : sketch.labels) {
    json["labels"].push_back({{"name", name}, {"call", call}, {"file", file}, {"line", line}});
  }
  for (const Lane& lane : sketch.lanes) json["lanes"].push_back(lane_json(lane));
  for (const auto& [user, ranges] : sketch.ub) {
    Numbers numbers;
    for (const auto [begin, end] : ranges) numbers.add({begin, end});
    json["ub"].push_back(
        {{"label", user.label}, {"pipe", name(user.pipe)}, {"writes", user.writes}, {"ranges", numbers.take()}});
  }
  return json;
}

Json sources_json(const PageContents& contents) {
  Excerpts excerpts;
  for (const events::Finding& finding : contents.report.findings) {
    for (const events::FindingSite& site : finding.sites) excerpts.mention(site.file, site.line);
  }
  for (const LaunchSketch& sketch : contents.sketches) {
    for (const LaunchSketch::Label& label : sketch.labels) excerpts.mention(label.file, label.line);
    const std::optional<Explanation>& explanation = contents.report.launches[sketch.launch].explanation;
    if (!explanation) continue;
    for (const LineFigures& line : explanation->lines) excerpts.mention(line.file, line.line);
    for (const Advice& advice : explanation->advice) excerpts.mention(advice.file, advice.line);
  }
  return excerpts.json();
}

std::string run_json(const PageContents& contents) {
  const Report& report = contents.report;
  const config::Chip& chip = contents.chip;
  const std::string summary = summary_text(report, "");
  Json json{{"passed", report.passed()},          {"verdict", summary.substr(0, summary.find('\n'))},
            {"cycles", report.cycles()},          {"task_us", report.task_us()},
            {"launches", report.launches.size()}, {"sources", sources_json(contents)},
            {"sketches", Json::array()}};
  json["chip"] = {{"cores", chip.cores},
                  {"ub_bytes", chip.ub.bytes},
                  {"load_bytes_per_cycle", chip.load.bytes_per_cycle},
                  {"store_bytes_per_cycle", chip.store.bytes_per_cycle}};
  json["trace"] = {{"file", contents.trace_options.file_name()}, {"selection", contents.trace_options.selection()}};
  for (const LaunchSketch& sketch : contents.sketches) {
    json["sketches"].push_back(sketch_json(sketch, report.launches[sketch.launch]));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// report.json, with only the launches that the page shows.
std::string shown_report_json(const PageContents& contents) {
  if (contents.sketches.size() == contents.report.launches.size()) return std::string(contents.report_json);
  Report shown = contents.report;
  shown.launches.clear();
  for (const LaunchSketch& sketch : contents.sketches)
    shown.launches.push_back(contents.report.launches[sketch.launch]);
  return to_json(shown);
}

std::string base64_json(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string text(base64::encoded_size(bytes.size()) + 2, '"');
  base64::encode(&text[1], bytes.data(), bytes.size());
  return text;
}

// JSON has '<' only in strings, where its escape means the same; and without one, nothing can end the element.
void append_data(std::string& html, std::string_view id, std::string_view json) {
  html += fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (size_t next = 0; (next = json.find('<')) != json.npos; json.remove_prefix(next + 1)) {
    html.append(json.substr(0, next)).append("\\u003c");
  }
  html.append(json).append("</script>\n");
}

}  // namespace

std::string page_html(const PageContents& contents) {
  const size_t place = kTemplate.find(kDataPlace);
  std::string html(kTemplate.substr(0, place));
  append_data(html, "report-data", shown_report_json(contents));
  append_data(html, "run-data", run_json(contents));
  append_data(html, "trace-data", base64_json(contents.trace));
  html += kTemplate.substr(place + kDataPlace.size());
  return html;
}

}  // namespace aivsim::report
