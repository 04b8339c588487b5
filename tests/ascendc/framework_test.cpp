// Tensors, queues, synchronisation between cores, tiling and debugging.
#include <unistd.h>

#include <cmath>
#include <limits>
#include <random>

#include "register/tilingdata_base.h"
#include "tests/ascendc/harness.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(EdgeTiling)
TILING_DATA_FIELD_DEF(uint8_t, width);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(EdgeTilingOp, EdgeTiling)

BEGIN_TILING_DATA_DEF(PadTilingOfTest)
TILING_DATA_FIELD_DEF_STRUCT(EdgeTiling, edge);
TILING_DATA_FIELD_DEF(int64_t, length);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 2, shape);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Pad, PadTilingOfTest)
}  // namespace optiling

namespace aivsim::test {
namespace {

using isa::Pipe;
using namespace optiling;

uint64_t offset_of(const ascendc::Local& tensor) { return tensor.address; }

// A pipe with an input queue of depth 1 and two buffers.
struct Piped {
  Piped() { pipe.InitBuffer(queue, 2, 64); }

  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
};

TEST_CASE("InitBuffer places buffers in call order, each rounded up to a block, and a queue takes them in turn") {
  StrictBench bench(GENERATE(kA2, k950));
  std::vector<uint64_t> seen;
  bench.run_clean([&] {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    TBuf<> buffer;
    pipe.InitBuffer(queue, 2, 33);
    pipe.InitBuffer(buffer, 100);
    for (int i = 0; i < 3; ++i) {
      const LocalTensor<float> tensor = queue.AllocTensor<float>();
      seen.push_back(offset_of(tensor));
      queue.FreeTensor(tensor);
    }
    LocalTensor<half> stack;
    PopStackBuffer<half, TPosition::LCM>(stack);
    seen.insert(seen.end(), {offset_of(buffer.GetWithOffset<half>(4, 32)), buffer.Get<half>().GetSize(),
                             buffer.Get<half>()[10].ReinterpretCast<float>().GetSize(), offset_of(stack)});
  });
  CHECK(seen == std::vector<uint64_t>{0, 64, 0, 160, 64, 27, 256});
}

// Copies `tiles` blocks through UB, with as many loads ahead as the random number allows.
template <typename Queue>
void copy_through(int32_t* from, int32_t* to, int tiles, int buffers, std::mt19937& random) {
  TPipe pipe;
  Queue queue;
  pipe.InitBuffer(queue, buffers, 32);
  for (int loaded = 0, stored = 0; stored < tiles;) {
    const bool may_load = loaded < tiles && queue.HasIdleBuffer() && queue.VacantInQue();
    if (may_load && (!queue.HasTensorInQue() || random() % 2 != 0)) {
      const auto tensor = queue.template AllocTensor<int32_t>();
      DataCopy(tensor, global_tensor(from)[8 * loaded++], 8);
      queue.EnQue(tensor);
    } else {
      const auto tensor = queue.template DeQue<int32_t>();
      DataCopy(global_tensor(to)[8 * stored++], tensor, 8);
      queue.FreeTensor(tensor);
    }
  }
}

TEST_CASE("any legal order of queue calls is free of races and leaves no flag up") {
  StrictBench bench(GENERATE(kA2, k950));
  std::mt19937 random(7);
  const auto values = counting<int32_t>(8 * 30);
  int32_t* from = bench.global(values);
  for (int buffers = 1; buffers <= 8; ++buffers) {
    auto* to = bench.global<int32_t>(values.size());
    bench.run_clean(
        [&] { copy_through<TQueBind<TPosition::VECIN, TPosition::VECOUT, 4>>(from, to, 30, buffers, random); });
    CHECK(std::vector(to, to + values.size()) == values);
  }
}

TEST_CASE("an input queue does not order a store after the load") {
  StrictBench bench(kA2);
  std::mt19937 random(7);
  int32_t *from = bench.global<int32_t>(8), *to = bench.global<int32_t>(8);
  bench.run([&] { copy_through<TQue<TPosition::VECIN, 1>>(from, to, 1, 1, random); });
  CHECK(bench.finding_kinds() == "error race");
}

TEST_CASE("a queue of depth 0 keeps its flags, and a pool's buffers can be given out again after Reset") {
  StrictBench bench(GENERATE(kA2, k950));
  int32_t *from = bench.global(counting<int32_t>(32)), *to = bench.global<int32_t>(32);
  bench.run_clean([&] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    pipe.InitBufPool(pool, 32);
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
    LocalTensor<int32_t> tensor;
    for (int tile = 0; tile < 4; ++tile) {
      if (tile % 2 == 0) pool.InitBuffer(queue, 1, 32);
      queue.AllocTensor(tensor);
      DataCopy(tensor, global_tensor(from)[8 * tile], 8);
      queue.EnQue(tensor);
      queue.DeQue(tensor);
      DataCopy(global_tensor(to)[8 * tile], tensor, 8);
      queue.FreeTensor(tensor);
      if (tile % 2 == 1) pool.Reset();
    }
  });
  CHECK(std::vector(to, to + 32) == counting<int32_t>(32));
}

// Leaves a block free below each buffer.
class SpacedPool {
 public:
  void InitBuffer(TBuf<>& buffer, uint32_t bytes) {
    auto* const handle = GetBufHandle(GetCurBufSize());
    buffer.InitStartBufHandle(handle, 1, bytes);
    buffer.InitBufHandle(this, 0, handle, GetCurAddr() + 32, bytes);
    SetCurAddr(GetCurAddr() + 32 + bytes);
    SetCurBufSize(GetCurBufSize() + 1);
  }
  EXTERN_IMPL_BUFPOOL(SpacedPool, TPosition::VECCALC, 4)
};

TEST_CASE("a kernel's own pool places buffers as it likes, but only inside its range") {
  std::vector<uint64_t> seen;
  expect_finding(kA2, "error bounds", "288 bytes of UB are asked for", [&] {
    Piped piped;
    SpacedPool pool;
    piped.pipe.InitBufPool(pool, 256);
    for (TBuf<> buffer; seen.size() < 3; seen.push_back(offset_of(buffer.Get<half>()))) pool.InitBuffer(buffer, 64);
  });
  CHECK(seen == std::vector<uint64_t>{160, 256});
}

TEST_CASE("FetchEventID skips the ids that are taken, without taking one") {
  StrictBench bench(kA2);
  std::vector<int> ids;
  bench.run_clean([&] {
    Piped piped;
    piped.queue.EnQue(piped.queue.AllocTensor<half>());
    ids = {GetTPipePtr()->FetchEventID(HardEvent::MTE2_V), GetTPipePtr()->AllocEventID<HardEvent::MTE2_V>(),
           GetTPipePtr()->FetchEventID<HardEvent::MTE2_V>(), GetTPipePtr()->FetchEventID(HardEvent::V_MTE3)};
    piped.queue.DeQue<half>();
    ids.push_back(GetTPipePtr()->FetchEventID(HardEvent::MTE2_V));
  });
  CHECK(ids == std::vector{1, 1, 2, 0, 0});
}

TEST_CASE("misuse of a queue is a finding at the user's line, not a hang") {
  const std::string chip = GENERATE(kA2, k950);
  expect_finding(chip, "error queue", "no buffer of the queue is free", [] {
    Piped piped;
    for (int i = 0; i < 3; ++i) piped.queue.AllocTensor<half>();
  });
  expect_finding(chip, "error queue", "its depth is 1", [] {
    Piped piped;
    for (int i = 0; i < 2; ++i) piped.queue.EnQue(piped.queue.AllocTensor<half>());
  });
  expect_finding(chip, "error queue", "the queue is empty", [] { Piped().queue.DeQue<half>(); });
  expect_finding(chip, "error queue", "freed twice", [] {
    Piped piped;
    const LocalTensor<half> tensor = piped.queue.AllocTensor<half>();
    for (int i = 0; i < 2; ++i) piped.queue.FreeTensor(tensor);
  });
  expect_finding(chip, "error queue", "did not come from AllocTensor",
                 [] { Piped().queue.EnQue(LocalTensor<half>()); });
  expect_finding(chip, "error queue", "before InitBuffer", [] { TQue<TPosition::VECOUT, 1>().AllocTensor<half>(); });
  expect_finding(chip, "error queue", "before InitBuffer", [] { TBuf<>().Get<half>(); });
  expect_finding(chip, "error queue", "all 8 flags from S to V", [] {
    TPipe pipe;
    for (int i = 0; i < 9; ++i) pipe.AllocEventID<HardEvent::S_V>();
  });
}

TEST_CASE("buffers may fill UB exactly, and no more") {
  StrictBench(kA2).run_clean([] {
    TBuf<> buffer;
    TPipe().InitBuffer(buffer, GetRuntimeUBSize());
  });
  expect_finding(kA2, "error bounds", "196640 bytes of UB are asked for, but only 196608", [] {
    TBuf<> buffer;
    TPipe().InitBuffer(buffer, GetRuntimeUBSize() + 1);
  });
  expect_finding(kA2, "error bounds", "512 bytes past", [] { LocalTensor<float>(TPosition::VECIN, 196096, 256); });
  expect_finding(kA2, "error bounds", "buffer ends at byte 64",
                 [] { Duplicate(Piped().queue.AllocTensor<float>()[8], 0, 9); });
  expect_finding(kA2, "error bounds", "before it was given a buffer", [] { Duplicate(LocalTensor<float>()[8], 0, 8); });
}

TEST_CASE("a call that needs the library's scratch area says so if the kernel has taken it") {
  expect_finding(kA2, "warning bounds", "scratch area at byte 188416", [] {
    const LocalTensor<float> high(TPosition::VECIN, 190 * 1024, 64);
    Ub ub;
    const LocalTensor<float> low = ub.filled<float>(64);
    Select(high, ub.filled<uint8_t>(8), low, 1, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  });
}

TEST_CASE("the cube core's calls and positions are refused by name") {
  expect_finding(kA2, "error unsupported", "TPosition::A1", [] {
    TQue<TPosition::A1, 1> queue;
    TPipe().InitBuffer(queue, 1, 512);
  });
  expect_finding(k950, "error unsupported", "Mmad",
                 [] { Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams{}); });
  expect_finding(kA2, "error unsupported", "only on the 950", [] { Mutex::Lock<PIPE_V>(0); });
}

TEST_CASE("tensor(i) is a read or a write by its use, and a named one keeps its value") {
  StrictBench bench(kA2);
  std::vector<float> seen;
  bench.run_clean([&] {
    const LocalTensor<half> tensor(TPosition::VECCALC, 0, 16);
    tensor(0) = 3;
    const auto before = tensor(0);
    tensor(0) += 4;
    tensor(1) = tensor(0);
    seen = {before, tensor(1) * 2.0F};
  });
  CHECK(seen == std::vector<float>{3, 14});
  CHECK(bench.listing(Pipe::s).find("scalar_write scalar_read scalar_write scalar_read scalar_write") !=
        std::string::npos);
}

TEST_CASE("an int4 tensor counts nibbles") {
  StrictBench bench(kA2);
  std::vector<int> seen;
  bench.run_clean([&] {
    const LocalTensor<uint8_t> bytes = Ub().filled<uint8_t>(32);
    const LocalTensor<int4b_t> nibbles = bytes.ReinterpretCast<int4b_t>();
    nibbles.SetValue(2, 7);
    nibbles.SetValue(3, -2);
    seen = {static_cast<int>(nibbles.GetSize()), bytes.GetValue(1), nibbles.GetValue(2), nibbles[2].GetValue(1)};
  });
  CHECK(seen == std::vector{64, 0xe7, 7, -2});
}

TEST_CASE("an int4 tensor in global memory counts nibbles too") {
  Bench bench(kA2);
  uint8_t* bytes = bench.global<uint8_t>({0x21, 0x43});
  int last = 0;
  bench.run([&] {
    const GlobalTensor<int4b_t> nibbles = global_tensor(bytes).ReinterpretCast<int4b_t>();
    nibbles.SetValue(1, -2);
    nibbles.SetValue(2, nibbles.GetValue(0));
    last = nibbles.GetValue(3);
  });
  CHECK(std::vector<int>{bytes[0], bytes[1], last} == std::vector{0xe1, 0x41, 4});
}

TEST_CASE("the scalar unit sees a tensor that a kernel for the 950 places in the scratch area") {
  std::vector<float> seen;
  StrictBench(k950).run_clean([&] {
    const LocalTensor<float> high(TPosition::VECCALC, GetRuntimeUBSize(), 8);
    ReduceSum(high, Ub().filled(8, 3.0F), high, 8);
    seen = {GetReduceRepeatSumSpr<float>(), high(0)};
  });
  CHECK(seen == std::vector<float>{24, 24});
}

// Each block stores its number; after `meet`, it loads its predecessor's.
void pass_on(int32_t* slots, int32_t* results, isa::Callback<const LocalTensor<int32_t>&> meet) {
  Ub ub;
  const int64_t block = GetBlockIdx();
  const LocalTensor<int32_t> value = ub.filled<int32_t>(8, block + 1);
  DataCopy(global_tensor(slots)[8 * block], value, 8);
  meet(ub.filled<int32_t>(8 * GetBlockNum()));
  DataCopy(value, global_tensor(slots)[8 * max(block - 1, 0)], 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(global_tensor(results)[8 * block], value, 8);
}

TEST_CASE("every way of waiting for other cores orders their stores") {
  StrictBench bench(GENERATE(kA2, k950));
  auto *slots = bench.global<int32_t>(32), *results = bench.global<int32_t>(32);
  auto* workspace = bench.global<uint8_t>(2048);
  const GlobalTensor<int32_t> counters = global_tensor(reinterpret_cast<int32_t*>(workspace));
  const int way = GENERATE(range(0, 5));
  const auto meet = [&](const LocalTensor<int32_t>& local) {
    const int64_t block = GetBlockIdx();
    if (way == 0) SyncAll();
    if (way == 1) SyncAll(counters, local);
    if (way == 2 && block < 3) IBSet(counters, local, block, 5);
    if (way == 2 && block > 0) IBWait(counters, local, block - 1, 5);
    if (way == 3) WaitPreBlock(counters, local);
    if (way == 3) NotifyNextBlock(counters, local);
    GroupBarrier<PipeMode::MTE3_MODE> group(workspace, 4, 4);
    if (way == 4) group.Arrive(block);
    if (way == 4) group.Wait(block);
  };
  CAPTURE(way);
  bench.run_clean([&] { pass_on(slots, results, meet); }, 4);
  CHECK(std::vector{results[0], results[8], results[16], results[24]} == std::vector{1, 1, 2, 3});
}

TEST_CASE("scalar atomics return the old value") {
  StrictBench bench(k950);
  int32_t* word = bench.global(std::vector{5});
  std::vector<int32_t> seen;
  bench.run_clean([&] {
    seen = {AtomicAdd(word, 2),    AtomicMax(word, 9),     AtomicMin(word, -1),
            AtomicCas(word, 0, 4), AtomicCas(word, -1, 6), AtomicExch(word, 8)};
  });
  CHECK(seen == std::vector{5, 7, 9, -1, -1, 6});
  CHECK(*word == 8);
}

TEST_CASE("a tensor list gives each tensor's shape and data, whichever way it states their number") {
  StrictBench bench(kA2);
  const uint64_t first_header = GENERATE(uint64_t{2} << 32, uint64_t{0});
  uint64_t* list = bench.global<uint64_t>({56, first_header | 2, 3, 4, uint64_t{1} << 32 | 2, 5, 6, 0x100, 0x200});
  std::vector<uint64_t> seen;
  bench.run_clean([&] {
    const ListTensorDesc tensors(list);
    uint64_t extents[2];
    TensorDesc<float> second;
    second.SetShapeAddr(extents);
    tensors.GetDesc(second, 1);
    seen = {tensors.GetSize(),
            reinterpret_cast<uintptr_t>(tensors.GetDataPtr<half>(0)),
            second.GetDim(),
            second.GetShape(0),
            second.GetDataObj().GetSize(),
            reinterpret_cast<uintptr_t>(second.GetDataPtr())};
  });
  CHECK(seen == std::vector<uint64_t>{2, 0x100, 2, 5, 30, 0x200});
}

TEST_CASE("GET_TILING_DATA takes the operator's generated struct, unless the kernel names a default") {
  StrictBench bench(kA2);
  PadTilingOfTest host;
  const uint16_t shape[] = {3, 4};
  host.edge.set_width(9);
  host.set_length(-7);
  host.set_shape(shape);
  auto* data = bench.global<uint8_t>(host.GetDataSize());
  host.SaveToBuffer(data, host.GetDataSize());
  std::vector<int64_t> seen;
  const auto kernel = [&] {
    GET_TILING_DATA(generated, data);
    GET_TILING_DATA_MEMBER(PadTilingOfTest, length, length, data);
    REGISTER_TILING_DEFAULT(EdgeTiling);
    GET_TILING_DATA(named, data);
    seen = {generated.shape[1], length, named.width, TILING_KEY_IS(11), TILING_KEY_IS(1)};
  };
  isa::launch({"tiled", 1, 11}, kernel);
  CHECK(seen == std::vector<int64_t>{4, -7, 9, 1, 0});
}

TEST_CASE("NumericLimits agrees with the standard library and with IEEE 754") {
  CHECK(NumericLimits<float>::Lowest() == std::numeric_limits<float>::lowest());
  CHECK(NumericLimits<float>::Min() == std::numeric_limits<float>::min());
  CHECK(NumericLimits<float>::NegativeInfinity() == -std::numeric_limits<float>::infinity());
  CHECK(NumericLimits<int16_t>::Min() == INT16_MIN);
  CHECK(NumericLimits<int64_t>::Max() == INT64_MAX);
  CHECK(NumericLimits<uint8_t>::Max() == UINT8_MAX);
  CHECK(static_cast<float>(NumericLimits<half>::Max()) == 65504);
  CHECK(static_cast<float>(NumericLimits<half>::DeNormMin()) == 0x1p-24);
  CHECK(std::isnan(static_cast<float>(NumericLimits<bfloat16_t>::QuietNaN())));
}

TEST_CASE("a scalar Cast rounds as its mode says and saturates") {
  CHECK(Cast<float, int32_t, RoundMode::CAST_RINT>(2.5F) == 2);
  CHECK(Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5F) == -3);
  CHECK(Cast<float, int32_t, RoundMode::CAST_FLOOR>(1e30F) == INT32_MAX);
  CHECK(static_cast<float>(Cast<float, half, RoundMode::CAST_ODD>(2048.5F)) == 2050);
}

TEST_CASE("a failed assertion is a trap with its text") {
  expect_finding(
      kA2, "error trap", "`GetBlockIdx() < 2` failed: block 2 has 1.5",
      [] { ascendc_assert(GetBlockIdx() < 2, "block %ld has %.1f\n", block_idx, half(1.5)); }, 3);
  expect_finding(kA2, "error trap", "no blocks", [] { ASSERT(GetBlockNum() == 0 && "no blocks"); });
  expect_finding(k950, "error trap", "Trap", [] { Trap(); });
}

std::string standard_output_of(isa::Callback<> action) {
  std::FILE* file = std::tmpfile();
  std::fflush(stdout);
  const int original = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  action();
  std::fflush(stdout);
  dup2(original, STDOUT_FILENO);
  close(original);
  std::string text(4096, ' ');
  text.resize(pread(fileno(file), text.data(), text.size(), 0));
  std::fclose(file);
  return text;
}

TEST_CASE("printf takes half, and DumpTensor prints rows") {
  StrictBench bench(kA2);
  const auto kernel = [] {
    const uint32_t shape[] = {2, 2};
    AscendC::printf("%s %.2f\n", "x", half(0.25));
    DumpTensor(Ub().holding<int16_t>({1, -2, 3, 4}), 5, 4, ShapeInfo(2, shape));
  };
  CHECK(standard_output_of([&] { bench.run(kernel); }) ==
        "x 0.25\nDumpTensor: desc=5, addr=0, data_type=int16, position=UB, dump_size=4\n[1, -2]\n[3, 4]\n");
}

}  // namespace
}  // namespace aivsim::test
