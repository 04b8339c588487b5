// What a sweep found, as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/core/geometry.h"

namespace aivsim::explore {

struct Value {
  std::string text;  // a string's content, or else JSON on one line
  bool is_string = false;
};

// Keys that change together. Each step has a value for each key.
struct Axis {
  std::vector<std::string> keys;
  std::vector<std::vector<Value>> steps;
};

// The product of some axes. Points are numbered from 0, and the last axis changes fastest.
struct Grid {
  uint64_t points() const;
  // The step of each axis.
  std::vector<size_t> steps_at(uint64_t point) const;
  std::vector<std::string> keys() const;
  std::vector<Value> values_at(uint64_t point) const;
  // "blocks=8 buffers=2", leaving out one axis if asked.
  std::string label(uint64_t point, std::optional<size_t> without_axis = {}) const;

  std::vector<Axis> axes;
};

enum class Status : uint8_t { passed, failed, invalid, crashed };
inline constexpr const char* kStatusNames[] = {"passed", "failed", "invalid", "crashed"};

struct Row {
  bool ran() const { return status <= Status::failed; }
  const char* status_name() const { return kStatusNames[static_cast<size_t>(status)]; }

  Status status = Status::invalid;
  std::string message{};  // the first error
  // These are known if it ran.
  std::string values{};  // "match", "wrong" or "unchecked"
  uint64_t errors = 0, warnings = 0;
  // The rest is known if its launch came to an end.
  bool timed = false;
  uint64_t cycles = 0, instructions = 0, cores_used = 0;
  double task_us = 0;
  std::string bound{};
  std::array<uint64_t, isa::kPipeCount> busy_cycles{};
};

struct Table {
  // Of the points that passed, the first with the fewest cycles.
  std::optional<uint64_t> best() const;
  uint64_t count(Status status) const;

  Grid grid;
  std::map<uint64_t, Row> rows;  // by point; a shard has only some
};

std::string csv_text(const Table& table);
// What --json prints.
std::string json_text(const Table& table);
// The counts, the best point and the first failure, in a few lines.
std::string summary_text(const Table& table);

}  // namespace aivsim::explore
