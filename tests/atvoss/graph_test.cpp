#include <algorithm>
#include <cstring>
#include <random>

#include "atvoss/elewise/elewise_sch.h"
#include "atvoss/elewise/elewise_sch_16b.h"
#include "atvoss/elewise/elewise_sch_with_scalar.h"
#include "tests/support/bench.h"

using namespace aivsim;
using namespace Ops::Base;
using aivsim::test::Bench;

namespace {

template <typename T>
using First = Bind<Vec::CopyIn<T>, Placeholder::In0<T>>;
template <typename T>
using Second = Bind<Vec::CopyIn<T>, Placeholder::In1<T>>;
template <typename T, typename Source>
using Result = Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Source>;

template <typename T>
struct SumInFloat {
  using A = Bind<Vec::Cast<float, T, 0>, First<T>>;
  using B = Bind<Vec::Cast<float, T, 0>, Second<T>>;
  using Sum = Bind<Vec::Cast<T, float, 1>, Bind<Vec::Add<float>, A, B>>;
  template <MemLevel Level>
  using Dag = DAGSch<Elems<Result<T, Sum>>, void, MemOptCfg<Level>>;
};
using HalfSum = SumInFloat<half>::Dag<MemLevel::LEVEL_2>;
using FloatSum = SumInFloat<float>::Dag<MemLevel::LEVEL_2>;

// |(a + b)(a - b)| and max(a, b) + |a|. Five values are alive at the multiplication, three of them temporaries.
struct TwoResults {
  using A = First<int32_t>;
  using B = Second<int32_t>;
  using Product = Bind<Vec::Mul<int32_t>, Bind<Vec::Add<int32_t>, A, B>, Bind<Vec::Sub<int32_t>, A, B>>;
  using Sum = Bind<Vec::Add<int32_t>, Bind<Vec::Max<int32_t>, A, B>, Bind<Vec::Abs<int32_t>, A>>;
  using Outputs = Elems<Result<int32_t, Bind<Vec::Abs<int32_t>, Product>>,
                        Bind<Vec::CopyOut<int32_t>, Placeholder::Out1<int32_t>, Sum>>;
  template <MemLevel Level>
  using Dag = DAGSch<Outputs, void, MemOptCfg<Level>>;
};

// x < limit ? 1 - x : scale * x, where the limit is a one-element tensor plus a variable.
struct Scalars {
  using One = MAKE_CONST(float, 1);
  using X = First<float>;
  using Base = Bind<Vec::CopyIn<float>, Placeholder::In1<float, Placeholder::ScalarAttr<1>>>;
  using Limit = Bind<Vec::Adds<float>, Base, Bind<Vec::Cast<float, int16_t, 0>, Placeholder::Var<int16_t, 0>>>;
  using Below = Bind<Vec::Compare<uint8_t, float, 0>, X, Limit>;
  using Chosen = Bind<Vec::Select<uint8_t, float, 2>, Below, Bind<Vec::Subs<float>, One, X>,
                      Bind<Vec::Muls<float>, Placeholder::Var<float, 1>, X>>;
  using Dag = DAGSch<Elems<Result<float, Chosen>>>;
};

struct SignBits {
  using Zero = MAKE_CONST(float, 0);
  using Negative = Bind<Vec::Compare<uint8_t, float, 0>, First<float>, Zero>;
  using Dag = DAGSch<Elems<Bind<Vec::CopyOut<uint8_t>, Placeholder::Out0<uint1_t>, Negative>>>;
};

template <typename Dag>
std::vector<int> buffers_in_order() {
  std::vector<int> buffers;
  for (const atvoss::Node& node : Dag::kPlan.nodes) buffers.push_back(node.buffer);
  return buffers;
}

template <typename T>
std::vector<T> small_integers(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % 201) - 100);
  return values;
}

template <typename Dag, typename... T>
void run_graph(Bench& bench, const EleBaseTilingData& tiling, T*... tensors) {
  const auto kernel = [&] {
    TPipe pipe;
    ElementwiseSch<0, Dag> schedule(&tiling, &pipe);
    schedule.Init(tensors...);
    schedule.Process();
  };
  bench.run(kernel, tiling.blockNum);
  INFO(bench.finding_text());
  CHECK(bench.findings().empty());
}

