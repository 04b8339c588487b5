// report.html: the files of sim/report/page, with a run's data inside.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/config/chip.h"
#include "sim/report/report.h"
#include "sim/report/sketch.h"
#include "sim/report/trace_options.h"

namespace aivsim::report {

// A page that is opened as a file may read no other, so a trace up to this size is carried inside it.
inline constexpr size_t kLargestEmbeddedTrace = size_t{1} << 20;

struct PageContents {
  const config::Chip& chip;
  const Report& report;
  std::string_view report_json;
  const std::vector<LaunchSketch>& sketches;
  const TraceOptions& trace_options;
  std::string_view trace;  // empty if it is too large
};

std::string page_html(const PageContents& contents);

}  // namespace aivsim::report
