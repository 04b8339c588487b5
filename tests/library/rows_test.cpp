// The softmaxes and norms against their definitions in double precision, with the least and the most scratch space.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

using Row = std::vector<double>;

constexpr float kEpsilon = 0.25;

double sum(const Row& row) { return std::accumulate(row.begin(), row.end(), 0.0); }

template <typename Function>
Row mapped(Row row, const Function& function) {
  for (size_t i = 0; i < row.size(); ++i) row[i] = function(row[i], i);
  return row;
}

Row exponentials(const Row& row, double largest) {
  return mapped(row, [&](double x, size_t) { return std::exp(x - largest); });
}

Row softmax(const Row& row) {
  const Row raised = exponentials(row, 0);
  return mapped(raised, [total = sum(raised)](double x, size_t) { return x / total; });
}

double mean(const Row& row) { return sum(row) / static_cast<double>(row.size()); }
double mean_square(const Row& row, double centre) {
  return mean(mapped(row, [&](double x, size_t) { return (x - centre) * (x - centre); }));
}

Row standardised(const Row& row) {
  const double centre = mean(row), deviation = std::sqrt(mean_square(row, centre) + kEpsilon);
  return mapped(row, [&](double x, size_t) { return (x - centre) / deviation; });
}

// Two seeded matrices, and a way to run a call on them.
template <typename T>
class Problem {
 public:
  struct Tensors {
    LocalTensor<T> y, x, other;
    LocalTensor<T> first, second, third;  // a block for each row
    LocalTensor<uint8_t> space;
  };
  static constexpr uint32_t kBlock = 32 / sizeof(T);

  Problem(LibraryBench& bench, uint32_t row_count, uint32_t column_count)
      : rows(row_count), columns(column_count), pitch((columns + kBlock - 1) / kBlock * kBlock), bench_(bench) {
    std::mt19937 random(rows);
    for (uint32_t i = 0; i < 2 * rows * pitch; ++i) {
      data_.push_back(static_cast<T>(i % pitch < columns ? static_cast<double>(random() % 512) / 128 - 2 : 9));
    }
  }

  Row x(uint32_t row) const { return {&data_[row * pitch], &data_[row * pitch] + columns}; }
  Row other(uint32_t row) const { return x(rows + row); }
  ge::Shape host_shape() const { return ge::Shape({rows, pitch}); }
  SoftMaxShapeInfo shape() const { return {rows, pitch, rows, columns}; }

  // `call` returns the tensor whose rows are `step` elements apart and start with expected(row).
  template <typename Call, typename Expected>
  void check(uint32_t scratch, uint32_t step, Call call, Expected expected) {
    T *const data = bench_.global(data_), *const out = bench_.global<T>(size_t{rows} * step);
    bench_.run([&] {
      Kernel kernel;
      const LocalTensor<T> both = kernel.load(data, data_.size());
      const auto blocks = [&] { return kernel.buffer<T>(rows * kBlock); };
      const Tensors tensors{kernel.buffer<T>(rows * pitch), both, both[rows * pitch], blocks(), blocks(), blocks(),
                            kernel.buffer<uint8_t>(scratch)};
      Kernel::store(out, call(tensors), size_t{rows} * step);
    });
    bench_.require_clean();
    double worst = 0;
    for (uint32_t row = 0; row < rows; ++row) {
      const Row wanted = expected(row);
      for (size_t i = 0; i < wanted.size(); ++i) {
        const double error = std::abs(out[row * step + i] - wanted[i]) / std::max(std::abs(wanted[i]), 0.5);
        if (!(error <= worst)) worst = std::isnan(error) ? HUGE_VAL : error;
      }
    }
    CHECK(worst < (sizeof(T) == 2 ? 2e-3 : 2e-5));
  }

  uint32_t rows, columns, pitch;

 private:
  LibraryBench& bench_;
  std::vector<T> data_;
};

