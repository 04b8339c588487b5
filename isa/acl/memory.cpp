// Allocations and host copies. Programs seldom look at these calls' results, so one that would overrun is also a
// finding.
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>
#include <optional>
#include <set>
#include <string>

#include "isa/acl/host_state.h"
#include "isa/core/diagnostics.h"
#include "tikicpulib.h"

namespace aivsim::acl {
namespace {

using isa::FindingKind;
using isa::Severity;

isa::Origin origin_of(const char* call, isa::Site site = isa::Site::here("", 0)) {
  return {site, call, isa::AutoSync::excluded};
}

// Never destroyed: a program's static objects may still free memory.
auto& device_sizes = *new std::map<uintptr_t, size_t>;
auto& host_allocations = *new std::set<void*>;

// Null if the host has not that much.
void* allocate(size_t size, isa::HostAccess access, const isa::Origin& origin) {
  const auto turn = take_turn();
  const char* const slash = std::strrchr(origin.file, '/');
  const std::string label = std::string("the ") + origin.call + " at " + (slash != nullptr ? slash + 1 : origin.file) +
                            ":" + std::to_string(origin.line);
  try {
    void* const pointer = isa::allocate_global(size, label.c_str(), access);
    if (pointer != nullptr) device_sizes[reinterpret_cast<uintptr_t>(pointer)] = size;
    return pointer;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

aclError refuse(Severity severity, const isa::Origin& origin, const std::string& message) {
  isa::report(FindingKind::bounds, severity, origin, "%s", message.c_str());
  return fail(ACL_ERROR_INVALID_PARAM, message);
}

aclError release(void* pointer, const char* call) {
  const auto turn = take_turn();
  if (pointer == nullptr) return fail(ACL_ERROR_INVALID_PARAM, "the pointer to free is null");
  device_sizes.erase(reinterpret_cast<uintptr_t>(pointer));
  if (isa::free_global(pointer)) return ACL_SUCCESS;
  return refuse(Severity::warning, origin_of(call), "the pointer is not the start of a live device allocation");
}

struct DevicePlace {
  size_t offset, allocated;
};

// Nothing for host memory.
std::optional<DevicePlace> device_place(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  auto after = device_sizes.upper_bound(address);
  if (after == device_sizes.begin()) return std::nullopt;
  const auto [base, allocated] = *--after;
  return address - base < allocated ? std::optional(DevicePlace{address - base, allocated}) : std::nullopt;
}

// Only device memory has a known end.
aclError check_range(const void* pointer, size_t size, const char* role, const isa::Origin& origin) {
  if (pointer == nullptr) return refuse(Severity::error, origin, std::string("the ") + role + " is null");
  const std::optional<DevicePlace> place = device_place(pointer);
  if (!place || size <= place->allocated - place->offset) return ACL_SUCCESS;
  return refuse(Severity::error, origin,
                std::to_string(size) + " bytes from byte " + std::to_string(place->offset) + " pass the end of the " +
                    role + ", a device allocation of " + std::to_string(place->allocated) + " bytes");
}

aclError check_destination(const void* dst, size_t dst_size, size_t size, const isa::Origin& origin) {
  if (size <= dst_size) return check_range(dst, size, "destination", origin);
  return refuse(Severity::error, origin,
                "nothing is written, because the count of " + std::to_string(size) +
                    " bytes exceeds the destination's stated size of " + std::to_string(dst_size));
}

aclError copy(void* dst, size_t dst_size, const void* src, size_t size, const isa::Origin& origin) {
  if (size == 0) return ACL_SUCCESS;
  const auto turn = take_turn();
  if (const aclError error = check_destination(dst, dst_size, size, origin)) return error;
  if (const aclError error = check_range(src, size, "source", origin)) return error;
  std::memmove(dst, src, size);
  if (device_place(dst)) {
    isa::note_host_write(dst, size);
  } else if (device_place(src)) {
    isa::note_host_read(src, size);
  }
  return ACL_SUCCESS;
}

aclError fill(void* dst, size_t dst_size, int32_t value, size_t size, const isa::Origin& origin) {
  if (size == 0) return ACL_SUCCESS;
  const auto turn = take_turn();
  if (const aclError error = check_destination(dst, dst_size, size, origin)) return error;
  std::memset(dst, value, size);
  if (device_place(dst)) isa::note_host_write(dst, size);
  return ACL_SUCCESS;
}

template <typename Allocate>
aclError give_memory(void** result, size_t size, Allocate allocate_memory) {
  if (result == nullptr || size == 0) return fail(ACL_ERROR_INVALID_PARAM, "the size is zero or the pointer is null");
  *result = allocate_memory();
  return *result != nullptr ? ACL_SUCCESS
                            : fail(ACL_ERROR_BAD_ALLOC, "cannot allocate " + std::to_string(size) + " bytes");
}

}  // namespace
}  // namespace aivsim::acl

using namespace aivsim::acl;
using aivsim::isa::Site;

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy /*policy*/, Site site) {
  return give_memory(pointer, size,
                     [&] { return allocate(size, aivsim::isa::HostAccess::by_copy, origin_of("aclrtMalloc", site)); });
}

aclError aclrtMallocHost(void** pointer, size_t size) {
  const auto turn = take_turn();
  return give_memory(pointer, size, [&] { return *host_allocations.insert(std::calloc(size, 1)).first; });
}

aclError aclrtFree(void* pointer) { return release(pointer, "aclrtFree"); }

aclError aclrtFreeHost(void* pointer) {
  if (pointer == nullptr) return fail(ACL_ERROR_INVALID_PARAM, "the pointer to free is null");
  const auto turn = take_turn();
  if (host_allocations.erase(pointer) == 0) {
    return refuse(Severity::warning, origin_of("aclrtFreeHost"), "the pointer is not a live one from aclrtMallocHost");
  }
  std::free(pointer);
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, size_t dst_size, const void* src, size_t size, aclrtMemcpyKind /*kind*/, Site site) {
  return copy(dst, dst_size, src, size, origin_of("aclrtMemcpy", site));
}

aclError aclrtMemcpyAsync(void* dst, size_t dst_size, const void* src, size_t size, aclrtMemcpyKind /*kind*/,
                          aclrtStream /*stream*/, Site site) {
  return copy(dst, dst_size, src, size, origin_of("aclrtMemcpyAsync", site));
}

aclError aclrtMemset(void* dst, size_t dst_size, int32_t value, size_t size, Site site) {
  return fill(dst, dst_size, value, size, origin_of("aclrtMemset", site));
}

aclError aclrtMemsetAsync(void* dst, size_t dst_size, int32_t value, size_t size, aclrtStream /*stream*/, Site site) {
  return fill(dst, dst_size, value, size, origin_of("aclrtMemsetAsync", site));
}

void* AscendC::GmAlloc(size_t size, Site site) {
  return allocate(size, aivsim::isa::HostAccess::direct, origin_of("GmAlloc", site));
}

void AscendC::GmFree(void* pointer) { release(pointer, "GmFree"); }
