// The vector calls: their levels, their values and their quirks.
#include <algorithm>
#include <cmath>
#include <random>

#include "tests/ascendc/harness.h"

namespace aivsim::test {
namespace {

using Floats = std::vector<float>;
using Tensor = const LocalTensor<float>&;

// What `call` makes of `count` elements of -1, given as many of 0, 1, 2...
template <typename T = float>
std::vector<T> result_of(const std::string& chip, int count,
                         std::type_identity_t<isa::Callback<const LocalTensor<T>&, const LocalTensor<T>&, Ub&>> call) {
  StrictBench bench(chip);
  std::vector<T> result;
  bench.run_clean([&] {
    Ub ub;
    const LocalTensor<T> dst = ub.filled<T>(count, -1);
    call(dst, ub.holding(counting<T>(count)), ub);
    result = contents(dst);
  });
  return result;
}

TEST_CASE("each arithmetic call computes what its name says") {
  const std::string chip = GENERATE(kA2, k950);
  const auto check = [&](float expected, isa::Callback<Tensor, Tensor, Tensor> call) {
    const float got = result_of(
        chip, 8, [&](Tensor dst, Tensor /*src*/, Ub& ub) { call(dst, ub.filled(8, -3.0F), ub.filled(8, 4.0F)); })[0];
    CAPTURE(got, expected);
    CHECK(std::abs(got - expected) <= 5e-3 * std::abs(expected));  // the A2's reciprocals are estimates
  };
  check(1, [](Tensor d, Tensor a, Tensor b) { Add(d, a, b, 8); });
  check(-7, [](Tensor d, Tensor a, Tensor b) { d = a - b; });
  check(-12, [](Tensor d, Tensor a, Tensor b) { Mul(d, a, b, 8); });
  check(-0.75, [](Tensor d, Tensor a, Tensor b) { Div(d, a, b, 8); });
  check(4, [](Tensor d, Tensor a, Tensor b) { Max(d, a, b, 8); });
  check(-3, [](Tensor d, Tensor a, Tensor b) { Min(d, a, b, 8); });
  check(0, [](Tensor d, Tensor a, Tensor b) { SubRelu(d, a, b, 8); });
  check(-13, [](Tensor d, Tensor a, Tensor b) { MulAddDst(d, a, b, 8); });
  check(7, [](Tensor d, Tensor a, Tensor b) { FusedMulAdd(d, a, b, 8); });
  check(-7, [](Tensor d, Tensor a, Tensor) { Axpy(d, a, 2, 8); });
  check(-1.5, [](Tensor d, Tensor a, Tensor) { LeakyRelu(d, a, 0.5, 8); });
  check(-2, [](Tensor d, Tensor a, Tensor) { Adds(d, a, 1, 8); });
  check(3, [](Tensor d, Tensor a, Tensor) { Abs(d, a, 8); });
  check(std::exp(4.0F), [](Tensor d, Tensor, Tensor b) { Exp(d, b, 8); });
  check(std::log(4.0F), [](Tensor d, Tensor, Tensor b) { Ln(d, b, 8); });
  check(2, [](Tensor d, Tensor, Tensor b) { Sqrt(d, b, 8); });
  check(0.5, [](Tensor d, Tensor, Tensor b) { Rsqrt(d, b, 8); });
  check(0.25, [](Tensor d, Tensor, Tensor b) { Reciprocal(d, b, 8); });
}

TEST_CASE("masks, repeats and strides choose the lanes that the manual's formula gives") {
  const std::string chip = GENERATE(kA2, k950);
  std::mt19937_64 random(11);
  for (int round = 0; round < 10; ++round) {
    const uint64_t lanes = 1 + random() % 64, repeats = 1 + random() % 3;
    uint64_t bits[] = {round % 2 == 0 ? random() : FULL_MASK >> (64 - lanes)};
    const BinaryRepeatParams p(1 + random() % 2, random() % 3, 1, 16, random() % 10, random() % 10);
    Floats expected(512, -1);
    for (uint64_t r = 0; r < repeats; ++r) {
      for (int i = 0; i < 64; ++i) {
        const auto at = [&](int64_t block, int64_t repeat) { return 8 * (r * repeat + i / 8 * block) + i % 8; };
        if ((bits[0] >> i & 1) == 0) continue;
        expected[at(p.dstBlkStride, p.dstRepStride)] = at(p.src0BlkStride, p.src0RepStride) + at(1, p.src1RepStride);
      }
    }
    REQUIRE(result_of(chip, 512, [&](Tensor dst, Tensor src, Ub&) {
              round % 2 == 0 ? Add(dst, src, src, bits, repeats, p) : Add(dst, src, src, lanes, repeats, p);
            }) == expected);
  }
}

TEST_CASE("a call without its own mask obeys the counter; on the A2 a count overwrites the mask state") {
  const std::string chip = GENERATE(kA2, k950);
  CHECK(result_of(chip, 128, [](Tensor dst, Tensor src, Ub&) {
          SetMaskCount();
          SetVectorMask<float, MaskMode::COUNTER>(70);
          Muls<float, false>(dst, src, 2, MASK_PLACEHOLDER, 1, {});
          InitSocState();
        }) == table<float>(128, [](int i) { return i < 70 ? 2 * i : -1; }));
  CHECK(result_of(chip, 64, [](Tensor dst, Tensor src, Ub&) {
          SetVectorMask<float>(3);
          Abs(src, src, 8);
          Duplicate<float, false>(dst, 5, MASK_PLACEHOLDER, 1, 1, 8);
          ResetMask();
        }) == table<float>(64, [&](int i) { return i < 3 || chip == kA2 ? 5 : -1; }));
}

TEST_CASE("repeats and strides that wrap are reported with the value given and the value used") {
  const auto fill = [](int64_t repeats, const UnaryRepeatParams& params) {
    const LocalTensor<half> tensor(TPosition::VECCALC, 0, 128 * 255);
    Duplicate(tensor, 0, 128, repeats, 1, params.dstRepStride);
  };
  expect_finding(kA2, "error truncation", "repeatTime is 300, but its 8-bit field keeps 44", [&] { fill(300, {}); });
  expect_finding(k950, "error truncation", "dstRepStride is 264, but its 8-bit field keeps 8",
                 [&] { fill(2, {1, 1, 264, 8}); });
  expect_finding(kA2, "warning truncation", "the mask is 128 lanes, but a repeat of this type has 64",
                 [] { Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 128), 0, 128, 1, 1, 8); });
}