template <typename T, typename Check>
void on_each_problem(Check check) {
  for (const char* chip : kChips) {
    LibraryBench bench(chip);
    for (const auto& [rows, columns] : {std::pair{1U, 5U}, {11U, 64U}, {19U, 203U}, {270U, 16U}}) {
      for (const bool cramped : {true, false}) {
        INFO(fmt::format("{} by {} on the {}, cramped: {}", rows, columns, chip, cramped));
        Problem<T> problem(bench, rows, columns);
        check(problem, cramped);
      }
    }
  }
}

// In a call `t` has the tensors, and the last expression is the one to check.
#define CALL(...) [&](const auto& t) { return __VA_ARGS__; }
#define EACH_ROW(...) [&](uint32_t row) { return __VA_ARGS__; }

TEMPLATE_TEST_CASE("The softmaxes follow their definitions and leave out the padding", "", half, float) {
  using T = TestType;
  on_each_problem<T>([](Problem<T>& p, bool cramped) {
    const uint32_t size = (cramped ? GetSoftMaxMinTmpSize : GetSoftMaxMaxTmpSize)(p.host_shape(), sizeof(T), false);
    const auto largest = [&](uint32_t row) { return std::ranges::max(p.x(row)); };
    const auto full = CALL(SoftMax<T>(t.y, t.first, t.second, t.x, t.space, {}, p.shape()));
    p.check(size, p.pitch, CALL(full(t), t.y), EACH_ROW(softmax(p.x(row))));
    p.check(size, p.kBlock, CALL(full(t), t.first), EACH_ROW(Row(p.kBlock, sum(exponentials(p.x(row), largest(row))))));
    p.check(size, p.kBlock, CALL(full(t), t.second), EACH_ROW(Row(p.kBlock, largest(row))));
    p.check(size, p.pitch, CALL(SoftMax<T>(t.x, t.x, {}, p.shape()), t.x), EACH_ROW(softmax(p.x(row))));
    p.check(size, p.pitch,
            CALL(full(t), SimpleSoftMax<T>(t.other, t.first, t.second, t.x, t.space, {}, p.shape()), t.other),
            EACH_ROW(softmax(p.x(row))));
    p.check(size, p.pitch, CALL(LogSoftMax<T>(t.y, t.first, t.second, t.x, t.space, {}, p.shape()), t.y),
            EACH_ROW(mapped(softmax(p.x(row)), [](double x, size_t) { return std::log10(x); })));

    const auto first_largest = static_cast<uint32_t>(isa::to_bits(static_cast<T>(largest(0))));
    p.check(size, p.pitch, CALL(full(t), AdjustSoftMaxRes(t.y, t.second, first_largest, 7, p.shape()), t.y),
            EACH_ROW(largest(row) == largest(0) ? Row(p.columns, 7) : softmax(p.x(row))));

    const auto dot = [&](uint32_t row) {
      return sum(mapped(p.x(row), [other = p.other(row)](double x, size_t i) { return x * other[i]; }));
    };
    const uint32_t gradient_size =
        (cramped ? GetSoftMaxGradMinTmpSize : GetSoftMaxGradMaxTmpSize)(p.host_shape(), sizeof(T), false, false);
    p.check(gradient_size, p.kBlock, CALL(SoftmaxGradFront<T>(t.first, t.other, t.x, t.space, {}, p.shape()), t.first),
            EACH_ROW(Row(p.kBlock, dot(row))));
    p.check(gradient_size, p.pitch, CALL(SoftmaxGrad<T>(t.x, t.other, t.x, t.space, {}, false, p.shape()), t.x),
            EACH_ROW(mapped(p.x(row), [other = p.other(row), total = dot(row)](double x, size_t i) {
              return (other[i] - total) * x;
            })));
  });
}

