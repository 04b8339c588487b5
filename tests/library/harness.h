// Runs library calls on data from the host, with automatic synchronisation off.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel_operator.h"
#include "tests/support/bench.h"

namespace aivsim::test {

inline constexpr const char* kChips[] = {"910B1", "950PR"};

inline bool is_a2(const Bench& bench) { return bench.chip().generation == isa::Generation::a2; }

inline runtime::DeviceOptions manual_synchronisation() {
  runtime::DeviceOptions options;
  options.auto_sync = false;
  return options;
}

// Buffers of exactly the size asked for, so that a call that oversteps one is reported.
class Kernel {
 public:
  template <typename T>
  AscendC::LocalTensor<T> buffer(size_t count) {
    AscendC::TBuf<>& made = buffers_[used_++];
    pipe_.InitBuffer(made, std::max<size_t>(count * sizeof(T), 1));
    return made.Get<T>(count);
  }

  template <typename T>
  AscendC::LocalTensor<T> load(T* data, size_t count) {
    const AscendC::LocalTensor<T> local = buffer<T>(count);
    AscendC::DataCopyPad(local, global(data), {1, count * sizeof(T), 0, 0, 0}, AscendC::DataCopyPadExtParams<T>());
    AscendC::PipeBarrier<PIPE_ALL>();
    return local;
  }

  template <typename T>
  static void store(T* data, const AscendC::LocalTensor<T>& local, size_t count) {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(global(data), local, AscendC::DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
  }

  template <typename T>
  static AscendC::GlobalTensor<T> global(T* data) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data);
    return tensor;
  }

 private:
  AscendC::TPipe pipe_;
  AscendC::TBuf<> buffers_[12];
  size_t used_ = 0;
};

class LibraryBench : public Bench {
 public:
  explicit LibraryBench(const std::string& chip) : Bench(chip, {}, manual_synchronisation()) {}

  // What body(kernel, destination) leaves in a destination of `count` elements.
  template <typename T, typename Body>
  std::vector<T> result(size_t count, Body body) {
    T* const out = global<T>(count);
    run([&] {
      Kernel kernel;
      const AscendC::LocalTensor<T> dst = kernel.buffer<T>(count);
      body(kernel, dst);
      Kernel::store(out, dst, count);
    });
    return {out, out + count};
  }

  void require_clean() const {
    INFO(finding_text());
    REQUIRE(findings().empty());
  }
};

template <typename T>
std::vector<double> as_doubles(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

}  // namespace aivsim::test
