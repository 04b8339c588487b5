#pragma once

#include <map>
#include <memory>

#include "isa/core/host.h"
#include "sim/checks/taint.h"
#include "sim/machine/mapping.h"

namespace aivsim::machine {

struct GlobalBuffer : checks::Allocation {
  isa::HostAccess host_access;
  checks::GlobalTaint taint;
  std::unique_ptr<Mapping> mapping;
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
