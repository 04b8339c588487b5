#include "sim/checks/addresses.h"

#include <fmt/format.h>

namespace aivsim::checks {
namespace {

using events::Explanation;
using events::FindingKind;
using events::Place;
using events::Severity;
using semantics::AccessKind;
using semantics::Range;

const char* role_name(semantics::OperandRole role) {
  constexpr const char* kNames[] = {"destination", "source", "second source", "bit mask"};
  return kNames[static_cast<int>(role)];
}

const char* verb(AccessKind kind) { return kind == AccessKind::read ? "reads" : "writes"; }

}  // namespace

void AddressChecks::report_misaligned(uint64_t offset, uint32_t alignment, semantics::OperandRole role,
                                      isa::ElementType type, const Place& place) const {
  findings_.add(FindingKind::alignment, Severity::error, {place}, [&] {
    const uint64_t excess = offset % alignment;
    return Explanation{
        fmt::format("the {} of {} starts at UB byte {}, which is {} bytes ({} {} elements) past a multiple of the {} "
                    "bytes required",
                    role_name(role), place.origin.call, offset, excess, excess * 8 / bits(type), name(type), alignment),
        fmt::format("start at a multiple of {} elements", std::max(alignment * 8 / bits(type), 1U))};
  });
}

bool AddressChecks::check_excess(semantics::Access& access, uint64_t buffer_end, const Place& place) const {
  const Range hull = access.region.hull();
  const auto action = [&] {
    return fmt::format("{} {} {} as its {}", place.origin.call, verb(access.kind), describe_bytes(hull, nullptr),
                       role_name(access.role));
  };
  if (hull.begin >= ub_bytes_ || hull.end > ub_bytes_) {
    findings_.add(FindingKind::bounds, Severity::error, {place}, [&] {
      const std::string excess = hull.end > hull.begin && hull.begin < 2 * ub_bytes_
                                     ? fmt::format("{} bytes past the end", hull.end - ub_bytes_)
                                     : "far outside it";
      return Explanation{fmt::format("{}, but UB has {} bytes: that is {}", action(), ub_bytes_, excess),
                         "use smaller tiles, or fewer buffers"};
    });
    return false;
  }
  const bool reads = access.kind == AccessKind::read;
  if (reads && hull.begin < buffer_end && hull.end - buffer_end < isa::kRepeatBytes) {
    if (access.region.dense()) access.region.run = buffer_end - hull.begin;
    return true;
  }
  findings_.add(FindingKind::bounds, reads ? Severity::warning : Severity::error, {place}, [&] {
    return Explanation{fmt::format("{}, but that tensor's buffer ends at byte {}: {} bytes too far", action(),
                                   buffer_end, hull.end - buffer_end),
                       "make the buffer larger, or the count smaller"};
  });
  return true;
}

void AddressChecks::empty_inside_ub(uint64_t offset, const Place& place) const {
  if (offset < ub_bytes_) return;
  findings_.add(FindingKind::bounds, Severity::error, {place}, [&] {
    return Explanation{
        fmt::format("{} is aimed at byte {}, but UB has {} bytes; the device faults even when there are no elements",
                    place.origin.call, offset, ub_bytes_),
        "skip the call when there is nothing to do"};
  });
}

void AddressChecks::report_unallocated(Range hull, AccessKind kind, const Place& place) const {
  findings_.add(FindingKind::bounds, Severity::error, {place}, [&] {
    constexpr uint64_t kNearNull = 1 << 24;
    return Explanation{fmt::format("{} {} {} bytes of global memory {}", place.origin.call, verb(kind), hull.size(),
                                   hull.begin < kNearNull ? "through a null pointer" : "that belong to no allocation"),
                       "pass memory from aclrtMalloc or GmAlloc that has not been freed, and check the offset"};
  });
}

void AddressChecks::report_outside(const Allocation& allocation, Range hull, AccessKind kind,
                                   const Place& place) const {
  const bool in_padding = hull.begin >= allocation.host && hull.end <= allocation.host + allocation.padded_size();
  if (in_padding && kind == AccessKind::read) return;
  findings_.add(FindingKind::bounds, in_padding ? Severity::warning : Severity::error, {place}, [&] {
    const uint64_t shift = allocation.device - allocation.host;
    return Explanation{
        fmt::format("{} {} {}, which has {} bytes{}", place.origin.call, verb(kind),
                    describe_bytes({hull.begin + shift, hull.end + shift}, &allocation), allocation.size,
                    in_padding ? "; the rest is the allocator's padding" : ""),
        in_padding ? "store the tail with DataCopyPad" : "check the offset and the length of the last tile"};
  });
}

}  // namespace aivsim::checks
