#include <algorithm>
#include <cmath>

#include "tests/reg/harness.h"

using namespace aivsim;
using namespace aivsim::test;
using namespace AscendC::Reg;
using AscendC::CMPMODE;
using AscendC::RoundMode;

namespace {

using Words = std::vector<uint64_t>;
using Int32 = RegTensor<int32_t>;
using Uint32 = RegTensor<uint32_t>;
using Float = RegTensor<float>;
using Pair = RegTensor<int64_t, RegTraitNumTwo>;

constexpr uint64_t kAll32 = 0x1111111111111111;

// The mask in which bit k is rule(k).
template <typename Rule>
Words mask_of(Rule rule) {
  Words words(4);
  for (size_t bit = 0; bit < 256; ++bit) words[bit / 64] |= uint64_t{static_cast<bool>(rule(bit))} << (bit % 64);
  return words;
}

bool bit_of(const Words& words, size_t bit) { return (words[bit / 64] >> (bit % 64) & 1) != 0; }

// Applies combine(result, a, b, c) to the input's first three masks.
template <typename Combine>
Words combined(Registers& registers, const Words& input, Combine combine) {
  return registers.mask(input, [&](uint64_t* in) {
    MaskReg result, sources[3];
    for (MaskReg& source : sources) LoadAlign<uint64_t, PostLiteral::POST_MODE_UPDATE>(source, in, 32);
    combine(result, sources[0], sources[1], sources[2]);
    return result;
  });
}

template <RegLayout Layout>
constexpr CastTrait kCast{Layout, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};

}  // namespace

TEST_CASE_METHOD(Registers, "a lane's mask bit is that of its first byte") {
  const Words none(1);
  CHECK(mask(none, [](auto*) { return CreateMask<float>(); }) == Words(4, kAll32));
  CHECK(mask(none, [](auto*) { return CreateMask<half, MaskPattern::VL3>(); }) == Words{0b010101, 0, 0, 0});
  CHECK(mask(none, [](auto*) { return CreateMask<int8_t, MaskPattern::Q>(); }) == Words{~uint64_t{0}, 0, 0, 0});
  CHECK(mask(none, [](auto*) { return CreateMask<half, MaskPattern::M3>(); }) ==
        mask_of([](size_t k) { return k % 6 == 0; }));
  CHECK(mask(none, [](auto*) { return CreateMask<float, MaskPattern::ALLF>(); }) == Words(4, 0));
  CHECK(mask(none, [](auto*) { return first_lanes<int64_t>(9); }) == Words{0x0101010101010101, 1, 0, 0});
}

TEST_CASE_METHOD(Registers, "MoveMask repeats each bit of the classic mask over its lane") {
  const Words classic = random_bits<uint64_t>(11);
  const auto move = [&](auto*) {
    issue(isa::StateWrite{isa::StateRegister::mask, classic[0], classic[1]}, {});
    return MoveMask<half>();
  };
  CHECK(mask(Words(1), move) == mask_of([&](size_t k) { return bit_of(classic, k / 2); }));
}

TEST_CASE_METHOD(Registers, "an unaligned store of a mask writes one bit for each lane") {
  const auto store = [](auto*, float* out) {
    UnalignReg stores;
    StoreUnAlign(out, first_lanes<float>(40), stores);
    StoreUnAlign(out, CreateMask<float, MaskPattern::M4>(), stores);
    StoreUnAlignPost(out, stores, 0);
  };
  CHECK(run<uint64_t>(Words(1), 3, [&](auto* in, uint64_t* out) { store(in, reinterpret_cast<float*>(out)); }) ==
        Words{(uint64_t{1} << 40) - 1, kAll32, untouched<uint64_t>()});
}

TEST_CASE_METHOD(Registers, "UpdateMask counts down by a register's lanes and stops at zero") {
  uint32_t remaining = 80, after_one = 0;
  CHECK(mask(Words(1), [&](auto*) {
          UpdateMask<int64_t, RegTraitNumTwo>(remaining);
          after_one = remaining;
          return UpdateMask<int64_t, RegTraitNumTwo>(remaining);
        }) == Words{kAll32, 0, 0, 0});
  CHECK(after_one == 16);
  CHECK(remaining == 0);
}

