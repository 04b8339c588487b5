// Tensors with their element type as a run-time tag: what the compiled part of the dialect works on.
#pragma once

#include <cstdint>

#include "isa/ascendc/core_state.h"

namespace aivsim::ascendc {

struct Buffer;

// A piece of UB. Every LocalTensor converts to one.
struct Local {
  static constexpr uint32_t kNowhere = 0x8000'0000;  // the address of a tensor that was never given one

  uint32_t address = kNowhere;  // offset in UB
  uint32_t bytes = 0;
  uint32_t buffer_end = 0;
  isa::ElementType type = isa::ElementType::uint8;
  Buffer* buffer = nullptr;  // if a TPipe made it

  uint32_t size() const { return static_cast<uint32_t>(uint64_t{bytes} * 8 / bits(type)); }
  Local skip_bytes(int64_t count) const {
    const auto skipped = static_cast<uint32_t>(count);
    return {address + skipped, skipped < bytes ? bytes - skipped : 0, buffer_end, type, buffer};
  }
  Local operator[](int64_t elements) const { return skip_bytes(elements * bits(type) / 8); }
  Local as(isa::ElementType other) const { return {address, bytes, buffer_end, other, buffer}; }
  Local first(int64_t elements) const {
    return {address, static_cast<uint32_t>((elements * bits(type) + 7) / 8), buffer_end, type, buffer};
  }

  // For an instruction. Stops the launch if the tensor has no storage.
  isa::UbAddress checked_address(const Origin& origin) const {
    if (buffer_end == 0 && address >= kNowhere) refuse_unset_tensor(origin);
    return address;
  }
  isa::VectorOperand operand(const Origin& origin, uint32_t block_stride = 1,
                             uint32_t repeat_stride = isa::kBlocksPerRepeat) const {
    return {checked_address(origin), block_stride, repeat_stride, buffer_end};
  }

 private:
  [[noreturn]] static void refuse_unset_tensor(const Origin& origin);
};

// For a parameter that may be null.
inline const Local* view_of(const Local& tensor) { return &tensor; }

// A place in global memory. Every GlobalTensor converts to one.
struct Global {
  uint64_t address = 0;
  isa::ElementType type = isa::ElementType::uint8;
  bool bypass_l2 = false;

  Global operator[](int64_t elements) const { return {address + elements * bits(type) / 8, type, bypass_l2}; }
};

// With the scratch area, which a kernel for the 950 may take too if it makes no call that needs it.
uint32_t addressable_ub_bytes();
// The library's scratch area. On the A2 it is inside the kernel's UB. Overlap with the kernel's buffers is reported.
Local library_scratch(isa::ElementType type, const Origin& origin);
// The UB above the TPipe's last buffer, which stays unreserved.
Local stack_space(isa::ElementType type, const Origin& origin);

// One element, through the scalar unit. Values are isa::to_bits() of the element.
isa::ScalarAccess element_access(const Local& element, const Origin& origin);
isa::ScalarAccess element_access(const Global& element, const Origin& origin);
inline uint64_t load_scalar(const isa::ScalarAccess& access, const Origin& origin) {
  return isa::read_element(access.space, access.bytes, access.address, access.buffer_end, origin);
}
inline void store_scalar(const isa::ScalarAccess& access, uint64_t value, const Origin& origin) {
  isa::write_element(access.space, access.bytes, access.address, access.buffer_end, value, origin);
}
// The element's present value, without an instruction; 0 outside UB.
uint64_t peek_scalar(const isa::ScalarAccess& access);

// Between a number and the bits of an element of a real type.
uint64_t encode_number(isa::ElementType type, double value);
double decode_number(isa::ElementType type, uint64_t bits);

}  // namespace aivsim::ascendc
