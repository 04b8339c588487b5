// Kernels that place their buffers by hand and order their pipes with flags.
#include <algorithm>

#include "tests/accuracy/cases.h"
#include "tests/accuracy/tiles.h"

namespace aivsim::accuracy {
namespace {

using namespace AscendC;

constexpr uint32_t kSide = 8192;

using Stage = isa::Callback<uint32_t /*tile*/, uint32_t /*set*/>;

// Tiles take turns at the sets of buffers.
void run_tiles(uint32_t tiles, uint32_t sets, Stage load, Stage compute, Stage store) {
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    const uint32_t set = tile % sets;
    const bool reuses = tile >= sets, is_reused = tile + sets < tiles;
    if (reuses) WaitFlag<HardEvent::V_MTE2>(set);
    load(tile, set);
    SetFlag<HardEvent::MTE2_V>(set);
    WaitFlag<HardEvent::MTE2_V>(set);
    if (reuses) WaitFlag<HardEvent::MTE3_V>(set);
    compute(tile, set);
    if (is_reused) SetFlag<HardEvent::V_MTE2>(set);
    SetFlag<HardEvent::V_MTE3>(set);
    WaitFlag<HardEvent::V_MTE3>(set);
    store(tile, set);
    if (is_reused) SetFlag<HardEvent::MTE3_V>(set);
  }
  PipeBarrier<PIPE_ALL>();
}

// z = x + y on a square of halves.
struct Sum {
  enum class Way : uint8_t { vector, scalar, unaligned };
  struct Set {
    uint32_t x, y, z;
  };

  void operator()(uint32_t part) const {
    const uint32_t rows = kSide / part;
    half *x = allocate<half>(rows * kSide), *y = allocate<half>(rows * kSide), *z = allocate<half>(rows * kSide);
    launch(blocks, [&] {
      const Share share(rows, blocks, GetBlockIdx());
      const uint32_t first = share.first * kSide;
      kernel(global(x + first), global(y + first), global(z + first), share.count * kSide);
    });
  }

  void kernel(GlobalTensor<half> x, GlobalTensor<half> y, const GlobalTensor<half>& z, uint32_t total) const {
    if (bypass) {
      x.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
      y.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    const auto count = [&](uint32_t index) { return std::min(tile, total - index * tile); };
    const auto at = [&](uint32_t address) { return local<half>(address, tile); };
    run_tiles(
        divide_up(total, tile), sets.size(),
        [&](uint32_t index, uint32_t set) {
          DataCopy(at(sets[set].x), x[index * tile], count(index));
          DataCopy(at(sets[set].y), y[index * tile], count(index));
        },
        [&](uint32_t index, uint32_t set) { add(at(sets[set].z), at(sets[set].x), at(sets[set].y), count(index)); },
        [&](uint32_t index, uint32_t set) { DataCopy(z[index * tile], at(sets[set].z), count(index)); });
  }

  void add(const LocalTensor<half>& z, const LocalTensor<half>& x, const LocalTensor<half>& y, uint32_t count) const {
    if (way == Way::vector) return Add(z, x, y, count);
    if (way == Way::unaligned) return add_unaligned(pointer(z), pointer(x), pointer(y), count);
    for (uint32_t i = 0; i < count; ++i) {
      z.SetValue(i, static_cast<half>(static_cast<float>(x.GetValue(i)) + static_cast<float>(y.GetValue(i))));
    }
  }

  uint32_t blocks, tile;
  std::vector<Set> sets;
  bool bypass = false;
  Way way = Way::vector;
};

// Buffers x, y, z, x, y, z at equal distances.
std::vector<Sum::Set> packed(uint32_t sets, uint32_t pitch) {
  std::vector<Sum::Set> layout;
  layout.reserve(sets);
  for (uint32_t set = 0; set < sets; ++set)
    layout.push_back({3 * set * pitch, (3 * set + 1) * pitch, (3 * set + 2) * pitch});
  return layout;
}

// Rows of a square of halves to columns of 16-element blocks.
struct Relayout {
  static constexpr uint32_t kRows = 144, kColumns = 128, kBlock = 16, kColumnBands = 8;

  void operator()(uint32_t part) const {
    const uint32_t width = kSide / part;
    half *in = allocate<half>(kSide * width), *out = allocate<half>(kSide * width);
    launch(blocks, [&] { kernel(global(in), global(out), width); });
  }