TEMPLATE_TEST_CASE("A flash softmax over two matrices has the sum and maximum of both", "", half, float) {
  using T = TestType;
  on_each_problem<T>([](Problem<T>& p, bool cramped) {
    const uint32_t size = (cramped ? GetSoftMaxFlashV2MinTmpSize : GetSoftMaxFlashV2MaxTmpSize)(
        p.host_shape(), sizeof(T), sizeof(T), true, false, false);
    const auto both = CALL(
        SoftmaxFlashV2<T, false>(t.y, t.first, t.second, t.x, t.third, t.first, t.second, t.space, {}, p.shape()),
        SoftmaxFlashV2<T, true>(t.y, t.first, t.second, t.other, t.third, t.first, t.second, t.space, {}, p.shape()));
    const auto largest = [&](uint32_t row) {
      return std::max(std::ranges::max(p.x(row)), std::ranges::max(p.other(row)));
    };
    p.check(size, p.pitch, CALL(both(t), t.y), EACH_ROW(exponentials(p.other(row), largest(row))));
    p.check(size, p.kBlock, CALL(both(t), t.first),
            EACH_ROW(Row{sum(exponentials(p.x(row), largest(row))) + sum(exponentials(p.other(row), largest(row)))}));
    p.check(size, p.kBlock, CALL(both(t), t.third), EACH_ROW(Row{std::exp(std::ranges::max(p.x(row)) - largest(row))}));
  });
}

// One piece of the manual's recurrence for SoftmaxFlashV3.
struct ShiftedSoftmax {
  ShiftedSoftmax then(const Row& x, double gain) const {
    Row segment_means(8);
    for (size_t i = 0; i < x.size(); ++i)
      segment_means[i < 512 ? i / 64 : i % 64 / 8] += 8 * x[i] / static_cast<double>(x.size());
    const Row shifted =
        mapped(x, [&](double value, size_t i) { return value - (mean(x) - segment_means[8 * i / x.size()]) * gain; });
    ShiftedSoftmax next{pieces + 1, (mean(x) + centre * pieces) / (pieces + 1)};
    const double now = (mean(x) - next.centre) * gain, before = (centre - next.centre) * gain;
    next.largest = std::max(now + std::ranges::max(shifted), before + largest);
    next.values = exponentials(shifted, next.largest - now);
    next.correction = std::exp(largest - next.largest + before);
    next.total = next.correction * total + sum(next.values);
    return next;
  }

  int pieces = 0;
  double centre = 0, largest = -HUGE_VAL, total = 0, correction = 0;
  Row values{};
};

TEST_CASE("SoftmaxFlashV3 follows the manual's recurrence over two pieces") {
  LibraryBench bench(GENERATE(kA2, k950));
  Problem<float> p(bench, 8, GENERATE(512, 704));
  uint32_t most = 0, least = 0;
  GetSoftMaxFlashV3MaxMinTmpSize(p.host_shape(), 4, 4, most, least, true);
  const SoftMaxParams params{p.rows, p.columns, p.rows, p.columns, 2, 8, 0.9375};
  const auto first = CALL(SoftmaxFlashV3<float, float>(t.y, t.first, t.second, t.third, t.x, t.x, t.first, t.second,
                                                       t.third, t.space, {}, params));
  const auto both = CALL(first(t), SoftmaxFlashV3<float, float, true>(t.y, t.first, t.second, t.third, t.other, t.x,
                                                                      t.first, t.second, t.third, t.space, {}, params));
  const auto after_one = EACH_ROW(ShiftedSoftmax().then(p.x(row), 15));
  const auto after_two = EACH_ROW(after_one(row).then(p.other(row), 15));
  for (const uint32_t size : {least, most}) {
    p.check(size, p.pitch, CALL(first(t), t.y), EACH_ROW(after_one(row).values));
    p.check(size, p.pitch, CALL(both(t), t.y), EACH_ROW(after_two(row).values));
    p.check(size, p.kBlock, CALL(both(t), t.first), EACH_ROW(Row(p.kBlock, after_two(row).centre)));
    p.check(size, p.kBlock, CALL(both(t), t.second), EACH_ROW(Row(p.kBlock, after_two(row).total)));
    p.check(size, p.kBlock, CALL(both(t), t.third), EACH_ROW(Row(p.kBlock, after_two(row).largest)));
    p.check(size, p.kBlock, CALL(both(t), t.x), EACH_ROW(Row(p.kBlock, after_two(row).correction)));
  }
}

