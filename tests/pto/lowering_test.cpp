// The machine instructions that tile instructions become, their order, and what is refused.
#include <algorithm>
#include <utility>

#include "tests/pto/tiles.h"
#include "tests/support/example.h"

using namespace pto;
using aivsim::isa::Pipe;
using aivsim::test::Bench;
using aivsim::test::Matrix;

namespace {

// Tiles at fixed addresses, all filled before the instructions under test.
template <typename TileType>
struct Four {
  Four(int rows, int cols) : dst(rows, cols), a(rows, cols), b(rows, cols), tmp(rows, cols) {
    uint64_t address = 0;
    for (TileType* tile : {&dst, &a, &b, &tmp}) {
      TASSIGN(*tile, std::exchange(address, address + 0x8000));
      TileType whole = *tile;
      whole.SetValidShape(TileType::Rows, TileType::Cols);
      TEXPANDS(whole, 1);
    }
    TSYNC<Op::VECTOR>();
  }

  TileType dst, a, b, tmp;
};

// The names of the vector pipe's work and barriers that one call gave.
std::string work_of(const Bench& bench, const std::string& call) {
  std::string names;
  for (const aivsim::events::Executed& event : bench.executed(Pipe::v)) {
    if (event.origin.call != call || event.activity == aivsim::events::Activity::state) continue;
    names += (names.empty() ? "" : " ") + std::string(event.name);
  }
  return names;
}

template <typename TileType>
std::string work_of_add(Bench& bench, int rows, int cols) {
  bench.run([&] {
    const Four<TileType> t(rows, cols);
    TADD(t.dst, t.a, t.b);
  });
  return work_of(bench, "TADD");
}

using Vector = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>>;
using Line = Tile<TileType::Vec, float, 1, 64>;

}  // namespace

TEST_CASE("On the A2, TADD is as few instructions as its layout allows") {
  Bench bench("910B1");
  CHECK(work_of_add<Matrix<float, 20, 32>>(bench, 20, 30) == "add");            // a repeat for each narrow row
  CHECK(work_of_add<Matrix<float, 20, 128>>(bench, 20, 128) == "add");          // contiguous
  CHECK(work_of_add<Matrix<float, 1, 128>>(bench, 1, 100) == "add add");        // whole repeats, and a tail
  CHECK(work_of_add<Matrix<float, 3, 512>>(bench, 3, 500) == "add add add");    // few long rows
  CHECK(work_of_add<Matrix<float, 20, 256>>(bench, 20, 130) == "add add add");  // strips of 64 columns
  CHECK(bench.finding_kinds().empty());
}

TEST_CASE("On the A2, TSEL passes the address of each row's bits through the compare register") {
  Bench bench("910B1");
  bench.run([] {
    const Four<Matrix<half, 2, 128>> t(2, 100);
    TCMP(t.dst, t.a, t.b, CmpMode::NE);
    pipe_barrier(PIPE_V);
    TSEL(t.a, t.dst, t.a, t.b, t.tmp);
  });
  CHECK(work_of(bench, "TCMP") == "compare compare barrier bit_not");
  const std::string row = "fill barrier load_compare_register barrier select";
  CHECK(work_of(bench, "TSEL") == row + " " + row);
  CHECK(bench.finding_kinds().empty());
}

TEST_CASE("On the A2, the lanes that a compare reads past its row are no hazard") {
  Bench bench("910B1");
  auto* data = bench.global<float>(64);
  bench.run([&] {
    Tile<TileType::Vec, float, 1, 8> few;
    Tile<TileType::Vec, uint8_t, 1, 32> mask;
    Line neighbour;
    TASSIGN(mask, 0);
    TASSIGN(few, 32);
    TASSIGN(neighbour, 64);
    TEXPANDS(few, 1);
    pipe_barrier(PIPE_V);
    TLOAD(neighbour, Vector(data));
    TCMPS(mask, few, 1, CmpMode::EQ);
  });
  CHECK(bench.finding_kinds().empty());
}

TEST_CASE("On the 950, the lanes that a register loads past its row are no hazard") {
  Bench bench("950PR");
  bench.run([] {
    Matrix<float, 4, 8> src(4, 8), dst(4, 8);
    TASSIGN(src, 0);
    TASSIGN(dst, 4 * 8 * sizeof(float));
    TEXPANDS(src, 2);
    TRECIP(dst, src);
  });
  CHECK(bench.finding_kinds().empty());
}

TEST_CASE("A mask may have more valid rows than its type") {
  Bench bench(GENERATE("910B1", "950PR"));
  bench.run([] {
    const Four<Matrix<float, 4, 64>> t(4, 64);
    Matrix<uint8_t, 1, 32> mask(4, 8);
    TRESHAPE(mask, t.dst);
    TCMPS(mask, t.a, 1, CmpMode::EQ);
  });
  CHECK(bench.finding_kinds().empty());
}

TEST_CASE("The A2 steps through global memory by a row and the tensor's gap, the 950 by the stride") {
  const bool a2 = GENERATE(true, false);
  Bench bench(a2 ? "910B1" : "950PR");
  auto* data = bench.global<float>(40);
  bench.run([&] {
    const Four<Matrix<float, 2, 8>> t(2, 3);
    pipe_barrier(PIPE_ALL);
    TSTORE(GlobalTensor<float, Shape<1, 1, 1, 2, 8>, Stride<0, 0, 0, 20, 1>>(data), t.a);
  });
  CHECK(std::find(data + 3, data + 40, 1) - data == (a2 ? 3 + (20 - 8) : 20));
}

