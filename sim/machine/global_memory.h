#pragma once

#include <map>
#include <memory>
#include <utility>

#include "isa/core/host.h"
#include "sim/checks/taint.h"
#include "sim/machine/mapping.h"

namespace aivsim::machine {

struct GlobalBuffer : checks::Allocation {
  isa::HostAccess host_access;
  checks::GlobalTaint taint;
  std::unique_ptr<Mapping> mapping;
  uint64_t last_copy = 0;

  // The host fetches the start of the next tile, guessed to be one more step along, while the simulator does other
  // work.
  void expect_next_copy(const semantics::Region& copied) {
    constexpr uint64_t kLineBytes = 64, kMostBytes = 2048;
    const uint64_t next = copied.base + (copied.base - std::exchange(last_copy, copied.base)) - device + host;
    for (uint64_t byte = 0; byte < std::min(copied.run, kMostBytes); byte += kLineBytes)
      __builtin_prefetch(reinterpret_cast<const void*>(next + byte), 0, 2);
  }
};

// The device's allocations. Each is host memory of its own, so a kernel's raw pointers work as they are.
class GlobalMemory {
 public:
  explicit GlobalMemory(events::Findings& findings) : findings_(findings) {}

  void* allocate(size_t size, const char* label, isa::HostAccess access);
  bool free(void* pointer);

  void note_host_write(uint64_t address, size_t size);
  void note_host_read(uint64_t address, size_t size);
  // What the host reads directly is an output from now on.
  void end_launch();

  // The allocation that the host address is in or next to; null if there is none.
  GlobalBuffer* find(uint64_t address);

 private:
  events::Findings& findings_;
  std::map<uint64_t, GlobalBuffer> by_end_;
  uint64_t next_device_address_ = Mapping::kGuardBytes;
};

}  // namespace aivsim::machine
