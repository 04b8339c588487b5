// The built-in kernels, small and large, with and without a trace.
#include <fmt/format.h>

#include <algorithm>

#include "sim/config/chip_file.h"
#include "sim/runtime/process.h"
#include "tests/bench/cases.h"

namespace aivsim::bench {
namespace {

using isa::ElementType;

struct Size {
  const char* name;
  int64_t elements;
};
constexpr Size kSizes[] = {{"64Ki", 1 << 16}, {"1.6Mi", (1 << 24) / 10}, {"16Mi", 1 << 24}};

struct Tile {
  const char* name;
  std::optional<uint32_t> bytes;
};
constexpr Tile kTiles[] = {{"own", std::nullopt}, {"16KiB", 16384}, {"1KiB", 1024}};

void time_kernel(Selection& selection, const kernels::Kernel& kernel, const config::Chip& chip, ElementType type) {
  const std::string heading =
      fmt::format("{:<13}{:<7}{:<11}{:<6}{:<6}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}", "kernel", "chip", "type", "size",
                  "tile", "launch ms", "memcpy ms", "x memcpy", "M instr/s", "report x", "trace x");
  const bool has_tiles = kernel.name != std::string("neg_aicpu");
  for (const Size& size : kSizes) {
    for (const Tile& tile : kTiles) {
      if ((tile.bytes && !has_tiles) ||
          !selection.choose({"kernels", kernel.name, chip.name, name(type), size.name, tile.name}, heading))
        continue;
      const kernels::Request request{.type = type, .shape = {size.elements}, .tile_bytes = tile.bytes};
      const LaunchTimes plain = time_launch(chip, request, kernel.launch);
      const runtime::TemporaryFolder folder;
      runtime::SessionOptions options;
      options.out = folder.path();
      options.trace.limit_bytes = 0;
      const LaunchTimes traced = time_launch(chip, request, kernel.launch, options);
      options.trace.detail = report::TraceDetail::none;
      const LaunchTimes reported = time_launch(chip, request, kernel.launch, options);
      fmt::print("{:<13}{:<7}{:<11}{:<6}{:<6}{:10.3f}{:10.3f}{:10.1f}{:10.1f}{:10.2f}{:10.2f}\n", kernel.name,
                 chip.name, name(type), size.name, tile.name, plain.launch_ms, plain.memcpy_ms,
                 plain.launch_ms / plain.memcpy_ms, static_cast<double>(plain.instructions) / plain.launch_ms / 1e3,
                 reported.launch_ms / plain.launch_ms, traced.launch_ms / reported.launch_ms);
    }
  }
}

}  // namespace

// Unless a type is named, a kernel runs with float32 or, failing that, int32.
void time_kernels(Selection& selection) {
  for (const kernels::Kernel* kernel : kernels::catalog()) {
    for (const char* chip_name : {"910B1", "950PR"}) {
      const config::Chip chip = config::load_chip(chip_name);
      const std::vector<ElementType>& types = kernel->types(chip.generation);
      const ElementType usual =
          std::ranges::count(types, ElementType::float32) > 0 ? ElementType::float32 : ElementType::int32;
      for (const ElementType type : types) {
        if (type == usual || selection.names_a_type()) time_kernel(selection, *kernel, chip, type);
      }
    }
  }
}

}  // namespace aivsim::bench
