// Quantisation against its formulas. The data are short binary fractions, so the products and sums are exact.
#include <cmath>
#include <random>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

// Multiples of `step`, from -most to most of them.
template <typename T>
std::vector<T> seeded(int count, int most, double step) {
  std::mt19937 random(count + most);
  return table<T>(count, [&](int) { return (static_cast<int>(random() % (2 * most + 1)) - most) * step; });
}

int8_t saturated(double value) { return static_cast<int8_t>(std::clamp(value, -128.0, 127.0)); }

struct Size {
  uint32_t rows, columns;
};
constexpr Size kSizes[] = {{1, 32}, {3, 96}, {40, 64}, {2, 1056}};

// Calls check(bench, size, bytes of scratch space) with the least and the most that the host is told.
template <typename Check>
void on_each_problem(Check check) {
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    for (const Size size : kSizes) {
      uint32_t most = 0, least = 0;
      GetAscendQuantMaxMinTmpSize(ge::Shape({size.rows, size.columns}), sizeof(float), most, least);
      for (const uint32_t scratch : {least, most}) {
        CAPTURE(chip, size.rows, size.columns, scratch);
        check(bench, size, scratch);
      }
    }
  }
}

#define CALL(...)                                                                                                \
  [&](const auto& dst, const auto& src, [[maybe_unused]] const auto& scale, [[maybe_unused]] const auto& offset, \
      [[maybe_unused]] const auto& space) { __VA_ARGS__; }

TEMPLATE_TEST_CASE("AscendQuant scales, shifts, rounds to even and saturates", "", half, float) {
  using T = TestType;
  on_each_problem([](LibraryBench& bench, Size size, uint32_t scratch) {
    const int count = static_cast<int>(size.rows * size.columns), n = static_cast<int>(size.columns);
    const auto x = seeded<T>(count, 100, 0.5), scales = seeded<T>(n, 8, 0.5), offsets = seeded<T>(n, 20, 0.25);
    const auto check = [&](auto call, auto rule) {
      CHECK(bench.outcome<int8_t>(count, scratch, call, x, scales, offsets) == table<int8_t>(count, [&](int i) {
              return saturated(std::nearbyint(rule(x[i], scales[i % n], offsets[i % n])));
            }));
    };
    check(CALL(AscendQuant(dst, src, space, 3, 1, count)), [](double v, double, double) { return v * 3 + 1; });
    check(CALL(AscendQuant<T>(dst, src, scale, T(2))), [](double v, double s, double) { return v * s + 2; });
    check(CALL(AscendQuant(dst, src, space, scale, offset, n, n, count)),
          [](double v, double s, double o) { return v * s + o; });
  });
}

TEST_CASE("AscendDequant multiplies the leading columns, and pads the rows of its result") {
  on_each_problem([](LibraryBench& bench, Size size, uint32_t scratch) {
    const uint32_t n = size.columns + 8, used = size.columns - 3, pitch = n + 8;
    const auto x = seeded<int32_t>(static_cast<int>(size.rows * n), 15, 1);
    const auto scales = seeded<float>(static_cast<int>(used), 16, 0.25);
    const auto with_flags =
        table<uint64_t>(static_cast<int>(used), [&](int i) { return uint64_t{7} << 32 | isa::to_bits(scales[i]); });
    const auto check = [&]<typename T>(T /*result*/, uint32_t row_pitch, auto call, const auto& factors,
                                       double common) {
      const std::vector<T> got = bench.outcome_over_zeros<T>(size.rows * row_pitch, scratch, call, x, factors, factors);
      const int count = static_cast<int>(size.rows * used);
      CHECK(table<double>(count, [&](int i) { return got[i / used * row_pitch + i % used]; }) ==
            table<double>(
                count, [&](int i) { return x[i / used * n + i % used] * (common != 0 ? common : scales[i % used]); }));
    };
    const DequantParams shape{size.rows, n, used};
    const auto by_tensor = CALL(AscendDequant(dst, src, scale, space, shape));
    check(0.0F, n, by_tensor, std::vector<bfloat16_t>(scales.begin(), scales.end()), 0);
    check(half(0), pitch, by_tensor, with_flags, 0);
    check(bfloat16_t(0), pitch, by_tensor, scales, 0);
    check(0.0F, n, CALL(AscendDequant(dst, src, 0.75F, shape)), scales, 0.75);
  });
}

TEST_CASE("AscendDequant takes one row as several unless its mode forbids it") {
  LibraryBench bench(GENERATE(kA2, k950));
  const auto x = counting<int32_t>(24);
  const auto scales = counting<float>(8);
  CHECK(bench.outcome<float>(24, 0, CALL(AscendDequant(dst, src, scale, {1, 24, 8})), x, scales, scales) ==
        table<float>(24, [](int i) { return i * (i % 8); }));
  CHECK(bench.outcome<float>(
            8, 0, CALL(AscendDequant<float, float, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(dst, src, scale, {1, 24, 8})),
            x, scales, scales) == table<float>(8, [](int i) { return i * i; }));
}