template <typename Dag>
events::Cycle check_two_results(Bench& bench) {
  constexpr int64_t kCount = 9001;
  const auto a = small_integers<int32_t>(kCount, 1), b = small_integers<int32_t>(kCount, 2);
  auto *products = bench.global<int32_t>(kCount), *sums = bench.global<int32_t>(kCount);
  run_graph<Dag>(bench, atvoss::complete({kCount, 2, 832}), bench.global(a), bench.global(b), products, sums);
  int64_t wrong = 0;
  for (int64_t i = 0; i < kCount; ++i) {
    wrong += products[i] != std::abs(a[i] * a[i] - b[i] * b[i]) || sums[i] != std::max(a[i], b[i]) + std::abs(a[i]);
  }
  CHECK(wrong == 0);
  return bench.cycles();
}

}  // namespace

TEST_CASE("nodes run depth first, and each takes the buffer of its kind that has been free the longest") {
  CHECK(HalfSum::BufferNum == 2 * 2 + 2 * 1 + 3);
  CHECK(buffers_in_order<HalfSum>() == std::vector{0, 3, 1, 4, 5, 2, 2});
  CHECK(HalfSum::MaxDtypeBytes == 4);
  CHECK(HalfSum::MinDtypeBytes == 2);

  using Shared = SumInFloat<half>::Dag<MemLevel::LEVEL_1>;
  CHECK(Shared::BufferNum == 2 * 2 + 2 * 1 + 1);
  CHECK(buffers_in_order<Shared>() == std::vector{0, 3, 1, 0, 1, 2, 2});
}

TEST_CASE("casts between equal types and repeated nodes drop out of a graph") {
  CHECK(FloatSum::FunList::Size == 4);
  CHECK(TwoResults::Dag<MemLevel::LEVEL_2>::FunList::Size == 11);
}

TEST_CASE("a graph takes the highest level that needs at most ten buffers") {
  CHECK(SumInFloat<half>::Dag<MemLevel::LEVEL_0>::BufLevel == MemLevel::LEVEL_2);
  CHECK(TwoResults::Dag<MemLevel::LEVEL_2>::BufferNum == 2 * 2 + 2 * 2 + 3);
  CHECK(TwoResults::Dag<MemLevel::LEVEL_1>::BufferNum == 2 * 2 + 2 * 2 + (5 - 2));
  CHECK(TwoResults::Dag<MemLevel::LEVEL_0>::BufLevel == MemLevel::LEVEL_0);
  CHECK(TwoResults::Dag<MemLevel::LEVEL_0>::BufferNum == 5 + 2 + 1);
}

TEST_CASE("a graph with two inputs and two outputs is right and free of races at every level") {
  Bench bench("950PR", {}, {.auto_sync = false});
  check_two_results<TwoResults::Dag<MemLevel::LEVEL_0>>(bench);
  check_two_results<TwoResults::Dag<MemLevel::LEVEL_1>>(bench);
  const events::Cycle doubled = check_two_results<TwoResults::Dag<MemLevel::LEVEL_2>>(bench);
  CHECK(check_two_results<atvoss::SingleBuffered<TwoResults::Dag<MemLevel::LEVEL_2>>>(bench) > doubled);
}

TEST_CASE("constants, variables and one-element tensors reach nodes as scalars") {
  constexpr int64_t kCount = 1500;
  Bench bench("950PR");
  const auto x = small_integers<float>(kCount, 3);
  float *input = bench.global(x), *base = bench.global(std::vector<float>{30}), *y = bench.global<float>(kCount);
  const int16_t offset = -10;
  const float scale = 0.25F;
  EleBaseTilingData24B tiling{kCount, 2, 512, {}};
  std::memcpy(tiling.scalarData, &offset, sizeof offset);
  std::memcpy(tiling.scalarData + sizeof offset, &scale, sizeof scale);
  const bool with_tiling = GENERATE(true, false);
  const auto kernel = [&] {
    const auto process = [&](auto& schedule) {
      schedule.Init(input, base, y);
      schedule.Process();
    };
    if (with_tiling) {
      ElementwiseSchWithScalar<EleBaseTilingData24B, 0, Scalars::Dag> schedule(&tiling);
      return process(schedule);
    }
    const EleBaseTilingData16B split{kCount, 2, 512};
    ElementwiseSch16B<0, Scalars::Dag> schedule(&split);
    schedule.SetVar<int16_t, 0>(offset);
    schedule.SetVar<float, 1>(scale);
    process(schedule);
  };
  bench.run(kernel, 2);
  INFO(bench.finding_text());
  CHECK(bench.findings().empty());
  std::vector<float> want(kCount);
  std::transform(x.begin(), x.end(), want.begin(), [](float value) { return value < 20 ? 1 - value : value / 4; });
  CHECK(std::vector(y, y + kCount) == want);
}

