#include "isa/ascendc/view.h"

#include <algorithm>
#include <cstring>

namespace aivsim::ascendc {

using isa::ElementType;
using isa::FindingKind;

namespace {

uint32_t scratch_address() { return isa::block_context().ub_bytes - (on_a2() ? kScratchBytes : 0); }

uint32_t scalar_bytes(ElementType type) { return std::max(bytes(type), 1U); }

}  // namespace

void Local::refuse_unset_tensor(const Origin& origin) {
  stop(FindingKind::bounds, origin, "a LocalTensor is used before it was given a buffer");
}

uint32_t addressable_ub_bytes() { return scratch_address() + kScratchBytes; }

Local library_scratch(ElementType type, const Origin& origin) {
  const uint32_t address = scratch_address();
  const uint32_t taken = std::max(core_state().allocated_end, core_state().placed_end);
  if (taken > address) {
    report(FindingKind::bounds, isa::Severity::warning, origin,
           "the call uses the library's scratch area at byte %u of UB, but the kernel's buffers reach byte %u", address,
           taken);
  }
  return {address, kScratchBytes, address + kScratchBytes, type};
}

Local stack_space(ElementType type, const Origin& origin) {
  if (core_state().pipe == nullptr) {
    stop(FindingKind::queue, origin, "the call takes its temporary space from the TPipe, and there is none");
  }
  const uint32_t address = core_state().allocated_end;
  const uint32_t end = std::max(scratch_address(), address);
  return {address, end - address, end, type};
}

isa::ScalarAccess element_access(const Local& element, const Origin& origin) {
  return {isa::ScalarKind::read, isa::MemorySpace::ub, scalar_bytes(element.type), element.checked_address(origin),
          element.buffer_end};
}

isa::ScalarAccess element_access(const Global& element, const Origin& /*origin*/) {
  return {isa::ScalarKind::read, isa::MemorySpace::gm, scalar_bytes(element.type), element.address};
}

uint64_t peek_scalar(const isa::ScalarAccess& access) {
  uint64_t value = 0;
  if (access.space == isa::MemorySpace::gm) {
    std::memcpy(&value, reinterpret_cast<const void*>(access.address), access.bytes);
  } else if (access.address + access.bytes <= addressable_ub_bytes()) {
    std::memcpy(&value, isa::block_context().ub + access.address, access.bytes);
  }
  return value;
}

uint64_t encode_number(ElementType type, double value) {
  switch (type) {
    case ElementType::float16: return isa::to_bits(half(value));
    case ElementType::bfloat16: return isa::to_bits(bfloat16_t(value));
    case ElementType::float32: return isa::to_bits(static_cast<float>(value));
    case ElementType::float64: return isa::to_bits(value);
    default: break;
  }
  const uint64_t wide = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
  return wide & (~uint64_t{0} >> (64 - bits(type)));
}

double decode_number(ElementType type, uint64_t encoded) {
  switch (type) {
    case ElementType::float16: return isa::from_bits<half>(encoded);
    case ElementType::bfloat16: return isa::from_bits<bfloat16_t>(encoded);
    case ElementType::float32: return isa::from_bits<float>(encoded);
    case ElementType::float64: return isa::from_bits<double>(encoded);
    default: break;
  }
  const uint32_t spare = 64 - bits(type);
  if (info(type).kind == isa::NumberKind::unsigned_integer) return static_cast<double>(encoded << spare >> spare);
  return static_cast<double>(static_cast<int64_t>(encoded << spare) >> spare);
}

}  // namespace aivsim::ascendc
