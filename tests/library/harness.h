// Runs library calls on data from the host, with automatic synchronisation off.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "tests/ascendc/harness.h"

namespace aivsim::test {

inline constexpr const char* kChips[] = {"910B1", "950PR"};

inline bool is_a2(const Bench& bench) { return bench.chip().generation == isa::Generation::a2; }

// Buffers of exactly the size asked for, so that a call that oversteps one is reported.
class Kernel {
 public:
  template <typename T>
  LocalTensor<T> buffer(size_t count) {
    TBuf<>& made = buffers_[used_++];
    pipe_.InitBuffer(made, std::max<size_t>(count * sizeof(T), 1));
    return made.Get<T>(count);
  }

  template <typename T>
  LocalTensor<T> load(T* data, size_t count) {
    const LocalTensor<T> local = buffer<T>(count);
    DataCopyPad(local, global_tensor(data), {1, count * sizeof(T), 0, 0, 0}, DataCopyPadExtParams<T>());
    PipeBarrier<PIPE_ALL>();
    return local;
  }

  template <typename T>
  static void store(T* data, const LocalTensor<T>& local, size_t count) {
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(global_tensor(data), local, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
  }

 private:
  TPipe pipe_;
  TBuf<> buffers_[12];
  size_t used_ = 0;
};

struct LibraryBench : StrictBench {
  using StrictBench::StrictBench;

  // What body(kernel, destination) leaves in a destination of `count` elements.
  template <typename T, typename Body>
  std::vector<T> result(size_t count, Body body) {
    T* const out = global<T>(count);
    run([&] {
      Kernel kernel;
      const LocalTensor<T> dst = kernel.buffer<T>(count);
      body(kernel, dst);
      Kernel::store(out, dst, count);
    });
    return {out, out + count};
  }

  // What call(destination, a tensor for each input, scratch space) leaves in the destination, with no finding.
  template <typename T, typename Call, typename... Inputs>
  std::vector<T> outcome(size_t count, size_t scratch, Call call, const std::vector<Inputs>&... inputs) {
    const auto with_data = [&](Inputs*... data) {
      return result<T>(count, [&](Kernel& kernel, const LocalTensor<T>& dst) {
        std::apply(call, std::tuple{dst, kernel.load(data, inputs.size())..., kernel.buffer<uint8_t>(scratch)});
      });
    };
    std::vector<T> values = with_data(global(inputs)...);
    require_clean();
    return values;
  }

  // For a call that leaves a part of its destination unwritten.
  template <typename T, typename Call, typename... Inputs>
  std::vector<T> outcome_over_zeros(size_t count, size_t scratch, Call call, const std::vector<Inputs>&... inputs) {
    const auto after_zeroing = [&](const LocalTensor<T>& dst, const auto&... others) {
      Duplicate(dst, 0, count);
      PipeBarrier<PIPE_V>();
      call(dst, others...);
    };
    return outcome<T>(count, scratch, after_zeroing, inputs...);
  }
};

template <typename T>
std::vector<double> as_doubles(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

}  // namespace aivsim::test
