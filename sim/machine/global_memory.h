#pragma once

#include <map>
#include <memory>

#include "sim/checks/allocation.h"
#include "sim/machine/mapping.h"

namespace aivsim::machine {

struct GlobalBuffer : checks::Allocation {
  std::unique_ptr<Mapping> mapping;
};

// The device's allocations. Each is host memory of its own, so a kernel's raw pointers work as they are.
class GlobalMemory {
 public:
  void* allocate(size_t size, const char* label);
  bool free(void* pointer);

  // The allocation that the host address is in or next to; null if there is none.
  GlobalBuffer* find(uint64_t address);

 private:
  std::map<uint64_t, GlobalBuffer> by_end_;
  uint64_t next_device_address_ = 0;
};

}  // namespace aivsim::machine
