// Copies between global memory and UB.
#include <random>

#include "tests/ascendc/harness.h"

namespace aivsim::test {
namespace {

using Values = std::vector<int32_t>;
using Loader = isa::Callback<const LocalTensor<int32_t>&, const GlobalTensor<int32_t>&>;

// What `load` makes of `count` elements of -1 in UB, from global memory that holds 100, 101...
Values loaded(const std::string& chip, size_t count, Loader load) {
  StrictBench bench(chip);
  int32_t* source = bench.global(table<int32_t>(256, [](int i) { return 100 + i; }));
  Values result;
  bench.run_clean([&] {
    const LocalTensor<int32_t> dst = Ub().filled(count, -1);
    load(dst, global_tensor(source));
    result = contents(dst);
  });
  return result;
}

TEST_CASE("DataCopy moves only whole blocks, and says what it left out") {
  StrictBench bench(GENERATE(kA2, k950));
  const int count = GENERATE(12, 4);
  auto* y = bench.global<float>(16);
  bench.run([&] { DataCopy(global_tensor(y), Ub().filled(16, 1.0F), count); });
  CHECK(std::vector(y, y + 16) == table<float>(16, [&](int i) { return i < count / 8 * 8; }));
  REQUIRE(bench.finding_kinds() == "error truncation");
  CHECK(bench.findings()[0].message.find(count == 12 ? "48 bytes are asked for" : "so 0 do") != std::string::npos);
}

TEST_CASE("DataCopy's strides are gaps in blocks") {
  CHECK(loaded(GENERATE(kA2, k950), 24, [](auto dst, auto src) { DataCopy(dst, src, {2, 1, 2, 1}); }) ==
        table<int32_t>(24, [](int i) { return i < 8    ? 100 + i
                                              : i < 16 ? -1
                                                       : 108 + i; }));
}

TEST_CASE("a padded load fills with the value, the pad register or the first element") {
  const std::string chip = GENERATE(kA2, k950);
  const DataCopyExtParams three{1, 12, 0, 0, 0};
  CHECK(loaded(chip, 8, [&](auto dst, auto src) { DataCopyPad(dst, src[1], three, {true, 2, 1, 7}); }) ==
        Values{7, 7, 101, 102, 103, 7, 7, 7});
  CHECK(loaded(chip, 8, [&](auto dst, auto src) {
          SetPadValue(9);
          DataCopyPad(dst, src, three, {false, 0, 1, 7});
        }) == Values{100, 101, 102, 9, 9, 9, 9, 9});
  const int32_t rest = chip == kA2 ? 100 : 7;
  CHECK(loaded(chip, 8, [&](auto dst, auto src) { DataCopyPad(dst, src, three, {true, 0, 0, 7}); }) ==
        Values{100, 101, 102, rest, rest, rest, rest, rest});
}

TEST_CASE("rows of any length go into UB and back to any byte of global memory, and touch nothing between") {
  StrictBench bench(GENERATE(kA2, k950));
  std::mt19937 random(5);
  const auto source = table<uint8_t>(1024, [](int i) { return 1 + i % 251; });
  uint8_t* from = bench.global(source);
  for (int round = 0; round < 30; ++round) {
    const uint32_t rows = 1 + random() % 5, length = 1 + random() % 70, start = random() % 40;
    const uint32_t from_gap = random() % 50, ub_gap = random() % 3, to_gap = random() % 50;
    auto* to = bench.global<uint8_t>(1024);
    bench.run_clean([&] {
      const LocalTensor<uint8_t> local(TPosition::VECIN, 0, 1024);
      DataCopyPad(local, global_tensor(from)[start], DataCopyParams{rows, length, from_gap, ub_gap}, {});
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(global_tensor(to)[3], local, {rows, length, ub_gap, to_gap, 0});
    });
    std::vector<uint8_t> expected(1024);
    for (uint32_t row = 0; row < rows; ++row) {
      std::copy_n(&source[start + row * (length + from_gap)], length, &expected[3 + row * (length + to_gap)]);
    }
    REQUIRE(std::vector(to, to + 1024) == expected);
  }
}

TEST_CASE("the 950 loads compactly, backwards, in loops and by element strides") {
  CHECK(loaded(k950, 8, [](auto dst, auto src) {
          DataCopyPad<int32_t, PaddingMode::Compact>(dst, src[10], {3, 8, -20, 0, 0}, {true, 0, 0, 0});
        }) == Values{110, 111, 107, 108, 104, 105, 0, 0});
  CHECK(loaded(k950, 40, [](auto dst, auto src) {
          SetLoopModePara({2, 2, 64, 32, 400, 64}, DataCopyMVType::OUT_TO_UB);
          DataCopy(dst, src, 8);
          ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
          DataCopy(dst[32], src[1], 8);
        }) == table<int32_t>(40, [](int i) { return Values{100, 116, 200, 216, 101}[i / 8] + i % 8; }));
  CHECK(loaded(k950, 8, [](auto dst, auto src) {
          DataCopy(dst, src, NdDmaParams<int32_t, 2>{{{10, 1}, {1, 4}, {3, 2}, {1, 0}, {0, 0}}, 5});
        }) == Values{5, 100, 110, 120, 5, 101, 111, 121});
}

TEST_CASE("a slice takes pieces of rows") {
  const SliceInfo from[] = {{2, 20, 3, 1, 30}, {1, 3, 1, 1, 4}}, to[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
  CHECK(loaded(kA2, 32, [&](auto dst, auto src) { DataCopy(dst, src, to, from, 2); }) ==
        table<int32_t>(32, [](int i) { return Values{132, 143, 192, 203}[i / 8] + i % 8; }));
}

TEST_CASE("a field that is too narrow is reported, unless the copy does not use it") {
  const auto copy_local = [](const DataCopyParams& params) {
    Ub ub;
    const LocalTensor<float> src = ub.filled<float>(16);
    DataCopy(ub.filled<float>(16), src, params);
  };
  expect_finding(kA2, "error truncation", "srcStride is 65536, but its 16-bit field keeps 0",
                 [&] { copy_local({2, 1, 65536, 0}); });
  expect_finding(kA2, "error truncation", "blockCount is 4097", [&] { copy_local({4097, 1, 0, 0}); });
  StrictBench(kA2).run_clean([&] { copy_local({1, 1, -1, 0}); });
}

TEST_CASE("atomic stores of several cores combine without a race") {
  StrictBench bench(GENERATE(kA2, k950));
  float* y = bench.global(std::vector<float>(24, 2));
  bench.run_clean(
      [&] {
        const LocalTensor<float> value = Ub().filled<float>(8, GetBlockIdx());
        SetAtomicAdd<float>();
        DataCopy(global_tensor(y), value, 8);
        SetAtomicMax<float>();
        DataCopy(global_tensor(y)[8], value, 8);
        SetAtomicMin<float>();
        DataCopy(global_tensor(y)[16], value, 8);
        SetAtomicNone();
      },
      4);
  CHECK(std::vector{y[0], y[8], y[16]} == std::vector<float>{8, 3, 0});
}

}  // namespace
}  // namespace aivsim::test
