// Faults that kernel writers have hit on devices, each as a faulty kernel and its repair.
#include "kernel_operator.h"
#include "tests/support/raw.h"

namespace aivsim::test {
namespace {

using namespace AscendC;

const runtime::DeviceOptions kByHand{.auto_sync = false};

template <typename T = float>
LocalTensor<T> ub(uint32_t offset, uint32_t count = 1024) {
  return {TPosition::VECCALC, offset, count};
}

template <typename T>
GlobalTensor<T> gm(T* data) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

template <HardEvent kEvent>
void hand_over(isa::Site site = isa::Site::here()) {
  SetFlag<kEvent>(0, site);
  WaitFlag<kEvent>(0, site);
}

// Checks the kinds of the findings, and that their text has each phrase.
void expect(const Bench& bench, const std::string& kinds, std::initializer_list<const char*> phrases = {}) {
  const std::string text = bench.finding_text();
  INFO(text);
  CHECK(bench.finding_kinds() == kinds);
  for (const char* phrase : phrases) {
    INFO(phrase);
    CHECK((kinds.empty() || text.find(phrase) != std::string::npos));
  }
  for (const events::Finding& finding : bench.findings()) {
    for (const events::FindingSite& site : finding.sites) CHECK(site.file == __FILE__);
  }
}

// Runs each test twice.
#define FAULTY_THEN_REPAIRED                   \
  const bool repaired = GENERATE(false, true); \
  CAPTURE(repaired)

TEST_CASE("two dependent vector instructions need a barrier, on the A2 without automatic synchronisation") {
  FAULTY_THEN_REPAIRED;
  const auto [chip, automatic] =
      GENERATE(std::pair{"910B1", false}, std::pair{"910B1", true}, std::pair{"950PR", false});
  Bench bench(chip, {}, {.auto_sync = automatic});
  uint32_t cast_line = 0;
  bench.run([&] {
    Cast(ub(4096), ub<half>(0), RoundMode::CAST_NONE, 64), cast_line = __LINE__;
    if (repaired) PipeBarrier<PIPE_V>();
    Add(ub(8192), ub(4096), ub(4096), 64);
  });
  const bool races = !repaired && !automatic && chip == std::string("910B1");
  expect(bench, races ? "error race" : "", {"read after write", "UB bytes 4096 to 4351", "PipeBarrier<PIPE_V>"});
  if (races)
    CHECK((bench.findings()[0].sites.at(0).line == cast_line && bench.findings()[0].sites.at(1).line == cast_line + 2));
  if (automatic) CHECK(bench.listing(isa::Pipe::v) == "convert barrier add");
}

TEST_CASE("a barrier or wait on a path that is skipped orders nothing") {
  const int trips = GENERATE(0, 1);
  Bench bench("910B1", {}, kByHand);
  auto* x = bench.global<float>(64);
  SECTION("a branch") {
    bench.run([&] {
      Duplicate(ub(0), 1.F, 64);
      if (trips > 0) PipeBarrier<PIPE_V>();
      Abs(ub(4096), ub(0), 64);
    });
  }
  SECTION("a loop") {
    bench.run([&] {
      DataCopy(ub(0), gm(x), 64);
      for (int i = 0; i < trips; ++i) hand_over<HardEvent::MTE2_V>();
      Abs(ub(4096), ub(0), 64);
    });
  }
  expect(bench, trips == 0 ? "error race" : "");
}

TEST_CASE("a V barrier does not hold the scalar unit back") {
  const int repairs = GENERATE(0, 1, 2);
  Bench bench("910B1", {}, kByHand);
  bench.run([&] {
    Duplicate(ub(0), 1.F, 64);
    PipeBarrier<PIPE_V>();
    Compare(ub<uint8_t>(4096), ub(0), ub(0), CMPMODE::EQ, 64);
    PipeBarrier<PIPE_V>();
    if (repairs > 0) hand_over<HardEvent::V_S>();
    const uint8_t bits = ub<uint8_t>(4096).GetValue(7);
    if (repairs == 0) return;
    ub<uint8_t>(4096).SetValue(7, bits & 3);
    if (repairs > 1) hand_over<HardEvent::S_V>();
    Select(ub(8192), ub<uint8_t>(4096), ub(0), ub(0), SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
  });
  if (repairs == 0) expect(bench, "error race", {"read after write", "HardEvent::V_S", "holds only V"});
  if (repairs > 0) expect(bench, repairs == 1 ? "error race" : "", {"HardEvent::S_V", "UB bytes 4103 to 4103"});
}

TEST_CASE("a flag from the wrong pipe is pointed out") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1", {}, kByHand);
  auto* y = bench.global<float>(64);
  SECTION("vector work, then a store") {
    bench.run([&] {
      Duplicate(ub(0), 1.F, 64);
      repaired ? hand_over<HardEvent::V_MTE3>() : hand_over<HardEvent::S_MTE3>();
      DataCopy(gm(y), ub(0), 64);
    });
    expect(bench, repaired ? "" : "error race", {"waits for S, not V", "HardEvent::V_MTE3"});
  }
  SECTION("scalar stores, then vector work") {
    bench.run([&] {
      for (uint32_t i = 0; i < 64; ++i) ub(0).SetValue(i, i);
      if (repaired) hand_over<HardEvent::S_V>();
      Abs(ub(4096), ub(0), 64);
    });
    expect(bench, repaired ? "" : "error race", {"HardEvent::S_V"});
  }
}

TEST_CASE("two copies on one pipe need a barrier where their targets overlap") {
  enum Form { overlapping, with_barrier, apart };
  const Form form = GENERATE(overlapping, with_barrier, apart);
  Bench bench(GENERATE("910B1", "950PR"));
  auto* data = bench.global<float>(256);
  SECTION("loads") {
    bench.run([&] {
      DataCopy(ub(0), gm(data), 64);
      if (form == with_barrier) PipeBarrier<PIPE_MTE2>();
      DataCopy(ub(form == apart ? 256 : 128), gm(data)[64], 64);
    });
    expect(bench, form == overlapping ? "error race" : "",
           {"write after write", "UB bytes 128 to 255", "PipeBarrier<PIPE_MTE2>"});
  }
  SECTION("stores") {
    bench.run([&] {
      Duplicate(ub(0), 1.F, 64);
      hand_over<HardEvent::V_MTE3>();
      DataCopy(gm(data), ub(0), 64);
      if (form == with_barrier) PipeBarrier<PIPE_MTE3>();
      DataCopy(gm(data)[form == apart ? 64 : 32], ub(0), 64);
    });
    expect(bench, form == overlapping ? "error race" : "", {"bytes 128 to 255 of test data", "PipeBarrier<PIPE_MTE3>"});
  }
}

TEST_CASE("waits that outnumber sets are a deadlock, with the counts") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1");
  const bool completed = bench.run([&] {
    SetFlag<HardEvent::V_MTE2>(0);
    for (int trip = 0; trip < 3; ++trip) {
      WaitFlag<HardEvent::V_MTE2>(0);
      if (trip < (repaired ? 2 : 1)) SetFlag<HardEvent::V_MTE2>(0);
    }
  });
  CHECK(completed == repaired);
  expect(bench, repaired ? "" : "error deadlock",
         {"MTE2 waits", "flag 0 from V to MTE2", "sets: 2, waits: 3", "the last set at line"});
}

TEST_CASE("on the 950 a flag from V to V and a raw V barrier are errors, and the wrapper does nothing") {
  Bench bench("950PR");
  SECTION("the flag") {
    bench.run([] { set_flag(PIPE_V, PIPE_V, EVENT_ID0), wait_flag(PIPE_V, PIPE_V, EVENT_ID0); });
    expect(bench, "error flag", {"illegal pair of pipes"});
  }
  SECTION("the raw barrier") {
    bench.run([] { pipe_barrier(PIPE_V); });
    expect(bench, "error flag", {"no barrier on pipe V"});
  }
  SECTION("the wrapper") {
    bench.run([] { PipeBarrier<PIPE_V>(); });
    expect(bench, "");
    CHECK(bench.listing(isa::Pipe::v).empty());
  }
}

TEST_CASE("a barrier on a pipe of the cube core is an error") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1");
  bench.run([&] { repaired ? PipeBarrier<PIPE_MTE3>() : PipeBarrier<PIPE_FIX>(); });
  expect(bench, repaired ? "" : "error flag", {"FIX", "vector core"});
}

