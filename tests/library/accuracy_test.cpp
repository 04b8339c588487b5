// The elementwise functions of floats against double precision, and the manual's table of their errors.
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numbers>
#include <random>
#include <sstream>

#include "tests/library/harness.h"

namespace aivsim::test {
namespace {

constexpr double kInfinity = HUGE_VAL;
constexpr size_t kTile = 8192, kFloatSamples = 4 * kTile - 37, kScratch = 40000;

template <typename T>
using Call = void (*)(const LocalTensor<T>& y, const LocalTensor<T>& a, const LocalTensor<T>& b,
                      const LocalTensor<uint8_t>& space, uint32_t n);
using Reference = double (*)(double a, double b);

struct Case {
  const char* name;
  Call<half> on_half;
  Call<float> on_float;
  Reference reference;
  double limit;  // ULPs of float32; float16 is allowed kHalfLimit
  // The table's range of arguments. Null: all.
  const char* range = nullptr;
  bool (*in_range)(double a, double b) = nullptr;
  bool on_a2 = true;
};
constexpr double kHalfLimit = 2;

// The arguments are those of a vendor's call, in which T is the element type.
#define CALL(...)                                                                                            \
  []<typename T>(const LocalTensor<T>& y, const LocalTensor<T>& a, [[maybe_unused]] const LocalTensor<T>& b, \
                 [[maybe_unused]] const LocalTensor<uint8_t>& space, uint32_t n) { __VA_ARGS__; }
#define BOTH(...) CALL(__VA_ARGS__), CALL(__VA_ARGS__)
#define OF(...) []([[maybe_unused]] double a, [[maybe_unused]] double b) { return __VA_ARGS__; }
#define UNARY(Name, ...) #Name, BOTH(Name(y, a, space, n)), OF(__VA_ARGS__)
#define BINARY(Name, ...) #Name, BOTH(Name(y, a, b, space, n)), OF(__VA_ARGS__)
#define MODERATE_ANGLE "abs(x) ≤ 65504", OF(!(std::abs(a) > 65504) || std::isinf(a))
#define ABOVE(low) "x ≥ " #low, OF(!(a < (low)))

constexpr SinConfig kWholeSine{SinAlgo::RADIAN_REDUCTION};
constexpr CosConfig kWholeCosine{CosAlgo::RADIAN_REDUCTION};
constexpr PowerConfig kDoubleFloat{PowerAlgo::DOUBLE_FLOAT_TECH};
constexpr FmodConfig kIterated{FmodAlgo::ITERATION_COMPENSATION};

double gated(double x, double by) { return x / (1 + std::exp(-by)); }
double gelu(double x) { return gated(x, std::sqrt(8 / std::numbers::pi) * (x + 0.044715 * x * x * x)); }

const Case kCases[] = {
    {UNARY(Floor, std::floor(a)), 0},
    {UNARY(Ceil, std::ceil(a)), 0},
    {UNARY(Trunc, std::trunc(a)), 0},
    {UNARY(Round, std::nearbyint(a)), 0},
    {UNARY(Rint, std::nearbyint(a)), 0, nullptr, nullptr, false},
    {UNARY(Frac, a - std::trunc(a)), 0},
    {BINARY(Fmod, std::fmod(a, b)), 0, "abs(x / y) < 2^48", OF(!(std::abs(a / b) >= 0x1p48) || b == 0)},
    {"Fmod, ITERATION_COMPENSATION", BOTH(Fmod<T, false, kIterated>(y, a, b, n)), OF(std::fmod(a, b)), 0, nullptr,
     nullptr, false},
    {"Exp, 0 terms", BOTH(Exp<T, 0>(y, a, space, n)), OF(std::exp(a)), 1},
    {"Exp, 12 terms", BOTH(Exp<T, 12>(y, a, space, n)), OF(std::exp(a)), 4, ABOVE(-87)},
    {"Log", BOTH(Log(y, a, n)), OF(std::log(a)), 1},
    {UNARY(Log2, std::log2(a)), 2},
    {"Log10", BOTH(Log10(y, a, n)), OF(std::log10(a)), 2},
    {BINARY(Power, std::pow(a, b)), 200},
    {"Power, DOUBLE_FLOAT_TECH", BOTH(Power<T, false, kDoubleFloat>(y, a, b, space, n)), OF(std::pow(a, b)), 4},
    {UNARY(Sin, std::sin(a)), 4, MODERATE_ANGLE},
    {UNARY(Cos, std::cos(a)), 4, MODERATE_ANGLE},
    {"Sin, RADIAN_REDUCTION", BOTH(Sin<T, false, kWholeSine>(y, a, n)), OF(std::sin(a)), 4, nullptr, nullptr, false},
    {"Cos, RADIAN_REDUCTION", BOTH(Cos<T, false, kWholeCosine>(y, a, n)), OF(std::cos(a)), 4, nullptr, nullptr, false},
    {UNARY(Tan, std::tan(a)), 5, MODERATE_ANGLE},
    {UNARY(Asin, std::asin(a)), 4},
    {UNARY(Acos, std::acos(a)), 4},
    {UNARY(Atan, std::atan(a)), 4},
    {BINARY(Hypot, std::hypot(a, b)), 4, nullptr, nullptr, false},
    {UNARY(Sinh, std::sinh(a)), 4},
    {UNARY(Cosh, std::cosh(a)), 4},
    {UNARY(Tanh, std::tanh(a)), 4},
    {UNARY(Asinh, std::asinh(a)), 4},
    {UNARY(Acosh, std::acosh(a)), 4},
    {UNARY(Atanh, std::atanh(a)), 4},
    {UNARY(Erf, std::erf(a)), 4},
    {UNARY(Erfc, std::erfc(a)), 6},
    {UNARY(Sigmoid, gated(1, a)), 4, ABOVE(-88)},
    {"Silu", BOTH(Silu(y, a, n)), OF(gated(a, a)), 4, ABOVE(-88)},
    {"Swish, beta 0.5", BOTH(Swish(y, a, n, 0.5)), OF(gated(a, a / 2)), 4, ABOVE(-176)},
    {UNARY(Gelu, gelu(a)), 24, ABOVE(-3)},
    {UNARY(FasterGelu, gated(a, 1.702 * a)), 24, ABOVE(-3)},
    {"SwiGLU, beta 2", BOTH(SwiGLU(y, b, a, 2, space, n)), OF(gated(a, 2 * a) * b), 5, "x ≥ -44, abs(x) > 1e-30",
     OF(!(a < -44) && std::abs(a) > 1e-30)},
    {"GeGLU", BOTH(GeGLU(y, b, a, space, n)), OF(gelu(a) * b), 24, "x ≥ -3, abs(x) > 1e-30",
     OF(!(a < -3) && std::abs(a) > 1e-30)},
    {"ReGlu", BOTH(ReGlu(y, b, a, space, n)), OF((a <= 0 ? 0 : a) * b), 1},
};

constexpr double kEdges[] = {0,        1,    0.5,  2,    3,     4,    2.5,      1 - 0x1p-24,    1 + 0x1p-23,
                             0x1p-149, 89.4, 88.7, 4096, 65504, 1e30, 0x1p-126, 0x1.fffffep127, kInfinity,
                             NAN};

template <typename T>
struct Samples {
  std::vector<T> a, b;

