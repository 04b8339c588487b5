// Short ways to put values into UB and to look at them. Tests run without automatic synchronisation, so a call that is
// several instructions must order them itself.
#pragma once

#include <string>
#include <vector>

#include "kernel_operator.h"
#include "tests/support/bench.h"
#include "tests/support/table.h"

namespace aivsim::test {

using namespace AscendC;

inline const std::string kA2 = "910B1", k950 = "950PR";

struct StrictBench : Bench {
  explicit StrictBench(const std::string& chip) : Bench(chip, {}, {.auto_sync = false}) {}

  void run_clean(isa::Callback<> kernel, uint32_t blocks = 1) {
    run(kernel, blocks);
    require_clean();
  }
  void require_clean() const {
    INFO(finding_text());
    REQUIRE(findings().empty());
  }
};

class Ub {
 public:
  template <typename T>
  LocalTensor<T> holding(const std::vector<T>& values) {
    const LocalTensor<T> tensor = allocator_.Alloc<T>(values.size());
    for (uint32_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
    PipeBarrier<PIPE_ALL>();
    return tensor;
  }
  template <typename T>
  LocalTensor<T> filled(size_t count, T value = {}) {
    return holding(std::vector<T>(count, value));
  }

 private:
  LocalMemAllocator<> allocator_;
};

template <typename T>
std::vector<T> contents(const LocalTensor<T>& tensor) {
  PipeBarrier<PIPE_ALL>();
  const auto* first = reinterpret_cast<const T*>(tensor.GetPhyAddr());
  return {first, first + tensor.GetSize()};
}

template <typename T>
GlobalTensor<T> global_tensor(T* data) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

template <typename T>
std::vector<T> counting(int count) {
  return table<T>(count, [](int i) { return i; });
}

// Runs the kernel, which must give one finding: of this kind, with these words, at a line of the caller's file.
inline void expect_finding(const std::string& chip, const std::string& kind, const std::string& words,
                           isa::Callback<> kernel, uint32_t blocks = 1, isa::Site caller = isa::Site::here()) {
  StrictBench bench(chip);
  bench.run(kernel, blocks);
  INFO("expected at line " << caller.line() << ": " << words << "\n" << bench.finding_text());
  REQUIRE(bench.finding_kinds() == kind);
  CHECK(bench.findings()[0].sites[0].file == caller.file());
  CHECK(bench.findings()[0].message.find(words) != std::string::npos);
}

}  // namespace aivsim::test
