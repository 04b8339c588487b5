#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/tensors/generator.h"
#include "tests/bench/cases.h"

namespace aivsim::bench {

bool Selection::names_a_type() const {
  return std::ranges::any_of(
      isa::kElementTypes, [&](const isa::ElementTypeInfo& type) { return std::ranges::count(words_, type.name) > 0; });
}

bool Selection::choose(const std::set<std::string>& columns, const std::string& heading) {
  std::fflush(stdout);
  if (!std::ranges::all_of(words_, [&](const std::string& word) { return columns.contains(word); })) return false;
  if (heading != heading_) fmt::print("{}{}\n", chosen_ > 0 ? "\n" : "", heading);
  heading_ = heading;
  ++chosen_;
  return true;
}

LaunchTimes time_launch(const config::Chip& chip, const kernels::Request& request, const LaunchFunction& launch,
                        const runtime::SessionOptions& options) {
  constexpr int kTimings = 5;
  const size_t bytes = request.elements() * isa::bytes(request.type);
  runtime::Session session(chip, options);
  auto* const x = static_cast<std::byte*>(session.device().allocate(bytes, "x"));
  void* const y = session.device().allocate(bytes, "y");
  tensors::generate_with_edge_cases(request.type, 0, {x, bytes});
  std::memset(y, 1, bytes);

  LaunchTimes best{INFINITY, INFINITY};
  for (int timing = 0; timing < kTimings; ++timing) {
    best.memcpy_ms = std::min(best.memcpy_ms, milliseconds([&] { std::memcpy(y, x, bytes); }));
    best.launch_ms = std::min(best.launch_ms, milliseconds([&] { launch(request, x, y); }));
  }
  const report::Report report = session.finish();
  if (!report.passed()) throw std::runtime_error(report.findings.front().message);
  best.instructions = report.launches.back().instructions;
  return best;
}

}  // namespace aivsim::bench

int main(int argc, char** argv) {
  using namespace aivsim::bench;
  try {
    Selection selection({argv + 1, argv + argc});
    time_kernels(selection);
    time_operations(selection);

    if (selection.chosen() == 0) throw std::runtime_error("no case has all those words");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
