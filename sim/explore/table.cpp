#include "sim/explore/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/report/csv.h"
#include "sim/report/report.h"

namespace aivsim::explore {
namespace {

using Json = nlohmann::ordered_json;
using Texts = std::vector<std::string>;

template <typename Figure>
std::optional<uint64_t> least(const Table& table, Figure Row::* figure) {
  std::optional<uint64_t> best;
  for (const auto& [point, row] : table.rows) {
    if (row.status == Status::passed && (!best || row.*figure < table.rows.at(*best).*figure)) best = point;
  }
  return best;
}

// Each column's name and cell.
std::vector<std::pair<std::string, std::string>> columns_of(const Row& row) {
  const auto if_timed = [&](const auto& figure) { return row.timed ? fmt::to_string(figure) : ""; };
  const auto if_ran = [&](const auto& figure) { return row.ran() ? fmt::to_string(figure) : ""; };
  std::vector<std::pair<std::string, std::string>> columns{{"cycles", if_timed(row.cycles)},
                                                           {"task_us", if_timed(row.task_us)},
                                                           {"status", row.status_name()},
                                                           {"values", row.values},
                                                           {"errors", if_ran(row.errors)},
                                                           {"warnings", if_ran(row.warnings)},
                                                           {"bound", row.bound},
                                                           {"cores_used", if_timed(row.cores_used)},
                                                           {"instructions", if_timed(row.instructions)}};
  for (const isa::Pipe pipe : report::kPipesInDataOrder) {
    columns.emplace_back(fmt::format("{}_busy", name(pipe)), if_timed(row.busy_cycles[isa::index(pipe)]));
  }
  columns.emplace_back("message", row.message);
  return columns;
}

Json point_json(const Table& table, uint64_t point) {
  const Row& row = table.rows.at(point);
  const std::vector<std::string> keys = table.grid.keys();
  const std::vector<Value> values = table.grid.values_at(point);
  Json json;
  for (size_t key = 0; key < keys.size(); ++key) {
    json["settings"][keys[key]] = values[key].is_string ? Json(values[key].text) : Json::parse(values[key].text);
  }
  json["status"] = row.status_name();
  if (row.timed) {
    json["cycles"] = row.cycles;
    json["task_us"] = row.task_us;
    json["bound"] = row.bound;
    json["cores_used"] = row.cores_used;
    json["instructions"] = row.instructions;
    for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
      json["busy_cycles"][isa::kPipeNames[pipe]] = row.busy_cycles[pipe];
    }
  }
  if (row.ran()) {
    json["values"] = row.values;
    json["errors"] = row.errors;
    json["warnings"] = row.warnings;
  }
  json["message"] = row.message;
  return json;
}

std::string timing_text(const Row& row) {
  return fmt::format("{} cycles; {:.2f} us with the launch; bound: {}", fmt::group_digits(row.cycles), row.task_us,
                     row.bound);
}

}  // namespace

uint64_t Grid::points() const {
  uint64_t product = 1;
  for (const Axis& axis : axes) product *= axis.steps.size();
  return product;
}

std::vector<size_t> Grid::steps_at(uint64_t point) const {
  std::vector<size_t> steps(axes.size());
  for (size_t axis = axes.size(); axis-- > 0; point /= axes[axis].steps.size()) {
    steps[axis] = point % axes[axis].steps.size();
  }
  return steps;
}

Texts Grid::keys() const {
  Texts all;
  for (const Axis& axis : axes) all.insert(all.end(), axis.keys.begin(), axis.keys.end());
  return all;
}

std::vector<Value> Grid::values_at(uint64_t point) const {
  const std::vector<size_t> steps = steps_at(point);
  std::vector<Value> values;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    std::ranges::copy(axes[axis].steps[steps[axis]], std::back_inserter(values));
  }
  return values;
}

std::string Grid::label(uint64_t point, std::optional<size_t> without_axis) const {
  const std::vector<size_t> steps = steps_at(point);
  Texts parts;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    for (size_t key = 0; axis != without_axis && key < axes[axis].keys.size(); ++key) {
      parts.push_back(axes[axis].keys[key] + '=' + axes[axis].steps[steps[axis]][key].text);
    }
  }
  return fmt::to_string(fmt::join(parts, " "));
}

std::optional<uint64_t> Table::best() const { return least(*this, &Row::cycles); }

uint64_t Table::count(Status status) const {
  return std::ranges::count(rows, status, [](const auto& entry) { return entry.second.status; });
}

std::string csv_text(const Table& table) {
  Texts cells = table.grid.keys();
  for (const auto& [name, cell] : columns_of({})) cells.push_back(name);
  std::string text = report::csv_row(cells);
  for (const auto& [point, row] : table.rows) {
    cells.clear();
    for (const Value& value : table.grid.values_at(point)) cells.push_back(value.text);
    for (const auto& [name, cell] : columns_of(row)) cells.push_back(cell);
    text += report::csv_row(cells);
  }
  return text;
}

std::string json_text(const Table& table) {
  const auto best = table.best();
  Json json;
  json["format"] = 1;
  json["status"] = best ? "passed" : "failed";
  json["keys"] = table.grid.keys();
  json["best"] = best ? point_json(table, *best) : Json();
  Json& points = json["points"] = Json::array();
  for (const auto& [point, row] : table.rows) points.push_back(point_json(table, point));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string summary_text(const Table& table) {
  std::string text = fmt::format("{} point{}", fmt::group_digits(table.rows.size()), table.rows.size() == 1 ? "" : "s");
  for (size_t status = 0; status < std::size(kStatusNames); ++status) {
    const uint64_t count = table.count(static_cast<Status>(status));
    if (count != 0) text += fmt::format(", {} {}", fmt::group_digits(count), kStatusNames[status]);
  }
  text += '\n';
  const auto add = [&](std::string_view title, uint64_t point, const std::string& detail) {
    text += fmt::format("  {:<8}{}\n  {:<8}{}\n", title, table.grid.label(point), "", detail);
  };
  if (const auto best = table.best()) {
    const Row& row = table.rows.at(*best);
    add("best", *best,
        timing_text(row) + (row.warnings != 0 ? "; it has warnings" : "") +
            (row.values == "unchecked" ? "; its values are unchecked, as no output has 'expect'" : ""));
    // Clocks differ between chips, and a launch costs more with more blocks.
    const uint64_t quickest = *least(table, &Row::task_us);
    if (table.rows.at(quickest).task_us < row.task_us) add("in time", quickest, timing_text(table.rows.at(quickest)));
  }
  for (const Status status : {Status::failed, Status::invalid, Status::crashed}) {
    const auto first = std::ranges::find(table.rows, status, [](const auto& entry) { return entry.second.status; });
    if (first != table.rows.end()) add(first->second.status_name(), first->first, first->second.message);
  }
  return text;
}

}  // namespace aivsim::explore