TEST_CASE_METHOD(Registers, "mask operations work on all 256 bits") {
  const Words input = random_bits<uint64_t>(GENERATE(1, 2));
  const auto bit = [&](size_t k) { return bit_of(input, k); };
  using M = MaskReg&;
  CHECK(combined(*this, input, [](M d, M a, M b, M c) { Xor(d, a, b, c); }) ==
        mask_of([&](size_t k) { return bit(k) != bit(256 + k) && bit(512 + k); }));
  CHECK(combined(*this, input, [](M d, M a, M b, M) { MaskNot(d, a, b); }) ==
        mask_of([&](size_t k) { return !bit(k) && bit(256 + k); }));
  CHECK(combined(*this, input, [](M d, M a, M b, M c) { Select(d, a, b, c); }) ==
        mask_of([&](size_t k) { return bit(bit(512 + k) ? k : 256 + k); }));
  CHECK(combined(*this, input, [](M d, M a, M, M) { Pack<HighLowPart::HIGHEST>(d, a); }) ==
        mask_of([&](size_t k) { return k >= 128 && bit(2 * (k - 128)); }));
  CHECK(combined(*this, input, [](M d, M a, M, M) { UnPack<HighLowPart::HIGHEST>(d, a); }) ==
        mask_of([&](size_t k) { return k % 2 == 0 && bit(128 + k / 2); }));
  CHECK(combined(*this, input, [](M d, M a, M b, M c) { Interleave<half>(c, d, a, b); }) ==
        mask_of([&](size_t k) { return bit(k / 2 % 2 * 256 + 128 + k / 4 * 2 + k % 2); }));
  CHECK(combined(*this, input, [](M d, M a, M b, M c) { DeInterleave<float>(d, c, a, b); }) ==
        mask_of([&](size_t k) { return bit(k / 4 * 8 + k % 4); }));
  CHECK(mask(input, [](uint64_t* in) {
          MaskReg result;
          LoadAlign<uint64_t, MaskDist::DIST_DS>(result, in);
          return result;
        }) == mask_of([&](size_t k) { return bit(2 * k); }));
  CHECK(mask(input, [](uint64_t* in) {
          Uint32 source;
          MaskReg result;
          LoadAlign(source, reinterpret_cast<uint32_t*>(in));
          MaskGenWithRegTensor<uint32_t, 5>(result, source);
          return result;
        }) == mask_of([&](size_t k) { return bit(5 * 64 + k / 4); }));
}

TEST_CASE_METHOD(Registers, "disabled lanes become zero, or keep their value when merging") {
  const auto input = counting<int32_t>();
  const auto sums = [](int32_t others) {
    return table<int32_t>(64, [=](int i) { return i < 10 ? 2 * i + 64 : others; });
  };
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32& b) { Add(d, a, b, first_lanes<int32_t>(10)); }) == sums(0));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32& b) {
          Add<int32_t, MaskMergeMode::MERGING>(d, a, b, first_lanes<int32_t>(10));
        }) == sums(untouched<int32_t>()));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32& b) {
          Duplicate(d, b, CreateMask<int32_t>());
          MulAddDst(d, a, a, first_lanes<int32_t>(10));
        }) == table<int32_t>(64, [](int i) { return i < 10 ? 64 + i * i : 0; }));
}

TEST_CASE_METHOD(Registers, "a comparison sets only enabled lanes, and Select follows it") {
  const auto input = random_bits<int16_t>(3);
  using R = RegTensor<int16_t>;
  CHECK(lanes<int16_t>(input, [](R& d, R& a, R& b) {
          MaskReg greater;
          Compare<int16_t, CMPMODE::GT>(greater, a, b, first_lanes<int16_t>(100));
          Select(d, a, b, greater);
        }) == table<int16_t>(128, [&](size_t i) {
          return i < 100 ? std::max(input[i], input[128 + i]) : input[128 + i];
        }));
}

