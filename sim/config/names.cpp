#include "sim/config/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace aivsim::config {
namespace {

using isa::ElementType;

constexpr size_t kLongestShown = 80;

constexpr std::pair<std::string_view, ElementType> kOtherTypeNames[] = {
    {"boolean", ElementType::boolean}, {"half", ElementType::float16},  {"fp16", ElementType::float16},
    {"f16", ElementType::float16},     {"bf16", ElementType::bfloat16}, {"float", ElementType::float32},
    {"fp32", ElementType::float32},    {"f32", ElementType::float32},   {"double", ElementType::float64},
    {"fp64", ElementType::float64},    {"f64", ElementType::float64},   {"int", ElementType::int32},
    {"int4b", ElementType::int4}};

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

char lower(unsigned char letter) { return static_cast<char>(std::tolower(letter)); }

std::string normalised(std::string_view text) {
  std::string result(trimmed(text));
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

// Swapping two neighbours counts as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(trimmed(a), trimmed(b), {}, lower, lower);
}

std::optional<size_t> find_name(std::string_view typed, const std::vector<std::string>& names) {
  const auto found = std::ranges::find_if(
      names, [wanted = trimmed(typed)](const std::string& name) { return same_name(wanted, name); });
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::string nearest_name(std::string_view typed, const std::vector<std::string>& names) {
  const std::string wanted = normalised(typed.substr(0, kLongestShown));
  std::string nearest;
  size_t least = wanted.size() / 2 + 1;
  for (const std::string& name : names) {
    const std::string candidate = normalised(name);
    size_t distance = edit_distance(wanted, candidate);
    if (wanted.size() >= 4 && candidate.find(wanted) != std::string::npos) distance = std::min<size_t>(distance, 2);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& names) {
  const std::string nearest = nearest_name(typed, names);
  if (nearest.empty()) return fmt::format("allowed: {}", fmt::join(names, ", "));
  return fmt::format("did you mean '{}'? Allowed: {}", nearest, fmt::join(names, ", "));
}

std::string in_quotes(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text.substr(0, kLongestShown));
  return fmt::format("'{}{}'", escaped.substr(1, escaped.size() - 2), text.size() > kLongestShown ? "..." : "");
}

std::optional<ElementType> find_element_type(std::string_view typed) {
  const std::string text = normalised(typed);
  std::string_view name = text;
  for (const std::string_view prefix : {"dt_", "np.", "numpy.", "torch."}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  if (name.ends_with("_t")) name.remove_suffix(2);
  for (const auto& [other_name, type] : kOtherTypeNames) {
    if (name == other_name) return type;
  }
  if (const auto index = find_name(name, element_type_names())) return static_cast<ElementType>(*index);
  return std::nullopt;
}

const std::vector<std::string>& element_type_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const isa::ElementTypeInfo& type : isa::kElementTypes) all.emplace_back(type.name);
    return all;
  }();
  return names;
}

}  // namespace aivsim::config