TEST_CASE("the A2's And counts 16-bit lanes even in 32-bit tensors") {
  const std::string chip = GENERATE(kA2, k950);
  CHECK(result_of<int32_t>(chip, 8, [](auto dst, auto src, Ub&) { And(dst, src, src, 8); }) ==
        table<int32_t>(8, [&](int i) { return i < 4 || chip == k950 ? i : -1; }));
}

TEST_CASE("the 950 takes the scalar first, or from a tensor; the A2 does neither") {
  static constexpr BinaryConfig kScalarFirst{0};
  CHECK(result_of(k950, 80, [](Tensor dst, Tensor src, Ub&) { Subs(dst, 10, src, 80); }) ==
        table<float>(80, [](int i) { return 10 - i; }));
  CHECK(result_of(k950, 80, [](Tensor dst, Tensor src, Ub&) {
          Subs<BinaryDefaultType, true, kScalarFirst>(dst, src[3], src, 80);
        }) == table<float>(80, [](int i) { return 3 - i; }));
  expect_finding(kA2, "error unsupported", "only on the 950", [] {
    const LocalTensor<float> tensor = Ub().filled<float>(8);
    Adds(tensor, tensor, tensor[1], 8);
  });
}

TEST_CASE("a kernel for the 950 may take the scratch area, and still reduce and spread an element in place") {
  const int count = GENERATE(50, 200, 1000);
  CHECK(result_of(k950, count, [&](Tensor dst, Tensor src, Ub&) {
          const LocalTensor<float> high(TPosition::VECCALC, GetRuntimeUBSize(), 2048);
          ReduceMax(dst, src, high, count);
          Duplicate(dst, dst, count);
          ReduceSum(high, src, high[8], count);
          Adds(dst, dst, high[0], count);
        }) == Floats(count, count - 1 + count * (count - 1) / 2.0));
  expect_finding(k950, "error bounds", "buffer ends at byte 32", [] {
    Ub ub;
    const LocalTensor<float> small = ub.filled<float>(8);
    Sign(small, ub.filled<float>(16), 16);
  });
}

TEST_CASE("Cast rounds as its mode says, saturates integers, and refuses a mode that the pair lacks") {
  const std::string chip = GENERATE(kA2, k950);
  const auto cast = [&](RoundMode mode) {
    return result_of<int16_t>(
        chip, 5, [&](auto dst, auto, Ub& ub) { Cast(dst, ub.holding<float>({2.5, -2.5, 3.5, 1e9, NAN}), mode, 5); });
  };
  CHECK(cast(RoundMode::CAST_RINT) == std::vector<int16_t>{2, -2, 4, 32767, 0});
  CHECK(cast(RoundMode::CAST_ROUND) == std::vector<int16_t>{3, -3, 4, 32767, 0});
  CHECK(cast(RoundMode::CAST_FLOOR) == std::vector<int16_t>{2, -3, 3, 32767, 0});
  CHECK(cast(RoundMode::CAST_CEIL) == std::vector<int16_t>{3, -2, 4, 32767, 0});
  CHECK(cast(RoundMode::CAST_TRUNC) == std::vector<int16_t>{2, -2, 3, 32767, 0});
  expect_finding(chip, "error unsupported", "from float32 to bfloat16 with CAST_NONE",
                 [] { Cast(Ub().filled<bfloat16_t>(8), Ub().filled<float>(8), RoundMode::CAST_NONE, 8); });
}

