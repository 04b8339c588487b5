// Changes of layout, against each format's definition. Element i of a source is i + 1, so 0 marks padding.
#include <array>

#include "tests/library/harness.h"
#include "tiling/tiling_api.h"

namespace aivsim::test {
namespace {

#define CALL(...) [&](const auto& dst, const auto& src, [[maybe_unused]] const auto& space) { __VA_ARGS__; }

template <typename T>
std::vector<T> numbered(int count) {
  return table<T>(count, [](int i) { return i + 1; });
}

// The place of an element in a dense array.
int at(std::initializer_list<std::pair<int, int>> indices_and_sizes) {
  int place = 0;
  for (const auto& [index, size] : indices_and_sizes) place = place * size + index;
  return place;
}

// Calls visit() with each index of a shape.
template <size_t Rank, typename Visit>
void for_each_index(const std::array<int, Rank>& shape, Visit visit) {
  for (std::array<int, Rank> index{}; index[0] < shape[0];) {
    std::apply(visit, index);
    size_t axis = Rank - 1;
    while (++index[axis] == shape[axis] && axis > 0) index[axis--] = 0;
  }
}

int padded(int size, int multiple = 16) { return (size + multiple - 1) / multiple * multiple; }

TEMPLATE_TEST_CASE("Pad fills rows up to blocks, and UnPad packs them", "", int16_t, float) {
  using T = TestType;
  LibraryBench bench(GENERATE(kA2, k950));
  const auto [height, width] = GENERATE(std::pair{1, 3}, std::pair{16, 29}, std::pair{300, 12}, std::pair{2, 4099});
  const int rows = height, columns = width, pitch = padded(columns, 32 / sizeof(T)), count = rows * pitch;
  CAPTURE(bench.chip().name, rows, columns);
  const ge::Shape narrow({rows, columns}), wide({rows, pitch});
  const auto spare = static_cast<uint16_t>(pitch - columns);
  PadTiling tiling;
  uint32_t most = 0, least = 0;
  GetPadMaxMinTmpSize(narrow, sizeof(T), most, least);
  PadTilingFunc(narrow, narrow, least, sizeof(T), tiling);
  for (const uint32_t scratch : {least, most}) {
    CHECK(bench.outcome<T>(count, scratch,
                           CALL(Pad(dst, src, {1, static_cast<uint16_t>(spare - 1), -7}, space, tiling)),
                           numbered<T>(rows * columns)) == table<T>(count, [&](int i) {
            return i % pitch >= 1 && i % pitch <= columns ? i / pitch * columns + i % pitch : -7;
          }));
  }
  PadTilingFunc(wide, narrow, 0, sizeof(T), tiling);
  CHECK(bench.outcome<T>(count, 0, CALL(Pad(dst, src, {0, spare, -7}, space, tiling)), numbered<T>(count)) ==
        table<T>(count, [&](int i) { return i % pitch < columns ? i + 1 : -7; }));

  UnPadTiling packing;
  UnPadTilingFunc(wide, 0, sizeof(T), packing);
  CHECK(bench.outcome<T>(rows * columns, 0, CALL(UnPad(dst, src, {0, spare}, packing)), numbered<T>(count)) ==
        table<T>(rows * columns, [&](int i) { return i / columns * pitch + i % columns + 1; }));
}

// What Transpose makes of `count` numbered elements, in `result_count` zeros.
template <typename T>
std::vector<T> transposed(LibraryBench& bench, TransposeType type, const ge::Shape& shape, int count,
                          int result_count) {
  ConfusionTransposeTiling tiling;
  uint32_t most = 0, least = 0;
  GetTransposeMaxMinTmpSize(shape, sizeof(T), static_cast<uint32_t>(type), most, least);
  GetTransposeTilingInfo(shape, least, sizeof(T), static_cast<uint32_t>(type), tiling);
  return bench.outcome_over_zeros<T>(result_count, least, CALL(Transpose(dst, src, space, type, tiling)),
                                     numbered<T>(count));
}

TEMPLATE_TEST_CASE("Transpose takes attention's tensors from the NZ format to each of the others", "", int16_t, float) {
  using T = TestType;
  using enum TransposeType;
  LibraryBench bench(GENERATE(kA2, k950));
  static constexpr int kB = 2, kN = 3, kS = 20, kD = 32, kPaddedS = 32, kH = kN * kD, kCount = kB * kH * kPaddedS;
  using Place = int (*)(int b, int n, int s, int d);
  const Place nz_split = [](int b, int n, int s, int d) {
    return at({{b, kB}, {n, kN}, {d / 16, kD / 16}, {s, kPaddedS}, {d % 16, 16}});
  };
  const Place nz_joined = [](int b, int n, int s, int d) {
    return at({{b, kB}, {(n * kD + d) / 16, kH / 16}, {s, kPaddedS}, {(n * kD + d) % 16, 16}});
  };
  const Place nz_swapped = [](int b, int n, int s, int d) {
    return at({{b, kB}, {s, kS}, {d / 16, kD / 16}, {n, 16}, {d % 16, 16}});
  };
  const Place nd_split = [](int b, int n, int s, int d) { return at({{b, kB}, {n, kN}, {s, kS}, {d, kD}}); };
  const Place nd_swapped = [](int b, int n, int s, int d) { return at({{b, kB}, {s, kS}, {n, kN}, {d, kD}}); };
  const auto check = [&](TransposeType type, Place from, Place to) {
    std::vector<T> expected(size_t{kB} * kS * kD * 16);
    for_each_index<4>({kB, kN, kS, kD},
                      [&](auto... index) { expected[to(index...)] = static_cast<T>(from(index...) + 1); });
    CAPTURE(bench.chip().name, type);
    CHECK((transposed<T>(bench, type, ge::Shape({kB, kN, kS, kD}), kCount, static_cast<int>(expected.size())) ==
           expected));
  };
  check(TRANSPOSE_NZ2ND_0213, nz_split, nd_swapped);
  check(TRANSPOSE_NZ2NZ_0213, nz_split, nz_swapped);
  check(TRANSPOSE_NZ2NZ_012_WITH_N, nz_joined, nz_split);
  check(TRANSPOSE_NZ2ND_012_WITH_N, nz_joined, nd_split);
  check(TRANSPOSE_NZ2ND_012_WITHOUT_N, nz_split, nd_swapped);
  check(TRANSPOSE_NZ2NZ_012_WITHOUT_N, nz_split, nz_joined);
}

TEMPLATE_TEST_CASE("Transpose swaps any two axes, whether or not rows start on blocks", "", uint8_t, int16_t, float) {
  using T = TestType;
  using enum TransposeType;
  LibraryBench bench(GENERATE(kA2, k950));
  if (is_a2(bench) && sizeof(T) == 1) return;
  const auto shape = GENERATE(std::array{2, 48, 32}, std::array{3, 7, 160}, std::array{5, 1, 3});
  const int n = shape[0], h = shape[1], w = shape[2], count = n * h * w;
  CAPTURE(bench.chip().name, n, h, w);
  const auto expected = [&](int matrices, auto place) {
    std::vector<T> values(static_cast<size_t>(matrices) * h * w);
    for_each_index<3>({matrices, h, w}, [&](int i, int j, int k) {
      values[place(i, j, k)] = static_cast<T>(at({{i, n}, {j, h}, {k, w}}) + 1);
    });
    return values;
  };
  const auto inner_two = [&](int i, int j, int k) { return at({{i, n}, {k, w}, {j, h}}); };
  if (sizeof(T) > 1)
    CHECK((transposed<T>(bench, TRANSPOSE_ND2ND_ONLY, ge::Shape({h, w}), h * w, h * w) == expected(1, inner_two)));
  if (w % 32 == 0) {
    const auto [batches, channels, half_row] =
        std::array<uint16_t, 3>{static_cast<uint16_t>(n), static_cast<uint16_t>(h), static_cast<uint16_t>(w / 2)};
    const TransposeParamsExt there{batches, channels, 2, half_row, TRANSPOSE_NCHW2NHWC},
        back{batches, channels, 2, half_row, TRANSPOSE_NHWC2NCHW};
    const uint32_t scratch = is_a2(bench) ? 1536 : 0;
    CHECK((bench.outcome<T>(count, scratch, CALL(Transpose(dst, src, space, there)), numbered<T>(count)) ==
           expected(n, inner_two)));
    CHECK((bench.outcome<T>(count, scratch, CALL(Transpose(dst, src, space, back)), expected(n, inner_two)) ==
           numbered<T>(count)));
  }
  if (is_a2(bench)) return;
  const auto result = [&](TransposeType type) {
    return transposed<T>(bench, type, ge::Shape({n, h, w}), count, count);
  };
  CHECK((result(TRANSPOSE_ND2ND_021) == expected(n, inner_two)));
  CHECK(
      (result(TRANSPOSE_ND2ND_102) == expected(n, [&](int i, int j, int k) { return at({{j, h}, {i, n}, {k, w}}); })));
  CHECK(
      (result(TRANSPOSE_ND2ND_210) == expected(n, [&](int i, int j, int k) { return at({{k, w}, {j, h}, {i, n}}); })));
}

template <DataFormat Packed>
void check_format(LibraryBench& bench, const std::array<int, 5>& shape) {
  const int n = shape[0], c = shape[1], d = shape[2], h = shape[3], w = shape[4];
  constexpr bool kFractal = Packed == DataFormat::FRACTAL_Z_3D;
  const int groups = padded(c) / 16, plane = padded(h * w);
  std::vector<int16_t> planar(static_cast<size_t>(n) * c * d * plane),
      packed(static_cast<size_t>(kFractal ? padded(n) : n) * d * groups * h * w * 16);
  for_each_index<4>({n, c, d, h * w}, [&](int in, int ic, int id, int pixel) {
    const int from = at({{in, n}, {ic, c}, {id, d}, {pixel, plane}});
    const int to = kFractal ? at({{id, d}, {ic / 16, groups}, {pixel, h * w}, {in, padded(n)}, {ic % 16, 16}})
                            : at({{in, n}, {id, d}, {ic / 16, groups}, {pixel, h * w}, {ic % 16, 16}});
    planar[from] = packed[to] = static_cast<int16_t>(from + 1);
  });
  const Layout ncdhw = MakeLayout(MakeShape(n, c, d, h, w), MakeStride());
  const Layout other = MakeLayout(MakeShape(n, d, groups, h, w, 16), MakeStride());
  using Planar = std::remove_const_t<decltype(ncdhw)>;
  using Other = std::remove_const_t<decltype(other)>;
  [[maybe_unused]] static constexpr TransDataConfig kThere{DataFormat::NCDHW, Packed}, kBack{Packed, DataFormat::NCDHW};
  uint32_t most = 0, least = 0;
  GetTransDataMaxMinTmpSize(*platform_ascendc::PlatformAscendCManager::GetInstance(), {}, {}, ge::DT_INT16, kThere,
                            most, least);
  CAPTURE(bench.chip().name, kFractal, shape);
  CHECK((bench.outcome<int16_t>(packed.size(), least,
                                CALL(TransData<kThere>(dst, src, space, TransDataParams<Planar, Other>{ncdhw, other})),
                                planar) == packed));
  CHECK((bench.outcome<int16_t>(planar.size(), 0,
                                CALL(TransData<kBack>(dst, src, TransDataParams<Other, Planar>{other, ncdhw})),
                                packed) == planar));
}

TEST_CASE("TransData packs channels by sixteen, padded with zeros, and unpacks them") {
  LibraryBench bench(GENERATE(kA2, k950));
  for (const std::array<int, 5>& shape : {std::array{16, 16, 1, 4, 8}, {3, 21, 2, 5, 7}, {17, 2, 1, 1, 1}}) {
    check_format<DataFormat::NDC1HWC0>(bench, shape);
    check_format<DataFormat::FRACTAL_Z_3D>(bench, shape);
  }
}

TEST_CASE("Transpose stops before it passes the end of either buffer") {
  const auto refuses = [](const char* words, size_t dst_count, size_t src_count) {
    expect_finding(kA2, "error bounds", words, [&] {
      Kernel kernel;
      const auto dst = kernel.buffer<half>(dst_count), src = kernel.buffer<half>(src_count);
      Transpose(dst, src, kernel.buffer<uint8_t>(1024), {1, 16, 4, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
    });
  };
  refuses("too large for the destination", 496, 512);
  refuses("too large for the source", 512, 496);
}

TEST_CASE("Transpose refuses a foreign tiling, a ragged NZ shape, and a shape that cannot be in UB") {
  const auto refuses = [](const char* kind, const char* words, TransposeType type, const std::vector<int64_t>& shape) {
    ConfusionTransposeTiling tiling;
    if (!shape.empty()) GetTransposeTilingInfo(ge::Shape(shape), 0, 2, static_cast<uint32_t>(type), tiling);
    expect_finding(k950, kind, words, [&] { Transpose(Ub().filled<half>(16), Ub().filled<half>(16), type, tiling); });
  };
  refuses("error unsupported", "GetTransposeTilingInfo", TransposeType::TRANSPOSE_ND2ND_ONLY, {});
  refuses("error unsupported", "only multiples of 16", TransposeType::TRANSPOSE_NZ2ND_0213, {1, 2, 16, 24});
  refuses("error unsupported", "but not 16", TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV, {16, 16});
  refuses("error bounds", "more than UB holds", TransposeType::TRANSPOSE_ND2ND_210,
          {UINT32_MAX, UINT32_MAX, UINT32_MAX});
}

}  // namespace
}  // namespace aivsim::test