TEST_CASE("a SyncAll that some blocks never reach lists them") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1");
  SECTION("one returns early") {
    bench.run(
        [&] {
          if (repaired || GetBlockIdx() != 3) SyncAll();
        },
        4);
    expect(bench, repaired ? "" : "error deadlock", {"arrived: 0-2", "finished without it: 3"});
  }
  SECTION("there are more blocks than cores") {
    bench.run([] { SyncAll(); }, repaired ? 48 : 50);
    expect(bench, repaired ? "" : "error deadlock", {"arrived: 0-47", "for want of a free core: 48-49"});
  }
}

TEST_CASE("a load after a store in one vector function needs a memory barrier") {
  FAULTY_THEN_REPAIRED;
  const int distance = GENERATE(0, 100);
  Bench bench("950PR");
  bench.run([&] {
    auto* place = reinterpret_cast<float*>(ub(0).GetPhyAddr());
    __VEC_SCOPE__ {
      Reg::RegTensor<float> first, second;
      const Reg::MaskReg all = Reg::CreateMask<float>();
      Reg::Duplicate(first, 1.F);
      for (int trip = 0; trip < 4; ++trip) {
        Reg::StoreAlign(place + trip * 64, first, all);
        for (int i = 0; i < distance; ++i) Reg::Adds(second, first, 1.F, all);
        if (repaired) Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
        Reg::LoadAlign(second, place + trip * 64);
      }
    }
  });
  expect(bench,
         repaired        ? ""
         : distance == 0 ? "error race"
                         : "warning race",
         {"LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"});
  if (!repaired) CHECK(bench.findings().at(0).count == 4);
}