  void add(double first, double second) {
    a.push_back(static_cast<T>(first));
    b.push_back(static_cast<T>(second));
  }
};

// Every pair of edge values, then every float16 or seeded float32 of all magnitudes.
template <typename T>
Samples<T> make_samples() {
  Samples<T> samples;
  for (const double a : kEdges) {
    for (const double b : kEdges) {
      for (const int signs : {0, 1, 2, 3}) samples.add((signs & 1) != 0 ? -a : a, (signs & 2) != 0 ? -b : b);
    }
  }
  std::mt19937 random(7);
  const auto uniform = [&] { return static_cast<double>(random()) * 0x1p-31 - 1; };
  const auto any_float = [&] { return isa::from_bits<float>(random()); };
  const auto scaled = [&](int most) {
    const double fraction = uniform();
    return std::ldexp(fraction, static_cast<int>(random() % most));
  };
  const auto second = [&](size_t i) {
    return i % 3 == 0 ? any_float() : i % 3 == 1 ? scaled(8) : std::round(scaled(6));
  };
  if constexpr (std::is_same_v<T, half>) {
    for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) samples.add(half::from_encoding(bits), second(bits));
  } else {
    while (samples.a.size() < kFloatSamples) {
      const double draws[] = {any_float(), scaled(3), scaled(8), scaled(17),
                              std::round(scaled(16)) * std::numbers::pi / 2};
      for (const double a : draws) samples.add(a, second(samples.a.size()));
    }
  }
  return samples;
}

template <typename T>
std::vector<T> run_case(LibraryBench& bench, Call<T> call, const Samples<T>& samples, size_t count, size_t scratch) {
  T *const a = bench.global(samples.a), *const b = bench.global(samples.b), *const out = bench.global<T>(count);
  bench.stop_recording();
  for (size_t done = 0; done < count; done += kTile) {
    bench.run([&, n = std::min(kTile, count - done)] {
      Kernel kernel;
      const LocalTensor<T> y = kernel.buffer<T>(n), first = kernel.load(a + done, n), second = kernel.load(b + done, n);
      call(y, first, second, kernel.buffer<uint8_t>(scratch), n);
      Kernel::store(out + done, y, n);
    });
  }
  bench.require_clean();
  return {out, out + count};
}

template <typename T>
struct Format {
  static constexpr bool kHalf = std::is_same_v<T, half>;
  static constexpr double kSmallestNormal = kHalf ? 0x1p-14 : 0x1p-126, kOverflow = kHalf ? 0x1p16 : 0x1p128;

