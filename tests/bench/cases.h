// The benchmark's tables. Every figure is a ratio to something timed in the same run.
#pragma once

#include <chrono>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "kernels/catalog.h"
#include "sim/runtime/session.h"

namespace aivsim::bench {

// A case runs if its line has every word that the user gave.
class Selection {
 public:
  explicit Selection(std::vector<std::string> words) : words_(std::move(words)) {}

  bool names_a_type() const;
  // Prints the table's heading before its first case.
  bool choose(const std::set<std::string>& columns, const std::string& heading);
  int chosen() const { return chosen_; }

 private:
  std::vector<std::string> words_;
  std::string heading_;
  int chosen_ = 0;
};

template <typename Action>
double milliseconds(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct LaunchTimes {
  double launch_ms = 0, memcpy_ms = 0;  // the best of several
  uint64_t instructions = 0;
};

using LaunchFunction = std::function<void(const kernels::Request&, void* x, void* y)>;

// The launch alone, with every check on, against memcpy of its input. Throws if the kernel has an error.
LaunchTimes time_launch(const config::Chip& chip, const kernels::Request& request, const LaunchFunction& launch,
                        const runtime::SessionOptions& options = {});

void time_kernels(Selection& selection);
void time_operations(Selection& selection);

}  // namespace aivsim::bench