TEST_CASE_METHOD(Registers, "64-bit arithmetic is the same in one register and in a pair") {
  const auto input = random_bits<int64_t>(6);
  const auto kernel = []<typename R>(int64_t* in, int64_t* out) {
    R a, b;
    MaskReg negative;
    uint32_t remaining = 50;
    for (int at = 0; at < 64; at += 32 * R::REG_NUM) {
      const MaskReg mask = UpdateMask<int64_t, R::trait>(remaining);
      LoadAlign(a, in + at);
      LoadAlign(b, in + 64 + at);
      Compares<int64_t, CMPMODE::LT>(negative, a, 0, mask);
      Add(b, a, b, mask);
      Select(a, b, a, negative);
      StoreAlign(out + at, a, mask);
    }
  };
  const auto want = table<int64_t>(64, [&](size_t i) -> uint64_t {
    return i >= 50 ? untouched<uint64_t>() : input[i] + (input[i] < 0 ? static_cast<uint64_t>(input[64 + i]) : 0);
  });
  CHECK(run<int64_t>(input, 64, [&](auto... areas) { kernel.operator()<RegTensor<int64_t>>(areas...); }) == want);
  CHECK(run<int64_t>(input, 64, [&](auto... areas) { kernel.operator()<Pair>(areas...); }) == want);
}

TEST_CASE_METHOD(Registers, "carries chain 32-bit subtractions into a 64-bit one, and Mull keeps the high word") {
  const auto input = random_bits<uint64_t>(7);
  CHECK(run<uint64_t>(input, 64, [](uint64_t* in, uint64_t* out) {
          RegTensor<uint64_t, RegTraitNumTwo> a, b;
          MaskReg carry, all = CreateMask<uint32_t>();
          LoadAlign(a, in);
          LoadAlign(b, in + 64);
          Sub(carry, (Uint32&)a.reg[0], (Uint32&)a.reg[0], (Uint32&)b.reg[0], all);
          SubC(carry, (Uint32&)a.reg[1], (Uint32&)a.reg[1], (Uint32&)b.reg[1], carry, all);
          StoreAlign(out, a, all);
        }) == table<uint64_t>(64, [&](size_t i) { return input[i] - input[64 + i]; }));

  const auto words = random_bits<int32_t>(8);
  CHECK(lanes<int32_t>(words, [](Int32& d, Int32& a, Int32& b) { Mull(a, d, a, b, CreateMask<int32_t>()); }) ==
        table<int32_t>(64, [&](size_t i) { return int64_t{words[i]} * words[64 + i] >> 32; }));
}

TEST_CASE_METHOD(Registers, "a cast never moves a lane, and tests the mask at its source") {
  using Bytes = RegTensor<uint8_t>;
  CHECK(lanes<uint32_t>(counting<uint8_t>(), [](Uint32& d, Bytes& a, Bytes&) {
          Cast<uint32_t, uint8_t, kCast<RegLayout::THREE>>(d, a, first_lanes<uint8_t>(42));
        }) == table<uint32_t>(64, [](size_t i) { return 4 * i + 3 < 42 ? 4 * i + 3 : 0; }));
  CHECK(lanes<int16_t>(counting<float>(-7.5F), [](RegTensor<int16_t>& d, Float& a, Float&) {
          Cast<int16_t, float, kCast<RegLayout::ONE>>(d, a, first_lanes<float>(60));
        }) == table<int16_t>(128, [](int i) { return i % 2 == 1 && i < 120 ? i / 2 - 8 : 0; }));
  CHECK(run<int64_t>(counting<int32_t>(-30), 64, [](int32_t* in, int64_t* out) {
          Int32 narrow;
          Pair wide;
          LoadAlign(narrow, in);
          Cast<int64_t, int32_t, kCast<RegLayout::ZERO>>(wide, narrow, CreateMask<int32_t>());
          StoreAlign(out, wide, CreateMask<int32_t>());
        }) == table<int64_t>(64, [](int i) { return i - 30; }));
}

