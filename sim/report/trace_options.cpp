#include "sim/report/trace_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/config/input_error.h"
#include "sim/config/parse_number.h"

namespace aivsim::report {

Interval Interval::parse(const std::string& text, const char* option) {
  const size_t dash = text.find('-');
  const std::string end = dash == text.npos ? text : text.substr(dash + 1);
  const auto first = config::parse_number<uint64_t>(text.substr(0, dash));
  const auto last = end.empty() ? Interval().last : config::parse_number<uint64_t>(end);
  if (!first || !last || *last < *first) {
    throw config::InputError(fmt::format("{} takes a number or a range, such as 3, 0-7 or 5-, not '{}'", option, text));
  }
  return {*first, *last};
}

std::string Interval::text() const {
  if (first == last) return std::to_string(first);
  return last == Interval().last ? fmt::format("{}-", first) : fmt::format("{}-{}", first, last);
}

bool TraceOptions::selects(uint32_t core) const {
  return cores.empty() || std::ranges::any_of(cores, [&](const Interval& each) { return each.meets(core, core); });
}

std::string TraceOptions::selection() const {
  std::string text;
  for (const Interval& each : cores) text += (text.empty() ? "cores " : ",") + each.text();
  if (window.text() != Interval().text()) text += (text.empty() ? "cycles " : " and cycles ") + window.text();
  return text;
}

}  // namespace aivsim::report
