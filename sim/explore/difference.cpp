#include "sim/explore/difference.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/explore/pairing.h"
#include "sim/report/report.h"

namespace aivsim::explore {
namespace {

using LinePairs = std::map<SourceLine, SourceLine>;

double size_of(const Change& change) { return std::abs(change.b - change.a); }

template <typename Map>
typename Map::mapped_type or_nothing(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : typename Map::mapped_type{};
}

// A report's microseconds have six decimals, and the rest of their sum is noise.
Change change_of(const std::string& name, const Figures& a, const Figures& b) {
  const auto rounded = [](double value) { return std::trunc(value) == value ? value : report::rounded(value); };
  return {name, rounded(or_nothing(a, name)), rounded(or_nothing(b, name))};
}

Changes changes_of(const Figures& a, const Figures& b) {
  Figures names = a;
  names.insert(b.begin(), b.end());
  Changes changes;
  for (const auto& [name, value] : names) changes.push_back(change_of(name, a, b));
  std::erase_if(changes, [](const Change& change) { return change.a == change.b; });
  return changes;
}

Changes largest_first(Changes changes) {
  std::ranges::stable_sort(changes, std::greater(), size_of);
  return changes;
}

class Comparer {
 public:
  Comparer(const SavedReport& a, const SavedReport& b) : a_(a), b_(b), pairs_(pair_lines(a, b)) {}

  std::vector<LaunchChange> launches() const {
    const std::vector<std::optional<size_t>> partners = pair_launches(a_, b_);
    std::vector<LaunchChange> changes;
    for (size_t index = 0; index < partners.size(); ++index) {
      changes.push_back(compare(partners[index] ? &a_.launches[*partners[index]] : nullptr, &b_.launches[index]));
      if (is_unchanged(changes.back())) changes.pop_back();
    }
    const std::set kept(partners.begin(), partners.end());
    for (size_t index = 0; index < a_.launches.size(); ++index) {
      if (!kept.contains(index)) changes.push_back(compare(&a_.launches[index], nullptr));
    }
    return changes;
  }

  // A finding is the same if it has the same kind and severity at lines that are paired.
  std::vector<FindingChange> findings() const {
    using Identity = std::tuple<std::string, std::string, std::multiset<std::optional<SourceLine>>>;
    std::multimap<Identity, const SavedFinding*> earlier;
    for (const SavedFinding& finding : a_.findings) {
      std::multiset<std::optional<SourceLine>> sites;
      for (const SourceLine& site : finding.sites) sites.insert(place_in_b(site));
      earlier.emplace(Identity{finding.kind, finding.severity, sites}, &finding);
    }
    std::vector<FindingChange> changes;
    for (const SavedFinding& finding : b_.findings) {
      const auto same = earlier.extract({finding.kind, finding.severity, {finding.sites.begin(), finding.sites.end()}});
      if (!same || same.mapped()->count != finding.count) changes.push_back({same ? same.mapped() : nullptr, &finding});
    }
    for (const auto& [identity, finding] : earlier) changes.push_back({finding, nullptr});
    return changes;
  }

 private:
  std::optional<SourceLine> place_in_b(const SourceLine& line) const {
    return pairs_.contains(line) ? std::optional(pairs_.at(line)) : std::nullopt;
  }

  static bool is_unchanged(const LaunchChange& change) {
    const auto traits = [](const SavedLaunch* launch) {
      return std::tie(launch->kernel, launch->bound, launch->completed);
    };
    return change.a != nullptr && traits(change.a) == traits(change.b) && change.figures.empty() &&
           change.busy.empty() && change.causes.empty() && change.critical_path.empty() && change.lines.empty();
  }

  LaunchChange compare(const SavedLaunch* in_a, const SavedLaunch* in_b) const {
    static const SavedLaunch nothing;
    const SavedLaunch &a = in_a != nullptr ? *in_a : nothing, &b = in_b != nullptr ? *in_b : nothing;
    LaunchChange change{in_a, in_b, changes_of(a.figures, b.figures), largest_first(changes_of(a.busy, b.busy))};
    std::ranges::stable_sort(change.figures, std::greater(),
                             [](auto& figure) { return figure.name == "cycles" || figure.name == "task_us"; });
    change.explained = a.explained && b.explained;
    if (!change.explained) return change;
    for (const auto& [pipe, causes] : b.causes) {
      if (Changes moved = changes_of(or_nothing(a.causes, pipe), causes); !moved.empty()) {
        change.causes[pipe] = largest_first(std::move(moved));
      }
    }
    change.critical_path = largest_first(changes_of(a.critical_path, b.critical_path));
    change.lines = lines(a, b);
    return change;
  }

  std::vector<LineChange> lines(const SavedLaunch& a, const SavedLaunch& b) const {
    std::vector<LineChange> changes;
    const auto add = [&](const std::optional<SourceLine>& from, const std::optional<SourceLine>& to) {
      SavedLine one = from ? a.lines.at(*from) : SavedLine{}, other = to ? b.lines.at(*to) : SavedLine{};
      if (one.figures == other.figures && one.causes == other.causes) return;
      LineChange change{from,
                        to,
                        "",
                        change_of("cycles", one.figures, other.figures),
                        change_of("critical", one.figures, other.figures),
                        changes_of(one.figures, other.figures),
                        largest_first(changes_of(one.causes, other.causes))};
      std::erase_if(change.work, [](auto& figure) { return figure.name == "cycles" || figure.name == "critical"; });
      for (const auto& [call, bytes] : (to ? b_.traits.at(*to) : a_.traits.at(*from)).calls) {
        change.calls += (change.calls.empty() ? "" : ", ") + call;
      }
      changes.push_back(std::move(change));
    };
    std::set<SourceLine> kept;
    for (const auto& [line, figures] : a.lines) {
      std::optional<SourceLine> partner = place_in_b(line);
      if (partner && !b.lines.contains(*partner)) partner.reset();
      if (partner) kept.insert(*partner);
      add(line, partner);
    }
    for (const auto& [line, figures] : b.lines) {
      if (!kept.contains(line)) add(std::nullopt, line);
    }
    std::ranges::stable_sort(changes, std::greater(), [](const LineChange& change) {
      return std::pair(size_of(change.critical), size_of(change.cycles));
    });
    return changes;
  }

  const SavedReport &a_, &b_;
  LinePairs pairs_;
};

}  // namespace

Difference::Difference(const SavedReport& report_a, const SavedReport& report_b)
    : a(report_a),
      b(report_b),
      totals{change_of("cycles", a.totals, b.totals), change_of("task_us", a.totals, b.totals)},
      mismatches(changes_of(a.mismatches, b.mismatches)) {
  const Comparer comparer(a, b);
  launches = comparer.launches();
  findings = comparer.findings();
}

bool Difference::empty() const {
  return a.status == b.status && mismatches.empty() && launches.empty() && findings.empty();
}

}  // namespace aivsim::explore
