// Every built-in kernel against its reference.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "kernels/catalog.h"
#include "sim/config/chip_file.h"
#include "sim/report/summary.h"
#include "sim/runtime/session.h"
#include "sim/tensors/comparison.h"
#include "sim/tensors/generator.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

using isa::ElementType;
using kernels::Request;
using Fill = std::function<void(std::span<std::byte> x)>;

struct Subject {
  const kernels::Kernel& kernel;
  const config::Chip& chip;
  ElementType type;

  bool has_tiles() const { return kernel.name != std::string_view("neg_aicpu"); }
  int64_t elements_in(int64_t bytes) const { return bytes / isa::bytes(type); }

  // Checks the values, and that there is no finding. The request's type is ignored.
  report::Report run(Request request, const Fill& fill = {}) const {
    request.type = type;
    const tensors::Layout input{type, request.shape}, output{kernel.output_type.value_or(type), request.shape};
    runtime::Session session(chip, {});
    const std::span x(static_cast<std::byte*>(session.device().allocate(input.bytes(), "x")), input.bytes());
    const std::span y(static_cast<std::byte*>(session.device().allocate(output.bytes(), "y")), output.bytes());
    fill ? fill(x) : tensors::generate_with_edge_cases(type, input.elements(), x);
    std::memset(y.data(), 0x5A, y.size());
    kernel.launch(request, x.data(), y.data());
    const auto reference = [&](uint64_t first, std::span<std::byte> piece) {
      kernel.reference(type, &x[first * isa::bytes(type)], piece.data(), piece.size() / isa::bytes(output.type));
    };
    session.add(tensors::compare("y", output.type, y, reference, {.zeros_differ = true}));
    report::Report report = session.finish();
    INFO(fmt::format("{} of {}, blocks {}, tile_bytes {}, buffers {}\n{}{}", kernel.name, input.text(),
                     request.blocks.value_or(0), request.tile_bytes.value_or(0), request.buffers.value_or(0),
                     report::findings_text(report), report::summary_text(report, {})));
    CHECK((report.passed() && report.findings.empty() && report.launches.size() == 1));
    return report;
  }
};

void for_each_subject(const std::function<void(const Subject&)>& action,
                      const std::vector<std::string>& chips = {"910B1", "950PR"}) {
  REQUIRE(kernels::catalog().size() >= 5);
  for (const std::string& name : chips) {
    const config::Chip chip = config::load_chip(name);
    for (const kernels::Kernel* kernel : kernels::catalog()) {
      for (const ElementType type : kernel->types(chip.generation)) action({*kernel, chip, type});
    }
  }
}

TEST_CASE("kernels are right at one element and around the edges of blocks, repeats, chunks and tiles") {
  for_each_subject([](const Subject& subject) {
    subject.run({.shape = {1}});
    for (const int64_t step : {-1, 0, 1}) {
      for (const int64_t edge : {subject.elements_in(32), subject.elements_in(256), int64_t{2048}, int64_t{4096}}) {
        subject.run({.shape = {edge + step}});
        if (subject.has_tiles()) subject.run({.shape = {edge + step}, .blocks = 1});
      }
      for (const int64_t tiles : {1, 2, 3, 6}) {
        if (!subject.has_tiles()) break;
        subject.run({.shape = {tiles * subject.elements_in(1024) + step}, .blocks = 1 + tiles / 6, .tile_bytes = 1024});
      }
    }
  });
}

TEST_CASE("kernels are right for every value of the 8- and 16-bit types") {
  for_each_subject([](const Subject& subject) {
    const size_t width = isa::bytes(subject.type);
    if (width > 2) return;
    const int64_t count = subject.type == ElementType::boolean ? 2 : int64_t{1} << (8 * width);
    subject.run({.shape = {count}}, [&](std::span<std::byte> x) {
      for (int64_t value = 0; value < count; ++value) std::memcpy(&x[value * width], &value, width);
    });
  });
}

TEST_CASE("kernels are right for any bit pattern of the wider types") {
  std::mt19937 random(1);
  for_each_subject([&](const Subject& subject) {
    if (isa::bytes(subject.type) <= 2) return;
    subject.run({.shape = {10'007}}, [&](std::span<std::byte> x) {
      for (std::byte& byte : x) byte = static_cast<std::byte>(random());
    });
  });
}

TEST_CASE("kernels take any number of dimensions, on every chip") {
  for_each_subject(
      [](const Subject& subject) {
        subject.run({.shape = {3, 1, 5, 7, 67}});
        subject.run({.shape = {2, 3, 2, 1, 3, 2, 5}});
        subject.run({.shape = {33, 2049}});
      },
      config::builtin_chip_names());
}

TEST_CASE("kernels are right with any blocks, tile and buffers") {
  std::mt19937 random(2);
  const auto up_to = [&](uint32_t most) -> uint32_t { return 1 + random() % most; };
  for_each_subject([&](const Subject& subject) {
    for (int trial = 0; trial < 6 && subject.has_tiles(); ++trial) {
      subject.run({.shape = {up_to(40'000)}, .blocks = up_to(100), .tile_bytes = 256 * up_to(32), .buffers = up_to(2)});
    }
  });
}

TEST_CASE("kernels are right at 16 Mi elements") {
  for_each_subject([](const Subject& subject) { subject.run({.shape = {4096, 4096}}); });
}

TEST_CASE("double buffering beats single buffering") {
  for_each_subject([](const Subject& subject) {
    if (!subject.has_tiles()) return;
    const auto cycles = [&](uint32_t buffers) {
      return subject.run({.shape = {subject.elements_in(1 << 18)}, .blocks = 2, .tile_bytes = 8192, .buffers = buffers})
          .cycles();
    };
    INFO(subject.kernel.name << " " << isa::name(subject.type) << " " << subject.chip.name);
    CHECK(cycles(2) < cycles(1));
  });
}

TEST_CASE("two runs give identical reports") {
  for_each_subject([](const Subject& subject) {
    CHECK(report::to_json(subject.run({.shape = {100'003}})) == report::to_json(subject.run({.shape = {100'003}})));
  });
}

}  // namespace
}  // namespace aivsim::test