// With the second matrix's first row as gamma, and also as beta if `centred`.
template <typename T>
Row normalised(const Problem<T>& p, uint32_t row, bool centred) {
  const Row weights = p.other(0);
  const double centre = centred ? mean(p.x(row)) : 0, deviation = std::sqrt(mean_square(p.x(row), centre) + kEpsilon);
  return mapped(p.x(row),
                [&](double x, size_t i) { return ((x - centre) / deviation + (centred ? 1 : 0)) * weights[i]; });
}

TEMPLATE_TEST_CASE("RmsNorm and LayerNorm follow their definitions", "", half, float) {
  using T = TestType;
  on_each_problem<T>([](Problem<T>& p, bool cramped) {
    uint32_t most = 0, least = 0;
    const ge::Shape shape({1, p.rows, p.pitch}), with_unpadded({1, p.rows, p.pitch, p.columns});
    RmsNormTiling rms;
    GetRmsNormMaxMinTmpSize(shape, sizeof(T), most, least);
    CHECK(GetRmsNormTilingInfo(shape, ge::Shape({1, p.rows, p.columns}), least, sizeof(T), rms));
    p.check(cramped ? least : most, p.pitch, CALL(RmsNorm(t.y, t.x, t.other, t.space, kEpsilon, rms), t.y),
            EACH_ROW(normalised(p, row, false)));

    LayerNormTiling layer;
    GetLayerNormMaxMinTmpSize(with_unpadded, sizeof(T), false, most, least);
    GetLayerNormNDTilingInfo(with_unpadded, least, sizeof(T), false, layer);
    const uint32_t size = cramped ? least : most;
    const auto full = CALL(LayerNorm<T>(t.y, t.first, t.second, t.x, t.other, t.other, t.space, kEpsilon, layer));
    p.check(size, p.pitch, CALL(full(t), t.y), EACH_ROW(normalised(p, row, true)));
    p.check(size, 1, CALL(full(t), t.first), EACH_ROW(Row{mean(p.x(row))}));
    p.check(size, 1, CALL(full(t), t.second), EACH_ROW(Row{mean_square(p.x(row), mean(p.x(row)))}));
  });
}

TEMPLATE_TEST_CASE("DeepNorm is LayerNorm of a weighted sum", "", half, float) {
  using T = TestType;
  on_each_problem<T>([](Problem<T>& p, bool cramped) {
    uint32_t most = 0, least = 0;
    const ge::Shape shape({1, p.rows, p.pitch});
    DeepNormTiling tiling;
    GetDeepNormMaxMinTmpSize(shape, sizeof(T), false, false, most, least);
    CHECK(GetDeepNormTilingInfo(shape, ge::Shape({1, p.rows, p.columns}), least, sizeof(T), false, false, tiling));
    const auto full =
        CALL(DeepNorm<T>(t.y, t.first, t.second, t.x, t.other, t.x, t.other, t.space, 1.5, kEpsilon, tiling));
    const auto mixed =
        EACH_ROW(mapped(p.x(row), [other = p.other(row)](double x, size_t i) { return 1.5 * x + other[i]; }));
    const auto expected = [&](uint32_t row) {
      return mapped(standardised(mixed(row)),
                    [gamma = p.other(0), beta = p.x(0)](double x, size_t i) { return x * gamma[i] + beta[i]; });
    };
    p.check(cramped ? least : most, p.pitch, CALL(full(t), t.y), expected);
    p.check(least, 1, CALL(full(t), t.first), EACH_ROW(Row{mean(mixed(row))}));
    p.check(least, 1, CALL(full(t), t.second), EACH_ROW(Row{mean_square(mixed(row), mean(mixed(row)))}));
  });
}

