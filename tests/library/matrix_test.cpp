// Calls with shapes: reductions, running sums, broadcasts, progressions and fills. The data are small integers, so that
// the order of additions does not matter.
#include <fmt/format.h>

#include <random>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

struct Size {
  uint32_t rows, columns;
};
// Around a block, a repeat, 255 repeats and the longest repeat stride.
constexpr Size kSizes[] = {{1, 1}, {1, 700}, {3, 5}, {2, 64}, {7, 65}, {17, 136}, {300, 9}, {260, 32}, {4, 2100}};

template <typename T>
uint32_t padded(uint32_t columns) {
  return (columns * sizeof(T) + 31) / 32 * 32 / sizeof(T);
}

template <typename T>
struct Matrix {
  // The padding would spoil any sum, maximum or minimum.
  Matrix(Size size, uint32_t row_pitch) : pitch(row_pitch) {
    std::mt19937 random(size.rows + size.columns);
    for (uint32_t i = 0; i < size.rows * pitch; ++i) {
      values.push_back(static_cast<T>(i % pitch < size.columns ? static_cast<int>(random() % 9) - 4
                                      : i % 2 != 0             ? 99
                                                               : -77));
    }
  }
  double at(uint32_t row, uint32_t column) const { return static_cast<double>(values[row * pitch + column]); }

  uint32_t pitch;
  std::vector<T> values;
};

using Fold = double (*)(double, double);
constexpr Fold kAdd = [](double a, double b) { return a + b; };
constexpr Fold kMax = [](double a, double b) { return std::max(a, b); };
constexpr Fold kMin = [](double a, double b) { return std::min(a, b); };

template <typename T>
std::vector<double> folded(const Matrix<T>& matrix, Size size, bool of_rows, Fold fold) {
  std::vector<double> results;
  for (uint32_t kept = 0; kept < (of_rows ? size.rows : size.columns); ++kept) {
    const auto element = [&](uint32_t i) { return of_rows ? matrix.at(kept, i) : matrix.at(i, kept); };
    double total = element(0);
    for (uint32_t i = 1; i < (of_rows ? size.columns : size.rows); ++i) total = fold(total, element(i));
    results.push_back(total);
  }
  return results;
}

// call(dst, src, scratch) on a matrix.
template <typename T, typename Call>
std::vector<double> outcome(LibraryBench& bench, const Matrix<T>& matrix, size_t count, size_t scratch, Call call) {
  return as_doubles(bench.outcome<T>(count, scratch, call, matrix.values));
}

template <typename Check>
void on_each_chip_and_size(Check check) {
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    for (const Size size : kSizes) {
      INFO(fmt::format("{} by {} on the {}", size.rows, size.columns, chip));
      check(bench, size);
    }
  }
}

#define CALL(...) [&](const auto& dst, const auto& src, [[maybe_unused]] const auto& space) { __VA_ARGS__; }

TEMPLATE_TEST_CASE("Pattern reductions fold one axis, with any scratch space or in place", "", Pattern::Reduce::AR,
                   Pattern::Reduce::RA) {
  on_each_chip_and_size([](LibraryBench& bench, Size size) {
    constexpr bool kOfRows = TestType::value == ReducePattern::AR;
    const uint32_t shape[] = {size.rows, size.columns}, count = kOfRows ? size.rows : size.columns;
    const Matrix<float> floats(size, is_a2(bench) ? padded<float>(size.columns) : size.columns);
    const Matrix<half> halves(size, is_a2(bench) ? padded<half>(size.columns) : size.columns);
    uint32_t most = 0, least = 0;
    GetReduceSumMaxMinTmpSize(ge::Shape({size.rows, size.columns}), ge::DT_FLOAT, TestType::value, true, false, most,
                              least);
    for (const uint32_t scratch : {32U, least, 3 * least, most}) {
      CHECK(outcome(bench, floats, count, scratch, CALL(ReduceSum<float, TestType>(dst, src, space, shape, true))) ==
            folded(floats, size, kOfRows, kAdd));
    }
    CHECK(outcome(bench, floats, count, 0, CALL(ReduceMin<float, TestType, true>(dst, src, space, shape, true))) ==
          folded(floats, size, kOfRows, kMin));
    CHECK(outcome(bench, halves, count, 0, CALL(ReduceMax<half, TestType>(dst, src, shape, true))) ==
          folded(halves, size, kOfRows, kMax));
    std::vector<double> means = folded(floats, size, kOfRows, kAdd);
    for (double& mean : means) mean /= kOfRows ? size.columns : size.rows;
    CHECK_THAT(outcome(bench, floats, count, 0, CALL(ReduceMean<float, TestType>(dst, src, shape, true))),
               Catch::Matchers::Approx(means).epsilon(2e-7));
    if (is_a2(bench)) return;
    const Matrix<bfloat16_t> brains(size, size.columns);
    CHECK(outcome(bench, brains, count, 0, CALL(ReduceMax<bfloat16_t, TestType>(dst, src, shape, true))) ==
          folded(brains, size, kOfRows, kMax));
    const Matrix<int8_t> small(size, size.columns);
    CHECK(outcome(bench, small, count, 0, CALL(ReduceMin<int8_t, TestType>(dst, src, shape, true))) ==
          folded(small, size, kOfRows, kMin));
    const Matrix<int64_t> longs(size, size.columns);
    CHECK(outcome(bench, longs, count, 0, CALL(ReduceSum<int64_t, TestType>(dst, src, shape, true))) ==
          folded(longs, size, kOfRows, kAdd));
  });
}

