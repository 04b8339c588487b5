// Kernels that take their buffers from a TPipe.
#include <algorithm>

#include "tests/accuracy/cases.h"
#include "tests/accuracy/tiles.h"

namespace aivsim::accuracy {
namespace {

using namespace AscendC;

using Halves = LocalTensor<half>;
using InQueue = TQue<TPosition::VECIN, 1>;
using OutQueue = TQue<TPosition::VECOUT, 1>;
using Scratch = TBuf<TPosition::VECCALC>;
using Operation = void (*)(const Halves& z, const Halves& x, const Halves& y, uint32_t count);

void add(const Halves& z, const Halves& x, const Halves& y, uint32_t count) { Add(z, x, y, count); }
void multiply(const Halves& z, const Halves& x, const Halves& y, uint32_t count) { Mul(z, x, y, count); }
void maximum(const Halves& z, const Halves& x, const Halves& y, uint32_t count) { Max(z, x, y, count); }
void minimum(const Halves& z, const Halves& x, const Halves& y, uint32_t count) { Min(z, x, y, count); }
void relu(const Halves& z, const Halves& x, const Halves& /*y*/, uint32_t count) { Relu(z, x, count); }
void four_functions(const Halves& z, const Halves& x, const Halves& /*y*/, uint32_t count) {
  Exp(z, x, count);
  Ln(z, z, count);
  Sqrt(z, z, count);
  Rsqrt(z, z, count);
}

struct Tiling {
  uint32_t items, per_block;
};

const Tiling* put_tiling(const Tiling& tiling) { return &(*allocate<Tiling>(1) = tiling); }

template <typename T>
void load(InQueue& queue, T* source, uint32_t count) {
  const LocalTensor<T> tensor = queue.AllocTensor<T>();
  DataCopyPad(tensor, global(source), DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>());
  queue.EnQue(tensor);
}

template <typename T>
void store_and_free(T* target, OutQueue& queue, LocalTensor<T> tensor, uint32_t count) {
  DataCopyPad(global(target), tensor, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
  queue.FreeTensor(tensor);
}

struct Elementwise {
  void operator()(uint32_t part) const {
    const uint32_t total = tiles / part * tile;
    half *x = allocate<half>(total), *y = allocate<half>(total), *z = allocate<half>(total);
    const Tiling given{tiles / part, divide_up(tiles / part, blocks)};
    if (!warm) return launch(blocks, [&] { kernel(x, y, z, given); });
    const Tiling* record = put_tiling(given);
    launch_warm(blocks, [&] {
      GET_TILING_DATA_WITH_STRUCT(Tiling, tiling, record);
      kernel(x, y, z, tiling);
    });
  }

  void kernel(half* x, half* y, half* z, const Tiling& tiling) const {
    TPipe pipe;
    InQueue xs, ys;
    OutQueue zs;
    pipe.InitBuffer(xs, buffers, tile * sizeof(half));
    if (binary) pipe.InitBuffer(ys, buffers, tile * sizeof(half));
    pipe.InitBuffer(zs, buffers, tile * sizeof(half));
    const uint32_t first = GetBlockIdx() * tiling.per_block;
    for (uint32_t index = first; index < std::min(first + tiling.per_block, tiling.items); ++index) {
      load(xs, x + index * tile, tile);
      if (binary) load(ys, y + index * tile, tile);
      Halves a = xs.DeQue<half>(), b = binary ? ys.DeQue<half>() : a;
      const Halves result = zs.AllocTensor<half>();
      for (uint32_t round = 0; round < rounds; ++round) operation(result, a, b, tile);
      zs.EnQue(result);
      xs.FreeTensor(a);
      if (binary) ys.FreeTensor(b);
      store_and_free(z + index * tile, zs, zs.DeQue<half>(), tile);
    }
  }

  uint32_t blocks, tiles, tile, buffers = 1, rounds = 1;
  Operation operation = add;
  bool binary = true, warm = false;
};

// One small operation, 10000 times over, with no synchronisation but the compiler's.
struct Repetition {
  static constexpr uint32_t kCount = 256;

  void operator()(uint32_t /*part*/) const {
    half *x = allocate<half>(kCount), *y = allocate<half>(kCount), *z = allocate<half>(kCount);
    launch_warm(1, [&] {
      TPipe pipe;
      InQueue xs, ys;
      OutQueue zs;
      pipe.InitBuffer(xs, 1, kCount * sizeof(half));
      if (binary) pipe.InitBuffer(ys, 1, kCount * sizeof(half));
      pipe.InitBuffer(zs, 1, kCount * sizeof(half));
      const Halves a = xs.AllocTensor<half>(), b = binary ? ys.AllocTensor<half>() : a, result = zs.AllocTensor<half>();
      DataCopy(a, global(x), kCount);
      if (binary) DataCopy(b, global(y), kCount);
      for (int round = 0; round < 10000; ++round) operation(result, a, b, kCount);
      DataCopy(global(z), result, kCount);
    });
  }

  Operation operation;
  bool binary = true;
};

void scalar_chain(uint32_t /*part*/) {
  auto* out = allocate<float>(8);
  launch_warm(1, [&] {
    TPipe pipe;
    OutQueue results;
    pipe.InitBuffer(results, 1, 8 * sizeof(float));
    float value = 1;
    for (int round = 0; round < 1000000; ++round) value = value * 0.5F + 1;
    const Floats result = results.AllocTensor<float>();
    for (uint32_t i = 0; i < 8; ++i) result.SetValue(i, value);
    results.EnQue(result);
    store_and_free(out, results, results.DeQue<float>(), 8);
  });
}

// Nothing orders the stores after the loads.
void racing_copy(uint32_t part) {
  constexpr uint32_t kTile = 32768;
  const uint32_t total = 5120 / part * kTile;
  half *source = allocate<half>(total), *target = allocate<half>(total);
  launch_warm(1, [&] {
    TPipe pipe;
    InQueue queue;
    pipe.InitBuffer(queue, 1, kTile * sizeof(half));
    const Halves buffer = queue.AllocTensor<half>();
    for (uint32_t offset = 0; offset < total; offset += kTile) {
      DataCopy(buffer, global(source + offset), kTile);
      PipeBarrier<PIPE_MTE2>();
      DataCopy(global(target + offset), buffer, kTile);
      PipeBarrier<PIPE_MTE3>();
    }
  });
}

struct RowSoftmax {
  static constexpr uint32_t kWidth = 32;

  void operator()(uint32_t part) const {
    half *x = allocate<half>(rows * kWidth), *y = allocate<half>(rows * kWidth);
    const Tiling* record = put_tiling({rows / part, divide_up(rows / part, blocks)});
    launch_warm(blocks, [&] { kernel(x, y, record); });
  }

  static void kernel(half* x, half* y, const Tiling* record) {
    GET_TILING_DATA_WITH_STRUCT(Tiling, tiling, record);
    TPipe pipe;
    InQueue xs;
    OutQueue ys;
    Scratch wide_buffer, powers_buffer, result_buffer, work_buffer;
    pipe.InitBuffer(xs, 2, kWidth * sizeof(half));
    pipe.InitBuffer(ys, 2, kWidth * sizeof(half));
    pipe.InitBuffer(wide_buffer, kWidth * sizeof(float));
    pipe.InitBuffer(powers_buffer, kWidth * sizeof(float));
    pipe.InitBuffer(result_buffer, sizeof(float));
    pipe.InitBuffer(work_buffer, kWidth * sizeof(float));
    const Floats wide = wide_buffer.Get<float>(), powers = powers_buffer.Get<float>();
    const Floats result = result_buffer.Get<float>(), work = work_buffer.Get<float>();
    const uint32_t first = GetBlockIdx() * tiling.per_block;
    for (uint32_t row = first; row < std::min(first + tiling.per_block, tiling.items); ++row) {
      load(xs, x + row * kWidth, kWidth);
      Halves in = xs.DeQue<half>();
      Cast(wide, in, RoundMode::CAST_NONE, kWidth);
      xs.FreeTensor(in);
      ReduceMax(result, wide, work, kWidth, false);
      Adds(powers, wide, -result.GetValue(0), kWidth);
      Exp(powers, powers, kWidth);
      ReduceSum(result, powers, work, kWidth);
      Muls(powers, powers, 1 / result.GetValue(0), kWidth);
      const Halves out = ys.AllocTensor<half>();
      Cast(out, powers, RoundMode::CAST_RINT, kWidth);
      store_and_free(y + row * kWidth, ys, out, kWidth);
    }
  }

  uint32_t blocks, rows;
};

struct RowSums {
  static constexpr uint32_t kWidth = 384, kBlocks = 20;

  void operator()(uint32_t /*part*/) const {
    half *x = allocate<half>(rows * kWidth), *y = allocate<half>(rows);
    const Tiling* record = put_tiling({rows, 0});
    launch_warm(kBlocks, [&] {
      GET_TILING_DATA_WITH_STRUCT(Tiling, tiling, record);
      TPipe pipe;
      InQueue xs;
      OutQueue ys;
      Scratch work;
      pipe.InitBuffer(xs, 2, kWidth * sizeof(half));
      pipe.InitBuffer(ys, 2, sizeof(half));
      pipe.InitBuffer(work, kWidth * sizeof(half));
      const Share share(tiling.items, kBlocks, GetBlockIdx());
      for (uint32_t row = share.first; row < share.first + share.count; ++row) {
        load(xs, x + row * kWidth, kWidth);
        Halves in = xs.DeQue<half>();
        const Halves sum = ys.AllocTensor<half>();
        ReduceSum(sum, in, work.Get<half>(), kWidth);
        ys.EnQue(sum);
        xs.FreeTensor(in);
        store_and_free(y + row, ys, ys.DeQue<half>(), 1);
      }
    });
  }

  uint32_t rows;
};

struct GeluOnOneCore {
  static constexpr uint32_t kTotal = 50 * kGeluTile;

  void operator()(uint32_t /*part*/) const {
    float *x = allocate<float>(kTotal), *y = allocate<float>(kTotal);
    launch_warm(1, [&] {
      TPipe pipe;
      InQueue xs;
      OutQueue ys;
      Scratch cube, linear;
      pipe.InitBuffer(xs, 2, kGeluTile * sizeof(float));
      pipe.InitBuffer(ys, 2, kGeluTile * sizeof(float));
      pipe.InitBuffer(cube, kGeluTile * sizeof(float));
      pipe.InitBuffer(linear, kGeluTile * sizeof(float));
      for (uint32_t offset = 0; offset < kTotal; offset += kGeluTile) {
        load(xs, x + offset, kGeluTile);
        Floats in = xs.DeQue<float>();
        const Floats out = ys.AllocTensor<float>();
        forked_gelu_tile(one_loop, out, in, cube.Get<float>(), linear.Get<float>());
        ys.EnQue(out);
        xs.FreeTensor(in);
        store_and_free(y + offset, ys, ys.DeQue<float>(), kGeluTile);
      }
    });
  }

  bool one_loop;
};

}  // namespace

void add_queued_cases(Cases& cases) {
  // Rows _a and _b issue the same instructions.
  cases.insert(cases.end(), {
                                {"addq_tiny_a", "910B4", Elementwise{1, 10, 512}},
                                {"addq_tiny_b", "910B4", Elementwise{1, 10, 512}},
                                {"addq_1core_t2048", "910B4", Elementwise{1, 40960, 2048}, 32},
                                {"addq_8core_t2048_a", "910B4", Elementwise{8, 40960, 2048}, 16},
                                {"addq_8core_t2048_b", "910B4", Elementwise{8, 40960, 2048}, 16},
                                {"addq_8core_t20480", "910B4", Elementwise{8, 4096, 20480}, 8},
                                {"addq_8core_x8_single", "910B4", Elementwise{8, 4096, 20480, 1, 8}, 8},
                                {"addq_8core_x8_double", "910B4", Elementwise{8, 8192, 10240, 2, 8}, 8},
                                {"loop_vadd", "910B3", Repetition{add}},
                                {"loop_vmul", "910B3", Repetition{multiply}},
                                {"loop_vmax", "910B3", Repetition{maximum}},
                                {"loop_vmin", "910B3", Repetition{minimum}},
                                {"loop_exp_ln_sqrt_rsqrt", "910B3", Repetition{four_functions, false}},
                                {"loop_scalar_fma", "910B3", scalar_chain},
                                {"copy_1core_a", "910B3", racing_copy, 32},
                                {"copy_1core_b", "910B3", racing_copy, 32},
                                {"gelu_1core_without_vf", "950PR", GeluOnOneCore{false}},
                                {"gelu_1core_with_vf", "950PR", GeluOnOneCore{true}},
                            });
  for (const uint32_t batch : {1, 2, 4, 8, 16, 32, 64}) {
    const std::string suffix = "_b" + std::to_string(batch);
    const uint32_t blocks = batch <= 2 ? 12 : batch == 4 ? 16 : 20;
    cases.push_back({"relu" + suffix, "910B4", Elementwise{blocks, 12 * batch, 8192, 2, 1, relu, false, true}});
    cases.push_back({"mul" + suffix, "910B4", Elementwise{blocks, 12 * batch, 8192, 2, 1, multiply, true, true}});
    cases.push_back({"softmax32" + suffix, "910B4", RowSoftmax{batch <= 16 ? 20 : batch + 1, 256 * batch}});
    cases.push_back({"rowsum384" + suffix, "910B4", RowSums{256 * batch}});
  }
}

}  // namespace aivsim::accuracy