TEST_CASE("a count keeps the narrow side of a Cast contiguous, and int32 to half takes the scale") {
  CHECK(result_of(GENERATE(kA2, k950), 200, [](Tensor dst, Tensor, Ub& ub) {
          const LocalTensor<half> halves = ub.filled<half>(200);
          SetDeqScale(half(0.5));
          Cast(halves, ub.holding(counting<int32_t>(200)), RoundMode::CAST_NONE, 200);
          PipeBarrier<PIPE_V>();
          Cast(dst, halves, RoundMode::CAST_NONE, 200);
        }) == table<float>(200, [](int i) { return i / 2.0; }));
}

TEST_CASE("a compare and a select pick between two tensors, or a tensor and a scalar, over many repeats") {
  const std::string chip = GENERATE(kA2, k950);
  constexpr int kCount = 64 * 255;  // more than the A2 compares in one instruction
  const bool with_scalar = GENERATE(false, true);
  CHECK((result_of(chip, kCount, [&](Tensor dst, Tensor src, Ub& ub) {
           const LocalTensor<uint8_t> bits = ub.filled<uint8_t>(kCount / 8);
           CompareScalar(bits, src, 16200, CMPMODE::GE, kCount);
           PipeBarrier<PIPE_V>();
           if (with_scalar) Select(dst, bits, src, -1, SELMODE::VSEL_TENSOR_SCALAR_MODE, kCount);
           if (!with_scalar) Select(dst, bits, src, dst, SELMODE::VSEL_TENSOR_TENSOR_MODE, kCount);
         }) == table<float>(kCount, [](int i) { return i >= 16200 ? i : -1; })));
}

TEST_CASE("Select's first mode uses the first repeat's bits for every repeat") {
  CHECK(result_of(GENERATE(kA2, k950), 128, [](Tensor dst, Tensor src, Ub& ub) {
          Select(dst, ub.holding<uint64_t>({0x3, 0xff}), src, dst, SELMODE::VSEL_CMPMASK_SPR, 128);
        }) == table<float>(128, [](int i) { return i % 64 < 2 ? i : -1; }));
}

TEST_CASE("the A2 leaves a compare's tail out and says so; the 950 compares it") {
  StrictBench bench(GENERATE(kA2, k950));
  const bool a2 = bench.chip().generation == isa::Generation::a2;
  std::vector<uint8_t> bits;
  bench.run([&] {
    Ub ub;
    const LocalTensor<uint8_t> dst = ub.filled<uint8_t>(9);
    Compares(dst, ub.filled<float>(72), 0, CMPMODE::EQ, 72);
    bits = contents(dst);
  });
  CHECK(bits == table<uint8_t>(9, [&](int i) { return i < 8 || !a2 ? 0xff : 0; }));
  CHECK(bench.finding_kinds() == (a2 ? "error truncation" : ""));
}

TEST_CASE("the A2 compares int32 only for equality") {
  expect_finding(kA2, "error unsupported", "only for equality", [] {
    Ub ub;
    Compares(ub.filled<uint8_t>(8), ub.filled<int32_t>(64), 0, CMPMODE::LT, 64);
  });
}

TEST_CASE("whole-tensor reductions find the sum, the extremes and their first index, for any count") {
  const std::string chip = GENERATE(kA2, k950);
  const int count = GENERATE(1, 63, 64, 65, 200, 64 * 32, 64 * 33 + 1, 20000);
  std::mt19937 random(count);
  const Floats values = table<float>(count, [&](int) { return static_cast<int>(random() % 1001) - 500; });
  const Floats got = result_of(chip, 8, [&](Tensor dst, Tensor, Ub& ub) {
    const LocalTensor<float> src = ub.holding(values), temporary = ub.filled<float>(700);
    ReduceMax(dst, src, temporary, count, true);
    PipeBarrier<PIPE_ALL>();
    ReduceMin(dst[2], src, temporary, count);
    PipeBarrier<PIPE_ALL>();
    ReduceSum(dst[4], src, temporary, count);
    dst.SetValue(5, GetReduceRepeatSumSpr<float>());
  });
  const auto largest = std::ranges::max_element(values);
  float sum = 0;
  for (const float value : values) sum += value;
  CHECK(got == Floats{*largest, isa::from_bits<float>(largest - values.begin()), std::ranges::min(values), -1, sum, sum,
                      -1, -1});
}