TEST_CASE("On the 950, an instruction is one vector function") {
  Bench bench("950PR");
  CHECK(work_of_add<Matrix<float, 20, 256>>(bench, 20, 130) == "vector_function");
  // Each register takes a mask, two loads, the addition and a store.
  CHECK(bench.work(Pipe::v).back().instructions == 20 * 3 * 5);
}

TEST_CASE("Dependent instructions need a barrier on the A2 only, and the race names the kernel's lines") {
  const bool a2 = GENERATE(true, false);
  Bench bench(a2 ? "910B1" : "950PR");
  const uint32_t first_line = __LINE__ + 3;
  bench.run([] {
    const Four<Matrix<float, 1, 64>> t(1, 64);
    TADD(t.tmp, t.a, t.b);
    TABS(t.dst, t.tmp);
  });
  REQUIRE(bench.finding_kinds() == (a2 ? "error race" : ""));
  if (!a2) return;
  for (const aivsim::events::FindingSite& site : bench.findings()[0].sites) {
    CHECK(site.file == __FILE__);
    CHECK(site.line == (site.call == "TADD" ? first_line : first_line + 1));
  }
}

TEST_CASE("Events order the pipes, and each core numbers its own") {
  Bench bench(GENERATE("910B1", "950PR"));
  float* data = bench.global(std::vector<float>(3 * 64, 2));
  const bool waits = GENERATE(true, false);
  const uint32_t add_line = __LINE__ + 12;
  bench.run(
      [&] {
        Line a, b, sum;
        TASSIGN(a, 0);
        TASSIGN<256>(b);
        TASSIGN(sum, reinterpret_cast<uint64_t>(b.data() + 64));
        const Vector tensor(data + 64 * block_idx);
        Event<Op::TLOAD, Op::TADD> has_a = TLOAD(a, tensor), has_b;
        Event<Op::TADD, Op::TSTORE_VEC> has_sum;
        has_b = TLOAD(b, tensor);
        if (waits) {
          has_sum = TADD(sum, a, b, has_a, has_b);
        } else {
          has_sum = TADD(sum, a, b, has_a);
          TSYNC(has_b);
        }
        TSTORE(tensor, sum, has_sum);
      },
      3);
  CHECK(std::vector(data, data + 3 * 64) == std::vector<float>(3 * 64, 4));
  if (!waits) {
    CHECK(bench.finding_kinds().starts_with("error race"));
    return;
  }
  CHECK(bench.finding_kinds().empty());
  const std::vector<aivsim::events::Executed> vector_pipe = bench.executed(Pipe::v, 2);
  CHECK(vector_pipe[0].sync.id == 0);
  CHECK(vector_pipe[1].sync.id == 1);
  for (const aivsim::events::Executed& event : vector_pipe) CHECK(event.origin.line == add_line);
}

TEST_CASE("What cannot run is refused by name") {
  Bench bench("910B1");
  const auto refusal = [&](aivsim::isa::Callback<> kernel) {
    CHECK_FALSE(bench.run(kernel));
    const aivsim::events::Finding& last = bench.findings().back();
    CHECK(last.sites[0].file == __FILE__);
    return last.sites[0].call + ": " + last.message;
  };
  const auto says = [](const std::string& text, const char* part) { return text.find(part) != std::string::npos; };
  using Data = Matrix<int32_t, 8, 64>;

  CHECK(says(refusal([] { TMATMUL(TileAcc<float, 16, 16>(), TileLeft<half, 16, 16>(), TileRight<half, 16, 16>()); }),
             "TMATMUL is a cube instruction"));
  CHECK(says(refusal([] { TLOAD(TileLeft<float, 16, 16>(), Vector()); }), "TLOAD: Only TileType::Vec"));
  CHECK(says(refusal([] { TEXPANDS(Line(), 0); }), "has no address"));
  CHECK(says(refusal([] { TEXPANDS(Four<Data>(9, 64).dst, 0); }), "9 x 64, does not fit a tile of 8 x 64"));
  CHECK(says(refusal([] {
               const Four<Data> t(8, 64);
               TCMP(t.dst, t.a, t.b, CmpMode::LT);
             }),
             "only for equality"));
  CHECK(says(refusal([] {
               const Four<Data> t(8, 64);
               TANDS(t.a, t.a, 1);
             }),
             "cannot also be a source"));
  CHECK(says(refusal([] {
               const Four<Data> t(8, 64);
               Matrix<int32_t, 1, 8> small(1, 8);
               TRESHAPE(small, t.tmp);
               TXOR(t.dst, t.a, t.b, small);
             }),
             "has 32 bytes, but 2048 are needed"));
  CHECK(says(refusal([] {
               const Four<Data> t(8, 64);
               Line reals;
               TRESHAPE(reals, t.a);
               TADD(t.dst, t.a, reals);
             }),
             "int32 and float32"));
}

TEST_CASE("The manual's softmax runs on both generations") {
  CHECK(aivsim::test::example_runs_clean("pto_softmax.asc", GENERATE("910B1", "950PR")));
}