TEST_CASE("a tensor of packed bits has an eighth of the bytes") {
  constexpr int64_t kCount = 2008;
  Bench bench("950PR");
  const auto x = small_integers<float>(kCount, 4);
  auto* bits = bench.global<uint8_t>(kCount / 8);
  run_graph<SignBits::Dag>(bench, atvoss::complete({kCount, 2, 256}), bench.global(x), bits);
  std::vector<uint8_t> want(kCount / 8);
  for (int64_t i = 0; i < kCount; ++i) want[i / 8] |= (x[i] < 0 ? 1 : 0) << (i % 8);
  CHECK(std::vector(bits, bits + kCount / 8) == want);
}

TEST_CASE("the host's tiling covers every element once, in tiles that fit") {
  const Bench bench("950PR");
  std::mt19937 random(6);
  std::vector<int64_t> counts{1, 2048, 2049};
  for (int i = 0; i < 100; ++i) counts.push_back(1 + random() % (2 << i % 25));
  for (const int64_t count : counts) {
    const EleBaseTilingData t = atvoss::host_tiling<HalfSum>(count);
    CHECK((t.ubLoopOfFormerBlock - 1) * t.ubFormer + t.ubTailOfFormerBlock == t.blockFormer);
    CHECK((t.blockNum - 1) * t.blockFormer + (t.ubLoopOfTailBlock - 1) * t.ubFormer + t.ubTailOfTailBlock == count);
    CHECK((t.ubTailOfTailBlock > 0 && t.ubTailOfTailBlock <= t.ubFormer));
    CHECK(t.blockFormer % 512 == 0);
    CHECK(t.coreNum == std::min<int64_t>(bench.chip().cores, (count + 2047) / 2048));
    CHECK(t.ubFormer == static_cast<int32_t>(bench.chip().ub.bytes / (9 * 4) / 128 * 128));
  }
}

TEST_CASE("a requested tiling runs like the host's, and a tiling of zeros is refused") {
  constexpr int64_t kCount = 70'001;
  const auto cycles = [](auto make_tiling) {
    Bench bench("950PR");
    const auto x = small_integers<half>(kCount, 5);
    half* y = bench.global<half>(kCount);
    run_graph<HalfSum>(bench, make_tiling(), bench.global(x), bench.global(x), y);
    CHECK(std::equal(x.begin(), x.end(), y, [](float in, float out) { return out == 2 * in; }));
    return bench.cycles();
  };
  const auto requested = [] {
    EleBaseTilingData tiling{};
    tiling.blockNum = atvoss::request_tiling(&tiling, kCount, sizeof(half));
    return tiling;
  };
  CHECK(cycles([] { return atvoss::host_tiling<HalfSum>(kCount); }) == cycles(requested));

  Bench bench("950PR");
  CHECK_THROWS_AS(atvoss::host_tiling<HalfSum>(0), std::invalid_argument);
  bench.run([] {
    const EleBaseTilingData16B zeros{};
    const ElementwiseSch16B<0, HalfSum> schedule(&zeros);
  });
  CHECK(bench.finding_kinds() == "error trap");
}

TEST_CASE("the instructions of built-in nodes carry the line of Process") {
  Bench bench("950PR");
  float* data = bench.global<float>(64);
  uint32_t line = 0;
  bench.run([&] {
    const EleBaseTilingData16B tiling{64, 1, 64};
    ElementwiseSch16B<0, FloatSum> schedule(&tiling);
    schedule.Init(data, data, data);
    schedule.Process(), line = __LINE__;
  });
  for (const isa::Pipe pipe : {isa::Pipe::mte2, isa::Pipe::v, isa::Pipe::mte3}) {
    const events::Executed work = bench.work(pipe).at(0);
    CHECK(work.origin.line == line);
    CHECK(std::string(work.origin.file) == __FILE__);
  }
}
