// Tiles with known contents, for kernels that run on a Bench.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "pto/pto-inst.hpp"
#include "tests/support/bench.h"

namespace aivsim::test {

template <typename T, int Rows, int Cols, ::pto::PadValue Pad = ::pto::PadValue::Null>
using Matrix = ::pto::Tile<::pto::TileType::Vec, T, Rows, Cols, ::pto::BLayout::RowMajor, ::pto::DYNAMIC,
                           ::pto::DYNAMIC, ::pto::SLayout::NoneBox, 512, Pad>;
template <typename T, int Rows>
using Column = ::pto::Tile<::pto::TileType::Vec, T, Rows, 1, ::pto::BLayout::ColMajor, ::pto::DYNAMIC, ::pto::DYNAMIC>;

// A tile and a copy of its whole capacity in global memory.
template <typename TileType>
struct Mirrored {
  using T = typename TileType::DType;

  T& operator()(int row, int col) const { return memory[row * TileType::RowStride + col * TileType::ColStride]; }
  // As doubles, which hold every value that the tests use.
  std::vector<double> values() const { return std::vector<double>(memory, memory + TileType::Numel); }

  void load() const { ::pto::TLOAD(whole(), tensor()); }
  void store() const { ::pto::TSTORE(tensor(), whole()); }

  TileType tile;
  T* memory;

 private:
  auto whole() const {
    ::pto::Tile<::pto::TileType::Vec, T, 1, TileType::Numel> flat;
    ::pto::TRESHAPE(flat, tile);
    return flat;
  }
  auto tensor() const {
    return ::pto::GlobalTensor<T, ::pto::Shape<1, 1, 1, 1, TileType::Numel>, ::pto::Stride<0, 0, 0, 0, 1>>(memory);
  }
};

class TileBench : public Bench {
 public:
  using Bench::Bench;

  int draw(int lowest, int highest) { return lowest + static_cast<int>(random_() % (highest - lowest + 1)); }

  // Its capacity is full of whole numbers from `lowest` to `highest`.
  template <typename TileType>
  Mirrored<TileType> make(int rows, int cols, int lowest = -9, int highest = 9) {
    Mirrored<TileType> made{TileType(rows, cols), global<typename TileType::DType>(TileType::Numel)};
    for (int i = 0; i < TileType::Numel; ++i) made.memory[i] = draw(lowest, highest);
    return made;
  }

  // Lays the tiles out in UB and loads them, runs the instructions, and stores the tiles again.
  template <typename... Tiles>
  bool compute(isa::Callback<> instructions, Mirrored<Tiles>&... tiles) {
    return run([&] {
      uint64_t address = 0;
      ((::pto::TASSIGN(tiles.tile, address), address += Tiles::Numel * sizeof(typename Tiles::DType)), ...);
      (tiles.load(), ...);
      pipe_barrier(PIPE_ALL);
      instructions();
      pipe_barrier(PIPE_ALL);
      (tiles.store(), ...);
    });
  }

  // Requires a clean run that leaves rule(row, col) in the valid region of `dst`, and the rest of it as it was.
  template <typename Dst, typename Rule, typename... Tiles>
  void check(isa::Callback<> instructions, Rule rule, Mirrored<Dst>& dst, Mirrored<Tiles>&... others) {
    std::vector<double> expected = dst.values();
    for (int row = 0; row < dst.tile.GetValidRow(); ++row) {
      for (int col = 0; col < dst.tile.GetValidCol(); ++col) {
        expected[row * Dst::RowStride + col * Dst::ColStride] = rule(row, col);
      }
    }
    compute(instructions, dst, others...);
    INFO(chip().name << ", valid " << dst.tile.GetValidRow() << " x " << dst.tile.GetValidCol());
    INFO(finding_text());
    REQUIRE(findings().empty());
    const std::vector<double> actual = dst.values();
    for (size_t i = 0; i < actual.size(); ++i) {
      if (actual[i] != expected[i]) FAIL("element " << i << " is " << actual[i] << ", not " << expected[i]);
    }
  }

 private:
  std::mt19937 random_{2201};
};

}  // namespace aivsim::test