TEST_CASE("a store in a vector function may pass a load or store that it does not depend on") {
  FAULTY_THEN_REPAIRED;
  Bench bench("950PR");
  const bool after_load = GENERATE(true, false);
  bench.run([&] {
    auto* place = reinterpret_cast<float*>(ub(0).GetPhyAddr());
    __VEC_SCOPE__ {
      Reg::RegTensor<float> first, second;
      const Reg::MaskReg all = Reg::CreateMask<float>();
      Reg::Duplicate(first, 1.F), Reg::Duplicate(second, 2.F);
      after_load ? Reg::LoadAlign(first, place) : Reg::StoreAlign(place, first, all);
      if (repaired && after_load) Reg::Adds(second, first, 1.F, all);
      if (repaired && !after_load) Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_STORE>();
      Reg::StoreAlign(place, second, all);
    }
  });
  expect(bench, repaired ? "" : "warning race",
         {after_load ? "VEC_LOAD, MemType::VEC_STORE" : "VEC_STORE, MemType::VEC_STORE"});
}

TEST_CASE("the lanes that a loop's last load takes beyond its data race with nothing") {
  const uint32_t count = GENERATE(72U, 80U);
  const bool aligned = GENERATE(true, false);
  Bench bench("950PR");
  auto* x = bench.global<float>(64);
  bench.run([&] {
    DataCopy(ub(72 * sizeof(float)), gm(x), 64);
    auto *source = reinterpret_cast<float*>(ub(0).GetPhyAddr()), *target = source + 1024;
    uint32_t left = count;
    __VEC_SCOPE__ {
      Reg::RegTensor<float> value;
      Reg::UnalignReg carry;
      Reg::LoadUnAlignPre(carry, source);
      for (int trip = 0; trip < 3; ++trip) {
        const Reg::MaskReg mask = Reg::UpdateMask<float>(left);
        aligned ? Reg::LoadAlign(value, source + trip * 64) : Reg::LoadUnAlign(value, carry, source + trip * 64);
        Reg::Abs(value, value, mask);
        Reg::StoreAlign(target + trip * 64, value, mask);
      }
    }
  });
  expect(bench, count == 72 ? "" : "error race", {"UB bytes 288 to 319"});
}

TEST_CASE("a tile past the end of UB is an error, even one without elements") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1");
  SECTION("1024 bytes") {
    bench.run([&] { raw::fill(repaired ? 195584 : 196096, 0, 4); });
    expect(bench, repaired ? "" : "error bounds", {"UB bytes 196096 to 197119", "196608", "512 bytes past"});
  }
  SECTION("none") {
    bench.run([&] { raw::fill(repaired ? 196576 : 196608, 0, 0); });
    expect(bench, repaired ? "" : "error bounds", {"196608"});
  }
}

TEST_CASE("a UB operand starts on a block, and a GM operand anywhere") {
  const auto [ub_element, gm_element] = GENERATE(std::pair{1U, 0U}, std::pair{8U, 0U}, std::pair{0U, 1U});
  Bench bench("910B1");
  auto* x = bench.global<float>(128);
  bench.run(
      [&, ub_element = ub_element, gm_element = gm_element] { DataCopy(ub(0)[ub_element], gm(x)[gm_element], 64); });
  expect(bench, ub_element == 1 ? "error alignment" : "",
         {"destination", "UB byte 4", "1 float32 element", "32 bytes"});
}