  void kernel(const GlobalTensor<half>& in, const GlobalTensor<half>& out, uint32_t width) const {
    const Share band(divide_up(kSide, kRows), blocks / kColumnBands, GetBlockIdx() / kColumnBands);
    const uint32_t across = width / kColumns / kColumnBands;
    const auto row = [&](uint32_t tile) { return (band.first + tile / across) * kRows; };
    const auto rows = [&](uint32_t tile) { return static_cast<uint16_t>(std::min(kRows, kSide - row(tile))); };
    const auto column = [&](uint32_t tile) {
      return (GetBlockIdx() % kColumnBands * across + tile % across) * kColumns;
    };
    const auto source = [&](uint32_t set) { return local<half>(set * kRows * kColumns * 2, kRows * kColumns); };
    const auto result = [&](uint32_t set) { return local<half>(results[set], stride * kColumns); };
    run_tiles(
        band.count * across, 2,
        [&](uint32_t tile, uint32_t set) {
          DataCopy(source(set), in[row(tile) * width + column(tile)],
                   DataCopyParams(rows(tile), kColumns / kBlock, (width - kColumns) / kBlock, 0));
        },
        [&](uint32_t tile, uint32_t set) {
          if (isa::block_context().generation == isa::Generation::a950) {
            return spread_rows(pointer(result(set)), pointer(source(set)), rows(tile), stride);
          }
          Copy(result(set), source(set), uint64_t{kColumns}, rows(tile),
               CopyRepeatParams(stride, 1, 1, kColumns / kBlock));
        },
        [&](uint32_t tile, uint32_t set) {
          DataCopy(out[column(tile) * kSide + row(tile) * kBlock], result(set),
                   DataCopyParams(kColumns / kBlock, rows(tile), stride - rows(tile), kSide - rows(tile)));
        });
  }

  uint32_t blocks;
  uint16_t stride;
  uint32_t results[2];
};

// Loads, with no order among them, of the rows [first_row, end_row) and the columns [first_column, end_column).
struct Reader {
  void read(uint32_t first_row, uint32_t end_row, uint32_t first_column, uint32_t end_column) const {
    const LocalTensor<half> buffer = local<half>(0, tile_rows * tile_columns);
    for (uint32_t row = first_row; row < end_row; row += tile_rows) {
      for (uint32_t column = first_column; column < end_column; column += tile_columns) {
        const uint32_t columns = std::min(tile_columns, end_column - column);
        DataCopyPad(buffer, matrix[row * width + column],
                    DataCopyParams(tile_rows, columns * 2, (width - columns) * 2, 0), DataCopyPadParams());
      }
    }
  }

  GlobalTensor<half> matrix;
  uint32_t width, tile_rows, tile_columns;
};

// Each block reads its own band of rows, a slice of the columns at a time.
struct BandReads {
  static constexpr uint32_t kRows = 12288;

  void operator()(uint32_t part) const {
    half* matrix = allocate<half>(kRows / part * width);
    launch(blocks, [&] {
      const Reader reader{global(matrix), width, tile_rows, tile_columns};
      const Share band(kRows / part, blocks, GetBlockIdx());
      for (uint32_t slice = 0; slice < slices; ++slice) {
        for (uint32_t pass = 0; pass < passes; ++pass) {
          reader.read(band.first, band.first + band.count, slice * width / slices, (slice + 1) * width / slices);
        }
      }
      PipeBarrier<PIPE_ALL>();
    });
  }

  uint32_t blocks, tile_rows, tile_columns;
  uint32_t width = kRows, passes = 1, slices = 1;
};

// Every block reads all of one matrix past L2.
struct SharedReads {
  static constexpr uint32_t kBand = 128, kWidth = 512;

  void operator()(uint32_t /*part*/) const {
    half* matrix = allocate<half>(blocks * kBand * kWidth);
    launch(blocks, [&] {
      Reader reader{global(matrix), kWidth, kBand, 64};
      reader.matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
      for (uint32_t turn = 0; turn < blocks; ++turn) {
        const uint32_t band = (turn + (rotated ? GetBlockIdx() : 0)) % blocks;
        reader.read(band * kBand, (band + 1) * kBand, 0, kWidth);
      }
      PipeBarrier<PIPE_ALL>();
    });
  }

