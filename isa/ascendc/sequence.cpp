#include "isa/ascendc/sequence.h"

#include <algorithm>

namespace aivsim::ascendc {

using isa::ElementType;
using isa::FindingKind;
using isa::kBlockBytes;
using isa::narrow_field;
using isa::Opcode;
using isa::Pipe;

namespace {

// The A2 has no instruction for a sequence: the scalar unit writes its start, and each further part is the one before
// plus a constant.
class SequenceWriter {
 public:
  SequenceWriter(const Local& dst, const Source& first, const Level& level, const Origin& origin)
      : dst_(dst),
        first_(decode_number(dst.type, first.bits)),
        block_lanes_(kBlockBytes / bytes(dst.type)),
        repeat_lanes_(lanes_per_repeat(dst.type)),
        strides_(level.dst),
        origin_(origin) {}

  int64_t repeat_lanes() const { return repeat_lanes_; }

  void store_lanes(MaskBits lanes) const {
    for (uint32_t lane = 0; lane < repeat_lanes_; ++lane) {
      if (!lanes.has(lane)) continue;
      store_scalar(element_access(block(0, lane / block_lanes_)[lane % block_lanes_], origin_),
                   encode_number(dst_.type, first_ + lane), origin_);
    }
    hand_over(Pipe::s, Pipe::v, origin_);
  }

  void write_first_repeat(int64_t lanes) const {
    store_lanes(mask_bits(std::min(lanes, block_lanes_), repeat_lanes_, origin_));
    for (int64_t index = 1; index * block_lanes_ < lanes; ++index) {
      extend(block(0, index), block(0, index - 1), block_lanes_, std::min(lanes - index * block_lanes_, block_lanes_));
    }
  }

  void write_repeat(int64_t index, Mask mask) const {
    extend(block(index, 0), block(index - 1, 0), repeat_lanes_, mask);
  }

 private:
  Local block(int64_t repeat, int64_t index) const {
    return dst_.skip_bytes((repeat * strides_.repeat + index * strides_.block) * kBlockBytes);
  }

  void extend(const Local& part, const Local& before, int64_t step, Mask mask) const {
    binary(Opcode::add, part, before, scalar(dst_.type, static_cast<double>(step)),
           Level::masked(mask, true, 1, AscendC::UnaryRepeatParams(strides_.block, strides_.block, 0, 0)), origin_);
    vector_barrier(origin_);
  }

  Local dst_;
  double first_;
  int64_t block_lanes_, repeat_lanes_;
  Level::Strides strides_;
  Origin origin_;
};

}  // namespace

void sequence(const Local& dst, const Source& first, const Level& level, const Origin& origin) {
  if (!on_a2()) return unary(Opcode::sequence, dst, first, level, origin);
  if (dst.type != ElementType::float16 && dst.type != ElementType::float32 && dst.type != ElementType::int16 &&
      dst.type != ElementType::int32) {
    stop(FindingKind::unsupported, origin, "on the A2 it takes float16, float32, int16 and int32, but not %s",
         name(dst.type));
  }
  const SequenceWriter writer(dst, first, level, origin);
  const int64_t lanes = writer.repeat_lanes();
  if (level.is_counted()) {
    const int64_t count = narrow_field(level.count, 20, "the count", origin);
    if (count > 0) writer.write_first_repeat(std::min(count, lanes));
    for (int64_t repeat = 1; repeat * lanes < count; ++repeat) {
      writer.write_repeat(repeat, std::min(count - repeat * lanes, lanes));
    }
    return;
  }
  const uint32_t repeats = narrow_field(level.repeats, 8, "repeatTime", origin);
  if (repeats == 0) return;
  if (level.mask.words != nullptr) {
    writer.store_lanes(mask_bits(level.mask, lanes, origin));
  } else {
    writer.write_first_repeat(std::min(level.mask.lanes, lanes));
  }
  for (uint32_t repeat = 1; repeat < repeats; ++repeat) writer.write_repeat(repeat, level.mask);
}

}  // namespace aivsim::ascendc
