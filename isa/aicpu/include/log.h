// Logging, and the checks that log. The checks are blocks, not do-while: kernels often leave out their semicolon.
#pragma once

#include <cinttypes>
#include <cstdio>

namespace aivsim::aicpu {

enum class LogLevel { debug, info, warning, error };

// Writes a line to standard error if the level is at least ASCEND_GLOBAL_LOG_LEVEL, which is 3 (errors) by default.
void log(LogLevel level, const char* file, int line, const char* format, ...);

}  // namespace aivsim::aicpu

#define AIVSIM_KERNEL_LOG(level, ...) \
  ::aivsim::aicpu::log(::aivsim::aicpu::LogLevel::level, __FILE__, __LINE__, __VA_ARGS__)
#define KERNEL_LOG_DEBUG(...) AIVSIM_KERNEL_LOG(debug, __VA_ARGS__)
#define KERNEL_LOG_INFO(...) AIVSIM_KERNEL_LOG(info, __VA_ARGS__)
#define KERNEL_LOG_EVENT(...) AIVSIM_KERNEL_LOG(info, __VA_ARGS__)
#define KERNEL_LOG_WARN(...) AIVSIM_KERNEL_LOG(warning, __VA_ARGS__)
#define KERNEL_LOG_ERROR(...) AIVSIM_KERNEL_LOG(error, __VA_ARGS__)

#define KERNEL_CHECK_FALSE(condition, status, ...) \
  {                                                \
    if (condition) {                               \
    } else {                                       \
      KERNEL_LOG_ERROR(__VA_ARGS__);               \
      return status;                               \
    }                                              \
  }
#define KERNEL_CHECK_FALSE_VOID(condition, ...) KERNEL_CHECK_FALSE(condition, , __VA_ARGS__)
#define KERNEL_CHECK_NULLPTR(pointer, status, ...) KERNEL_CHECK_FALSE((pointer) != nullptr, status, __VA_ARGS__)
#define KERNEL_CHECK_NULLPTR_VOID(pointer, ...) KERNEL_CHECK_NULLPTR(pointer, , __VA_ARGS__)
#define KERNEL_HANDLE_ERROR(expression, ...)                           \
  {                                                                    \
    const uint32_t aivsim_status = (expression);                       \
    KERNEL_CHECK_FALSE(aivsim_status == 0, aivsim_status, __VA_ARGS__) \
  }
