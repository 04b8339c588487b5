// Welford's mean and variance against the two-pass definitions.
#include <cmath>
#include <numeric>
#include <random>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

constexpr WelfordUpdateConfig kKeepsRest{true};
constexpr WelfordFinalizeConfig kCorrected{true};

TEMPLATE_TEST_CASE("Updates piece by piece, then WelfordFinalize, give a row's mean and variance", "", half, float) {
  using T = TestType;
  LibraryBench bench(GENERATE(kA2, k950));
  constexpr uint32_t kColumns = 208, kPieces = 4;
  const uint32_t last = GENERATE(208, 37), length = (kPieces - 1) * kColumns + last;
  const bool with_counts = GENERATE(false, true);
  std::mt19937 random(last);
  const auto x =
      table<T>(static_cast<int>(length), [&](int i) { return 100 + i % 7 + static_cast<double>(random() % 64) / 8; });
  const auto counts = table<int32_t>(kColumns, [&](uint32_t i) { return i < last ? kPieces : kPieces - 1; });
  uint32_t most = 0, to_update = 0, to_join = 0;
  GetWelfordUpdateMaxMinTmpSize(ge::Shape({1, kColumns}), sizeof(T), sizeof(float), false, true, most, to_update);
  GetWelfordFinalizeMaxMinTmpSize(ge::Shape({kColumns}), sizeof(float), false, most, to_join);
  const float all = 1 / static_cast<float>(length), but_one = 1 / static_cast<float>(length - 1);
  const WelfordFinalizePara params{kPieces,         kColumns,        kPieces, last,   kPieces - 1,
                                   kColumns - last, 1.0F / kColumns, all,     but_one};

  const auto call = [&](const auto& dst, const auto& src, const auto& weights, const auto& zeros, const auto& space) {
    // The moments go to and fro between two pairs of tensors.
    const auto moment = [&](uint32_t piece, uint32_t which) { return zeros[(piece % 2 * 2 + which) * kColumns]; };
    LocalTensor<uint8_t> little = space;
    little.SetSize(to_update);
    for (uint32_t i = 0; i < kPieces; ++i) {
      WelfordUpdate<T, float, false, kKeepsRest>(
          moment(i + 1, 0), moment(i + 1, 1), moment(i, 0), moment(i, 1), src[i * kColumns], little,
          {1, kColumns, i + 1 < kPieces ? kColumns : last, 1 / static_cast<float>(i + 1)});
    }
    little.SetSize(to_join);
    if (with_counts)
      return WelfordFinalize<false, kCorrected>(dst, dst[8], moment(0, 0), moment(0, 1), weights, params);
    WelfordFinalize(dst, dst[8], moment(0, 0), moment(0, 1), little, params);
  };
  const std::vector<float> got = bench.outcome_over_zeros<float>(16, std::max(to_update, to_join), call, x, counts,
                                                                 std::vector<float>(size_t{4} * kColumns));

  const std::vector<double> values = as_doubles(x);
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / length;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  CAPTURE(bench.chip().name, last, with_counts);
  CHECK(std::abs(got[0] / mean - 1) < 1e-6);
  CHECK(std::abs(got[8] / (squares / (with_counts ? length - 1 : length)) - 1) < 1e-5);
}

}  // namespace
}  // namespace aivsim::test
