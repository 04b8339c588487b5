#include "sim/explore/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cmath>
#include <set>

#include "sim/explore/text.h"

namespace aivsim::explore {
namespace {

constexpr double kWidth = 860, kLeft = 90, kRight = 830, kTop = 64, kBottom = 400;
constexpr double kUntimedY = kBottom + 12, kLegendY = kBottom + 84, kLegendStep = 18;
constexpr double kCharacterWidth = 7;
constexpr size_t kMaxLines = 200, kMaxMarkedSteps = 64, kMaxTickBytes = 24, kMaxLabelBytes = 110;
// Okabe and Ito's colours, which the colour-blind can tell apart, without the red that marks a failure.
constexpr const char* kColours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#000000"};
constexpr const char *kOtherColour = "#cccccc", *kFailureColour = "#d55e00";

std::string shortened(const std::string& text, size_t most) {
  return xml_text(text.size() <= most ? text : text.substr(0, most - 3) + "...");
}

// The name of a field or a macro is enough.
std::string without_long_prefixes(std::string label) {
  for (const char* prefix : {"args.tiling.fields.", "kernel.defines."}) boost::erase_all(label, prefix);
  return label;
}

std::string text_at(double x, double y, const char* anchor, const std::string& text, const char* more = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor, more,
                     shortened(without_long_prefixes(text), kMaxLabelBytes));
}

std::string rule(double from_x, double to_x, double y, const char* colour, int width) {
  return fmt::format("<path d='M{:.1f} {:.1f}H{:.1f}' stroke='{}' stroke-width='{}'/>\n", from_x, y, to_x, colour,
                     width);
}

std::string cross(double x, double y) {
  return fmt::format("<path d='M{:.0f} {:.0f}l8 8m0 -8l-8 8' stroke='{}' stroke-width='1.5'/>\n", x - 4, y - 4,
                     kFailureColour);
}

// Linear from zero, or logarithmic if that would flatten the fastest points.
class CycleScale {
 public:
  explicit CycleScale(const Table& table) {
    double least = HUGE_VAL, most = 1;
    for (const auto& [point, row] : table.rows) {
      if (!row.timed) continue;
      least = std::min(least, std::max<double>(row.cycles, 1));
      most = std::max<double>(most, row.cycles);
    }
    logarithmic_ = most > 8 * least;
    if (logarithmic_) {
      for (uint64_t decade = 1; ticks_.empty() || ticks_.back() < most; decade *= 10) {
        for (const double tick : {1.0 * decade, 2.0 * decade, 5.0 * decade}) {
          if (tick <= least) ticks_.clear();
          if (ticks_.empty() || ticks_.back() < most) ticks_.push_back(tick);
        }
      }
      return;
    }
    double step = std::max(1.0, std::pow(10, std::floor(std::log10(most / 8))));
    for (const double factor : {2.0, 2.5, 2.0}) step *= most > 8 * step ? factor : 1;
    while (ticks_.empty() || ticks_.back() < most) ticks_.push_back(step * ticks_.size());
  }

  const std::vector<double>& ticks() const { return ticks_; }
  bool logarithmic() const { return logarithmic_; }

  double y(double cycles) const {
    const auto place = [&](double value) { return logarithmic_ ? std::log(std::max(value, 1.0)) : value; };
    const double low = place(ticks_.front());
    return kBottom - (kBottom - kTop) * (place(cycles) - low) / (place(ticks_.back()) - low);
  }

 private:
  bool logarithmic_;
  std::vector<double> ticks_;
};

class Plot {
 public:
  explicit Plot(const Table& table) : table_(table), scale_(table) {
    const std::vector<Axis>& axes = table.grid.axes;
    across_ = std::ranges::max_element(axes, {}, [](const Axis& axis) { return axis.steps.size(); }) - axes.begin();
    steps_ = axes[across_].steps.size();
    std::map<std::vector<size_t>, Line> by_other_steps;
    for (const auto& [point, row] : table.rows) {
      std::vector<size_t> others = table.grid.steps_at(point);
      others[across_] = 0;
      Line& line = by_other_steps[others];
      line.points.push_back(point);
      if (row.status == Status::passed) line.fewest = std::min(line.fewest, row.cycles);
    }
    for (auto& [others, line] : by_other_steps) {
      if (line.fewest != UINT64_MAX) lines_.push_back(std::move(line));
    }
    std::ranges::stable_sort(lines_, std::less(), &Line::fewest);
  }

  std::string svg() const {
    std::string marks;
    for (size_t rank = std::min(lines_.size(), kMaxLines); rank-- > 0;) marks += line(rank);
    const std::vector<std::string> entries = legend();
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' font-size='12'>\n<rect width='{0}' height='{1}' "
        "fill='white'/>\n{2}{3}{4}{5}{6}</svg>\n",
        kWidth, kLegendY + kLegendStep * entries.size(), frame(), failures(), marks, best(), fmt::join(entries, ""));
  }