TEST_CASE_METHOD(Registers, "4-bit integers are converted a byte at a time") {
  const auto input = random_bits<uint8_t>(10);
  const auto widen = [](RegTensor<int16_t>& d, RegTensor<uint8_t>& a, auto&) {
    Cast<int16_t, int4x2_t, kCast<RegLayout::TWO>>(d, (RegTensor<int4x2_t>&)a, CreateMask<uint8_t>());
  };
  CHECK(lanes<int16_t>(input, widen) == table<int16_t>(128, [&](size_t i) {
          const int nibble = input[i / 2 * 4 + 2] >> (i % 2 * 4) & 15;
          return nibble < 8 ? nibble : nibble - 16;
        }));
}

TEST_CASE_METHOD(Registers, "the fused calls that change width take the lanes that their layout names") {
  const auto halves = table<half>(256, [](size_t i) { return i < 128 ? i / 16.0 : 3; });
  const auto powers = lanes<float>(
      halves, [](Float& d, auto& a, auto& b) { ExpSub<float, half, RegLayout::ONE>(d, a, b, CreateMask<half>()); });
  for (int i = 0; i < 64; ++i) CHECK(std::abs(powers[i] / std::exp((2 * i + 1) / 16.0 - 3) - 1) <= 0x1p-23);

  // Above 2048 every odd number is a tie, which goes away from zero.
  const auto products = lanes<half>(counting<float>(1024.5F), [](auto& d, Float& a, Float&) {
    MulsCast<half, float, float, RegLayout::ONE>(d, a, 2.0F, CreateMask<float>());
  });
  for (int i = 0; i < 128; ++i) CHECK(static_cast<float>(products[i]) == (i % 2 == 1 ? 2049 + i : 0));
}

TEST_CASE_METHOD(Registers, "a shift by more than the width leaves only the sign") {
  using R = RegTensor<int8_t>;
  CHECK(lanes<int8_t>(counting<int8_t>(), [](R& d, R& a, R&) {
          ShiftRights(d, a, int16_t{257}, CreateMask<int8_t>());
        }) == table<int8_t>(256, [](size_t i) { return i < 128 ? 0 : -1; }));
}

TEST_CASE_METHOD(Registers, "a cast's own saturation mode counts only while control bit 60 is clear") {
  static constexpr CastTrait kWrapping{RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
  const int overrides = GENERATE(0, 1);
  const auto got = run<uint8_t>(counting<int32_t>(257), 1, [&](int32_t* in, uint8_t* out) {
    AscendC::SetCtrlSpr<60, 60>(overrides);
    Int32 wide;
    RegTensor<uint8_t> narrow;
    LoadAlign(wide, in);
    Cast<uint8_t, int32_t, kWrapping>(narrow, wide, CreateMask<int32_t>());
    StoreAlign(out, narrow, CreateMask<uint8_t>());
  });
  CHECK(got[0] == (overrides == 1 ? 255 : 1));
}

TEST_CASE_METHOD(Registers, "ResetCtrlSpr restores the hardware's defaults in its bits only") {
  int64_t bits = 0;
  bench().run([&] {
    AscendC::SetCtrlSpr<59, 60>(0b01);
    AscendC::ResetCtrlSpr<48, 48>();
    AscendC::ResetCtrlSpr<60, 60>();
    bits = AscendC::GetCtrlSpr<48, 60>();
  });
  CHECK(bits == 0b11 << (59 - 48));
}

TEST_CASE_METHOD(Registers, "reductions leave their results in the lowest lanes") {
  const auto input = counting<int32_t>(5);
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32&) {
          Reduce<ReduceType::MAX>(d, a, first_lanes<int32_t>(20));
        }) == table<int32_t>(64, [](size_t i) { return i == 0   ? 24
                                                       : i == 1 ? 19
                                                                : 0; }));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32&) {
          ReduceMinWithDataBlock(d, a, CreateMask<int32_t>());
        }) == table<int32_t>(64, [](size_t i) { return i < 8 ? 5 + 8 * i : 0; }));
  CHECK(lanes<int32_t>(counting<int16_t>(30000), [](Int32& d, auto& a, auto&) {
          ReduceSum(d, a, first_lanes<int16_t>(100));
        })[0] == 100 * 30000 + 99 * 100 / 2);
  CHECK(lanes<float>(counting<float>(), [](Float& d, Float& a, Float&) {
          PairReduceElem(d, a, first_lanes<float>(11));
        }) == table<float>(64, [](size_t i) { return i < 5    ? 4 * i + 1
                                                     : i == 5 ? 10
                                                              : 0; }));
}