TEST_CASE("reductions with a mask take more than 255 repeats, and the index counts the elements between them") {
  const Floats got = result_of(GENERATE(kA2, k950), 4800, [](Tensor dst, Tensor src, Ub& ub) {
    const LocalTensor<float> temporary = ub.filled<float>(700);
    ReduceMax(dst, src, temporary, 3, 300, 2, true);
    PipeBarrier<PIPE_ALL>();
    ReduceSum(dst[2], src, temporary, 1, 300, 2);
  });
  CHECK(got[0] == 299 * 16 + 2);
  CHECK(isa::to_bits(got[1]) == 299 * 16 + 2);
  CHECK(got[2] == 16 * 299 * 150);
}

TEST_CASE("the order of a sum is the chip's") {
  // Three repeats, whose sums are 2^24, 1 and 1; the ones are in the same lane.
  const auto sum = [](const std::string& chip) {
    return result_of(chip, 1, [](Tensor dst, Tensor, Ub& ub) {
      const LocalTensor<float> src =
          ub.holding(table<float>(192, [](int i) { return i == 1 ? 1 << 24 : static_cast<int>(i == 64 || i == 128); }));
      ReduceSum(dst, src, src, 192);
    })[0];
  };
  CHECK(sum(kA2) == 1 << 24);
  CHECK(sum(k950) == (1 << 24) + 2);
}

TEST_CASE("repeats, blocks and pairs are reduced to where their strides say, under the old names too") {
  const std::string chip = GENERATE(kA2, k950);
  const auto start = [&](int count, isa::Callback<Tensor, Tensor> call) {
    const Floats all = result_of(chip, 128, [&](Tensor dst, Tensor src, Ub&) { call(dst, src), ResetMask(); });
    return Floats(all.begin(), all.begin() + count);
  };
  CHECK(start(4, [](Tensor d, Tensor s) { ReduceRepeat<ReduceType::SUM>(d, s, 3, 2, 2, 1, 8); }) ==
        Floats{3, -1, 195, -1});
  CHECK(start(2, [](Tensor d, Tensor s) { WholeReduceMax(d, s, 5, 1, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE); }) ==
        Floats{isa::from_bits<float>(4), 4});
  CHECK(start(3, [](Tensor d, Tensor s) { BlockReduceSum(d, s, 1, 16, 1, 1, 8); }) ==
        Floats{28, 92, chip == kA2 ? -1.0F : 0.0F});
  CHECK(start(3, [](Tensor d, Tensor s) { ReducePairElem<ReduceType::SUM>(d, s, 64, 1, 1, 1, 8); }) == Floats{1, 5, 9});
}

TEST_CASE("CreateVecIndex counts up, for any count and under a mask") {
  const std::string chip = GENERATE(kA2, k950);
  for (const int count : {1, 8, 21, 64, 150}) {
    CHECK(result_of<int32_t>(chip, 160, [&](auto dst, auto, Ub&) { CreateVecIndex(dst, -5, count), ResetMask(); }) ==
          table<int32_t>(160, [&](int i) { return i < count ? i - 5 : -1; }));
  }
  uint64_t bits[] = {0x201};
  CHECK(result_of(chip, 128, [&](Tensor dst, Tensor, Ub&) { CreateVecIndex(dst, 0.5, bits, 2, 1, 8), ResetMask(); }) ==
        table<float>(128, [](int i) { return i % 64 == 0 || i % 64 == 9 ? i + 0.5 : -1; }));
}

TEST_CASE("Gather, Scatter, Gatherb and Brcb move what their offsets say") {
  const std::string chip = GENERATE(kA2, k950);
  const auto backwards = table<uint32_t>(150, [](int i) { return 4 * (149 - i); });
  CHECK(result_of(chip, 152, [&](Tensor dst, Tensor src, Ub& ub) {
          Gather(dst, src, ub.holding(backwards), 8, 150);
        }) == table<float>(152, [](int i) { return i < 150 ? 151 - i : -1; }));
  CHECK(result_of(k950, 152, [&](Tensor dst, Tensor src, Ub& ub) {
          Scatter(dst, src, ub.holding(backwards), 8, 150);
        }) == table<float>(152, [](int i) { return i >= 2 ? 151 - i : -1; }));
  CHECK(result_of(chip, 64, [](Tensor dst, Tensor src, Ub& ub) {
          Gatherb(dst, src, ub.holding(table<uint32_t>(8, [](int i) { return 32 * (7 - i); })), 1, {});
        }) == table<float>(64, [](int i) { return i ^ 56; }));
  CHECK(result_of(chip, 128, [](Tensor dst, Tensor src, Ub&) { Brcb(dst, src, 2, {2, 1}); }) ==
        table<float>(128, [](int i) { return i / 16 + 8 * (i / 8 % 2); }));
}

