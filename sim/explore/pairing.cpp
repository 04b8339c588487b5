#include "sim/explore/pairing.h"

#include <algorithm>
#include <functional>
#include <set>

namespace aivsim::explore {
namespace {

using Keys = std::vector<std::string>;
using Partners = std::vector<std::optional<size_t>>;
// How alike two items are; 0 if they cannot be partners.
using Likeness = std::function<uint32_t(size_t a, size_t b)>;

// Longer lists are paired by their keys alone.
constexpr size_t kMaxAlignmentCells = 4'000'000;

// The pairs that keep the order of both lists and have the greatest sum of likeness.
void align(size_t a_count, const Likeness& likeness, Partners& partners) {
  const size_t width = partners.size() + 1;
  std::vector<uint32_t> best((a_count + 1) * width);
  const auto from = [&](size_t a, size_t b) -> uint32_t& { return best[a * width + b]; };
  for (size_t a = a_count; a-- > 0;) {
    for (size_t b = partners.size(); b-- > 0;) {
      from(a, b) = std::max({from(a + 1, b), from(a, b + 1), from(a + 1, b + 1) + likeness(a, b)});
    }
  }
  for (size_t a = 0, b = 0; a < a_count && b < partners.size();) {
    if (const uint32_t like = likeness(a, b); like != 0 && from(a, b) == from(a + 1, b + 1) + like) {
      partners[b++] = a++;
    } else {
      ++(from(a, b) == from(a + 1, b) ? a : b);
    }
  }
}

// Aligns two lists, and then pairs what has moved: the items left over that have equal keys.
Partners pair_up(const Keys& a, const Keys& b, const Likeness& likeness) {
  Partners partners(b.size());
  if (a.size() * b.size() <= kMaxAlignmentCells) align(a.size(), likeness, partners);
  const std::set taken(partners.begin(), partners.end());
  std::multimap<std::string, size_t> left_over;
  for (size_t index = 0; index < a.size(); ++index) {
    if (!taken.contains(index)) left_over.emplace(a[index], index);
  }
  for (size_t index = 0; index < b.size(); ++index) {
    const auto found = left_over.lower_bound(b[index]);
    if (partners[index] || found == left_over.end() || found->first != b[index]) continue;
    partners[index] = found->second;
    left_over.erase(found);
  }
  return partners;
}

struct File {
  std::vector<uint32_t> numbers;
  std::vector<const LineTraits*> traits;
  Keys keys;  // each line's text, or else its calls
  std::set<std::string> calls;
};
using Files = std::map<std::string, File>;

Files files_of(const SavedReport& report) {
  Files files;
  for (const auto& [line, traits] : report.traits) {
    File& file = files[line.file];
    file.numbers.push_back(line.line);
    file.traits.push_back(&traits);
    std::string& key = file.keys.emplace_back(traits.text);
    for (const auto& [call, bytes] : traits.calls) {
      if (traits.text.empty()) key += call + ' ';
      file.calls.insert(call);
    }
  }
  return files;
}

// Each kind of evidence outweighs all that follow it.
uint32_t likeness_of_lines(const File& a, size_t in_a, const File& b, size_t in_b) {
  const LineTraits &one = *a.traits[in_a], &other = *b.traits[in_b];
  const bool same_text = !one.text.empty() && one.text == other.text;
  const bool same_number = a.numbers[in_a] == b.numbers[in_b];
  const bool share_a_call =
      std::ranges::any_of(one.calls, [&](auto& call) { return other.calls.contains(call.first); });
  if (!same_text && !share_a_call && !(one.calls.empty() && other.calls.empty())) return 0;
  return 32 * same_text + 8 + 4 * (one.calls == other.calls) + same_number;
}

// By path, then by name, then by the calls that they share.
std::map<std::string, std::string> pair_files(const Files& a, const Files& b) {
  std::multimap<size_t, std::pair<std::string, std::string>, std::greater<>> candidates;
  for (const auto& [one, one_file] : a) {
    if (b.contains(one)) {
      candidates.emplace(SIZE_MAX, std::pair(one, one));
      continue;
    }
    for (const auto& [other, other_file] : b) {
      const auto is_shared = [&calls = other_file.calls](const std::string& call) { return calls.contains(call); };
      const bool same_name = std::filesystem::path(one).filename() == std::filesystem::path(other).filename();
      const size_t likeness = std::ranges::count_if(one_file.calls, is_shared) + (same_name ? SIZE_MAX / 2 : 0);
      if (likeness != 0) candidates.emplace(likeness, std::pair(one, other));
    }
  }
  std::map<std::string, std::string> pairs;
  std::set<std::string> taken;
  for (const auto& [likeness, names] : candidates) {
    if (!pairs.contains(names.first) && taken.insert(names.second).second) pairs.insert(names);
  }
  return pairs;
}

Keys kernels_of(const SavedReport& report) {
  Keys names(report.launches.size());
  std::ranges::transform(report.launches, names.begin(), &SavedLaunch::kernel);
  return names;
}

}  // namespace

// A kernel that stands where another stood is taken for its new version.
Partners pair_launches(const SavedReport& a, const SavedReport& b) {
  const Keys in_a = kernels_of(a), in_b = kernels_of(b);
  const std::set names_in_a(in_a.begin(), in_a.end()), names_in_b(in_b.begin(), in_b.end());
  return pair_up(in_a, in_b, [&](size_t one, size_t other) -> uint32_t {
    return in_a[one] == in_b[other] ? 4 : !names_in_b.contains(in_a[one]) && !names_in_a.contains(in_b[other]);
  });
}

std::map<SourceLine, SourceLine> pair_lines(const SavedReport& a, const SavedReport& b) {
  const Files in_a = files_of(a), in_b = files_of(b);
  std::map<SourceLine, SourceLine> pairs;
  for (const auto& [old_name, new_name] : pair_files(in_a, in_b)) {
    const File &one = in_a.at(old_name), &other = in_b.at(new_name);
    const Partners partners =
        pair_up(one.keys, other.keys, [&](size_t x, size_t y) { return likeness_of_lines(one, x, other, y); });
    for (size_t index = 0; index < partners.size(); ++index) {
      if (partners[index]) pairs[{old_name, one.numbers[*partners[index]]}] = {new_name, other.numbers[index]};
    }
  }
  return pairs;
}

}  // namespace aivsim::explore