  static bool is_subnormal(double x) { return x != 0 && std::abs(x) < kSmallestNormal; }
  static double error(double got, double exact) {
    if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) == std::isnan(exact) ? 0 : kInfinity;
    const double wanted = std::clamp(exact, -kOverflow, kOverflow);
    const int exponent = std::ilogb(std::clamp(std::abs(wanted), kSmallestNormal, kOverflow / 2));
    return std::ldexp(std::abs(std::clamp(got, -kOverflow, kOverflow) - wanted), (kHalf ? 10 : 23) - exponent);
  }
};

// The worst error on each chip, as the table has it.
template <typename T>
std::string measure(const Case& function, Call<T> call, const Samples<T>& samples, double limit) {
  const std::vector<double> a = as_doubles(samples.a), b = as_doubles(samples.b);
  std::vector<double> exact(a.size());
  std::ranges::transform(a, b, exact.begin(), function.reference);
  std::string cells;
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    if (is_a2(bench) && !function.on_a2) {
      cells += " - |";
      continue;
    }
    const std::vector<double> got = as_doubles(run_case(bench, call, samples, a.size(), kScratch));
    // Only these use the 950's flushing instructions on float16.
    const std::string_view name = function.name;
    const bool flushes =
        !is_a2(bench) && (!Format<T>::kHalf || name == "Log" || name == "Log10" || name == "Exp, 0 terms");
    double worst = 0;
    size_t where = 0;
    for (size_t i = 0; i < a.size(); ++i) {
      const double error = Format<T>::error(got[i], exact[i]);
      if (error <= worst || (function.in_range != nullptr && !function.in_range(a[i], b[i]))) continue;
      if (flushes && std::ranges::any_of(std::array{a[i], b[i], exact[i] / 2, exact[i]}, Format<T>::is_subnormal))
        continue;
      worst = error;
      where = i;
    }
    INFO(fmt::format("{} of {} bytes on the {}: ({}, {}) gives {}, not {}", function.name, sizeof(T), chip, a[where],
                     b[where], got[where], exact[where]));
    CHECK(worst <= limit);
    cells += fmt::format(" {:.1f} |", worst);
  }
  return cells;
}

