// What a sweep passes between processes and keeps on disk.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "sim/config/json_file.h"
#include "sim/explore/table.h"

namespace aivsim::explore {

// The hash of each file that was read. Names are relative to the job, so that two checkouts agree.
using FileHashes = std::map<std::string, std::string>;

// A worker's answer.
struct PointRecord {
  Row row{};
  std::string fingerprint{};  // of all that decides the row; empty if the row must not be reused
  bool reused = false;
  FileHashes files{};
  std::string changed_file{};  // one that changed while the point ran
};

// Shard `number` of `count` has every count-th point, starting at point `number` - 1.
struct Share {
  uint64_t number = 1, count = 1;
};

// All of a sweep, or a shard of it.
struct SweepRecord {
  Share share{};
  std::string job_hash{}, simulator_hash{};
  FileHashes files{};
  Table table{};
};

// Each is one line of text, with a hash that shows whether it was cut short or changed.
std::string encode(const PointRecord& record);
std::string encode(const SweepRecord& record);
std::optional<PointRecord> decode_point(std::string_view line);
std::optional<SweepRecord> decode_sweep(std::string_view line);

// Adds `more` to `files`, and returns the name of a file on which they disagree, if any.
std::optional<std::string> join(FileHashes& files, const FileHashes& more);

Value value_of(const config::JsonValue& value);

}  // namespace aivsim::explore
