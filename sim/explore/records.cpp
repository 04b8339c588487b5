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
  return {nlohmann::ordered_json::parse(value.spelling(), nullptr, true, true).dump()};
}

}  // namespace aivsim::explore
