#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/core/diagnostics.h"
#include "isa/core/geometry.h"
#include "sim/events/events.h"

namespace aivsim::events {

using isa::FindingKind;
using isa::Severity;

// One side of a finding, as the machine knows it.
struct Place {
  isa::Origin origin;
  uint32_t core = 0, block = 0;
  isa::Pipe pipe = isa::Pipe::s;
  InstructionId instruction = 0;  // 0 if no instruction stands for it
};

// The same, owning its text: a kernel's library may be unloaded before the report is written.
struct FindingSite {
  std::string file, call;
  uint32_t line = 0, core = 0, block = 0;
  isa::Pipe pipe = isa::Pipe::s;
  InstructionId instruction = 0;
};

struct Explanation {
  std::string message;
  std::string repair{};  // may be empty
};

// The text and sites are those of the first occurrence.
struct Finding {
  FindingKind kind = FindingKind::race;
  Severity severity = Severity::error;
  std::string message, repair;
  uint64_t count = 1;
  std::vector<FindingSite> sites;
};

// All findings of a run. One cause, meaning a kind and severity at the same source lines, is one finding with a count.
class Findings {
 public:
  // `explain` returns an Explanation and is called only for the first occurrence.
  template <typename Explain>
  void add(FindingKind kind, Severity severity, std::span<const Place> places, Explain explain) {
    ++occurrences_;
    if (!count_repeat(kind, severity, places)) append(kind, severity, places, explain());
  }
  template <typename Explain>
  void add(FindingKind kind, Severity severity, std::initializer_list<Place> places, Explain explain) {
    add(kind, severity, std::span(places.begin(), places.size()), explain);
  }

  // In the order they were first seen.
  const std::vector<Finding>& all() const { return findings_; }
  bool has_errors() const;
  uint64_t occurrences() const { return occurrences_; }

 private:
  bool count_repeat(FindingKind kind, Severity severity, std::span<const Place> places);
  void append(FindingKind kind, Severity severity, std::span<const Place> places, Explanation explanation);

  std::vector<Finding> findings_;
  uint64_t occurrences_ = 0;
};

}  // namespace aivsim::events