  uint32_t blocks;
  bool rotated;
};

// GELU of a square of floats on 64 cores, two half rows at a time.
struct GeluOfSquare {
  void operator()(uint32_t part) const {
    const uint32_t rows = kSide / part;
    float *x = allocate<float>(rows * kSide), *y = allocate<float>(rows * kSide);
    launch(64, [&] {
      const uint32_t first = GetBlockIdx() % 32 * (rows / 32) * kSide + GetBlockIdx() / 32 * (kSide / 2);
      const auto buffer = [](uint32_t index) { return local<float>(index * kGeluTile * 4, kGeluTile); };
      constexpr uint16_t kHalfRowBlocks = kSide / 2 * 4 / 32;
      run_tiles(
          rows / 32 / 2, 2,
          [&](uint32_t tile, uint32_t set) {
            DataCopy(buffer(set), global(x)[first + tile * 2 * kSide],
                     DataCopyParams(2, kHalfRowBlocks, kHalfRowBlocks, 0));
          },
          [&](uint32_t /*tile*/, uint32_t set) { gelu_tile(way, buffer(2 + set), buffer(set)); },
          [&](uint32_t tile, uint32_t set) {
            DataCopy(global(y)[first + tile * 2 * kSide], buffer(2 + set),
                     DataCopyParams(2, kHalfRowBlocks, 0, kHalfRowBlocks));
          });
    });
  }

