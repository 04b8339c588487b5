#include <cmath>

#include "kernels/invert/invert.h"
#include "kernels/neg/neg.h"
#include "tests/support/bench.h"
#include "tests/support/example.h"

using namespace aivsim;
using aivsim::test::Bench;
using isa::ElementType;

TEST_CASE("the references of neg and invert give the values that arithmetic does") {
  const float floats[] = {1.5F, 0.0F};
  float negated[2];
  kernels::kNeg.reference(ElementType::float32, floats, negated, 2);
  CHECK(negated[0] == -1.5F);
  CHECK(std::signbit(negated[1]));

  const int8_t integers[] = {5, INT8_MIN};
  std::vector<int8_t> results(2);
  kernels::kNeg.reference(ElementType::int8, integers, results.data(), 2);
  CHECK(results == std::vector<int8_t>{-5, INT8_MIN});
  kernels::kInvert.reference(ElementType::int8, integers, results.data(), 2);
  CHECK(results == std::vector<int8_t>{-6, INT8_MAX});
}

TEST_CASE("with one buffer, a graph kernel loads a tile only after the last one's work") {
  const kernels::Kernel& kernel = *GENERATE(&kernels::kNeg, &kernels::kInvert);
  const uint32_t buffers = GENERATE(1, 2);
  constexpr int64_t kTile = 4096;
  Bench bench("950PR");
  kernel.launch({ElementType::int32, {2 * kTile}, 1, kTile * sizeof(int32_t), buffers},
                bench.global<int32_t>(2 * kTile), bench.global<int32_t>(2 * kTile));
  CHECK(bench.findings().empty());
  const auto loads = bench.work(isa::Pipe::mte2), work = bench.work(isa::Pipe::v);
  REQUIRE(loads.size() == 2);
  CHECK((loads[1].start >= work.at(0).end) == (buffers == 1));
}

TEST_CASE("a graph kernel refuses a tile that is no whole register or does not fit") {
  Bench bench("950PR");
  float* data = bench.global<float>(8);
  const uint32_t tile_bytes = GENERATE(0U, 288U, 1U << 17);
  CHECK_THROWS_WITH(kernels::kNeg.launch({.shape = {8}, .tile_bytes = tile_bytes}, data, data),
                    Catch::Matchers::StartsWith("tile_bytes: must be a multiple of 256"));
}

TEST_CASE("the manual's ATVOSS example runs clean") { CHECK(test::example_runs_clean("atvoss_hypot.asc", "950PR")); }
