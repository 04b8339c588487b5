// What a comparison needs of a report.json.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace aivsim::explore {

// Numbers by name. One that is absent is zero.
using Figures = std::map<std::string, double>;

struct SourceLine {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

// What is known of a line without its file, which may have been edited since.
struct LineTraits {
  std::string text;                     // if the report quotes it
  std::map<std::string, double> calls;  // and the bytes that each moved
};

struct SavedLine {
  Figures figures;  // cycles, critical, count, bytes
  Figures causes;
};

struct SavedLaunch {
  std::string kernel, bound;
  bool completed = true;
  Figures figures;
  Figures busy;  // by pipe
  // The rest is known only if the launch was explained.
  bool explained = false;
  std::map<std::string, Figures> causes;  // by pipe
  Figures critical_path;                  // by cause
  std::map<SourceLine, SavedLine> lines;
};

struct SavedFinding {
  std::string kind, severity, message;
  double count = 1;
  std::vector<SourceLine> sites;
};

struct SavedReport {
  std::filesystem::path file;
  std::string chip, status;
  Figures totals;      // cycles, task_us
  Figures mismatches;  // by output
  std::vector<SavedLaunch> launches;
  std::vector<SavedFinding> findings;
  std::map<SourceLine, LineTraits> traits;  // of every line that is named above
};

// From a report or an output folder. Throws config::InputError.
SavedReport read_report(const std::filesystem::path& path);

}  // namespace aivsim::explore
