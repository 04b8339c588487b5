#include "sim/machine/global_memory.h"

namespace aivsim::machine {

void* GlobalMemory::allocate(size_t size, const char* label) {
  // Device addresses keep the guards' distance too, so that an overrun lands in no other allocation.
  constexpr uint64_t kAlignment = 4096;
  GlobalBuffer buffer{{0, next_device_address_ + Mapping::kGuardBytes, size, label}, nullptr};
  buffer.mapping =
      std::make_unique<Mapping>(std::max<size_t>(size, buffer.padded_size()), Mapping::Placement::anywhere);
  uint8_t* data = buffer.mapping->data();
  buffer.host = reinterpret_cast<uintptr_t>(data);
  next_device_address_ = buffer.device + (buffer.padded_size() + kAlignment - 1) / kAlignment * kAlignment;
  const uint64_t end = buffer.host + buffer.padded_size() + Mapping::kGuardBytes;
  by_end_.emplace(end, std::move(buffer));
  return data;
}

bool GlobalMemory::free(void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const auto found = by_end_.upper_bound(address);
  if (found == by_end_.end() || found->second.host != address) return false;
  by_end_.erase(found);
  return true;
}

GlobalBuffer* GlobalMemory::find(uint64_t address) {
  const auto found = by_end_.upper_bound(address);
  return found != by_end_.end() && address + Mapping::kGuardBytes >= found->second.host ? &found->second : nullptr;
}

}  // namespace aivsim::machine