 private:
  struct Line {
    std::vector<uint64_t> points;  // one for each step across
    uint64_t fewest = UINT64_MAX;  // cycles, of those that passed
  };

  static const char* colour(size_t rank) { return rank < std::size(kColours) ? kColours[rank] : kOtherColour; }
  double x_of_step(size_t step) const { return kLeft + (kRight - kLeft) * (step + 0.5) / steps_; }
  double x(uint64_t point) const { return x_of_step(table_.grid.steps_at(point)[across_]); }

  std::string frame() const {
    std::string text;
    for (const double tick : scale_.ticks()) {
      text += rule(kLeft, kRight, scale_.y(tick), "#e8e8e8", 1) +
              text_at(kLeft - 8, scale_.y(tick) + 4, "end", fmt::to_string(fmt::group_digits(std::llround(tick))));
    }
    text += text_at(12, kTop - 14, "start", scale_.logarithmic() ? "cycles (log)" : "cycles");

    const Axis& axis = table_.grid.axes[across_];
    std::vector<std::string> labels(steps_);
    size_t longest = 0;
    for (size_t step = 0; step < steps_; ++step) {
      for (const Value& value : axis.steps[step]) labels[step] += (labels[step].empty() ? "" : ", ") + value.text;
      longest = std::max(longest, std::min(labels[step].size(), kMaxTickBytes));
    }
    const auto stride = static_cast<size_t>(std::ceil((longest + 1) * kCharacterWidth * steps_ / (kRight - kLeft)));
    for (size_t step = 0; step < steps_; step += stride) {
      text += fmt::format("<text x='{:.1f}' y='{}' text-anchor='middle'>{}</text>\n", x_of_step(step), kBottom + 34,
                          shortened(labels[step], kMaxTickBytes));
    }
    return text + text_at((kLeft + kRight) / 2, kBottom + 56, "middle", fmt::to_string(fmt::join(axis.keys, ", ")));
  }

  // It has a gap at each point that did not pass.
  std::string line(size_t rank) const {
    std::string path, dots;
    bool joined = false;
    for (const uint64_t point : lines_[rank].points) {
      const Row& row = table_.rows.at(point);
      if (row.status == Status::passed) {
        path += fmt::format("{}{:.1f} {:.1f}h0", joined ? 'L' : 'M', x(point), scale_.y(row.cycles));
        if (steps_ <= kMaxMarkedSteps) {
          dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5'><title>{}: {} cycles</title></circle>\n",
                              x(point), scale_.y(row.cycles), xml_text(table_.grid.label(point)), row.cycles);
        }
      }
      joined = row.status == Status::passed;
    }
    return fmt::format(
        "<g fill='{0}'><path d='{1}' fill='none' stroke='{0}' stroke-width='1.5' stroke-linecap='round'/>\n{2}</g>\n",
        colour(rank), path, dots);
  }

  std::string failures() const {
    std::set<std::string> crosses;
    for (const auto& [point, row] : table_.rows) {
      if (row.status != Status::passed) crosses.insert(cross(x(point), row.timed ? scale_.y(row.cycles) : kUntimedY));
    }
    return fmt::to_string(fmt::join(crosses, ""));
  }

  std::string best() const {
    const auto title = [](const std::string& text) { return text_at(12, 24, "start", text, " font-weight='bold'"); };
    const auto point = table_.best();
    if (!point) return title("No point passed");
    const uint64_t cycles = table_.rows.at(*point).cycles;
    return title(fmt::format("Best: {} cycles at {}", fmt::group_digits(cycles), table_.grid.label(*point))) +
           fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='7' fill='none' stroke='black' stroke-width='1.5'/>\n",
                       x(*point), scale_.y(cycles));
  }

  std::vector<std::string> legend() const {
    std::vector<std::string> entries;
    const auto y = [&] { return kLegendY + kLegendStep * entries.size(); };
    const auto add = [&](const std::string& symbol, const std::string& label) {
      entries.push_back(symbol + text_at(kLeft + 28, y(), "start", label));
    };
    for (size_t rank = 0; rank < lines_.size() && rank <= std::size(kColours) && table_.grid.axes.size() > 1; ++rank) {
      std::string label = table_.grid.label(lines_[rank].points.front(), across_);
      if (rank == std::size(kColours) && lines_.size() > rank + 1) {
        label = fmt::format("{} slower settings", std::min(lines_.size(), kMaxLines) - rank);
        if (lines_.size() > kMaxLines) label += fmt::format("; {} more are not drawn", lines_.size() - kMaxLines);
      }
      add(rule(kLeft, kLeft + 20, y() - 4, colour(rank), 3), label);
    }
    if (table_.count(Status::passed) < table_.rows.size()) {
      add(cross(kLeft + 10, y() - 4), "did not pass (under the axis if it has no time)");
    }
    return entries;
  }

  const Table& table_;
  CycleScale scale_;
  size_t across_, steps_;
  std::vector<Line> lines_;  // the fastest first
};

}  // namespace

std::string plot_svg(const Table& table) { return Plot(table).svg(); }

}  // namespace aivsim::explore
