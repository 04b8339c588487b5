// Functions with exact results: integer powers, logic, clamps and choices; and what the library refuses.
#include <cmath>
#include <random>
#include <utility>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

constexpr size_t kCount = 301;

// Small numbers, so that zeros and equal pairs are common.
template <typename T>
std::vector<T> small_numbers(uint32_t seed, int low = -3) {
  std::mt19937 random(seed);
  std::vector<T> values;
  while (values.size() < kCount) values.push_back(static_cast<T>(static_cast<int>(random() % 7) + low));
  return values;
}

// Checks call(dst, a, b) against expected(a[i], b[i]).
template <typename Result, typename T, typename Call, typename Expected>
void check(LibraryBench& bench, const std::vector<T>& a, const std::vector<T>& b, Call call, Expected expected) {
  T *const first = bench.global(a), *const second = bench.global(b);
  using Stored = std::conditional_t<std::is_same_v<Result, bool>, uint8_t, Result>;
  const std::vector<Stored> got = bench.result<Stored>(kCount, [&](Kernel& kernel, const LocalTensor<Stored>& dst) {
    const LocalTensor<T> x = kernel.load(first, kCount), y = kernel.load(second, kCount);
    call(dst.template ReinterpretCast<Result>(), x, y);
  });
  std::vector<Stored> wanted(kCount);
  for (size_t i = 0; i < kCount; ++i) wanted[i] = static_cast<Result>(expected(a[i], b[i]));
  bench.require_clean();
  CHECK(as_doubles(got) == as_doubles(wanted));
}

#define CHECK_CALL(Result, call, expected)                                                           \
  check<Result>(                                                                                     \
      bench, first, second,                                                                          \
      [](const auto& dst, [[maybe_unused]] const auto& a, [[maybe_unused]] const auto& b) { call; }, \
      []([[maybe_unused]] T a, [[maybe_unused]] T b) { return expected; })

template <typename T>
T repeated_product(T base, T exponent) {
  if (std::cmp_less(exponent, 0)) return base == 1 || base + 1 == 0 ? (exponent % 2 != 0 ? base : 1) : 0;
  uint64_t product = 1;
  for (T i = 0; i < exponent; ++i) product *= static_cast<uint64_t>(base);
  return static_cast<T>(product);
}

TEMPLATE_TEST_CASE("Integer powers wrap, and a negative exponent gives 0 unless the base is 1 or -1", "", int8_t,
                   uint16_t, int32_t) {
  using T = TestType;
  const std::vector<T> first = small_numbers<T>(1);
  std::vector<T> second = small_numbers<T>(2, std::is_signed_v<T> ? -3 : 0);
  for (size_t i = 0; i < kCount; i += 2) second[i] = static_cast<T>(i % 128);
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    if (is_a2(bench) && sizeof(T) != 4) continue;
    CHECK_CALL(T, Power(dst, a, b), repeated_product(a, b));
    CHECK_CALL(T, Power(dst, a, 13), repeated_product<T>(a, 13));
    CHECK_CALL(T, Power(dst, a, 1), a);
    CHECK_CALL(T, Power(dst, a, 0), 1);
    CHECK_CALL(T, Power(dst, 3, b, kCount), repeated_product<T>(3, b));
  }
}

TEMPLATE_TEST_CASE("The 950's logic, clamps and choices work on lanes of each width", "", int8_t, bfloat16_t, float,
                   int64_t) {
  using T = TestType;
  const std::vector<T> first = small_numbers<T>(3), second = small_numbers<T>(4);
  LibraryBench bench("950PR");
  CHECK_CALL(bool, LogicalAnd(dst, a, b, kCount), a != 0 && b != 0);
  CHECK_CALL(bool, LogicalOr(dst, a, b, kCount), a != 0 || b != 0);
  CHECK_CALL(bool, LogicalXor(dst, a, b, kCount), (a != 0) != (b != 0));
  CHECK_CALL(bool, LogicalNot(dst, a, kCount), a == 0);
  CHECK_CALL(bool, LogicalAnds(dst, a, 2, kCount), a != 0);
  CHECK_CALL(bool, LogicalOrs(dst, 0, a, kCount), a != 0);
  CHECK_CALL(T, Clamp(dst, a, b, 2, kCount), std::min<T>(std::max(a, b), 2));
  CHECK_CALL(T, Clamp(dst, a, -1, b, kCount), std::min(std::max<T>(a, -1), b));
}

