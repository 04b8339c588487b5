// The bytes an instruction reads and writes, exactly, in a form whose size does not grow with theirs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/core/control.h"

namespace aivsim::semantics {

struct Range {
  uint64_t begin = 0, end = 0;

  bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
  bool contains(const Range& other) const { return begin <= other.begin && other.end <= end; }
  uint64_t size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

// Runs of equal length on a two-level grid. Strides are never negative, so `base` is the lowest byte.
struct Region {
  struct Level {
    uint64_t count = 1, stride = 0;
    bool operator==(const Level&) const = default;
  };

  uint64_t base = 0;
  uint64_t run = 0;
  Level inner{}, outer{};

  // Folds levels whose runs touch, so that a gapless grid becomes one run.
  static Region grid(uint64_t base, uint64_t run, Level inner, Level outer);

  bool dense() const { return inner.count == 1; }
  uint64_t runs() const { return inner.count * outer.count; }
  uint64_t bytes() const { return run * runs(); }
  Range hull() const {
    if (dense()) return {base, base + run};
    return {base, base + (outer.count - 1) * outer.stride + (inner.count - 1) * inner.stride + run};
  }
  bool operator==(const Region&) const = default;

  template <typename Visit>
  void for_each_run(Visit visit) const {
    if (dense()) return visit(Range{base, base + run});
    for (uint64_t o = 0; o < outer.count; ++o) {
      for (uint64_t i = 0; i < inner.count; ++i) {
        const uint64_t begin = base + o * outer.stride + i * inner.stride;
        visit(Range{begin, begin + run});
      }
    }
  }
};

// The lowest run of bytes that both have.
std::optional<Range> first_overlap(const Region& a, const Region& b);

// An atomic access is a write that does not conflict with another atomic one.
enum class AccessKind : uint8_t { read, write, atomic };

enum class OperandRole : uint8_t { dst, a, b, bits };

struct Access {
  Region region;
  isa::MemorySpace space = isa::MemorySpace::ub;
  AccessKind kind = AccessKind::read;
  OperandRole role = OperandRole::a;
};

// UB regions hold offsets. Users keep one and clear it, so that issuing allocates nothing.
using Footprint = std::vector<Access>;

uint64_t written_bytes(const Footprint& footprint);

// Grows `region` to hold exactly itself and `next`, if `next` touches it, repeats it or is its next step. Else false.
bool extend(Region& region, const Region& next);

// Appends an access, or extends the last one by it.
void append_strided(Footprint& footprint, const Access& access);

}  // namespace aivsim::semantics
