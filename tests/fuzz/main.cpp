// libFuzzer's entry to the target that AIVSIM_FUZZ_TARGET names.
#include <cstdint>

#include "tests/fuzz/targets.h"

// A kernel that is stopped is never unwound, so what its stack owned is leaked, and the sanitizer's copy of it.
extern "C" const char* __asan_default_options() { return "detect_leaks=0:detect_stack_use_after_return=0"; }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  aivsim::fuzz::AIVSIM_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
