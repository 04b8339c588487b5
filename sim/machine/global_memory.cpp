#include "sim/machine/global_memory.h"

namespace aivsim::machine {

void* GlobalMemory::allocate(size_t size, const char* label, isa::HostAccess access) {
  // The gap keeps a short overrun from seeming to race with the next allocation as well.
  constexpr uint64_t kAlignment = 4096, kGap = 65536;
  const checks::Allocation allocation{0, next_device_address_ + kGap, size, label};
  auto mapping =
      std::make_unique<Mapping>(std::max<size_t>(size, allocation.padded_size()), Mapping::Placement::anywhere);
  GlobalBuffer buffer{allocation, access, {size, access == isa::HostAccess::direct}, std::move(mapping)};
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

void GlobalMemory::note_host_write(uint64_t address, size_t size) {
  if (GlobalBuffer* buffer = find(address))
    buffer->taint.define({address - buffer->host, address - buffer->host + size});
}

void GlobalMemory::note_host_read(uint64_t address, size_t size) {
  if (GlobalBuffer* buffer = find(address))
    buffer->taint.report_outputs({address - buffer->host, address - buffer->host + size}, *buffer, findings_);
}

void GlobalMemory::end_launch() {
  std::map<uint64_t, const GlobalBuffer*> in_order_made;
  for (const auto& [end, buffer] : by_end_) {
    if (buffer.host_access == isa::HostAccess::direct) in_order_made[buffer.device] = &buffer;
  }
  for (const auto& [device, buffer] : in_order_made) {
    note_host_read(buffer->host, buffer->size);
    // Whatever the host does to it next goes unseen.
    note_host_write(buffer->host, buffer->size);
  }
}

GlobalBuffer* GlobalMemory::find(uint64_t address) {
  const auto found = by_end_.upper_bound(address);
  return found != by_end_.end() && address + Mapping::kGuardBytes >= found->second.host ? &found->second : nullptr;
}

}  // namespace aivsim::machine
