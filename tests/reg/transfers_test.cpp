#include "tests/reg/harness.h"
#include "tests/support/example.h"

using namespace aivsim;
using namespace aivsim::test;
using namespace AscendC::Reg;

namespace {

constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;

template <LoadDist Dist, typename Lane, typename T = Lane>
std::vector<Lane> loaded(Registers& registers) {
  return registers.run<Lane>(counting<T>(), 256 / sizeof(Lane), [](T* in, Lane* out) {
    RegTensor<T> value;
    LoadAlign<T, Dist>(value, in);
    StoreAlign(out, (RegTensor<Lane>&)value, CreateMask<Lane>());
  });
}

// Lanes count up from 0, and the first five are enabled.
template <StoreDist Dist, typename Lane, typename T>
std::vector<T> stored(Registers& registers) {
  return registers.run<T>(counting<Lane>(), 8, [](Lane* in, T* out) {
    RegTensor<Lane> value;
    LoadAlign(value, in);
    StoreAlign<T, Dist>(out, (RegTensor<T>&)value, first_lanes<Lane>(5));
  });
}

template <typename T>
std::vector<T> leading(size_t written, size_t count) {
  return table<T>(count, [&](size_t i) { return i < written ? static_cast<T>(i) : untouched<T>(); });
}

__simd_vf__ void copy_register(__ubuf__ float* dst, __ubuf__ float* source) {
  RegTensor<float> value;
  LoadAlign(value, source);
  StoreAlign(dst, value, CreateMask<float>());
}

}  // namespace

TEST_CASE_METHOD(Registers, "each load distribution spreads memory over the lanes as its name says") {
  using enum LoadDist;
  const auto same = [](size_t i) { return i; };
  CHECK(loaded<DIST_NORM, uint64_t>(*this) == table<uint64_t>(32, same));
  CHECK(loaded<DIST_US_B8, uint8_t>(*this) == table<uint8_t>(256, [](size_t i) { return i / 2; }));
  CHECK(loaded<DIST_DS_B16, uint16_t>(*this) == table<uint16_t>(128, [](size_t i) { return 2 * i; }));
  CHECK(loaded<DIST_UNPACK_B16, uint32_t, uint16_t>(*this) == table<uint32_t>(64, same));
  CHECK(loaded<DIST_UNPACK_B32, uint64_t, uint32_t>(*this) == table<uint64_t>(32, same));
  CHECK(loaded<DIST_UNPACK4_B8, uint32_t, uint8_t>(*this) == table<uint32_t>(64, same));
  CHECK(loaded<DIST_BLK, uint32_t>(*this) == table<uint32_t>(64, [](size_t i) { return i % 8; }));
  CHECK(loaded<DIST_E2B_B16, uint16_t>(*this) == table<uint16_t>(128, [](size_t i) { return i / 16; }));
  CHECK(run<int32_t>(counting<int32_t>(), 64, [](int32_t* in, int32_t* out) {
          RegTensor<int32_t> value;
          DataCopy<int32_t, DIST_BRC_B32>(value, in + 3);
          DataCopy(out, value, CreateMask<int32_t>());
        }) == std::vector<int32_t>(64, 3));
}

TEST_CASE_METHOD(Registers, "a store leaves the memory of disabled lanes alone, also when it packs") {
  using enum StoreDist;
  CHECK(stored<DIST_NORM, uint64_t, uint64_t>(*this) == leading<uint64_t>(5, 8));
  CHECK(stored<DIST_PACK_B32, uint32_t, uint16_t>(*this) == leading<uint16_t>(5, 8));
  CHECK(stored<DIST_PACK_B64, uint64_t, uint32_t>(*this) == leading<uint32_t>(5, 8));
  CHECK(stored<DIST_PACK4_B32, uint32_t, uint8_t>(*this) == leading<uint8_t>(5, 8));
  CHECK(stored<DIST_FIRST_ELEMENT_B16, uint16_t, uint16_t>(*this) == leading<uint16_t>(1, 8));
}

TEST_CASE_METHOD(Registers, "a store under any mask writes exactly the lanes whose first bit is set") {
  const auto input = random_bits<uint16_t>(GENERATE(1, 2, 3));
  const auto got = run<uint16_t>(input, 128, [](uint16_t* in, uint16_t* out) {
    RegTensor<uint16_t> value;
    MaskReg mask;
    LoadAlign(value, in);
    LoadAlign(mask, in + 128);
    StoreAlign(out, value, mask);
  });
  CHECK(got == table<uint16_t>(128, [&](size_t i) {
          return (input[128 + i / 8] >> (2 * i % 16) & 1) != 0 ? input[i] : untouched<uint16_t>();
        }));
}

