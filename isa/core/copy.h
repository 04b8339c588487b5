// Transfers between global memory (GM) and UB. GM addresses are host pointers into a device allocation.
#pragma once

#include <cstdint>

#include "isa/core/element_type.h"
#include "isa/core/geometry.h"

namespace aivsim::isa {

enum class CopyDirection : uint8_t {
  load,   // GM to UB, on MTE2
  store,  // UB to GM, on MTE3; obeys StateRegister::atomic_mode
  local,  // UB to UB, on V
};

// Pitches are in bytes, from start to start.
struct CopyLoop {
  uint32_t count = 1;
  int64_t dst_pitch = 0, src_pitch = 0;
};

// What a load writes to a burst's pads and to the rest of its last block.
enum class PadFill : uint8_t { value, pad_register, first_element };

struct Padding {
  PadFill fill = PadFill::first_element;
  uint8_t left_bytes = 0, right_bytes = 0;
  bool compact = false;  // 950: bursts lie back to back in UB and only the last is filled up
  uint64_t value = 0;
};

struct Copy {
  CopyDirection direction = CopyDirection::load;
  ElementType type = ElementType::uint8;  // of the pad value
  uint64_t dst = 0, src = 0;
  uint32_t burst_bytes = 0;
  CopyLoop bursts{};
  CopyLoop inner{}, outer{};  // the 950's two hardware loops around the bursts
  Padding padding{};
  bool bypass_l2 = false;
  UbAddress buffer_end = 0;  // of the UB buffer that is written, or that a store reads; 0 if unknown
};

// The 950's element-strided load. Dimension 0 is the innermost; everything counts elements.
struct StridedLoad {
  static constexpr uint32_t kMaxRank = 5;
  struct Dimension {
    uint32_t size = 1, left_pad = 0, right_pad = 0;
    uint64_t dst_stride = 0, src_stride = 0;
  };

  ElementType type = ElementType::uint8;
  UbAddress dst = 0;
  uint64_t src = 0;
  Dimension dimensions[kMaxRank] = {};
  bool pad_with_edge = false;
  uint64_t pad_value = 0;
};

}  // namespace aivsim::isa
