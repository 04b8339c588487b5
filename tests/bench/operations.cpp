// Load, one kind of work, store: 64 MiB in tiles of 16 KiB, against the same with a float32 add.
#include <fmt/format.h>

#include "kernels/classic/stream.h"
#include "sim/config/chip_file.h"
#include "tests/bench/cases.h"

namespace aivsim::bench {
namespace {

using namespace AscendC;

constexpr uint32_t kTileBytes = 16384, kRepeats = kTileBytes / 256;
constexpr int64_t kBytes = 64 << 20;

enum class Chips : uint8_t { both, only_950 };

struct Work {
  const char* name;
  isa::ElementType type;
  Chips chips;
  LaunchFunction launch;
};

template <typename T>
struct Tile {
  LocalTensor<T> y, x;
  LocalTensor<uint8_t> scratch;
  uint32_t count;
  GlobalTensor<T> input;  // all of it

  template <typename U>
  LocalTensor<U> spare() const {
    return scratch.ReinterpretCast<U>();
  }
};

template <typename T>
Work work(const char* name, void (*compute)(const Tile<T>&), Chips chips = Chips::both) {
  return {name, isa::element_type_of<T>(), chips, [name, compute](const kernels::Request& request, void* x, void* y) {
            kernels::launch_stream<T>(name, request, x, y, {4, 256},
                                      [compute, x](const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                                   const LocalTensor<uint8_t>& scratch, uint32_t count) {
                                        GlobalTensor<T> input;
                                        input.SetGlobalBuffer(static_cast<T*>(x));
                                        compute({dst, src, scratch, count, input});
                                      });
          }};
}

template <typename T>
void add(const Tile<T>& t) {
  Add(t.y, t.x, t.x, t.count);
}
template <typename T>
void multiply(const Tile<T>& t) {
  Mul(t.y, t.x, t.x, t.count);
}
template <typename T>
void scale(const Tile<T>& t) {
  Muls(t.y, t.x, T(3), t.count);
}
template <typename T>
void divide(const Tile<T>& t) {
  Div(t.y, t.x, t.x, t.count);
}
template <typename T>
void maximum(const Tile<T>& t) {
  Max(t.y, t.x, t.x, t.count);
}
template <typename T>
void exponential(const Tile<T>& t) {
  Exp(t.y, t.x, t.count);
}
template <typename T>
void logarithm(const Tile<T>& t) {
  Ln(t.y, t.x, t.count);
}
template <typename T>
void root(const Tile<T>& t) {
  Sqrt(t.y, t.x, t.count);
}
template <typename T, typename Other, RoundMode kThere, RoundMode kBack>
void cast_twice(const Tile<T>& t) {
  Cast(t.template spare<Other>(), t.x, kThere, t.count);
  Cast(t.y, t.template spare<Other>(), kBack, t.count);
}
template <typename T>
void choose(const Tile<T>& t) {
  CompareScalar(t.scratch, t.x, T(0), CMPMODE::GT, t.count);
  Select(t.y, t.scratch, t.x, T(0), SELMODE::VSEL_TENSOR_SCALAR_MODE, t.count);
}
// The rest of the tile is copied first, so that all of it is defined.
template <uint64_t kMask>
void masked(const Tile<float>& t) {
  uint64_t mask[2] = {kMask, 0};
  DataCopy(t.y, t.x, t.count);
  Add(t.y, t.x, t.x, mask, kRepeats, {});
}
void strided(const Tile<float>& t) { Add(t.y, t.x, t.x, 64, kRepeats, {kRepeats, 1, 1, 1, 8, 8}); }
template <typename T>
void sum_repeats(const Tile<T>& t) {
  DataCopy(t.y, t.x, t.count);
  WholeReduceSum(t.y, t.x, 256 / sizeof(T), kRepeats, 1, 1, 8);
}
void max_blocks(const Tile<float>& t) {
  DataCopy(t.y, t.x, t.count);
  BlockReduceMax(t.y, t.x, kRepeats, 64, 1, 1, 8);
}
void max_with_index(const Tile<float>& t) {
  DataCopy(t.y, t.x, t.count);
  ReduceMax(t.y, t.x, t.spare<float>(), t.count, true);
}
void broadcast(const Tile<float>& t) { Brcb(t.y, t.x, kRepeats, {}); }
void gather(const Tile<float>& t) {
  // Offsets below 16 KiB, made from the input's own bits.
  ShiftRight(t.spare<uint32_t>(), t.x.ReinterpretCast<uint32_t>(), 20U, t.count);
  ShiftLeft(t.spare<uint32_t>(), t.spare<uint32_t>(), 2U, t.count);
  Gather(t.y, t.x, t.spare<uint32_t>(), 0, t.count);
}
// One element in sixteen passes through the scalar unit.
void scalar(const Tile<float>& t) {
  DataCopy(t.y, t.x, t.count);
  for (uint32_t i = 0; i < t.count; i += 16) t.y.SetValue(i, t.x.GetValue(i) + 1);
}
void rows(const Tile<float>& t) {
  for (uint32_t i = 0; i < t.count; i += 64) Add(t.y[i], t.x[i], t.x[i], 64);
}
// Likewise, straight from GM.
void scalar_from_gm(const Tile<float>& t) {
  DataCopy(t.y, t.x, t.count);
  for (uint32_t i = 0; i < t.count; i += 16) t.y.SetValue(i, t.input.GetValue(i) + 1);
}
// Rows of 100 bytes, each padded to four blocks.
void short_bursts(const Tile<float>& t) {
  DataCopyPad(t.spare<float>(), t.input, {kTileBytes / 128, 100, 0, 0, 0}, {true, 0, 7, 0});
  PipeBarrier<PIPE_ALL>();
  Add(t.y, t.x, t.spare<float>(), t.count);
  PipeBarrier<PIPE_ALL>();
}
void transpose(const Tile<half>& t) {
  uint64_t dst[16], src[16];
  for (uint32_t i = 0; i < 16; ++i) dst[i] = t.y[16 * i].GetPhyAddr(), src[i] = t.x[16 * i].GetPhyAddr();
  TransDataTo5HD<half>(dst, src, {false, false, kTileBytes / 512, 16, 16});
}
void compress(const Tile<float>& t) {
  uint64_t kept = 0;
  DataCopy(t.y, t.x, t.count);
  GatherMask(t.y, t.x, 1, false, 0, {1, kRepeats, 8, 0}, kept);
}
// Whole repeats are computed from a buffer whose last block nothing has written, and that block is then dropped.
void uninitialised_tail(const Tile<float>& t) {
  DataCopy(t.spare<float>(), t.x, t.count - 8);
  Add(t.y, t.x, t.spare<float>(), t.count);
  Duplicate(t.y[t.count - 8], 0.F, 8);
}
void hyperbolic_tangent(const Tile<float>& t) { Tanh(t.y, t.x, t.scratch, t.count); }

// Calls step(register, mask) between a load and a store of each register's worth.
template <typename T, typename Step>
void each_register(const Tile<T>& t, Step step) {
  auto *x = reinterpret_cast<T*>(t.x.GetPhyAddr()), *y = reinterpret_cast<T*>(t.y.GetPhyAddr());
  uint32_t left = t.count;
  __VEC_SCOPE__ {
    Reg::RegTensor<T> value;
    for (uint32_t i = 0; i < t.count; i += 256 / sizeof(T)) {
      const Reg::MaskReg mask = Reg::UpdateMask<T>(left);
      Reg::LoadAlign(value, x + i);
      step(value, mask);
      Reg::StoreAlign(y + i, value, mask);
    }
  }
}

template <typename T, int kOperations>
void in_registers(const Tile<T>& t) {
  each_register(t, [](Reg::RegTensor<T>& value, const Reg::MaskReg& mask) {
    for (int operation = 0; operation < kOperations; ++operation) Reg::Adds(value, value, T(1), mask);
  });
}
void cast_in_registers(const Tile<float>& t) {
  static constexpr Reg::CastTrait kEven{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                        RoundMode::CAST_RINT};
  each_register(t, [](Reg::RegTensor<float>& value, const Reg::MaskReg& mask) {
    Reg::RegTensor<half> narrow;
    Reg::Cast<half, float, kEven>(narrow, value, mask);
    Reg::Cast<float, half, kEven>(value, narrow, mask);
  });
}
void sum_in_registers(const Tile<float>& t) {
  each_register(t, [](Reg::RegTensor<float>& value, const Reg::MaskReg& mask) {
    Reg::Reduce<ReduceType::SUM>(value, value, mask);
  });
}

std::vector<Work> all_work() {
  using enum RoundMode;
  constexpr Chips k950 = Chips::only_950;
  return {work<float>("add", add),
          work<half>("add", add),
          work<bfloat16_t>("add", add, k950),
          work<int8_t>("add", add, k950),
          work<int16_t>("add", add),
          work<int32_t>("add", add),
          work<int64_t>("add", add, k950),
          work<half>("mul", multiply),
          work<bfloat16_t>("mul", multiply, k950),
          work<int32_t>("mul", multiply),
          work<float>("muls", scale),
          work<half>("muls", scale),
          work<float>("max", maximum),
          work<half>("max", maximum),
          work<float>("div", divide),
          work<half>("div", divide),
          work<int32_t>("div", divide, k950),
          work<float>("sqrt", root),
          work<float>("exp", exponential),
          work<half>("exp", exponential),
          work<float>("log", logarithm),
          work<half>("log", logarithm),
          work<float>("casts-half", cast_twice<float, half, CAST_RINT, CAST_NONE>),
          work<float>("casts-half-floor", cast_twice<float, half, CAST_FLOOR, CAST_NONE>),
          work<float>("casts-bf16", cast_twice<float, bfloat16_t, CAST_RINT, CAST_NONE>),
          work<float>("casts-bf16-round", cast_twice<float, bfloat16_t, CAST_ROUND, CAST_NONE>),
          work<float>("casts-int32", cast_twice<float, int32_t, CAST_ROUND, CAST_RINT>),
          work<int32_t>("casts-float-trunc", cast_twice<int32_t, float, CAST_TRUNC, CAST_TRUNC>),
          work<int32_t>("casts-int64", cast_twice<int32_t, int64_t, CAST_NONE, CAST_NONE>),
          work<int8_t>("casts-half", cast_twice<int8_t, half, CAST_NONE, CAST_RINT>),
          work<float>("select", choose),
          work<half>("select", choose),
          work<float>("masked-prefix", masked<0xffffffffff>),
          work<float>("masked-alternate", masked<0x5555555555555555>),
          work<float>("strided", strided),
          work<float>("rows", rows),
          work<float>("sum-repeats", sum_repeats),
          work<half>("sum-repeats", sum_repeats),
          work<float>("max-blocks", max_blocks),
          work<float>("max-index", max_with_index),
          work<float>("broadcast", broadcast),
          work<float>("gather", gather),
          work<float>("scalar", scalar),
          work<float>("scalar-gm", scalar_from_gm),
          work<float>("short-bursts", short_bursts),
          work<half>("transpose", transpose),
          work<float>("compress", compress),
          work<float>("uninitialised-tail", uninitialised_tail),
          work<float>("tanh", hyperbolic_tangent),
          work<float>("registers-casts", cast_in_registers, k950),
          work<float>("registers-sum", sum_in_registers, k950),
          work<float>("registers", in_registers<float, 1>, k950),
          work<half>("registers", in_registers<half, 1>, k950),
          work<float>("registers-chain", in_registers<float, 8>, k950)};
}

LaunchTimes time_work(const config::Chip& chip, const Work& work) {
  return time_launch(chip, {.type = work.type, .shape = {kBytes / bytes(work.type)}, .tile_bytes = kTileBytes},
                     work.launch);
}

}  // namespace

void time_operations(Selection& selection) {
  const std::string heading = fmt::format("{:<19}{:<7}{:<10}{:>10}{:>10}{:>14}", "operation", "chip", "type",
                                          "launch ms", "x memcpy", "x float32 add");
  const std::vector<Work> all = all_work();
  for (const char* chip_name : {"910B1", "950PR"}) {
    const config::Chip chip = config::load_chip(chip_name);
    double add_ms = 0;
    for (const Work& work : all) {
      if (work.chips == Chips::only_950 && chip.generation == isa::Generation::a2) continue;
      if (!selection.choose({"operations", work.name, chip.name, name(work.type)}, heading)) continue;
      const LaunchTimes times = time_work(chip, work);
      if (add_ms == 0) add_ms = &work == &all.front() ? times.launch_ms : time_work(chip, all.front()).launch_ms;
      fmt::print("{:<19}{:<7}{:<10}{:10.1f}{:10.1f}{:14.1f}\n", work.name, chip.name, name(work.type), times.launch_ms,
                 times.launch_ms / times.memcpy_ms, times.launch_ms / add_ms);
    }
  }
}

}  // namespace aivsim::bench