  Gelu way;
};

// z = f(x, y) in tiles of `tile` elements.
template <typename T>
void combine(uint32_t blocks, uint32_t tiles, uint32_t tile, uint32_t sets, bool bypass, isa::Callback<T*, T*, T*> f) {
  const uint32_t total = blocks * tiles * tile;
  T* const data[] = {allocate<T>(total), allocate<T>(total), allocate<T>(total)};
  launch(blocks, [&] {
    const auto buffer = [&](uint32_t set, uint32_t operand) {
      return local<T>((3 * set + operand) * tile * sizeof(T), tile);
    };
    const auto memory = [&](uint32_t index, uint32_t operand) {
      GlobalTensor<T> tensor = global(data[operand] + (GetBlockIdx() * tiles + index) * tile);
      if (bypass && operand < 2) tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
      return tensor;
    };
    run_tiles(
        tiles, sets,
        [&](uint32_t index, uint32_t set) {
          for (const uint32_t operand : {0, 1}) DataCopy(buffer(set, operand), memory(index, operand), tile);
        },
        [&](uint32_t /*index*/, uint32_t set) {
          f(pointer(buffer(set, 2)), pointer(buffer(set, 0)), pointer(buffer(set, 1)));
        },
        [&](uint32_t index, uint32_t set) { DataCopy(memory(index, 2), buffer(set, 2), tile); });
  });
}

void add_a2_cases(Cases& cases) {
  const auto one = packed(1, 0x8000), two = packed(2, 0x8000);
  cases.insert(cases.end(), {
                                {"add8k_scalar", "910B1", Sum{1, 4096, one, false, Sum::Way::scalar}, 1024},
                                {"add8k_1core", "910B1", Sum{1, 4096, one}, 32},
                                {"add8k_t4096", "910B1", Sum{48, 4096, one}, 4},
                                {"add8k_t16384", "910B1", Sum{48, 16384, one}, 4},
                                {"add8k_db", "910B1", Sum{48, 16384, two}, 4},
                                {"add8k_db_bypass", "910B1", Sum{48, 16384, two, true}, 4},
                                {"add8k_db_bypass_noconflict", "910B1",
                                 Sum{48, 16256, {{0, 0x7F00, 0x20000}, {0x10000, 0x17F00, 0x27F00}}, true}, 4},
                                {"nd2nz_stride144", "910B1", Relayout{48, 144, {0x12000, 0x1B000}}, 2},
                                {"nd2nz_stride145", "910B1", Relayout{48, 145, {0x12000, 0x1B100}}, 2},
                                {"load_1x64", "910B1", BandReads{48, 1, 64}, 32},
                                {"load_64x64", "910B1", BandReads{48, 64, 64}, 4},
                                {"load_64x1024", "910B1", BandReads{48, 64, 1024}, 4},
                                {"load_64x1024_unaligned", "910B1", BandReads{48, 64, 1024, 12287}, 4},
                                {"load_4pass_whole", "910B1", BandReads{48, 64, 1024, 12288, 4}, 4},
                                {"load_4pass_quarters", "910B1", BandReads{48, 64, 1024, 12288, 4, 4}, 4},
                                {"load_shared_same_order", "910B1", SharedReads{48, false}},
                                {"load_shared_rotated", "910B1", SharedReads{48, true}},
                            });
}

void add_950_cases(Cases& cases) {
  const auto one = packed(1, 43680), two = packed(2, 43680), adjacent = packed(2, 2 * 20992);
  const auto divide = [](bool pairs) {
    return [=](uint32_t /*part*/) {
      combine<int64_t>(1, 1, 10240, 1, false,
                       [=](int64_t* z, int64_t* x, int64_t* y) { divide_longs(pairs, z, x, y, 10240); });
    };
  };
  const auto modulo = [](uint32_t part) {
    combine<int32_t>(64, 128 / part, 8192, 2, true,
                     [](int32_t* z, int32_t* x, int32_t* y) { floor_mod(z, x, y, 8192); });
  };
  // aivsim does not see `#pragma unroll`, so gelu_2 and gelu_eltwise_3 are their plain loops.
  cases.insert(cases.end(), {
                                {"add_0", "950PR", Sum{1, 4096, one, false, Sum::Way::scalar}, 1024},
                                {"add_1", "950PR", Sum{1, 4096, one}, 32},
                                {"add_2", "950PR", Sum{64, 4096, one}, 4},
                                {"add_3", "950PR", Sum{64, 21760, one}, 4},
                                {"add_4", "950PR", Sum{64, 21760, two}, 4},
                                {"add_5", "950PR", Sum{64, 21760, two, true}, 4},
                                {"gelu_0", "950PR", GeluOfSquare{Gelu::eight_calls}, 8},
                                {"gelu_1", "950PR", GeluOfSquare{Gelu::one_loop}, 8},
                                {"gelu_2", "950PR", GeluOfSquare{Gelu::one_loop}, 8},
                                {"gelu_eltwise_0", "950PR", GeluOfSquare{Gelu::then_exp_half_lanes}, 8},
                                {"gelu_eltwise_1", "950PR", GeluOfSquare{Gelu::then_exp_one_loop}, 8},
                                {"gelu_eltwise_2", "950PR", GeluOfSquare{Gelu::then_exp_two_loops}, 8},
                                {"gelu_eltwise_3", "950PR", GeluOfSquare{Gelu::then_exp_two_loops}, 8},
                                {"read_1", "950PR", BandReads{64, 1, 64}, 32},
                                {"read_2", "950PR", BandReads{64, 64, 64}, 3},
                                {"read_3", "950PR", BandReads{64, 64, 1024}, 3},
                                {"read_4", "950PR", BandReads{64, 64, 1024, 12287}, 3},
                                {"read_5", "950PR", BandReads{64, 64, 1024, 12288, 4}, 3},
                                {"read_6", "950PR", BandReads{64, 64, 1024, 12288, 4, 4}, 3},
                                {"read_7", "950PR", SharedReads{64, false}},
                                {"read_8", "950PR", SharedReads{64, true}},
                                {"l2mode_1", "950PR", BandReads{64, 64, 1024, 12288, 4}, 3},
                                {"l2mode_2", "950PR", BandReads{64, 64, 1024, 12288, 4, 4}, 3},
                                {"l2mode_3", "950PR", Sum{64, 20992, adjacent, false, Sum::Way::unaligned}, 4},
                                {"l2mode_4", "950PR", Sum{64, 20992, adjacent, true, Sum::Way::unaligned}, 4},
                                {"nd2nz_1", "950PR", Relayout{64, 144, {73728, 110592}}, 2},
                                {"nd2nz_2", "950PR", Relayout{64, 145, {73984, 111360}}, 2},
                                {"div_int64_1", "950PR", divide(false)},
                                {"div_int64_2", "950PR", divide(true)},
                                {"floormod_int32", "950PR", modulo, 16},
                            });
  // The measured kernels also make one or two empty SIMT calls, which aivsim cannot.
  for (const auto& [blocks, calls] :
       {std::pair{1, 1}, {32, 1}, {64, 1}, {128, 1}, {1024, 1}, {32, 2}, {64, 2}, {1024, 2}}) {
    cases.push_back({"empty_" + std::to_string(blocks) + "blocks_" + std::to_string(calls) + "vf", "950PR",
                     [blocks = blocks](uint32_t /*part*/) { launch(blocks, [] {}); }});
  }
}

}  // namespace

void add_flagged_cases(Cases& cases) {
  add_a2_cases(cases);
  add_950_cases(cases);
}

}  // namespace aivsim::accuracy
