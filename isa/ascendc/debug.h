// Printing and assertions. None of it costs cycles or counts as an access.
#pragma once

#include <cassert>  // first, so that its assert is the one that is replaced
#include <cstdint>
#include <cstdio>
#include <type_traits>

#include "isa/ascendc/tensor.h"

namespace aivsim::ascendc {

// An argument as C's printf takes it.
template <typename T>
auto printable(const T& value) {
  if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_array_v<T>) {
    return &value[0];
  } else if constexpr (requires { value.get(); }) {
    return printable(value.get());
  } else if constexpr (std::is_class_v<T>) {
    return static_cast<int64_t>(value);
  } else {
    return value;
  }
}

void print_to(std::FILE* stream, const char* format, ...);

template <typename... Arguments>
void print(std::FILE* stream, const char* format, const Arguments&... arguments) {
  print_to(stream, format, printable(arguments)...);
}

// Ends the launch with a trap or, in host code, aborts the program.
[[noreturn]] void fail_formatted(const Origin& origin, const char* condition, const char* format, ...);

template <typename... Arguments>
[[noreturn]] void fail_assertion(const Origin& origin, const char* condition, const char* format = "",
                                 const Arguments&... arguments) {
  fail_formatted(origin, condition, format, printable(arguments)...);
}

void dump(const isa::VectorRegister& lanes, isa::ElementType type, uint32_t tag, uint32_t count, const Origin& origin);
void dump(const Local& tensor, uint32_t tag, uint32_t count, const AscendC::ShapeInfo& shape, const Origin& origin);
void dump(const Global& tensor, uint32_t tag, uint32_t count, const AscendC::ShapeInfo& shape, const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename... Arguments>
void printf(const char* format, const Arguments&... arguments) {
  aivsim::ascendc::print(stdout, format, arguments...);
}

template <typename... Arguments>
void PRINTF(const char* format, const Arguments&... arguments) {
  aivsim::ascendc::print(stdout, format, arguments...);
}

template <typename Tensor>
void DumpTensor(const Tensor& tensor, uint32_t tag, uint32_t count, const ShapeInfo& shape = {}, AIVSIM_CALLER) {
  aivsim::ascendc::dump(tensor, tag, count, shape, aivsim::reg::origin(site, "DumpTensor"));
}

template <typename Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t tag, uint32_t offset, uint32_t count, AIVSIM_CALLER) {
  aivsim::ascendc::dump(tensor[offset], tag, count, {}, aivsim::reg::origin(site, "DumpAccChkPoint"));
}

[[noreturn]] inline void Trap(AIVSIM_CALLER) {
  stop(aivsim::isa::FindingKind::trap, aivsim::reg::origin(site, "Trap"), "the kernel stopped itself");
}

}  // namespace AscendC

#define AIVSIM_ASSERT(call, condition, ...)                                                                  \
  ((condition) ? void()                                                                                      \
               : ::aivsim::ascendc::fail_assertion(::aivsim::reg::origin(::aivsim::isa::Site::here(), call), \
                                                   #condition __VA_OPT__(, ) __VA_ARGS__))

#undef assert
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) AIVSIM_ASSERT("assert", __VA_ARGS__)
#endif
#define ascendc_assert(...) AIVSIM_ASSERT("ascendc_assert", __VA_ARGS__)

// A device build drops these two; they are checked here as in the vendor's CPU build.
#ifndef ASSERT
#define ASSERT(...) AIVSIM_ASSERT("ASSERT", (__VA_ARGS__))
#endif
#define ASCENDC_ASSERT(condition, ...)                                                                        \
  do {                                                                                                        \
    if (!(condition)) {                                                                                       \
      __VA_ARGS__;                                                                                            \
      ::aivsim::ascendc::fail_assertion(::aivsim::reg::origin(::aivsim::isa::Site::here(), "ASCENDC_ASSERT"), \
                                        #condition);                                                          \
    }                                                                                                         \
  } while (false)
#define KERNEL_LOG(level, format, ...) \
  ::aivsim::ascendc::print(stderr, "[" #level "] " format "\n" __VA_OPT__(, ) __VA_ARGS__)
