#include "sim/report/trace_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sim/config/input_error.h"

namespace aivsim::report {
namespace {

bool read_number(std::string_view text, uint64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

}  // namespace

Interval Interval::parse(const std::string& text, const char* option) {
  const size_t dash = text.find('-');
  const std::string last = dash == text.npos ? text : text.substr(dash + 1);
  Interval interval;
  if (!read_number(text.substr(0, dash), interval.first) || (!last.empty() && !read_number(last, interval.last)) ||
      interval.last < interval.first) {
    throw config::InputError(fmt::format("{} takes a number or a range, such as 3, 0-7 or 5-, not '{}'", option, text));
  }
  return interval;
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