TEST_CASE("DataCopy drops what does not fill a block") {
  FAULTY_THEN_REPAIRED;
  const uint32_t count = GENERATE(12U, 4U);
  Bench bench("910B1");
  auto* y = bench.global<float>(16);
  bench.run([&] {
    Duplicate(ub(0), 1.F, 16);
    hand_over<HardEvent::V_MTE3>();
    repaired ? DataCopyPad(gm(y), ub(0), DataCopyExtParams{1, count * 4, 0, 0, 0}) : DataCopy(gm(y), ub(0), count);
  });
  CHECK(std::count(y, y + 16, 1.F) == (repaired ? count : count / 8 * 8));
  expect(bench, repaired ? "" : "error truncation", {count == 12 ? "48" : "16", "DataCopyPad"});
}

TEST_CASE("blocks that run past their share write the same bytes") {
  FAULTY_THEN_REPAIRED;
  const bool same_values = GENERATE(true, false);
  Bench bench("910B1");
  auto* y = bench.global<float>(4 * 256);
  bench.run(
      [&] {
        Duplicate(ub(0), same_values ? 1.F : 1.F + static_cast<float>(GetBlockIdx()), 256);
        hand_over<HardEvent::V_MTE3>();
        for (int64_t tile = GetBlockIdx(); tile < (repaired ? GetBlockIdx() + 1 : 4); ++tile)
          DataCopy(gm(y)[tile * 256], ub(0), 256);
      },
      4);
  expect(bench,
         repaired      ? ""
         : same_values ? "warning race"
                       : "error race",
         {"between cores", same_values ? "same bytes" : "in no order"});
  for (uint32_t core = 0; core < 4; ++core)
    CHECK(bench.work(isa::Pipe::mte3, core).size() == (repaired ? 1 : 4 - core));
}

void flush(const GlobalTensor<int32_t>& place, isa::Site site = isa::Site::here()) {
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(place, site);
}

TEST_CASE("scalar stores conflict by cache line, and need a flush") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1");
  auto* y = bench.global<int32_t>(16 * 16);
  SECTION("from several cores") {
    const int spacing = GENERATE(1, 15);
    bench.run(
        [&] {
          const GlobalTensor<int32_t> mine = gm(y)[GetBlockIdx() * (repaired ? 16 : spacing)];
          mine.SetValue(0, 1);
          flush(mine);
        },
        16);
    expect(bench, repaired ? "" : "error cache_line", {"one cache line", "64 bytes apart"});
  }
  SECTION("never flushed") {
    bench.run([&] {
      gm(y).SetValue(0, 1);
      if (repaired) flush(gm(y));
    });
    expect(bench, repaired ? "" : "warning cache_line", {"when the kernel ends"});
  }
  SECTION("after a copy") {
    bench.run([&] {
      Duplicate(ub<int32_t>(0), 7, 16);
      hand_over<HardEvent::V_MTE3>();
      DataCopy(gm(y), ub<int32_t>(0), 16);
      if (repaired) flush(gm(y));
      gm(y).SetValue(3, 1);
      flush(gm(y));
    });
    expect(bench, repaired ? "" : "warning cache_line", {"MTE3", "one cache line"});
  }
  SECTION("read by another core") {
    const bool by_writer = GENERATE(true, false);
    bench.run(
        [&] {
          if (GetBlockIdx() == 1 && !by_writer) gm(y).GetValue(0);
          SyncAll();
          if (GetBlockIdx() == 0) gm(y).SetValue(0, 1);
          if (GetBlockIdx() == 0 && (repaired || !by_writer)) flush(gm(y));
          SyncAll();
          if (GetBlockIdx() == 1 && repaired) flush(gm(y));
          if (GetBlockIdx() == 1) gm(y).GetValue(0);
          SyncAll();
          flush(gm(y));
        },
        2);
    expect(bench, repaired ? "" : "error cache_line", {by_writer ? "still in the data cache" : "stale"});
  }
}

