// What the instructions compute, on seeded valid regions and both generations.
#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/pto/tiles.h"

using namespace pto;
using aivsim::test::Column;
using aivsim::test::Matrix;
using aivsim::test::TileBench;

namespace {

const char* each_chip() { return GENERATE("910B1", "950PR"); }

template <typename Dst, typename Src = Dst>
void check_additions(TileBench& bench) {
  for (int trial = 0; trial < 6; ++trial) {
    const int rows = trial == 0 ? Dst::Rows : bench.draw(1, Dst::Rows);
    const int cols = trial < 2 ? Dst::Cols : bench.draw(1, Dst::Cols);
    auto dst = bench.make<Dst>(rows, cols), a = bench.make<Dst>(rows, cols);
    auto b = bench.make<Src>(rows, cols);
    bench.check([&] { TADD(dst.tile, a.tile, b.tile); }, [&](int i, int j) { return a(i, j) + b(i, j); }, dst, a, b);
  }
}

// Three tiles of one type with a ragged valid region, and scratch.
template <typename T, int Rows = 20, int Cols = 224>
struct Operands {
  using Data = Matrix<T, Rows, Cols>;

  template <typename Rule>
  void check(aivsim::isa::Callback<> instructions, Rule rule) {
    bench.check(
        instructions, [&](int i, int j) { return rule(static_cast<double>(a(i, j)), static_cast<double>(b(i, j))); },
        dst, a, b, tmp);
  }

  TileBench& bench;
  int rows = Rows - 3, cols = Cols - 22;
  aivsim::test::Mirrored<Data> dst = bench.make<Data>(rows, cols), a = bench.make<Data>(rows, cols),
                               b = bench.make<Data>(rows, cols, 1, 7), tmp = bench.make<Data>(rows, cols);
};

}  // namespace

TEST_CASE("TADD writes exactly the valid region, however the tile is cut into repeats") {
  TileBench bench(each_chip());
  check_additions<Matrix<float, 40, 24>>(bench);
  check_additions<Matrix<float, 300, 8>>(bench);
  check_additions<Matrix<float, 2, 520>>(bench);
  check_additions<Matrix<int16_t, 30, 272>>(bench);
  check_additions<Matrix<float, 3, 2112>, Matrix<float, 3, 2120>>(bench);
  check_additions<Matrix<float, 270, 16>, Matrix<float, 270, 72>>(bench);
}

TEST_CASE("Floating instructions follow their formulas") {
  TileBench bench(each_chip());
  Operands<float> t{bench};
  auto &dst = t.dst.tile, &a = t.a.tile, &b = t.b.tile, &tmp = t.tmp.tile;
  t.check([&] { TNEG(dst, a); }, [](double x, double) { return -x; });
  t.check([&] { TABS(dst, a); }, [](double x, double) { return std::abs(x); });
  t.check([&] { TSUBS(dst, a, 2.5); }, [](double x, double) { return x - 2.5; });
  t.check([&] { TLRELU(dst, a, 0.5); }, [](double x, double) { return x < 0 ? x / 2 : x; });
  t.check([&] { TPRELU(dst, a, b, tmp); }, [](double x, double y) { return x < 0 ? x * y : x; });
  t.check([&] { TDIVS(dst, a, 4); }, [](double x, double) { return x / 4; });
  t.check([&] { TDIVS(dst, 420, b); }, [](double, double y) { return 420 / y; });
  t.check([&] { TRECIP(dst, b); }, [](double, double y) { return static_cast<float>(1 / y); });
  t.check([&] { TRSQRT(dst, b, tmp); }, [](double, double y) { return 1 / std::sqrt(static_cast<float>(y)); });
  t.check([&] { TFMOD(dst, a, b); }, [](double x, double y) { return std::fmod(x, y); });
  t.check([&] { TREM(dst, a, b, tmp); }, [](double x, double y) { return x - std::floor(x / y) * y; });
  t.check([&] { TREMS(dst, a, -4, tmp); }, [](double x, double) { return x + std::floor(x / -4) * 4; });
  t.check([&] { TEXPANDS(dst, 7); }, [](double, double) { return 7; });
  t.check([&] { TMOV(dst, a); }, [](double x, double) { return x; });
}

