// Select with a mask of integers, DropOut, and the random numbers that such masks are made from.
#include <array>
#include <random>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

#define CALL(...) [&](const auto& dst, const auto& src, const auto& mask, const auto& space) { __VA_ARGS__; }

template <typename T, typename Mask>
void check_select() {
  LibraryBench bench(GENERATE(kA2, k950));
  constexpr uint32_t kRows = 3, kColumns = 160, kCount = kRows * kColumns;
  const uint32_t pitch = GENERATE(160, 192);
  std::mt19937 random(pitch);
  // Any one bit makes an element count as set.
  const auto flags =
      table<Mask>(static_cast<int>(kRows * pitch), [&](int) { return random() % 2 << random() % (8 * sizeof(Mask)); });
  const auto x = counting<T>(kCount);
  const auto is_set = [&](int i) { return flags[i / kColumns * pitch + i % kColumns] != 0; };
  const SelectWithBytesMaskShapeInfo shape{kRows, kColumns, pitch};
  uint32_t most = 0, least = 0;
  GetSelectMaxMinTmpSize(ge::Shape({kRows, kColumns}), ge::Shape({1}), sizeof(T), ge::Shape({kRows, pitch}),
                         sizeof(Mask), false, most, least);
  for (const uint32_t scratch : {least, most}) {
    CAPTURE(bench.chip().name, pitch, scratch, sizeof(T), sizeof(Mask));
    CHECK(as_doubles(bench.outcome<T>(kCount, scratch, CALL(Select(dst, src, -1, mask, space, shape)), x, flags)) ==
          table<double>(kCount, [&](int i) { return is_set(i) ? -1 : i; }));
    CHECK(as_doubles(bench.outcome<T>(kCount, scratch, CALL(Select(dst, -1, src, mask, space, shape)), x, flags)) ==
          table<double>(kCount, [&](int i) { return is_set(i) ? i : -1; }));
  }
}

TEMPLATE_TEST_CASE("Select takes its first source where the mask is 0, and skips the mask's padding", "", int8_t,
                   uint16_t, uint32_t) {
  SECTION("float16") { check_select<half, TestType>(); }
  SECTION("float32") { check_select<float, TestType>(); }
}

TEMPLATE_TEST_CASE("DropOut keeps what its bytes or bits say, divided by the probability", "", half, float) {
  using T = TestType;
  LibraryBench bench(GENERATE(kA2, k950));
  constexpr uint32_t kRows = 3, kColumns = 160, kCount = kRows * kColumns;
  const uint32_t pitch = GENERATE(20, 32, 160, 192);
  std::mt19937 random(pitch);
  const bool in_bits = pitch < kColumns;
  const auto flags =
      table<uint8_t>(static_cast<int>(kRows * pitch), [&](int) { return random() % (in_bits ? 256 : 2); });
  const auto expected = table<double>(kCount, [&](int i) {
    const uint32_t row = i / kColumns * pitch, column = i % kColumns;
    return (in_bits ? flags[row + column / 8] >> column % 8 & 1 : flags[row + column]) * 4 * i;
  });
  uint32_t most = 0, least = 0;
  GetDropOutMaxMinTmpSize(ge::Shape({kRows, kColumns}), sizeof(T), false, most, least);
  CAPTURE(bench.chip().name, pitch);
  CHECK(as_doubles(bench.outcome<T>(kCount, least, CALL(DropOut(dst, src, mask, space, 0.25, {kRows, kColumns, pitch})),
                                    counting<T>(kCount), flags)) == expected);
}

TEST_CASE("a mask whose rows are too short is refused") {
  expect_finding(k950, "error bounds", "covers 256 elements, but one of the source has 512", [] {
    const LocalTensor<float> x = Ub().filled<float>(1024);
    DropOut(x, x, Ub().filled<uint8_t>(64), 0.5, {2, 512, 32});
  });
}

using Words = std::array<uint32_t, 4>;

Words philox(unsigned __int128 counter, uint32_t key0, uint32_t key1, int rounds) {
  Words c{};
  for (size_t i = 0; i < c.size(); ++i) c[i] = static_cast<uint32_t>(counter >> 32 * i);
  for (int i = 0; i < rounds; ++i, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
    const uint64_t first = uint64_t{0xd2511f53} * c[0], second = uint64_t{0xcd9e8d57} * c[2];
    c = {static_cast<uint32_t>(second >> 32) ^ c[1] ^ key0, static_cast<uint32_t>(second),
         static_cast<uint32_t>(first >> 32) ^ c[3] ^ key1, static_cast<uint32_t>(first)};
  }
  return c;
}

TEST_CASE("PhiloxRandom gives the algorithm's known first numbers") {
  const auto call = [](const auto& dst, const auto&) { PhiloxRandom<10>(dst, {0, 0}, {0, 0, 0, 0}, 4); };
  CHECK(LibraryBench(k950).outcome<uint32_t>(4, 0, call) ==
        std::vector<uint32_t>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
}

TEST_CASE("PhiloxRandom carries through all of its counter, skips between rows, and makes floats below 1") {
  LibraryBench bench(k950);
  const PhiloxCounter counter{~0U - 70, ~0U, ~0U, 5};
  const auto start = (static_cast<unsigned __int128>(6) << 96) - 71;
  const auto number = [&](uint64_t index) { return philox(start + index / 4, 3, 4, 7)[index % 4]; };
  CHECK(bench.outcome<uint32_t>(601, 0, [&](const auto& dst, const auto&) {
    PhiloxRandom(dst, {3, 4}, counter, 601);
  }) == table<uint32_t>(601, number));
  constexpr PhiloxRandomParams kShape{0xffff'fff0, 30, 20};
  CHECK(bench.outcome<float>(600, 0, [&](const auto& dst, const auto&) {
    PhiloxRandom(dst, {3, 4}, counter, kShape);
  }) == table<float>(600, [&](uint64_t i) { return number(i / 20 * kShape.stride + i % 20) % (1 << 23) * 0x1p-23; }));
}

TEST_CASE("PhiloxRandom is refused on the A2") {
  expect_finding(kA2, "error unsupported", "only on the 950",
                 [] { PhiloxRandom(Ub().filled<float>(8), {0, 0}, {0, 0, 0, 0}, 8); });
}

}  // namespace
}  // namespace aivsim::test
