// Times each built-in kernel's launch, with all checks on and no trace, against memcpy of its input in the same run.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <set>

#include "kernels/catalog.h"
#include "sim/config/chip_file.h"
#include "sim/runtime/session.h"
#include "sim/tensors/generator.h"

namespace aivsim {
namespace {

using isa::ElementType;

constexpr int kTimings = 5;

struct Size {
  const char* name;
  int64_t elements;
};
constexpr Size kSizes[] = {{"64Ki", 1 << 16}, {"16Mi", 1 << 24}};

struct Tile {
  const char* name;
  std::optional<uint32_t> bytes;
};
constexpr Tile kTiles[] = {{"own", std::nullopt}, {"16KiB", 16384}, {"1KiB", 1024}};

template <typename Action>
double milliseconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::string measure(const kernels::Kernel& kernel, const config::Chip& chip, const kernels::Request& request) {
  const size_t bytes = request.elements() * isa::bytes(request.type);
  runtime::Session session(chip, {});
  auto* const x = static_cast<std::byte*>(session.device().allocate(bytes, "x"));
  void* const y = session.device().allocate(bytes, "y");
  tensors::generate_with_edge_cases(request.type, 0, {x, bytes});
  std::memset(y, 1, bytes);

  double copy = INFINITY, launch = INFINITY;
  for (int timing = 0; timing < kTimings; ++timing) {
    copy = std::min(copy, milliseconds([&] { std::memcpy(y, x, bytes); }));
    launch = std::min(launch, milliseconds([&] { kernel.launch(request, x, y); }));
  }
  const report::Report report = session.finish();
  if (!report.passed()) throw std::runtime_error(report.findings.front().message);
  const auto instructions = static_cast<double>(report.launches.back().instructions);
  return fmt::format("{:10.3f}{:10.3f}{:10.1f}{:10.0f}{:10.1f}", launch, copy, launch / copy,
                     static_cast<double>(request.elements()) / launch / 1e3, instructions / launch / 1e3);
}

// Without words, a kernel runs with one type: float32 or, failing that, int32.
bool is_chosen(const std::vector<std::string>& words, const std::set<std::string>& columns, bool usual_type) {
  const auto is_type = [](const std::string& word) {
    return std::ranges::any_of(isa::kElementTypes, [&](const isa::ElementTypeInfo& type) { return word == type.name; });
  };
  return (usual_type || std::ranges::any_of(words, is_type)) &&
         std::ranges::all_of(words, [&](const std::string& word) { return columns.contains(word); });
}

int run_kernel(const kernels::Kernel& kernel, const config::Chip& chip, const std::vector<std::string>& words) {
  const std::vector<ElementType>& types = kernel.types(chip.generation);
  const ElementType usual = std::ranges::count(types, ElementType::float32) ? ElementType::float32 : ElementType::int32;
  int cases = 0;
  for (const ElementType type : types) {
    for (const Size& size : kSizes) {
      for (const Tile& tile : kTiles) {
        if (!is_chosen(words, {kernel.name, chip.name, isa::name(type), size.name, tile.name}, type == usual)) continue;
        try {
          fmt::print("{:<13}{:<7}{:<11}{:<6}{:<6}{}\n", kernel.name, chip.name, isa::name(type), size.name, tile.name,
                     measure(kernel, chip, {.type = type, .shape = {size.elements}, .tile_bytes = tile.bytes}));
          std::fflush(stdout);
          ++cases;
        } catch (const std::invalid_argument&) {
          if (!tile.bytes) throw;  // an AI CPU kernel has no tiles
        }
      }
    }
  }
  return cases;
}

void run(const std::vector<std::string>& words) {
  fmt::print("{:<13}{:<7}{:<11}{:<6}{:<6}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "kernel", "chip", "type", "size", "tile",
             "launch ms", "memcpy ms", "x memcpy", "M elem/s", "M instr/s");
  int cases = 0;
  for (const kernels::Kernel* kernel : kernels::catalog()) {
    for (const char* chip : {"910B1", "950PR"}) cases += run_kernel(*kernel, config::load_chip(chip), words);
  }
  if (cases == 0) throw std::runtime_error("no case has all those words");
}

}  // namespace
}  // namespace aivsim

int main(int argc, char** argv) {
  try {
    aivsim::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