TEMPLATE_TEST_CASE("Where takes tensors and numbers", "", int8_t, half, int64_t) {
  using T = TestType;
  const std::vector<T> values = small_numbers<T>(5);
  const std::vector<uint8_t> conditions = small_numbers<uint8_t>(6, 0);
  LibraryBench bench("950PR");
  T* const data = bench.global(values);
  uint8_t* const flags = bench.global(conditions);
  const std::vector<T> got = bench.result<T>(kCount, [&](Kernel& kernel, const LocalTensor<T>& dst) {
    const LocalTensor<T> a = kernel.load(data, kCount);
    Where(dst, a, -9, kernel.load(flags, kCount).template ReinterpretCast<bool>(), kCount);
  });
  bench.require_clean();
  for (size_t i = 0; i < kCount; ++i) CHECK(static_cast<double>(got[i]) == (conditions[i] != 0 ? +values[i] : -9));
}

TEST_CASE("Bitwise functions are those of C++") {
  using T = int16_t;
  const std::vector<T> first = small_numbers<T>(7), second = small_numbers<T>(8);
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    CHECK_CALL(T, Xor(dst, a, b), a ^ b);
    if (is_a2(bench)) continue;
    CHECK_CALL(T, BitwiseAnd(dst, a, b, kCount), a & b);
    CHECK_CALL(T, BitwiseOr(dst, a, b, kCount), a | b);
    CHECK_CALL(T, BitwiseXor(dst, a, b, kCount), a ^ b);
    CHECK_CALL(T, BitwiseNot(dst, a, kCount), ~a);
  }
}

TEMPLATE_TEST_CASE("Floats are classified, clamped and multiplied", "", half, float) {
  using T = TestType;
  std::vector<T> first = small_numbers<T>(9);
  const std::vector<T> second = small_numbers<T>(10);
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    CHECK_CALL(T, ClampMax(dst, a, 1, kCount), std::min<T>(a, 1));
    CHECK_CALL(T, ClampMin(dst, a, 1, kCount), std::max<T>(a, 1));
    if (sizeof(T) == 2) CHECK_CALL(T, Power(dst, a, 2), a * a);
    CHECK_CALL(float,
               (Duplicate(dst, 5, kCount), PipeBarrier<PIPE_V>(),
                Axpy(dst, a, 3, b.template ReinterpretCast<uint8_t>(), kCount)),
               5 + 3 * a);
    if (!is_a2(bench)) CHECK_CALL(T, Fma(dst, a, b, a, kCount), a * b + a);
  }
  for (size_t i = 0; i < kCount; i += 2) first[i] = first[i] / static_cast<T>(0);
  LibraryBench bench("950PR");
  CHECK_CALL(bool, IsFinite(dst, a, kCount), std::isfinite(static_cast<float>(a)));
  CHECK_CALL(T, IsInf(dst, a, kCount), std::isinf(static_cast<float>(a)) ? 1 : 0);
  CHECK_CALL(bool, IsNan(dst, a, kCount), std::isnan(static_cast<float>(a)));
}

// Erf of kCount elements, with that much scratch space.
void run_erf(LibraryBench& bench, size_t scratch, size_t destination_size = kCount) {
  float* const data = bench.global(small_numbers<float>(11));
  bench.result<float>(destination_size, [&](Kernel& kernel, const LocalTensor<float>& dst) {
    const LocalTensor<float> src = kernel.load(data, kCount);
    Erf(dst, src, kernel.buffer<uint8_t>(scratch), kCount);
  });
}

