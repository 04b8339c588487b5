#include <algorithm>
#include <cmath>

#include "atvoss/elewise/elewise_sch_16b.h"
#include "tests/support/bench.h"

using namespace Ops::Base;
using aivsim::test::Bench;

namespace {

template <typename T>
struct Leaves {
  using A = Bind<Vec::CopyIn<T>, Placeholder::In0<T>>;
  using B = Bind<Vec::CopyIn<T>, Placeholder::In1<T>>;
  using Three = MAKE_CONST(T, 3);
};
using A = Leaves<float>::A;
using B = Leaves<float>::B;
using Three = Leaves<float>::Three;

// How many results of a node are further from rule(a, b) than a few roundings.
template <typename Node, typename T = float>
int wrong(Bench& bench, double (*rule)(double a, double b)) {
  using Dag = DAGSch<Elems<Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Node>>>;
  constexpr int kCount = 100;
  T *a = bench.global<T>(kCount), *b = bench.global<T>(kCount), *y = bench.global<T>(kCount);
  for (int i = 0; i < kCount; ++i) {
    a[i] = static_cast<T>(0.0625 * i - 1.96875);
    b[i] = static_cast<T>(0.25 * (2 + i % 7));
  }
  bench.run([&] {
    const EleBaseTilingData16B tiling{kCount, 1, 256};
    ElementwiseSch16B<0, Dag> schedule(&tiling);
    if constexpr (Dag::InputSize == 2) {
      schedule.Init(a, b, y);
    } else {
      schedule.Init(Dag::kInputs == 1 ? a : b, y);
    }
    schedule.Process();
  });
  int count = 0;
  for (int i = 0; i < kCount; ++i) count += !(std::abs(y[i] - rule(a[i], b[i])) <= 1e-6 * (1 + std::abs(y[i])));
  return count;
}

}  // namespace

// `a` and `b` in the rule are elements of the two inputs.
#define CHECK_NODE(rule, ...)                                                                               \
  {                                                                                                         \
    using Node = Bind<__VA_ARGS__>;                                                                         \
    const auto exact = []([[maybe_unused]] double a, [[maybe_unused]] double b) -> double { return rule; }; \
    INFO(#__VA_ARGS__);                                                                                     \
    CHECK(wrong<Node, Node::Fun::ResultType>(bench, exact) == 0);                                           \
  }

TEST_CASE("each built-in node computes its function, with its operands in the order of the Bind") {
  Bench bench("950PR");
  CHECK_NODE(a, Vec::Copy<float>, A)
  CHECK_NODE(std::floor(a), Vec::Truncate<float, 2>, A)
  CHECK_NODE(std::max(a, 0.0), Vec::Relu<float>, A)
  CHECK_NODE(std::exp(a), Vec::Exp<float>, A)
  CHECK_NODE(std::log(b), Vec::Log<float>, B)
  CHECK_NODE(std::sqrt(b), Vec::Sqrt0ULP<float, float>, B)
  CHECK_NODE(1 / a, Vec::Reciprocal<float>, A)
  CHECK_NODE(std::sin(a), Vec::Sin<float>, A)
  CHECK_NODE(std::cos(a), Vec::Cos<float>, A)
  CHECK_NODE(std::atan(a), Vec::AtanPolyApprox<float>, A)
  CHECK_NODE(std::erf(a), Vec::Erf<float>, A)
  CHECK_NODE(std::erfc(a), Vec::Erfc<float>, A)
  CHECK_NODE(std::min(a, b), Vec::Min<float>, A, B)
  CHECK_NODE(a / b, Vec::DivHighPrecision<float>, A, B)
  CHECK_NODE(std::fmod(a, b), Vec::Fmod<float>, A, B)
  CHECK_NODE(std::fmod(a, b), Vec::FmodHighPrecision<float>, A, B)
  CHECK_NODE(std::pow(b, a), Vec::Power<float>, B, A)
  CHECK_NODE(std::pow(3, a), Vec::Power<float>, Three, A)
  CHECK_NODE(a - 3, Vec::Subs<float>, A, Three)
  CHECK_NODE(3 / a, Vec::Divs<float>, Three, A)
  CHECK_NODE(std::max(a, 3.0), Vec::Maxs<float>, Three, A)
  CHECK_NODE(std::min(a, 3.0), Vec::Mins<float>, A, Three)
  CHECK_NODE((a < 0 ? 3 * a : a), Vec::LeakyRelu<float>, A, Three)
  CHECK_NODE((a + b * 3), Vec::Axpy<float>, Three, A, B)
  CHECK_NODE((a + b * 3), Vec::FusedMulAdd<float>, A, B, Bind<Vec::Duplicate<float>, Three>)
  CHECK_NODE((a > b ? 3 : b), Vec::Select<uint8_t, float, 1>, Bind<Vec::Compare<uint8_t, float, 1>, A, B>, Three, B)
  using Integers = Leaves<int16_t>;
  CHECK_NODE((static_cast<int>(a) & 3), Vec::Ands<int16_t>, Integers::A, Integers::Three)
  CHECK_NODE((static_cast<int>(a) | 3), Vec::Ors<int16_t>, Integers::Three, Integers::A)
  INFO(bench.finding_text());
  CHECK(bench.findings().empty());
}