TEST_CASE("GatherMask packs the lanes of a built-in pattern or of a tensor of bits") {
  const std::string chip = GENERATE(kA2, k950);
  uint64_t kept = 0;
  CHECK(result_of(chip, 128, [&](Tensor dst, Tensor src, Ub&) {
          GatherMask(dst, src, 5, false, 0, {1, 2, 8, 0}, kept);
        }) == table<float>(128, [](int i) { return i < 32 ? 4 * i + 2 : -1; }));
  CHECK(kept == 32);
  CHECK(result_of(chip, 8, [&](Tensor dst, Tensor src, Ub& ub) {
          GatherMask(dst, src, ub.holding<uint32_t>({0b11001010}), true, 7, {1, 1, 8, 8}, kept);
        }) == Floats{1, 3, 6, -1, -1, -1, -1, -1});
  CHECK(kept == 3);
}

TEST_CASE("Copy takes the counter as the length of each repeat") {
  CHECK(result_of(GENERATE(kA2, k950), 320, [](Tensor dst, Tensor src, Ub&) {
          SetMaskCount();
          SetVectorMask<float, MaskMode::COUNTER>(80);
          Copy<float, false>(dst, src, MASK_PLACEHOLDER, 2, {1, 2, 10, 1});
          InitSocState();
        }) == table<float>(320, [](int i) { return i < 160 ? i % 80 / 8 * 16 + i / 80 * 8 + i % 8 : -1; }));
}

TEST_CASE("a transpose with one repeat adds its strides before it starts") {
  const std::string chip = GENERATE(kA2, k950);
  CHECK(result_of<int16_t>(chip, 256, [](auto dst, auto src, Ub&) { Transpose(dst, src); }) ==
        table<int16_t>(256, [](int i) { return i % 16 * 16 + i / 16; }));
  const auto shifted = result_of<int16_t>(chip, 272, [](auto dst, auto src, Ub&) {
    LocalTensor<int16_t> to[16], from[16];
    for (int row = 0; row < 16; ++row) {
      to[row] = dst[16 * row];
      from[row] = src[16 * row];
    }
    TransDataTo5HD(to, from, {false, false, 1, 0, 1});
  });
  CHECK(shifted == table<int16_t>(272, [](int i) { return i < 256 ? 16 + i % 16 * 16 + i / 16 : -1; }));
}

TEST_CASE("Interleave weaves two tensors and DeInterleave undoes it, for any even count") {
  const int count = GENERATE(2, 10, 64, 134, 256);
  Floats first, second;
  CHECK(result_of(k950, count, [&](Tensor dst, Tensor src, Ub& ub) {
          const LocalTensor<float> sevens = ub.filled(count, 7.0F), low = ub.filled<float>(count),
                                   high = ub.filled<float>(count);
          Interleave(low, high, src, sevens, count);
          first = contents(low), second = contents(high);
          DeInterleave(dst, sevens, low, high, count);
        }) == counting<float>(count));
  first.insert(first.end(), second.begin(), second.end());
  CHECK(first == table<float>(2 * count, [](int i) { return i % 2 == 0 ? i / 2 : 7; }));
}

TEST_CASE("the A2's Sign is ten instructions and six barriers for each chunk that fits its temporary space") {
  StrictBench bench(kA2);
  bench.run_clean([] {
    Ub ub;
    Sign(ub.filled<float>(192), ub.filled<float>(192), ub.filled<uint8_t>(768), 130);
  });
  const auto executed = bench.executed(isa::Pipe::v);
  CHECK(bench.work(isa::Pipe::v).size() == 3 * 10);
  CHECK(std::ranges::count(executed, events::Activity::barrier, &events::Executed::activity) == 3 * 6);
}

TEST_CASE("the A2's Sign refuses a temporary space that holds no chunk") {
  expect_finding(kA2, "error bounds", "has 352 bytes, and float32 needs at least 384", [] {
    Ub ub;
    Sign(ub.filled<float>(64), ub.filled<float>(64), ub.filled<uint8_t>(352));
  });
}

}  // namespace
}  // namespace aivsim::test