TEST_CASE("Integer instructions follow their formulas") {
  TileBench bench(each_chip());
  Operands<int32_t> t{bench};
  auto &dst = t.dst.tile, &a = t.a.tile, &b = t.b.tile, &tmp = t.tmp.tile;
  t.check([&] { TAND(dst, a, b); }, [](int x, int y) { return x & y; });
  t.check([&] { TXOR(dst, a, b, tmp); }, [](int x, int y) { return x ^ y; });
  t.check([&] { TXORS(dst, a, 0x12345, tmp); }, [](int x, int) { return x ^ 0x12345; });
  t.check([&] { TORS(dst, a, 0x10001); }, [](int x, int) { return x | 0x10001; });
  t.check([&] { TNOT(dst, a); }, [](int x, int) { return ~x; });
  t.check([&] { TSHRS(dst, a, 2); }, [](int x, int) { return x >> 2; });
  t.check([&] { TSUBS(dst, a, 3); }, [](int x, int) { return x - 3; });
  t.check([&] { TDIVS(dst, a, -2); }, [](int x, int) { return x / -2; });
}

TEST_CASE("A compare's bits make TSEL and TSELS choose") {
  TileBench bench(each_chip());
  Operands<half, 6, 256> t{bench};
  auto mask = bench.make<Matrix<uint8_t, 6, 32>>(t.rows, 32, 0, 255);
  const auto check_mode = [&](CmpMode mode, auto holds) {
    bench.check(
        [&] {
          TCMP(mask.tile, t.a.tile, t.b.tile, mode);
          TSYNC<Op::TCMP>();
          TSEL(t.dst.tile, mask.tile, t.a.tile, t.b.tile, t.tmp.tile);
        },
        [&](int i, int j) { return holds(t.a(i, j), t.b(i, j)) ? t.a(i, j) : t.b(i, j); }, t.dst, t.a, t.b, mask,
        t.tmp);
    bench.check(
        [&] {
          TCMPS(mask.tile, t.a.tile, 3, mode);
          TSYNC<Op::TCMP>();
          TSELS(t.dst.tile, mask.tile, t.b.tile, t.tmp.tile, -1);
        },
        [&](int i, int j) { return holds(t.a(i, j), 3) ? float{t.b(i, j)} : -1; }, t.dst, t.a, t.b, mask, t.tmp);
  };
  check_mode(CmpMode::EQ, std::equal_to<float>());
  check_mode(CmpMode::NE, std::not_equal_to<float>());
  check_mode(CmpMode::LT, std::less<float>());
  check_mode(CmpMode::LE, std::less_equal<float>());
  check_mode(CmpMode::GT, std::greater<float>());
  check_mode(CmpMode::GE, std::greater_equal<float>());
}

TEST_CASE("TCVT truncates by default, and wraps or saturates by type") {
  TileBench bench(each_chip());
  auto reals = bench.make<Matrix<float, 3, 80>>(3, 70, -40000, 40000);
  for (int i = 0; i < 3 * 80; ++i) reals.memory[i] += 0.75F;
  auto ints = bench.make<Matrix<int32_t, 3, 80>>(3, 70);
  auto shorts = bench.make<Matrix<int16_t, 3, 80>>(3, 70);
  bench.check([&] { TCVT(ints.tile, reals.tile, RoundMode::CAST_NONE); },
              [&](int i, int j) { return std::trunc(reals(i, j)); }, ints, reals);
  bench.check([&] { TCVT(ints.tile, reals.tile, RoundMode::CAST_CEIL); },
              [&](int i, int j) { return std::ceil(reals(i, j)); }, ints, reals);
  bench.check([&] { TCVT(shorts.tile, ints.tile, RoundMode::CAST_NONE); },
              [&](int i, int j) { return static_cast<int16_t>(ints(i, j)); }, shorts, ints);
  bench.check([&] { TCVT(shorts.tile, ints.tile, RoundMode::CAST_NONE, SaturationMode::ON); },
              [&](int i, int j) { return std::clamp(ints(i, j), -32768, 32767); }, shorts, ints);
}

TEST_CASE("With scratch, the A2 wraps floats as PyTorch does") {
  TileBench bench("910B1");
  auto halves = bench.make<Matrix<half, 2, 96>>(2, 90, -2000, 2000);
  halves(0, 0) = -std::numeric_limits<float>::infinity();
  auto bytes = bench.make<Matrix<int8_t, 2, 96>>(2, 90);
  auto tmp = bench.make<Matrix<int8_t, 2, 256>>(2, 256);
  bench.check([&] { TCVT(bytes.tile, halves.tile, tmp.tile, RoundMode::CAST_TRUNC, SaturationMode::OFF); },
              [&](int i, int j) { return i + j == 0 ? 0 : static_cast<int8_t>(static_cast<int>(halves(i, j))); }, bytes,
              halves, tmp);
}