TEST_CASE_METHOD(Registers, "lanes are packed, woven and permuted without changing their values") {
  const auto input = counting<int32_t>(-20);
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32& b) { Interleave(a, d, a, b); }) ==
        table<int32_t>(64, [](int i) { return 32 + i / 2 + i % 2 * 64 - 20; }));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32& b) { DeInterleave(a, d, a, b); }) ==
        table<int32_t>(64, [](int i) { return 2 * i + 1 - 20; }));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32& b) { Gather(d, a, (Uint32&)b); }) ==
        table<int32_t>(64, [](int i) { return (i + 44) % 64 - 20; }));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32& a, Int32&) {
          RegTensor<uint16_t> narrow;
          Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(narrow, a);
          UnPack<int32_t, int16_t, HighLowPart::HIGHEST>(d, (RegTensor<int16_t>&)narrow);
        }) == table<int32_t>(64, [](int i) { return i - 20; }));
  CHECK(lanes<int32_t>(input, [](Int32& d, Int32&, Int32&) { Unsqueeze(d, CreateMask<int32_t, MaskPattern::M4>()); }) ==
        table<int32_t>(64, [](int i) { return (i + 3) / 4; }));
}

TEST_CASE_METHOD(Registers, "a cumulative histogram adds to its bins the count of all values up to each") {
  const auto input = random_bits<uint8_t>(9);
  CHECK(lanes<uint16_t>(input, [](RegTensor<uint16_t>& d, auto& a, auto&) {
          Duplicate(d, 1000);
          Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(d, a,
                                                                                             first_lanes<uint8_t>(200));
        }) == table<uint16_t>(128, [&](size_t bin) {
          return 1000 + std::count_if(input.begin(), input.begin() + 200, [&](uint8_t v) { return v <= 128 + bin; });
        }));
}

TEST_CASE_METHOD(Registers, "Log2 is within a rounding of the true value in every lane") {
  const auto input = table<half>(128, [](size_t i) { return 2 + i; });
  const auto got = lanes<half>(input, [](auto& d, auto& a, auto&) { Log2(d, a, first_lanes<half>(127)); });
  for (size_t i = 0; i < 127; ++i) CHECK(std::abs(got[i] / std::log2(2.0 + i) - 1) <= 0x1p-11);
  CHECK(got[127].encoded == 0);
}

TEST_CASE_METHOD(Registers, "Exp flushes a subnormal result unless its mode keeps it") {
  static constexpr ExpSpecificMode kKeep{MaskMergeMode::ZEROING, AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
  const std::vector<float> input{-100};
  CHECK(lanes<float>(input, [](Float& d, Float& a, Float&) { Exp(d, a, CreateMask<float>()); })[0] == 0);
  CHECK(lanes<float>(input, [](Float& d, Float& a, Float&) { Exp<float, &kKeep>(d, a, CreateMask<float>()); })[0] ==
        static_cast<float>(std::exp(-100.0)));
}

TEST_CASE_METHOD(Registers, "an operation that the chip lacks for a type is refused") {
  const auto negate = [](bfloat16_t*, bfloat16_t*) {
    RegTensor<bfloat16_t> value;
    Neg(value, value, CreateMask<bfloat16_t>());
  };
  run<bfloat16_t>(std::vector<bfloat16_t>(1), 0, negate, "error unsupported");
}
