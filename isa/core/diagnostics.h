// How a dialect tells the user about a fault that only it can see. Messages are printf formats; each is a sentence
// without its full stop that does not repeat the call's name or line.
#pragma once

#include <cstdint>

#include "isa/core/origin.h"

namespace aivsim::isa {

enum class FindingKind : uint8_t {
  race,
  deadlock,
  flag,
  bounds,
  alignment,
  uninitialized,
  truncation,
  mask,
  cache_line,
  queue,
  unsupported,
  trap,
};
inline constexpr const char* kFindingKindNames[] = {"race",       "deadlock",      "flag",        "bounds",
                                                    "alignment",  "uninitialized", "truncation",  "mask",
                                                    "cache_line", "queue",         "unsupported", "trap"};

// An error fails on a device; a warning is something that shipped kernels get away with.
enum class Severity : uint8_t { warning, error };

constexpr const char* name(FindingKind kind) { return kFindingKindNames[static_cast<int>(kind)]; }
constexpr const char* name(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

// Records a finding and goes on. Repeats from the same line only raise its count.
[[gnu::format(printf, 4, 5)]] void report(FindingKind kind, Severity severity, const Origin& origin, const char* format,
                                          ...);

// Records an error and ends the launch. The kernel's stack is abandoned, not unwound.
[[noreturn, gnu::format(printf, 3, 4)]] void stop(FindingKind kind, const Origin& origin, const char* format, ...);

// What an instruction field of `width` bits keeps of `value`. Dialects take wide integers and narrow them here, so that
// the loss is reported.
inline uint32_t narrow_field(int64_t value, uint32_t width, const char* field, const Origin& origin) {
  const auto kept = static_cast<uint32_t>(static_cast<uint64_t>(value) & ((uint64_t{1} << width) - 1));
  if (kept != value) {
    report(FindingKind::truncation, Severity::error, origin, "%s is %lld, but its %u-bit field keeps %u", field,
           static_cast<long long>(value), width, kept);
  }
  return kept;
}

}  // namespace aivsim::isa
