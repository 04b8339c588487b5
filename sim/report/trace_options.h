#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "sim/report/report.h"

namespace aivsim::report {

// Both ends are included.
struct Interval {
  // From "N", "FIRST-LAST" or "FIRST-". Throws config::InputError, which names `option`.
  static Interval parse(const std::string& text, const char* option);
  std::string text() const;

  bool meets(uint64_t from, uint64_t to) const { return from <= last && first <= to; }

  uint64_t first = 0, last = std::numeric_limits<uint64_t>::max();
};

enum class TraceFormat : uint8_t { perfetto, chrome };

struct TraceOptions {
  const char* file_name() const { return format == TraceFormat::perfetto ? "trace.pftrace" : "trace.json"; }
  bool selects(uint32_t core) const;
  // "cores 0-3 and cycles 100-900"; empty if everything is selected.
  std::string selection() const;

  TraceDetail detail = TraceDetail::work;
  TraceFormat format = TraceFormat::perfetto;
  bool registers = false;                      // the instructions inside the 950's vector functions
  std::vector<Interval> cores{};               // vector cores or AI CPUs; empty for all
  Interval window{};                           // in cycles of the device's clock
  uint64_t limit_bytes = uint64_t{256} << 20;  // Perfetto's web page loads little more; 0 is no limit
};

}  // namespace aivsim::report