TEST_CASE("The host's largest size does a call in one chunk, and its smallest in chunks of a repeat") {
  LibraryBench bench("910B1");
  uint32_t most = 0, least = 0;
  GetErfMaxMinTmpSize(ge::Shape({kCount}), sizeof(float), false, most, least);
  const auto chunks = [&](uint32_t scratch) {
    run_erf(bench, scratch);
    const std::vector<events::Executed> work = bench.work(isa::Pipe::v);
    return std::ranges::count_if(work, [](const auto& event) { return std::string_view(event.name) == "exp"; });
  };
  CHECK(chunks(most) == 1);
  CHECK(chunks(most / 2) > 1);
  uint32_t buffers = 0, extra_bytes = 0;
  GetErfTmpBufferFactorSize(sizeof(float), buffers, extra_bytes);
  CHECK(chunks(buffers * kCount * sizeof(float) + extra_bytes) == 1);
  CHECK(std::cmp_less_equal(chunks(least), (kCount + 63) / 64));
  bench.require_clean();
}

TEST_CASE("On the 950 a call is one vector function and needs no scratch space") {
  LibraryBench bench("950PR");
  run_erf(bench, 0);
  bench.require_clean();
  CHECK(bench.work(isa::Pipe::v).size() == 1);
}

TEST_CASE("Too little scratch space is an error that gives both sizes") {
  LibraryBench bench("910B1");
  run_erf(bench, 32);
  CHECK(bench.finding_kinds() == "error bounds");
  CHECK_THAT(bench.finding_text(), Catch::Matchers::Matches("[^]*needs at least [0-9]+ bytes[^]*has 32[^]*"));
}

TEST_CASE("Scratch space that lies on an operand is reported") {
  LibraryBench bench("910B1");
  float* const data = bench.global(small_numbers<float>(12));
  bench.result<float>(kCount, [&](Kernel& kernel, const LocalTensor<float>& dst) {
    const LocalTensor<float> src = kernel.load(data, kCount);
    Erf(dst, src, src.ReinterpretCast<uint8_t>(), kCount);
  });
  CHECK(bench.finding_text().find("temporary space overlaps an operand") != std::string::npos);
}

TEST_CASE("SinCos gives both, for angles of any size, also in place of them") {
  const int source = GENERATE(0, 8, 16);
  const std::vector<float> angles = {0.5F, -3, 1e5F, -1e20F, 3e38F};
  const size_t count = angles.size();
  LibraryBench bench("950PR");
  float* const data = bench.global(angles);
  const std::vector<float> got = bench.result<float>(24, [&](Kernel& kernel, const LocalTensor<float>& dst) {
    Duplicate(dst, 0, 24);
    Copy(dst[source], kernel.load(data, count), count);
    SinCos(dst, dst[8], dst[source], count);
  });
  bench.require_clean();
  for (size_t i = 0; i < count; ++i) {
    CHECK(std::abs(got[i] - std::sin(double{angles[i]})) < 2e-7);
    CHECK(std::abs(got[8 + i] - std::cos(double{angles[i]})) < 2e-7);
  }
}

TEST_CASE("A count beyond the destination is reported at the caller's line") {
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    run_erf(bench, 8192, kCount - 50);
    CHECK(bench.finding_kinds().find("error bounds") != std::string::npos);
    CHECK(bench.finding_text().find("exact_test.cpp") != std::string::npos);
  }
}

TEST_CASE("A function or type that the chip lacks is refused by name") {
  LibraryBench bench("910B1");
  bench.result<float>(8, [](Kernel&, const LocalTensor<float>& x) { Rint(x, x, 8); });
  bench.result<int32_t>(8, [](Kernel&, const LocalTensor<int32_t>& x) { Sin(x, x); });
  CHECK(bench.finding_kinds() == "error unsupported, error unsupported");
  CHECK_THAT(bench.finding_text(), Catch::Matchers::Matches("[^]*Rint[^]*950[^]*Sin[^]*int32[^]*"));
}

}  // namespace
}  // namespace aivsim::test