TEMPLATE_TEST_CASE("AscendAntiQuant shifts and then scales, by groups along either axis", "", half, bfloat16_t) {
  using T = TestType;
  on_each_problem([](LibraryBench& bench, Size size, uint32_t scratch) {
    const uint32_t rows = 2 * size.rows, n = size.columns, across = n / 32;
    const int count = static_cast<int>(rows * n);
    const auto x = seeded<int8_t>(count, 20, 1);
    const auto check = [&](uint32_t factors, auto call, auto index) {
      const auto scales = seeded<T>(static_cast<int>(factors), 4, 0.5),
                 offsets = seeded<T>(static_cast<int>(factors), 5, 1);
      CHECK(as_doubles(bench.outcome<T>(count, scratch, call, x, scales, offsets)) ==
            table<double>(count, [&](int i) { return (x[i] + offsets[index(i)]) * scales[index(i)]; }));
    };
    check(2 * n, CALL(AscendAntiQuant<int8_t, T, false>(dst, src, offset, scale, space, rows)),
          [&](int i) { return i / n / size.rows * n + i % n; });
    check(rows * across,
          CALL(AscendAntiQuant<int8_t, T, true>(dst, src, offset, scale, n, {rows, across, rows, across})),
          [](int i) { return i / 32; });
    CHECK(as_doubles(bench.outcome<T>(count, scratch,
                                      CALL(AscendAntiQuant<int8_t, T, false>(dst, src, T(3), space, rows)), x, x, x)) ==
          table<double>(count, [&](int i) { return 3 * x[i]; }));
  });
}

TEST_CASE("the A2's AscendAntiQuant takes int4") {
  const auto bytes = table<uint8_t>(64, [](int i) { return 37 * i; });
  const auto scales = seeded<half>(64, 4, 0.5);
  const auto call =
      CALL(AscendAntiQuant<int4b_t, half, false>(dst, src.template ReinterpretCast<int4b_t>(), scale, space, 2));
  CHECK(as_doubles(LibraryBench(kA2).outcome<half>(128, 640, call, bytes, scales, scales)) ==
        table<double>(128, [&](int i) {
          const int nibble = bytes[i / 2] >> (i % 2 * 4) & 15;
          return (nibble < 8 ? nibble : nibble - 16) * scales[i % 64];
        }));
}

constexpr int kRows = 40, kColumns = 160, kGroup = 32;

template <QuantizePolicy Policy, int Axis>
void check_policy(int factors, int (*index)(int row, int column)) {
  CAPTURE(Policy, Axis);
  LibraryBench bench(k950);
  constexpr int kCount = kRows * kColumns;
  constexpr QuantizeParams kShape{kRows, kColumns, kGroup};
  const auto scales = seeded<half>(factors, 8, 0.5), offsets = seeded<half>(factors, 20, 0.25);
  const auto scale_of = [&](int i) -> double { return scales[index(i / kColumns, i % kColumns)]; };
  const auto offset_of = [&](int i) -> double { return offsets[index(i / kColumns, i % kColumns)]; };

  // Just below a whole number, where a detour through float16 would round up.
  const auto x = table<float>(kCount, [](int i) { return i % 101 - 50 - 0x1p-12; });
  [[maybe_unused]] static constexpr QuantizeConfig kDown{Policy, true, RoundMode::CAST_FLOOR, Axis};
  CHECK(bench.outcome<int8_t>(kCount, 0, CALL(Quantize<kDown>(dst, src, scale, offset, kShape)), x, scales, offsets) ==
        table<int8_t>(kCount, [&](int i) { return saturated(std::floor(x[i] * scale_of(i) + offset_of(i))); }));

  const auto wide = seeded<int32_t>(kCount, 100'000, 1);
  [[maybe_unused]] static constexpr DequantizeConfig kPlain{Policy, false, Axis};
  CHECK(bench.outcome<float>(kCount, 0, CALL(Dequantize<kPlain>(dst, src, scale, 0, kShape)), wide, scales, offsets) ==
        table<float>(kCount, [&](int i) { return wide[i] * scale_of(i); }));

  const auto narrow = seeded<int8_t>(kCount, 127, 1);
  [[maybe_unused]] static constexpr AntiQuantizeConfig kShifted{Policy, true, Axis};
  CHECK(as_doubles(bench.outcome<half>(kCount, 0, CALL(AntiQuantize<kShifted>(dst, src, scale, offset, space, kShape)),
                                       narrow, scales, offsets)) ==
        table<double>(kCount, [&](int i) { return half((narrow[i] + offset_of(i)) * scale_of(i)); }));
  CHECK(bench.work(isa::Pipe::v).size() == 1);
}

TEST_CASE("Quantize, Dequantize and AntiQuantize find each element's factors by their policy, in one vector function") {
  using enum QuantizePolicy;
  check_policy<PER_TENSOR, 1>(1, [](int, int) { return 0; });
  check_policy<PER_CHANNEL, 1>(kColumns, [](int, int column) { return column; });
  check_policy<PER_TOKEN, 1>(kRows, [](int row, int) { return row; });
  check_policy<PER_GROUP, 0>(2 * kColumns, [](int row, int column) { return row / kGroup * kColumns + column; });
  check_policy<PER_GROUP, 1>(kRows * kColumns / kGroup,
                             [](int row, int column) { return (row * kColumns + column) / kGroup; });
}

TEST_CASE("quantisation refuses shapes that do not divide, and the 950's calls on the A2") {
  static constexpr QuantizeConfig kGroups{QuantizePolicy::PER_GROUP, false};
  const auto by_groups = [] { Quantize<kGroups>(Ub().filled<int8_t>(64), Ub().filled<float>(64), 1, 0, {1, 64, 0}); };
  expect_finding(kA2, "error unsupported", "only on the 950", by_groups);
  expect_finding(k950, "error unsupported", "groupSize is 0", by_groups);
  expect_finding(kA2, "error bounds", "the count is 80, which is not a multiple of the number of scales, 32", [] {
    const LocalTensor<half> halves = Ub().filled<half>(80);
    AscendQuant(Ub().filled<int8_t>(80), halves, halves, half(0), 32, 80);
  });
}

}  // namespace
}  // namespace aivsim::test
