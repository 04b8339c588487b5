#include <cmath>
#include <limits>
#include <set>

#include "sim/config/input_error.h"
#include "sim/tensors/comparison.h"
#include "sim/tensors/generator.h"
#include "sim/tensors/tensor_file.h"
#include "tests/jobs/workspace.h"

namespace aivsim::tensors {
namespace {

using isa::ElementType;
using test::bytes_of;
using test::npy_file;

template <typename T>
std::vector<T> read_back(const std::string& content) {
  const runtime::TemporaryFolder folder;
  runtime::write_text(folder.path() / "t.npy", content);
  TensorFile file(folder.path() / "t.npy");
  std::vector<T> values(file.data_bytes() / sizeof(T));
  file.read(std::as_writable_bytes(std::span(values)));
  return values;
}

template <typename T>
report::ValueCheck compared(const std::vector<T>& actual, const std::vector<T>& expected,
                            const Tolerance& tolerance = {}) {
  const auto piece_of = [&](uint64_t first, std::span<std::byte> piece) {
    std::memcpy(piece.data(), &expected[first], piece.size());
  };
  return compare("t", isa::element_type_of<T>(), std::as_bytes(std::span(actual)), piece_of, tolerance, 2 * sizeof(T));
}

TEST_CASE(".npy files of every version, byte order and memory order read the same") {
  // Element [i][j][k] of a 2 x 3 x 2 tensor is 6i + 2j + k + 256.
  const std::vector<int> row_major{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
      column_major{0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11};
  std::vector<int16_t> expected(12);
  for (const int value : row_major) expected[value] = static_cast<int16_t>(value + 256);
  const char version = GENERATE(1, 2, 3);
  const bool big = GENERATE(false, true);
  const bool fortran = GENERATE(false, true);
  std::string data;
  for (const int value : fortran ? column_major : row_major) {
    data += big ? std::string{1, static_cast<char>(value)} : std::string{static_cast<char>(value), 1};
  }
  const std::string header = std::string("{'shape': (2L, 3, 2), \"descr\": '") + (big ? '>' : '<') +
                             "i2', 'fortran_order': " + (fortran ? "True}" : "False, }\n");
  CHECK(read_back<int16_t>(npy_file(header, data, version)) == expected);
}

TEST_CASE("a big-endian complex number keeps its real part first") {
  const std::string header = "{'descr': '>c8', 'fortran_order': False, 'shape': ()}";
  CHECK(read_back<float>(npy_file(header, std::string("\x3F\x80\0\0\xC0\0\0\0", 8))) == std::vector{1.0F, -2.0F});
}

TEST_CASE("a written header is NumPy's, aligned to 64 bytes") {
  const std::string text = "{'descr': '<f2', 'fortran_order': False, 'shape': (5,), }";
  CHECK(npy_header({ElementType::float16, {5}}) == npy_file(text + std::string(117 - text.size(), ' ') + '\n', ""));
}

TEST_CASE("a .npy file that is cut short, too long or not of numbers is refused") {
  const std::string whole = npy_header({ElementType::int32, {2}}) + bytes_of(std::vector{1, 2});
  CHECK(read_back<int>(whole) == std::vector{1, 2});
  for (size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(read_back<int>(whole.substr(0, size)), config::InputError);
  CHECK_THROWS_AS(read_back<int>(whole + '\0'), config::InputError);
  for (const std::string rest : {"'|O', 'shape': ()", "[('a', '<i4')], 'shape': ()", "'<i4', 'shape': (-1,)", "'<i4'",
                                 "'<i4', 'shape': (4294967296, 4294967296)"}) {
    CHECK_THROWS_AS(read_back<int>(npy_file("{'fortran_order': False, 'descr': " + rest + "}", "")),
                    config::InputError);
  }
}

TEST_CASE("generated data starts with the edge cases and has them all through") {
  using Limits = std::numeric_limits<float>;
  std::vector<uint32_t> values(4000), again(4000), other(4000);
  generate_with_edge_cases(ElementType::float32, 5, std::as_writable_bytes(std::span(values)));
  generate_with_edge_cases(ElementType::float32, 5, std::as_writable_bytes(std::span(again)));
  generate_with_edge_cases(ElementType::float32, 6, std::as_writable_bytes(std::span(other)));
  CHECK(values == again);
  CHECK(values != other);
  for (const float edge :
       {0.0F, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::min(), Limits::denorm_min()}) {
    for (const uint64_t bits : {isa::to_bits(edge), isa::to_bits(-edge)}) {
      CHECK(std::count(values.begin(), values.begin() + 18, bits) == 1);
      CHECK(std::count(values.begin() + 2000, values.end(), bits) > 0);
    }
  }
}

TEST_CASE("uniform data is SplitMix64's sequence, and covers exactly its range") {
  std::vector<uint64_t> words(2);
  generate_uniform(ElementType::uint64, 0, 0, UINT64_MAX, std::as_writable_bytes(std::span(words)));
  CHECK(words == std::vector<uint64_t>{0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4});
  std::vector<int8_t> small(200);
  generate_uniform(ElementType::int8, 1, isa::to_bits<int8_t>(-2), 1, std::as_writable_bytes(std::span(small)));
  CHECK(std::set(small.begin(), small.end()) == std::set<int8_t>{-2, -1, 0, 1});
}

TEST_CASE("a mismatch gives its index, both values and their distance") {
  const float above = std::nextafter(std::nextafter(1.0F, 2.0F), 2.0F);
  const report::ValueCheck check = compared<float>({5, NAN, 0, above, 7}, {5, -NAN, -0.0F, 1, 8});
  CHECK(check.mismatches == 2);
  CHECK(check.first_mismatch->index == 3);
  CHECK(check.first_mismatch->actual == "1.0000002");
  CHECK(check.first_mismatch->ulps == 2U);
  CHECK(compared<float>({0x1p-149F}, {-0x1p-149F}).first_mismatch->ulps == 2U);
  CHECK(compared<int8_t>({-128}, {127}).first_mismatch->actual == "-128");
}

TEST_CASE("each tolerance admits what it says and no more") {
  CHECK(compared<float>({110}, {100}, {.absolute = 4, .relative = 0.0625}).passed);
  CHECK(!compared<float>({111}, {100}, {.absolute = 4, .relative = 0.0625}).passed);
  CHECK(compared<float>({1 + 0x1p-23F}, {1}, {.ulps = 1}).passed);
  CHECK(!compared<float>({1 + 0x1p-22F}, {1}, {.ulps = 1}).passed);
  CHECK(!compared<float>({1}, {INFINITY}, {.relative = 1}).passed);
  CHECK(!compared<float>({NAN}, {1}, {.absolute = 1e30}).passed);
  CHECK(!compared<float>({0}, {-0.0F}, {.zeros_differ = true}).passed);
  CHECK(!compared<int64_t>({INT64_MAX - 1}, {INT64_MAX}).passed);
  CHECK(compared<int>({-1}, {1}, {.absolute = 2}).passed);
  CHECK(compared<int>({1, 2, 3, 0}, {1, 2, 3, 4}, {.mismatch_share = 0.25}).passed);
  CHECK(!compared<int>({1, 2, 0, 0}, {1, 2, 3, 4}, {.mismatch_share = 0.25}).passed);
}

}  // namespace
}  // namespace aivsim::tensors
