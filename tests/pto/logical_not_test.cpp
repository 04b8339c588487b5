// The built-in kernel, and the PyPTO layer that it is written on.
#include "kernels/logical_not/logical_not.h"

#include <algorithm>

#include "kernels/logical_not/tile_operation.h"
#include "pto_tile.h"
#include "tests/pto/tiles.h"

using aivsim::isa::ElementType;
using aivsim::kernels::kLogicalNot;
using aivsim::kernels::Request;
using aivsim::test::Matrix;
using aivsim::test::TileBench;

TEST_CASE("Layouts are right-aligned, with extents of 1 and strides of 0 in front") {
  const LocalLayout3Dim<4, 6, 64> layout(Shape3Dim(2, 5, 40));
  CHECK(layout.GetShapeDim<DIM_2ND, MAX_DIMS>() == 1);
  CHECK(layout.GetStrideDim<DIM_2ND, MAX_DIMS>() == 0);
  CHECK(layout.GetShapeDim<DIM_4TH, MAX_DIMS>() == 5);
  CHECK(layout.GetStrideDim<0>() == 6 * 64);
  CHECK(layout.GetGmOffset(Coord3Dim(1, 2, 3)) == 6 * 64 + 2 * 64 + 3);

  using Dense = TileTensor<bool, StaticLayout3Dim<2, 6, 64, 4, 6, 64>>;
  using Padded = TileTensor<float, StaticLayout3Dim<2, 6, 40, 4, 6, 64>>;
  CHECK(TileOp::IsConstContinous<Dense>());
  CHECK_FALSE(TileOp::IsConstContinous<Dense, Padded>());
  CHECK(std::is_same_v<PtoTile<Padded>::Type,
                       pto::Tile<pto::TileType::Vec, float, 6, 64, pto::BLayout::RowMajor, 6, 40>>);
  CHECK(std::is_same_v<PtoTile<Dense, pto::BLayout::RowMajor, true>::Type,
                       pto::Tile<pto::TileType::Vec, uint8_t, 1, 4 * 6 * 64, pto::BLayout::RowMajor, 1, 2 * 6 * 64>>);
}

TEST_CASE("The tile operation follows five strided dimensions and leaves the gaps alone") {
  namespace operation = aivsim::kernels::logical_not;
  TileBench bench(GENERATE("910B1", "950PR"));
  // Each row is a chunk and a remainder. The two tensors have different strides.
  constexpr int kCols = 2048 + 50, kInputPitch = 2048 + 128, kOutputPitch = 2048 + 64;
  auto input = bench.make<Matrix<int8_t, 2 * 3 * 2 * 2, kInputPitch>>(0, 0, -1, 1);
  auto output = bench.make<Matrix<uint8_t, 2 * 2 * 2 * 3, kOutputPitch>>(0, 0, 5, 9);
  auto scratch = bench.make<Matrix<uint8_t, 1, operation::Scratch<int8_t>::kBytes>>(0, 0);
  std::vector<double> expected = output.values();
  for (int i = 0; i < 16; ++i) {
    const int from = i / 8 * 12 + i % 8, to = i / 2 * 3 + i % 2;
    for (int j = 0; j < kCols; ++j) expected[to * kOutputPitch + j] = input(from, j) == 0 ? 1 : 0;
  }
  bench.compute(
      [&] {
        const Shape5Dim shape(2, 2, 2, 2, kCols);
        operation::logical_not(TileTensor<bool, LocalLayout5Dim<2, 2, 2, 3, kOutputPitch>>(output.tile.offset, shape),
                               TileTensor<int8_t, LocalLayout5Dim<2, 3, 2, 2, kInputPitch>>(input.tile.offset, shape),
                               get_imm(scratch.tile.offset), bench.chip().generation == aivsim::isa::Generation::a2);
      },
      input, output, scratch);
  INFO(bench.finding_text());
  CHECK(bench.findings().empty());
  CHECK((output.values() == expected));
}

TEST_CASE("logical_not is true for the two zeros of float16 alone") {
  TileBench bench(GENERATE("910B1", "950PR"));
  auto* x = bench.global<uint16_t>(1 << 16);
  auto* y = bench.global<uint8_t>(1 << 16);
  for (uint32_t i = 0; i < 1 << 16; ++i) x[i] = i;
  kLogicalNot.launch({ElementType::float16, {2, 2, 2, 2, 2, 2, 1024, 1}}, x, y);
  INFO(bench.finding_text());
  CHECK(bench.findings().empty());
  CHECK(std::count(y, y + (1 << 16), 0) == (1 << 16) - 2);
  CHECK((y[0] == 1 && y[0x8000] == 1));
}

TEMPLATE_TEST_CASE("logical_not is right and clean under any tiling", "", float, half, int8_t) {
  TileBench bench(GENERATE("910B1", "950PR"));
  for (int trial = 0; trial < 12; ++trial) {
    const int elements = bench.draw(1, trial % 2 == 0 ? 100 : 20000);
    const Request request{aivsim::isa::element_type_of<TestType>(),
                          {elements},
                          bench.draw(1, 5),
                          32 * bench.draw(1, 400),
                          bench.draw(1, 2)};
    auto* x = bench.global<TestType>(elements);
    auto* y = bench.global<uint8_t>(elements);
    std::vector<uint8_t> expected(elements);
    for (int i = 0; i < elements; ++i) {
      x[i] = bench.draw(-1, 1);
      expected[i] = static_cast<float>(x[i]) == 0 ? 1 : 0;
    }
    kLogicalNot.launch(request, x, y);
    INFO(elements << " elements in tiles of " << *request.tile_bytes << " bytes");
    INFO(bench.finding_text());
    REQUIRE(bench.findings().empty());
    REQUIRE(std::equal(expected.begin(), expected.end(), y));
  }
}

TEST_CASE("Two buffers make logical_not faster than one, and a tile that cannot fit is refused") {
  TileBench bench(GENERATE("910B1", "950PR"));
  constexpr int kElements = 1 << 16;
  const auto cycles = [&](uint32_t tile_bytes, uint32_t buffers) {
    kLogicalNot.launch({ElementType::float32, {kElements}, 1, tile_bytes, buffers}, bench.global<float>(kElements),
                       bench.global<uint8_t>(kElements));
    return bench.cycles();
  };
  CHECK(cycles(8192, 2) < cycles(8192, 1) * 4 / 5);
  CHECK_THROWS_AS(cycles(100, 2), std::invalid_argument);
  CHECK_THROWS_AS(cycles(128 * 1024, 2), std::invalid_argument);
  CHECK_THROWS_AS(cycles(8192, 3), std::invalid_argument);
}
