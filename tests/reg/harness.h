// Runs a few register calls between two areas of UB.
#pragma once

#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "isa/reg/reg.h"
#include "tests/support/bench.h"
#include "tests/support/table.h"

namespace aivsim::test {

inline constexpr uint32_t kAreaBytes = 2048;
// What the output area holds before the calls.
inline constexpr uint8_t kUntouched = 0xEE;

template <typename T>
T untouched() {
  return isa::from_bits<T>(uint64_t{0x0101010101010101} * kUntouched);
}

template <typename T>
std::vector<T> counting(T first = 0) {
  std::vector<T> values(kAreaBytes / sizeof(T));
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <typename T>
std::vector<T> random_bits(uint32_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(kAreaBytes / sizeof(T));
  for (T& value : values) value = isa::from_bits<T>(random());
  return values;
}

// Copies both areas in, calls body(input area, output area), and copies the output area back.
inline void run_on_areas(Bench& bench, uint8_t* areas, isa::Callback<uint8_t*, uint8_t*> body) {
  bench.run([&] {
    const auto global = reinterpret_cast<uintptr_t>(areas);
    issue(isa::Copy{.dst = 0, .src = global, .burst_bytes = 2 * kAreaBytes}, {});
    pipe_barrier(PIPE_ALL);
    body(isa::block_context().ub, isa::block_context().ub + kAreaBytes);
    pipe_barrier(PIPE_ALL);
    issue(isa::Copy{.direction = isa::CopyDirection::store,
                    .dst = global + kAreaBytes,
                    .src = kAreaBytes,
                    .burst_bytes = kAreaBytes},
          {});
  });
}

class Registers {
 public:
  // Returns the first `count` outputs. Findings fail the test unless they are `expected_findings`.
  template <typename Out, typename In, typename Body>
  std::vector<Out> run(const std::vector<In>& input, size_t count, Body body, const char* expected_findings = "") {
    auto* areas = bench_.global<uint8_t>(2 * kAreaBytes);
    std::memcpy(areas, input.data(), input.size() * sizeof(In));
    std::memset(areas + kAreaBytes, kUntouched, kAreaBytes);
    run_on_areas(bench_, areas,
                 [&](uint8_t* in, uint8_t* out) { body(reinterpret_cast<In*>(in), reinterpret_cast<Out*>(out)); });
    INFO(bench_.finding_text());
    CHECK(bench_.finding_kinds() == expected_findings);
    const auto* out = reinterpret_cast<const Out*>(areas + kAreaBytes);
    return {out, out + count};
  }

  // All the lanes of one register, which compute(result, a, b) makes from the input's first two.
  template <typename Out, typename In, typename Compute>
  std::vector<Out> lanes(const std::vector<In>& input, Compute compute) {
    return run<Out>(input, AscendC::GetVecLen() / sizeof(Out), [&](In* in, Out* out) {
      using namespace AscendC::Reg;
      RegTensor<In> a, b;
      RegTensor<Out> result;
      LoadAlign(a, in);
      LoadAlign(b, in + AscendC::GetVecLen() / sizeof(In));
      LoadAlign(result, out);
      compute(result, a, b);
      LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
      StoreAlign(out, result, CreateMask<Out>());
    });
  }

  // The four words of the mask that make(input) returns.
  template <typename In, typename Make>
  std::vector<uint64_t> mask(const std::vector<In>& input, Make make) {
    return run<uint64_t>(input, 4, [&](In* in, uint64_t* out) { AscendC::Reg::StoreAlign(out, make(in)); });
  }

  Bench& bench() { return bench_; }

 private:
  Bench bench_{"950PR"};
};

template <typename T>
AscendC::Reg::MaskReg first_lanes(uint32_t count) {
  return AscendC::Reg::UpdateMask<T>(count);
}

}  // namespace aivsim::test
