// The bounds-checked memory functions that AI CPU kernels call. Each returns EOK or the reason it refused.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

using errno_t = int;
#define EOK 0
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

namespace aivsim::aicpu {
inline errno_t check_buffer(const void* dst, size_t capacity, size_t bytes) {
  if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN || bytes > capacity) return ERANGE;
  return dst == nullptr ? EINVAL : EOK;
}
}  // namespace aivsim::aicpu

inline errno_t memmove_s(void* dst, size_t capacity, const void* src, size_t bytes) {
  const errno_t error = src == nullptr ? EINVAL : aivsim::aicpu::check_buffer(dst, capacity, bytes);
  if (error == EOK) std::memmove(dst, src, bytes);
  return error;
}

// Also refuses ranges that overlap without being the same.
inline errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t bytes) {
  const auto to = reinterpret_cast<size_t>(dst), from = reinterpret_cast<size_t>(src);
  return to != from && to < from + bytes && from < to + bytes ? ERANGE : memmove_s(dst, capacity, src, bytes);
}

inline errno_t memset_s(void* dst, size_t capacity, int value, size_t bytes) {
  const errno_t error = aivsim::aicpu::check_buffer(dst, capacity, bytes);
  if (error == EOK) std::memset(dst, value, bytes);
  return error;
}