TEST_CASE("Each function is as accurate as the manual says, on every float16 and on edge and seeded float32") {
  std::ostringstream manual;
  manual << std::ifstream("docs/ascendc-library.md").rdbuf();
  const Samples<half> halves = make_samples<half>();
  const Samples<float> floats = make_samples<float>();
  for (const Case& function : kCases) {
    const std::string half_cells = measure(function, function.on_half, halves, function.limit > 0 ? kHalfLimit : 0);
    const std::string float_cells = measure(function, function.on_float, floats, function.limit);
    const std::string row = fmt::format("| {} | {} |{}{}", function.name,
                                        function.range != nullptr ? function.range : "all", half_cells, float_cells);
    INFO("the table should have the row\n" << row);
    const bool listed = manual.str().find(row) != std::string::npos;
    CHECK(listed);
  }
}

template <typename T>
void check_independent_of_scratch(Call<T> call, const Samples<T>& samples) {
  constexpr size_t kCount = 333, kLittle = 672;
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    const std::vector<double> roomy = as_doubles(run_case(bench, call, samples, kCount, kScratch));
    const auto is_same = [&](const std::vector<T>& other) {
      return std::ranges::equal(roomy, as_doubles(other), {}, isa::to_bits<double>, isa::to_bits<double>);
    };
    CHECK(is_same(run_case(bench, call, samples, kCount, kLittle)));
    T *const a = bench.global(samples.a), *const b = bench.global(samples.b);
    CHECK(is_same(bench.result<T>(kCount, [&](Kernel& kernel, const LocalTensor<T>& x) {
      Adds(x, kernel.load(a, kCount), 0, kCount);
      PipeBarrier<PIPE_V>();
      call(x, x, kernel.load(b, kCount), kernel.buffer<uint8_t>(2 * kLittle), kCount);
    })));
    bench.require_clean();
  }
}

TEST_CASE("Results are the same with little scratch space, and in place") {
  std::mt19937 random(11);
  Samples<half> halves;
  Samples<float> floats;
  for (int i = 0; i < 400; ++i) {
    const double a = static_cast<double>(random() % 4000) / 1000 - 1, b = static_cast<double>(random() % 4000) / 1000;
    halves.add(a, b);
    floats.add(a, b);
  }
  for (const Case& function : kCases) {
    if (!function.on_a2) continue;
    INFO(function.name);
    check_independent_of_scratch(function.on_half, halves);
    check_independent_of_scratch(function.on_float, floats);
  }
}

TEST_CASE("Zeros keep their sign, and what is exact at 0 or 1 is exact") {
  Samples<float> samples;
  for (const double a : {0.0, -0.0, 1.0}) samples.add(a, 3);
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    for (const Case& function : kCases) {
      if (is_a2(bench) && !function.on_a2) continue;
      const std::vector<float> got = run_case(bench, function.on_float, samples, samples.a.size(), kScratch);
      for (size_t i = 0; i < got.size(); ++i) {
        const double exact = function.reference(samples.a[i], samples.b[i]);
        if (exact != 0 && std::abs(exact) != 1) continue;
        INFO(function.name << " of " << samples.a[i] << " on the " << chip);
        CHECK(got[i] == exact);
        // The A2's rounding instruction loses the sign.
        if (!is_a2(bench) || function.limit > 0) CHECK(std::signbit(got[i]) == std::signbit(exact));
      }
    }
  }
}

}  // namespace
}  // namespace aivsim::test
