// Which lanes a vector call covers: the mask state, and the three levels at which a call can say it.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/core_state.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

struct UnaryRepeatParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr UnaryRepeatParams() {}
  constexpr UnaryRepeatParams(Wide dst_block, Wide src_block, Wide dst_repeat, Wide src_repeat)
      : dstBlkStride(dst_block.value),
        srcBlkStride(src_block.value),
        dstRepStride(dst_repeat.value),
        srcRepStride(src_repeat.value) {}

  int64_t dstBlkStride = 1, srcBlkStride = 1, dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
  using Wide = aivsim::ascendc::Wide;

  constexpr BinaryRepeatParams() {}
  constexpr BinaryRepeatParams(Wide dst_block, Wide src0_block, Wide src1_block, Wide dst_repeat, Wide src0_repeat,
                               Wide src1_repeat)
      : dstBlkStride(dst_block.value),
        src0BlkStride(src0_block.value),
        src1BlkStride(src1_block.value),
        dstRepStride(dst_repeat.value),
        src0RepStride(src0_repeat.value),
        src1RepStride(src1_repeat.value) {}

  int64_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  int64_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

}  // namespace AscendC

namespace aivsim::ascendc {

// A call's mask argument: a number of leading lanes, or an array with a bit for each lane.
struct Mask {
  template <typename Integer>
    requires std::is_convertible_v<Integer, int64_t>
  constexpr Mask(Integer count) : lanes(static_cast<int64_t>(count)) {}
  constexpr Mask(const uint64_t* bits) : words(bits) {}

  int64_t lanes = 0;
  const uint64_t* words = nullptr;
};

struct MaskBits {
  uint64_t low = 0, high = 0;

  bool has(uint32_t lane) const { return ((lane < 64 ? low : high) >> lane % 64 & 1) != 0; }
};

// `repeat_lanes` is the number of lanes that a repeat has for the element type.
MaskBits mask_bits(const Mask& mask, uint32_t repeat_lanes, const Origin& origin);
void write_mask(MaskBits bits, const Origin& origin);
void set_mask_mode(AscendC::MaskMode mode, const Origin& origin);
void reset_mask_state(const Origin& origin);

constexpr uint32_t lanes_per_repeat(isa::ElementType type) { return isa::kRepeatBytes * 8 / bits(type); }

// The trailing arguments of a vector call.
struct Level {
  enum class Kind : uint8_t {
    count,          // the first `count` elements
    preset_count,   // contiguous; the A2 takes the count from the mask state that the caller has set
    mask,           // `repeats` repeats under `mask`, which stays in the mask register
    preset_mask,    // `repeats` repeats under the mask state
    whole_repeats,  // `repeats` repeats of every lane
  };
  // In blocks, from start to start.
  struct Strides {
    int64_t block = 1, repeat = isa::kBlocksPerRepeat;
  };

  static constexpr Level counted(int64_t count, bool set_mask = true) {
    return {.kind = set_mask ? Kind::count : Kind::preset_count, .count = count};
  }
  static constexpr Level whole(int64_t repeats) { return {.kind = Kind::whole_repeats, .repeats = repeats}; }
  static constexpr Level masked(Mask mask, bool set_mask, int64_t repeats, const AscendC::UnaryRepeatParams& params) {
    const Strides source{params.srcBlkStride, params.srcRepStride};
    return {set_mask ? Kind::mask : Kind::preset_mask,  0,      mask,   repeats,
            {params.dstBlkStride, params.dstRepStride}, source, source, 16};
  }
  static constexpr Level masked(Mask mask, bool set_mask, int64_t repeats, const AscendC::BinaryRepeatParams& params) {
    return {set_mask ? Kind::mask : Kind::preset_mask,
            0,
            mask,
            repeats,
            {params.dstBlkStride, params.dstRepStride},
            {params.src0BlkStride, params.src0RepStride},
            {params.src1BlkStride, params.src1RepStride}};
  }

  constexpr bool is_counted() const { return kind == Kind::count || kind == Kind::preset_count; }

  Kind kind = Kind::count;
  int64_t count = 0;
  Mask mask = 0;
  int64_t repeats = 1;
  Strides dst{}, a{}, b{};
  uint32_t block_stride_bits = 8, repeat_stride_bits = 8;  // the widths of the instruction's fields
};

}  // namespace aivsim::ascendc

namespace AscendC {

inline void SetMaskCount(AIVSIM_CALLER) {
  aivsim::ascendc::set_mask_mode(MaskMode::COUNTER, aivsim::reg::origin(site, "SetMaskCount"));
}

inline void SetMaskNorm(AIVSIM_CALLER) {
  aivsim::ascendc::set_mask_mode(MaskMode::NORMAL, aivsim::reg::origin(site, "SetMaskNorm"));
}

inline void ResetMask(AIVSIM_CALLER) {
  aivsim::ascendc::write_mask({FULL_MASK, FULL_MASK}, aivsim::reg::origin(site, "ResetMask"));
}

template <typename T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, AIVSIM_CALLER) {
  aivsim::ascendc::write_mask({low, high}, aivsim::reg::origin(site, "SetVectorMask"));
}

template <typename T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(int64_t lanes, AIVSIM_CALLER) {
  using namespace aivsim::ascendc;
  const Origin call = origin(site, "SetVectorMask");
  if constexpr (Mode == MaskMode::COUNTER) {
    write_mask({aivsim::isa::narrow_field(lanes, 32, "the count", call)}, call);
  } else {
    write_mask(mask_bits(lanes, lanes_per_repeat(aivsim::isa::element_type_of<T>()), call), call);
  }
}

}  // namespace AscendC