TEST_CASE_METHOD(Registers, "two-register transfers separate and rejoin alternate elements") {
  CHECK(run<uint16_t>(counting<uint16_t>(), 256, [](uint16_t* in, uint16_t* out) {
          RegTensor<uint16_t> even, odd;
          LoadAlign<uint16_t, LoadDist::DIST_DINTLV_B16>(even, odd, in);
          StoreAlign<uint16_t, StoreDist::DIST_INTLV_B16>(out, odd, even, first_lanes<uint16_t>(1));
        }) == table<uint16_t>(256, [](size_t i) { return i ^ 1; }));

  const auto input = random_bits<uint64_t>(4);
  CHECK(run<uint32_t>(input, 64, [](uint64_t* in, uint32_t* out) {
          RegTensor<uint64_t, RegTraitNumTwo> pair;
          LoadAlign(pair, in);
          StoreAlign(out, (RegTensor<uint32_t>&)pair.reg[1], CreateMask<uint32_t>());
        }) == table<uint32_t>(64, [&](size_t i) { return input[i] >> 32; }));
}

TEST_CASE_METHOD(Registers, "post-update and address registers walk through memory") {
  const auto walk = [](int32_t* in, int32_t* out) {
    RegTensor<int32_t> value;
    uint32_t remaining = 200;
    for (uint16_t row = 0; row < 2; ++row) {
      for (uint16_t column = 0; column < 2; ++column) {
        LoadAlign(value, in, CreateAddrReg<int32_t>(row, 128, column, 64));
        StoreAlign<int32_t, kUpdate>(out, value, 64, UpdateMask<int32_t>(remaining));
      }
    }
  };
  CHECK(run<int32_t>(counting<int32_t>(), 256, walk) == leading<int32_t>(200, 256));
}

TEST_CASE_METHOD(Registers, "a block-strided load takes whole blocks and zeroes those without an enabled lane") {
  CHECK(run<int32_t>(counting<int32_t>(), 64, [](int32_t* in, int32_t* out) {
          RegTensor<int32_t> value;
          constexpr auto kBlocks = DataCopyMode::DATA_BLOCK_COPY;
          LoadAlign<int32_t, kBlocks, PostLiteral::POST_MODE_NORMAL>(value, in, 3, 1, first_lanes<int32_t>(17));
          StoreAlign<int32_t, kBlocks>(out, value, 1, CreateMask<int32_t>());
        }) == table<int32_t>(64, [](size_t i) { return i < 24 ? 8 + i / 8 * 24 + i % 8 : 0; }));
}

TEST_CASE_METHOD(Registers, "unaligned transfers start and end at any element") {
  const auto shift = [](int16_t* in, int16_t* out) {
    RegTensor<int16_t> value;
    UnalignRegForLoad loads;
    UnalignRegForStore stores;
    in += 5;
    out += 3;
    LoadUnAlignPre(loads, in);
    for (uint16_t trip = 0; trip < 2; ++trip) {
      LoadUnAlign(value, loads, in, 77);
      StoreUnAlign(out, value, stores, 77);
    }
    StoreUnAlignPost(out, stores, 0);
  };
  CHECK(run<int16_t>(counting<int16_t>(), 200, shift) ==
        table<int16_t>(200, [](size_t i) { return i >= 3 && i < 157 ? i + 2 : untouched<int16_t>(); }));
}

TEST_CASE_METHOD(Registers, "an unaligned store that is never flushed is reported") {
  const uint32_t count = GENERATE(8, 9);
  const auto store = [&](float* in, float* out) {
    RegTensor<float> value;
    UnalignReg stores;
    LoadAlign(value, in);
    StoreUnAlign(out, value, stores, count);
  };
  run<float>(counting<float>(), 0, store, count * sizeof(float) % 32 == 0 ? "" : "error uninitialized");
}

