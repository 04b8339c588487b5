#include "sim/explore/records.h"

#include <nlohmann/json.hpp>

#include "sim/report/digest.h"

namespace aivsim::explore {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Value, text, is_string)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Axis, keys, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grid, axes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, status, message, values, errors, warnings, timed, cycles, instructions,
                                   cores_used, task_us, bound, busy_cycles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, grid, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Share, number, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointRecord, row, fingerprint, reused, files, changed_file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRecord, share, job_hash, simulator_hash, files, table)

namespace {

using Json = nlohmann::ordered_json;

std::string seal_of(std::string_view text) { return report::Digest().add(text).hex(); }

std::string sealed(const nlohmann::json& json) {
  const std::string text = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return seal_of(text) + ' ' + text + '\n';
}

template <typename Record>
std::optional<Record> unsealed(std::string_view line) {
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  const size_t space = line.find(' ');
  if (space == line.npos || line.substr(0, space) != seal_of(line.substr(space + 1))) return std::nullopt;
  try {
    return nlohmann::json::parse(line.substr(space + 1)).get<Record>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // another version wrote it
  }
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

}  // namespace

std::string encode(const PointRecord& record) { return sealed(record); }
std::string encode(const SweepRecord& record) { return sealed(record); }
std::optional<PointRecord> decode_point(std::string_view line) { return unsealed<PointRecord>(line); }
std::optional<SweepRecord> decode_sweep(std::string_view line) { return unsealed<SweepRecord>(line); }

std::optional<std::string> join(FileHashes& files, const FileHashes& more) {
  for (const auto& [name, hash] : more) {
    if (files.emplace(name, hash).first->second != hash) return name;
  }
  return std::nullopt;
}

Value value_of(const config::JsonValue& value) {
  if (value.is_string()) return {value.string(), true};
  if (!value.is_array() && !value.is_object()) return {std::string(value.spelling())};
  return {Json::parse(value.spelling(), nullptr, true, true).dump()};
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

}  // namespace aivsim::explore