TEST_CASE("On the 950, a 64-bit integer divided by zero is zero") {
  TileBench bench("950PR");
  Operands<int64_t, 5, 64> t{bench};
  t.check([&] { TDIV(t.dst.tile, t.b.tile, t.a.tile); }, [](int x, int y) { return x == 0 ? 0 : y / x; });
}

TEMPLATE_TEST_CASE("Rows and columns reduce", "", float, int32_t) {
  TileBench bench(each_chip());
  const int rows = 13, cols = GENERATE(5, 64, 100, 200);
  using Data = Matrix<TestType, 16, 200>;
  auto src = bench.make<Data>(rows, cols), tmp = bench.make<Data>(rows, cols);
  auto signs = bench.make<Data>(rows, cols, 0, 1);
  for (int i = 0; i < Data::Numel; ++i) signs.memory[i] = signs.memory[i] * 2 - 1;
  auto column = bench.make<Column<TestType, 16>>(rows, 1);
  auto padded = bench.make<Matrix<TestType, 16, 8>>(rows, 1);
  auto row = bench.make<Matrix<TestType, 1, 200>>(1, cols);
  const auto max = [](double a, double b) { return std::max(a, b); };
  const auto of_row = [&](const auto& tile, auto combine) {
    return [&tile, combine, cols](int i, int) {
      double result = tile(i, 0);
      for (int j = 1; j < cols; ++j) result = combine(result, tile(i, j));
      return result;
    };
  };
  const auto of_column = [&](auto combine) {
    return [&, combine](int, int j) {
      double result = src(0, j);
      for (int i = 1; i < rows; ++i) result = combine(result, src(i, j));
      return result;
    };
  };
  bench.check([&] { TROWSUM(column.tile, src.tile, tmp.tile); }, of_row(src, std::plus()), column, src, tmp);
  bench.check([&] { TROWMAX(padded.tile, src.tile, tmp.tile); }, of_row(src, max), padded, src, tmp);
  bench.check([&] { TROWPROD(column.tile, signs.tile, tmp.tile); }, of_row(signs, std::multiplies()), column, signs,
              tmp);
  bench.check([&] { TCOLMAX(row.tile, src.tile); }, of_column(max), row, src);
  bench.check([&] { TCOLSUM(row.tile, src.tile, tmp.tile, true); }, of_column(std::plus()), row, src, tmp);
}

TEST_CASE("A column or a row expands over a tile") {
  TileBench bench(each_chip());
  Operands<float> t{bench};
  auto column = bench.make<Column<float, 24>>(t.rows, 1);
  auto blocks = bench.make<Matrix<float, 20, 8>>(t.rows, 8);
  auto row = bench.make<Matrix<float, 1, 224>>(1, t.cols);
  const auto check = [&](aivsim::isa::Callback<> instruction, auto rule) {
    bench.check(instruction, rule, t.dst, t.a, column, blocks, row);
  };
  auto &dst = t.dst.tile, &a = t.a.tile;
  check([&] { TROWEXPAND(dst, blocks.tile); }, [&](int i, int) { return blocks(i, 0); });
  check([&] { TCOLEXPAND(dst, row.tile); }, [&](int, int j) { return row(0, j); });
  check([&] { TROWEXPANDSUB(dst, a, column.tile); }, [&](int i, int j) { return t.a(i, j) - column(i, 0); });
  check([&] { TROWEXPANDSUB(dst, blocks.tile, a); }, [&](int i, int j) { return blocks(i, j % 8) - t.a(i, j); });
  check([&] { TCOLEXPANDMUL(dst, a, row.tile); }, [&](int i, int j) { return t.a(i, j) * row(0, j); });
}

TEST_CASE("A partial operation copies where only one source is valid") {
  TileBench bench(each_chip());
  Operands<float> t{bench};
  t.b.tile.SetValidShape(5, 77);
  bench.check([&] { TPARTADD(t.dst.tile, t.b.tile, t.a.tile); },
              [&](int i, int j) { return t.a(i, j) + (i < 5 && j < 77 ? t.b(i, j) : 0); }, t.dst, t.a, t.b);
}