TEST_CASE("Sum and Mean leave out each row's padding") {
  on_each_chip_and_size([](LibraryBench& bench, Size size) {
    const Matrix<half> matrix(size, padded<half>(size.columns));
    std::vector<double> expected = folded(matrix, size, true, kAdd);
    uint32_t most = 0, least = 0;
    GetSumMaxMinTmpSize(size.columns, sizeof(half), false, most, least);
    CHECK(outcome(bench, matrix, size.rows, least,
                  CALL(Sum(dst, src, space, {size.rows, matrix.pitch, size.columns}))) == expected);
    for (double& mean : expected) mean /= size.columns;
    GetMeanMaxMinTmpSize(size.columns, sizeof(half), sizeof(float), false, most, least);
    const MeanParams params{size.rows, matrix.pitch, size.columns};
    CHECK_THAT(outcome(bench, matrix, size.rows, least, CALL(Mean<half, float>(dst, src, space, params))),
               Catch::Matchers::Approx(expected).epsilon(5e-4));
  });
}

constexpr CumSumConfig kAlongRows{true}, kDownColumns{false};

TEMPLATE_TEST_CASE("CumSum adds up along either axis", "", half, float) {
  using T = TestType;
  on_each_chip_and_size([](LibraryBench& bench, Size size) {
    if (size.columns > 700) return;
    size.columns = padded<T>(size.columns);
    const Matrix<T> matrix(size, size.columns);
    for (const bool last_axis : {false, true}) {
      std::vector<double> expected = as_doubles(matrix.values);
      const size_t step = last_axis ? 1 : size.columns;
      for (size_t i = step; i < expected.size(); ++i) {
        if (!last_axis || i % size.columns != 0) expected[i] += expected[i - step];
      }
      uint32_t most = 0, least = 0;
      GetCumSumMaxMinTmpSize(ge::Shape({size.rows, size.columns}), sizeof(T), last_axis, false, most, least);
      const CumSumInfo shape{size.rows, size.columns};
      const auto call = CALL(last_axis ? CumSum<T, kAlongRows>(dst, dst, src, space, shape)
                                       : CumSum<T, kDownColumns>(dst, dst, src, space, shape));
      for (const uint32_t scratch : {least, most})
        CHECK(outcome(bench, matrix, expected.size(), scratch, call) == expected);
    }
  });
}

TEMPLATE_TEST_CASE("Broadcast stretches either axis, without padding", "", int8_t, half, float) {
  using T = TestType;
  on_each_chip_and_size([](LibraryBench& bench, Size size) {
    const uint32_t whole[] = {size.rows, size.columns}, column[] = {size.rows, 1}, row[] = {1, size.columns};
    const Matrix<T> tall({size.rows, 1}, 1), wide({1, size.columns}, size.columns);
    std::vector<double> stretched, repeated;
    for (uint32_t i = 0; i < size.rows * size.columns; ++i) {
      stretched.push_back(tall.at(i / size.columns, 0));
      repeated.push_back(wide.at(0, i % size.columns));
    }
    uint32_t most = 0, least = 0;
    GetBroadCastMaxMinTmpSize(*platform_ascendc::PlatformAscendCManager::GetInstance(), ge::Shape({size.rows, 1}),
                              ge::Shape({size.rows, size.columns}), sizeof(T), false, most, least);
    for (const uint32_t scratch : {least, most}) {
      CHECK(outcome(bench, tall, stretched.size(), scratch, CALL(Broadcast<T, 2, 1>(dst, src, whole, column, space))) ==
            stretched);
    }
    if (is_a2(bench) && padded<T>(size.columns) != size.columns) return;
    CHECK(outcome(bench, wide, repeated.size(), 0, CALL(BroadCast<T, 2, 0>(dst, src, whole, row))) == repeated);
  });
}