TEST_CASE("a repeat count keeps its low eight bits") {
  const auto [given, used] =
      GENERATE(std::pair{32U - 255U, 33U}, std::pair{256U, 0U}, std::pair{300U, 44U}, std::pair{255U, 255U});
  Bench bench("910B1");
  bench.run([given = given] { Duplicate(ub(0, 32768), 1.F, 64, given, 1, 8); });
  CHECK(bench.work(isa::Pipe::v).at(0).bytes == used * 256);
  expect(bench, given == used ? "" : "error truncation",
         {std::to_string(given).c_str(), ("keeps " + std::to_string(used)).c_str()});
}

TEST_CASE("a stride too large for its field wraps") {
  FAULTY_THEN_REPAIRED;
  Bench bench("910B1");
  half first = 0;
  bench.run([&] {
    Duplicate(ub<half>(0), half(1), 128);
    Duplicate(ub<half>(256), half(2), 128);
    UnaryRepeatParams strides;
    strides.dstRepStride = repaired ? 255 : 256;
    Muls(ub<half>(4096, 16384), ub<half>(0), half(1), 128, 2, strides);
    first = ub<half>(4096).GetValue(0);
  });
  CHECK(first == (repaired ? 1.F : 2.F));
  expect(bench, repaired ? "" : "error truncation", {"256", "keeps 0"});
}

TEST_CASE("round takes ties away from zero and rint takes them to even") {
  const RoundMode mode = GENERATE(RoundMode::CAST_ROUND, RoundMode::CAST_RINT);
  Bench bench("910B1");
  std::vector<float> got;
  bench.run([&] {
    ub(0).SetValue(0, 2.5F), ub(0).SetValue(1, -2.5F), ub(0).SetValue(2, 1.01953125F);
    Cast(ub<int32_t>(4096), ub(0), mode, 2);
    Cast(ub<bfloat16_t>(8192), ub(0), mode, 3);
    got = {static_cast<float>(ub<int32_t>(4096).GetValue(0)), static_cast<float>(ub<int32_t>(4096).GetValue(1)),
           ub<bfloat16_t>(8192).GetValue(2)};
  });
  CHECK(got ==
        (mode == RoundMode::CAST_ROUND ? std::vector{3.F, -3.F, 1.0234375F} : std::vector{2.F, -2.F, 1.015625F}));
  expect(bench, "");
}

TEST_CASE("what is only rumoured to be a fault stays clean") {
  Bench bench("910B1", {}, kByHand);
  auto *x = bench.global<float>(2048), *y = bench.global<float>(2048);
  SECTION("one id for two target pipes") {
    bench.run([] {
      SetFlag<HardEvent::MTE3_V>(0), SetFlag<HardEvent::MTE3_MTE2>(0);
      WaitFlag<HardEvent::MTE3_V>(0), WaitFlag<HardEvent::MTE3_MTE2>(0);
    });
  }
  SECTION("a copy within UB is on V") {
    bench.run([&] {
      DataCopy(ub(0), gm(x), 64);
      hand_over<HardEvent::MTE2_V>();
      DataCopy(ub(4096), ub(0), 64);
      hand_over<HardEvent::V_MTE3>();
      DataCopy(gm(y), ub(4096), 64);
    });
  }
  SECTION("a flag orders a store and a reload, and DataCopyPad takes any GM address") {
    bench.run([&] {
      DataCopyPad(ub(0), gm(x)[3], DataCopyExtParams{1, 20, 0, 0, 0}, {});
      hand_over<HardEvent::MTE2_MTE3>();
      DataCopyPad(gm(y)[5], ub(0), DataCopyExtParams{1, 20, 0, 0, 0});
      hand_over<HardEvent::MTE3_MTE2>();
      DataCopy(ub(0), gm(y), 64);
    });
  }
  expect(bench, "");
}

TEST_CASE("what shipped kernels get away with in V is a warning") {
  Bench bench("910B1", {}, kByHand);
  SECTION("a producer of sixteen repeats, and not of fifteen") {
    const uint32_t repeats = GENERATE(16U, 15U);
    bench.run([&] {
      Duplicate(ub(0), 1.F, repeats * 64);
      Abs(ub(4096), ub(0), repeats * 64);
    });
    expect(bench, repeats == 16 ? "warning race" : "error race");
  }
  SECTION("a write after a read") {
    bench.run([] {
      Abs(ub(4096), ub(0), 64);
      Duplicate(ub(0), 1.F, 64);
    });
    expect(bench, "warning race", {"write after read"});
  }
}

}  // namespace
}  // namespace aivsim::test
