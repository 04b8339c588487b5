// Programs that do what the published measurements did. Each is named after its row.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "isa/core/host.h"

namespace aivsim::accuracy {

struct Case {
  std::string id;
  const char* chip = "";
  // Host code, whose last launch is the measured one. It does one `part`th of the work.
  std::function<void(uint32_t part)> program;
  // A part that still behaves like the whole, given the same part of L2.
  uint32_t short_part = 1;
};

using Cases = std::vector<Case>;

void add_flagged_cases(Cases& cases);
void add_queued_cases(Cases& cases);
void add_chain_cases(Cases& cases);
void add_nest_cases(Cases& cases);
void add_bank_cases(Cases& cases);

template <typename T>
T* allocate(uint64_t count) {
  return static_cast<T*>(isa::allocate_global(count * sizeof(T), "data"));
}

inline void launch(uint32_t blocks, isa::Callback<> kernel) { isa::launch({"measured", blocks}, kernel); }

// For figures that were taken over many launches, with code and data in L2.
inline void launch_warm(uint32_t blocks, isa::Callback<> kernel) {
  launch(blocks, kernel);
  launch(blocks, kernel);
}

constexpr uint32_t divide_up(uint32_t total, uint32_t size) { return (total + size - 1) / size; }

// A block's consecutive items, where the first blocks take one more than the rest.
struct Share {
  Share(uint32_t items, uint32_t blocks, uint32_t block)
      : first(block * (items / blocks) + (block < items % blocks ? block : items % blocks)),
        count(items / blocks + (block < items % blocks ? 1 : 0)) {}

  uint32_t first, count;
};

}  // namespace aivsim::accuracy
