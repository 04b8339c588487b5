#include "log.h"

#include <cstdarg>
#include <cstdlib>

namespace aivsim::aicpu {

void log(LogLevel level, const char* file, int line, const char* format, ...) {
  static const int least = [] {
    const char* setting = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    const bool valid = setting != nullptr && setting[0] >= '0' && setting[0] <= '4' && setting[1] == '\0';
    return valid ? setting[0] - '0' : static_cast<int>(LogLevel::error);
  }();
  if (static_cast<int>(level) < least) return;
  constexpr const char* kLevelNames[] = {"debug", "info", "warning", "error"};
  std::fprintf(stderr, "%s:%d: kernel %s: ", file, line, kLevelNames[static_cast<int>(level)]);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
}

}  // namespace aivsim::aicpu