TEMPLATE_TEST_CASE("LayerNorm's gradients are its derivatives", "", half, float) {
  using T = TestType;
  on_each_problem<T>([](Problem<T>& p, bool cramped) {
    const ge::Shape shape({1, p.rows, p.pitch, p.columns});
    uint32_t most = 0, least = 0;
    LayerNormTiling forward;
    LayerNormGradTiling tiling;
    GetLayerNormNDTilingInfo(shape, 0, sizeof(T), false, forward);
    GetLayerNormGradMaxMinTmpSize(shape, sizeof(T), false, most, least);
    GetLayerNormGradNDTilingInfo(shape, least, sizeof(T), false, tiling);
    // The second matrix is the slopes, and its first row is gamma too. The normalised source replaces the source.
    const auto full =
        CALL(LayerNorm<T>(t.y, t.first, t.second, t.x, t.other, t.other, kEpsilon, forward),
             LayerNormGrad<T>(t.y, t.x, t.other, t.x, t.second, t.first, t.other, t.space, kEpsilon, tiling));
    const auto derivatives = [&](uint32_t row) {
      constexpr double kStep = 1e-5;
      const Row x = p.x(row),
                weights =
                    mapped(p.other(row), [gamma = p.other(0)](double slope, size_t i) { return slope * gamma[i]; });
      const auto loss = [&](size_t moved, double step) {
        Row near = x;
        near[moved] += step;
        near = standardised(near);
        return std::inner_product(near.begin(), near.end(), weights.begin(), 0.0);
      };
      return mapped(x, [&](double, size_t i) { return (loss(i, kStep) - loss(i, -kStep)) / (2 * kStep); });
    };
    p.check(cramped ? least : most, p.pitch, CALL(full(t), t.y), derivatives);
    p.check(least, p.pitch, CALL(full(t), t.x), EACH_ROW(standardised(p.x(row))));

    Row of_gamma(p.columns), of_beta(p.columns);
    for (uint32_t row = 0; row < p.rows; ++row) {
      const Row x = p.x(row), slopes = p.other(row);
      for (size_t i = 0; i < p.columns; ++i) of_gamma[i] += x[i] * slopes[i], of_beta[i] += slopes[i];
    }
    GetLayerNormGradBetaMaxMinTmpSize(shape, sizeof(T), false, most, least);
    const auto sums = CALL(LayerNormGradBeta<T>(t.x, t.other, t.x, t.other, t.space, tiling));
    p.check(cramped ? least : most, p.pitch, CALL(sums(t), t.x), EACH_ROW(row == 0 ? of_gamma : Row()));
    p.check(cramped ? least : most, p.pitch, CALL(sums(t), t.other), EACH_ROW(row == 0 ? of_beta : Row()));
  });
}

constexpr LayerNormConfig kWithVariance{.isOutputRstd = false};

TEST_CASE("Normalize, given LayerNorm's mean and variance, agrees with it") {
  on_each_problem<float>([](Problem<float>& p, bool cramped) {
    uint32_t most = 0, least = 0;
    GetNormalizeMaxMinTmpSize(p.host_shape(), 4, 4, false, true, false, most, least);
    const uint32_t size = cramped ? least : most;
    const LayerNormPara shape{p.rows, p.columns, p.pitch};
    const auto both = CALL(LayerNorm<float, float, false, kWithVariance>(t.y, t.first, t.second, t.x, t.other, t.other,
                                                                         kEpsilon, t.space, shape, {}),
                           Normalize(t.x, t.third, t.first, t.second, t.x, t.other, t.other, t.space, kEpsilon, shape));
    const auto inverse = EACH_ROW(Row{1 / std::sqrt(mean_square(p.x(row), mean(p.x(row))) + kEpsilon)});
    p.check(size, p.pitch, CALL(both(t), t.x), EACH_ROW(normalised(p, row, true)));
    p.check(size, 1, CALL(both(t), t.third), inverse);
    p.check(size, 1,
            CALL(LayerNorm<float, float>(t.y, t.first, t.second, t.x, t.other, t.other, kEpsilon, shape, {}), t.second),
            inverse);
  });
}

}  // namespace
}  // namespace aivsim::test