TEMPLATE_TEST_CASE("TTRANS transposes and TFILLPAD pads", "", int8_t, int16_t, int32_t) {
  TileBench bench(each_chip());
  auto src = bench.make<Matrix<TestType, 64, 96>>(38, 75, -100, 100);
  auto dst = bench.make<Matrix<TestType, 96, 64>>(75, 38), tmp = bench.make<Matrix<TestType, 96, 64>>(96, 64);
  bench.check([&] { TTRANS(dst.tile, src.tile, tmp.tile); }, [&](int i, int j) { return src(j, i); }, dst, src, tmp);

  auto padded = bench.make<Matrix<TestType, 64, 128, PadValue::Min>>(64, 128);
  bench.check([&] { TFILLPAD_EXPAND(padded.tile, src.tile); },
              [&](int i, int j) { return i < 38 && j < 75 ? src(i, j) : std::numeric_limits<TestType>::min(); }, padded,
              src);
}

TEST_CASE("TGATHER picks by pattern or by index") {
  TileBench bench(each_chip());
  auto src = bench.make<Matrix<float, 4, 128>>(4, 128, -999, 999);
  auto picked = bench.make<Matrix<float, 4, 32>>(4, 32);
  bench.check([&] { TGATHER<Matrix<float, 4, 32>, Matrix<float, 4, 128>, MaskPattern::P0100>(picked.tile, src.tile); },
              [&](int i, int j) { return src(i, 4 * j + 2); }, picked, src);

  auto indices = bench.make<Matrix<int32_t, 3, 80>>(3, 70, 0, 511), tmp = bench.make<Matrix<int32_t, 3, 80>>(3, 70);
  auto dst = bench.make<Matrix<float, 3, 80>>(3, 70);
  bench.check([&] { TGATHER(dst.tile, src.tile, indices.tile, tmp.tile); },
              [&](int i, int j) { return src.memory[indices(i, j)]; }, dst, src, indices, tmp);
}

TEST_CASE("TCI counts and TTRI draws a triangle") {
  TileBench bench(each_chip());
  using Counts = Matrix<int32_t, 1, 160>;
  auto counts = bench.make<Counts>(1, 150);
  bench.check([&] { TCI<Counts, int32_t, 0>(counts.tile, 5); }, [](int, int j) { return 5 + j; }, counts);
  bench.check([&] { TCI<Counts, Counts, int32_t, 1>(counts.tile, 5, counts.tile); }, [](int, int j) { return 5 - j; },
              counts);

  using Square = Matrix<float, 12, 16>;
  auto square = bench.make<Square>(12, 10);
  bench.check([&] { TTRI<Square, 0>(square.tile, -2); }, [](int i, int j) { return j <= i - 2; }, square);
  bench.check([&] { TTRI<Square, 1>(square.tile, 1); }, [](int i, int j) { return j >= i + 1; }, square);
}

TEST_CASE("TLOAD walks five strided dimensions and pads rows; an atomic TSTORE adds") {
  TileBench bench(each_chip());
  auto source = bench.make<Matrix<int32_t, 1, 4096>>(1, 4096);
  auto dst = bench.make<Matrix<int32_t, 48, 8, PadValue::Max>>(48, 8);
  const GlobalTensor<int32_t, Shape<2, 3, 2, 4, DYNAMIC>, Stride<2000, 500, 100, 11, 1>> tensor(source.memory, 5);
  const auto index = [](int i, int j) { return i / 24 * 2000 + i / 8 % 3 * 500 + i / 4 % 2 * 100 + i % 4 * 11 + j; };
  const auto five_columns = [&] {
    auto tile = dst.tile;
    tile.SetValidCol(5);
    return tile;
  };
  bench.check([&] { TLOAD(five_columns(), tensor); },
              [&](int i, int j) { return j < 5 ? source.memory[index(i, j)] : INT32_MAX; }, dst);

  std::vector<double> doubled = source.values();
  for (int i = 0; i < 48 * 5; ++i) doubled[index(i / 5, i % 5)] *= 2;
  bench.compute([&] { TSTORE<decltype(dst.tile), decltype(tensor), AtomicType::AtomicAdd>(tensor, five_columns()); },
                dst);
  CHECK(bench.finding_kinds().empty());
  CHECK(source.values() == doubled);
}