TEST_CASE("The 950 broadcasts any axes of a higher rank") {
  LibraryBench bench("950PR");
  const uint32_t to[] = {2, 3, 4, 5};
  for (uint32_t kept = 0; kept < 16; ++kept) {
    uint32_t from[4], count = 1;
    for (uint32_t axis = 0; axis < 4; ++axis) count *= from[axis] = (kept >> axis & 1) != 0 ? to[axis] : 1;
    const Matrix<int64_t> source({1, count}, count);
    std::vector<double> expected;
    for (uint32_t i = 0; i < 120; ++i) {
      const uint32_t index[] = {i / 60, i / 20 % 3, i / 5 % 4, i % 5};
      uint32_t offset = 0;
      for (uint32_t axis = 0; axis < 4; ++axis) offset = offset * from[axis] + index[axis] % from[axis];
      expected.push_back(source.at(0, offset));
    }
    BroadcastTiling tiling;
    CHECK(outcome(bench, source, 120, 0,
                  CALL(GetBroadcastTilingInfo<int64_t>(4, to, from, false, tiling),
                       Broadcast(dst, src, to, from, &tiling))) == expected);
  }
}

TEST_CASE("A broadcast between shapes that do not match names the axis") {
  LibraryBench bench("910B1");
  const uint32_t to[] = {4, 8}, from[] = {2, 8};
  bench.result<float>(32, [&](Kernel&, const LocalTensor<float>& x) { Broadcast<float, 2, 0>(x, x, to, from); });
  CHECK(bench.finding_kinds() == "error bounds");
  CHECK(bench.finding_text().find("axis 0 has 2") != std::string::npos);
}

TEMPLATE_TEST_CASE("Arange counts in steps", "", half, float, int16_t, int32_t) {
  using T = TestType;
  on_each_chip_and_size([](LibraryBench& bench, Size size) {
    const uint32_t count = std::min(size.columns, 600U);
    std::vector<double> expected(count);
    for (uint32_t i = 0; i < count; ++i) expected[i] = 3.0 * i - 7;
    CHECK(as_doubles(bench.result<T>(count, [&](Kernel&, const LocalTensor<T>& dst) { Arange(dst, -7, 3, count); })) ==
          expected);
    bench.require_clean();
  });
}

TEST_CASE("Fill writes exactly its elements of global memory") {
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    for (const size_t count : {1, 17, 40001}) {
      int32_t* const data = bench.global<int32_t>(count + 2);
      bench.run([&] {
        const Kernel kernel;
        Fill(global_tensor(data + 1), count, -5);
      });
      bench.require_clean();
      CHECK(std::count(data, data + count + 2, -5) == static_cast<ptrdiff_t>(count));
      CHECK(data[0] + data[count + 1] == 0);
    }
  }
}

TEST_CASE("Two unordered Fills race only if their values differ") {
  for (const int second : {3, 4}) {
    LibraryBench bench("910B1");
    float* const data = bench.global<float>(512);
    bench.run([&] {
      const Kernel kernel;
      Fill(global_tensor(data), 256, 3);
      Fill(global_tensor(data + 256), 256, second);
    });
    CHECK(bench.finding_kinds() == (second == 3 ? "" : "error race"));
  }
}

TEST_CASE("Host code sees the simulated chip") {
  for (const char* chip : kChips) {
    const LibraryBench bench(chip);
    const platform_ascendc::PlatformAscendC& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    uint64_t ub_bytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
    CHECK(ub_bytes == (is_a2(bench) ? 192 : 248) * 1024);
    CHECK(platform.GetCoreNumAiv() == bench.chip().cores);
    CHECK(platform.GetCurNpuArch() == (is_a2(bench) ? NpuArch::DAV_2201 : NpuArch::DAV_3510));
  }
}

}  // namespace
}  // namespace aivsim::test
