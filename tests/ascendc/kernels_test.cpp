// The built-in kernels that are written in the classic dialect.
#include <cstring>
#include <random>

#include "kernels/classic/classic.h"
#include "kernels/sign/sign.h"
#include "tests/support/bench.h"

namespace aivsim::test {
namespace {

using isa::ElementType;
using kernels::Request;
using Bytes = std::vector<uint8_t>;
using Launcher = void (*)(const Request&, void*, void*);

Bytes run(Bench& bench, Launcher launch, const Request& request, const Bytes& input) {
  auto* output = bench.global<uint8_t>(input.size());
  launch(request, bench.global(input), output);
  return {output, output + input.size()};
}

template <typename T>
Bytes bytes_of(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

// Random bits, so floats include NaNs and subnormals; every fourth element is zero.
Bytes random_elements(const Request& request, std::mt19937& random) {
  Bytes input(request.elements() * bytes(request.type));
  for (size_t i = 0; i < input.size(); ++i) input[i] = i / bytes(request.type) % 4 == 3 ? 0 : random();
  return input;
}

Request random_request(ElementType type, std::mt19937& random) {
  Request request{type, {1 + static_cast<int64_t>(random() % 9000)}};
  if (random() % 2 != 0) request.blocks = 1 + random() % 5;
  if (random() % 2 != 0) request.tile_bytes = 32 * (4 + random() % 200);
  request.buffers = 1 + random() % 2;
  return request;
}

TEST_CASE("sign matches its reference and is clean without automatic synchronisation, for any tiling") {
  Bench bench(GENERATE("910B1", "950PR"), {}, {.auto_sync = false});
  bench.stop_recording();
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const Request request = random_request(kernels::kSign.a2_types[round % 4], random);
    const Bytes input = random_elements(request, random);
    Bytes expected(input.size());
    kernels::kSign.reference(request.type, input.data(), expected.data(), request.elements());
    CAPTURE(bench.chip().name, round);
    REQUIRE((run(bench, kernels::kSign.launch, request, input) == expected));
    REQUIRE(bench.finding_text().empty());
  }
}

TEST_CASE("sign gives +0 for zeros and NaN, and 1 or -1 for subnormals and infinities") {
  Bench bench(GENERATE("910B1", "950PR"));
  const std::vector<float> x{0.0F, -0.0F, __builtin_nanf(""), 1e-44F, -1e-44F, __builtin_inff(), -__builtin_inff()};
  CHECK(run(bench, kernels::kSign.launch, {ElementType::float32, {7}}, bytes_of(x)) ==
        bytes_of<float>({0, 0, 0, 1, -1, 1, -1}));
  CHECK(run(bench, kernels::kSign.launch, {ElementType::int64, {4}},
            bytes_of<int64_t>({INT64_MIN, INT64_MAX, int64_t{1} << 32, 0})) == bytes_of<int64_t>({-1, 1, 1, 0}));
}

TEST_CASE("the A2's neg flips the sign bit of floats and nothing else") {
  Bench bench("910B1", {}, {.auto_sync = false});
  std::mt19937 random(2);
  const Request request =
      random_request(GENERATE(ElementType::float16, ElementType::bfloat16, ElementType::float32), random);
  const Bytes input = random_elements(request, random);
  Bytes expected = input;
  for (size_t top = bytes(request.type) - 1; top < expected.size(); top += bytes(request.type)) expected[top] ^= 0x80;
  CHECK((run(bench, kernels::launch_classic_neg, request, input) == expected));
  CHECK(bench.finding_text().empty());
}

TEST_CASE("the A2's neg wraps at the lowest integer") {
  Bench bench("910B1");
  CHECK(run(bench, kernels::launch_classic_neg, {ElementType::int32, {4}},
            bytes_of<int32_t>({INT32_MIN, INT32_MAX, 0, -7})) == bytes_of<int32_t>({INT32_MIN, -INT32_MAX, 0, 7}));
}

TEST_CASE("the A2's invert takes an odd number of bytes") {
  Bench bench("910B1", {}, {.auto_sync = false});
  std::mt19937 random(3);
  const Request request{ElementType::uint8, {GENERATE(1, 33, 9001)}};
  const Bytes input = random_elements(request, random);
  Bytes expected = input;
  for (uint8_t& byte : expected) byte = 255 - byte;
  CHECK((run(bench, kernels::launch_classic_invert, request, input) == expected));
  CHECK(bench.finding_text().empty());
}

TEST_CASE("two buffers beat one") {
  const auto cycles = [](uint32_t buffers) {
    Bench bench("910B1");
    run(bench, kernels::kSign.launch, {ElementType::float32, {32768}, 1, 8192, buffers}, Bytes(4 * 32768, 1));
    return bench.cycles();
  };
  CHECK(cycles(2) < cycles(1));
}

TEST_CASE("a tile that cannot be is refused with the key and the largest that fits") {
  Bench bench("910B1");
  const std::string largest = std::to_string(bench.chip().ub.bytes / 4);
  for (const uint32_t tile : {0U, 48U, bench.chip().ub.bytes / 4 + 32}) {
    CHECK_THROWS_WITH(kernels::launch_classic_neg({ElementType::float32, {8}, {}, tile}, nullptr, nullptr),
                      "tile_bytes: must be a multiple of 32 from 32 to " + largest + ", for the buffers to fit in UB");
  }
}

}  // namespace
}  // namespace aivsim::test