TEST_CASE_METHOD(Registers, "squeezed registers are appended, and AR counts their bytes") {
  int64_t appended = 0;
  const auto got = run<int32_t>(counting<int32_t>(), 45, [&](int32_t* in, int32_t* out) {
    __VEC_SCOPE__ {
      RegTensor<int32_t> value, kept;
      UnalignReg stores;
      ClearSpr<AscendC::SpecialPurposeReg::AR>();
      for (uint16_t trip = 0; trip < 2; ++trip) {
        LoadAlign<int32_t, kUpdate>(value, in, 64);
        Squeeze<int32_t, GatherMaskMode::STORE_REG>(kept, value, CreateMask<int32_t, MaskPattern::M3>());
        StoreUnAlign(out, kept, stores);
      }
      StoreUnAlignPost(out, stores);
    }
    appended = GetSpr<AscendC::SpecialPurposeReg::AR>();
  });
  CHECK(appended == 44 * 4);
  CHECK(got == table<int32_t>(45, [](size_t i) { return i < 44 ? i / 22 * 64 + i % 22 * 3 : untouched<int32_t>(); }));
}

TEST_CASE_METHOD(Registers, "gathers and scatters follow their indices, and bytes use 16-bit lanes") {
  const auto bytes = random_bits<uint8_t>(5);
  CHECK(run<uint8_t>(bytes, 128, [](uint8_t* in, uint8_t* out) {
          RegTensor<int16_t> up, down;
          RegTensor<uint16_t> value;
          Arange(up, 0);
          Arange<int16_t, IndexOrder::DECREASE_ORDER>(down, 0);
          Muls(up, up, 3, CreateMask<int16_t>());
          Gather(value, in, (RegTensor<uint16_t>&)up, CreateMask<int16_t>());
          Scatter(out, (RegTensor<uint8_t>&)value, (RegTensor<uint16_t>&)down, CreateMask<int16_t>());
        }) == table<uint8_t>(128, [&](size_t i) { return bytes[3 * (127 - i)]; }));

  CHECK(run<int64_t>(counting<int64_t>(), 64, [](int64_t* in, int64_t* out) {
          RegTensor<int32_t> indices;
          RegTensor<int64_t, RegTraitNumTwo> value;
          Arange(indices, 100);
          Gather(value, in, (RegTensor<uint32_t>&)indices, first_lanes<int32_t>(40));
          StoreAlign(out, value, CreateMask<int64_t, MaskPattern::ALL, RegTraitNumTwo>());
        }) == table<int64_t>(64, [](size_t i) { return i < 40 ? 100 + i : 0; }));
}

TEST_CASE_METHOD(Registers, "GatherB takes blocks from byte offsets that must be aligned") {
  const uint32_t step = GENERATE(64, 4);
  const auto gather = [&](uint32_t* in, uint32_t* out) {
    RegTensor<uint32_t> offsets, value;
    LoadAlign(offsets, in);
    Muls(offsets, offsets, step, CreateMask<uint32_t>());
    GatherB(value, in, offsets, CreateMask<uint32_t>());
    StoreAlign(out, value, CreateMask<uint32_t>());
  };
  CHECK(run<uint32_t>(counting<uint32_t>(), 64, gather, step == 64 ? "" : "error alignment") ==
        table<uint32_t>(64, [&](size_t i) { return i / 8 * step / 4 + i % 8; }));
}

TEST_CASE_METHOD(Registers, "a misaligned load is reported at the kernel's line") {
  uint32_t line = 0;
  const auto load = [&](float* in, float* /*out*/) {
    RegTensor<float> value;
    LoadAlign(value, in + 1), line = __LINE__;
  };
  run<float>(counting<float>(), 0, load, "error alignment");
  CHECK(bench().findings().at(0).sites.at(0).line == line);
}

TEST_CASE_METHOD(Registers, "every way of starting a vector function makes exactly one") {
  const auto got = run<float>(counting<float>(), 320, [](float* in, float* out) {
    copy_register(out, in);
    copy_register(out + 64, in + 64);
    asc_vf_call<copy_register>(out + 128, in + 128);
    AscendC::VF_CALL<copy_register>(out + 192, in + 192);
    __VEC_SCOPE__ {
      copy_register(out + 256, in + 256);
      copy_register(out + 320, in + 320);
    }
  });
  CHECK(got == table<float>(320, [](size_t i) { return i; }));
  std::vector<uint32_t> sizes;
  for (const events::Executed& function : bench().work(isa::Pipe::v)) sizes.push_back(function.instructions);
  CHECK(sizes == std::vector<uint32_t>{3, 3, 3, 3, 6});
}

TEST_CASE("the manual's register API example runs clean") {
  CHECK(test::example_runs_clean("reg_center_rows.asc", "950PR"));
}
