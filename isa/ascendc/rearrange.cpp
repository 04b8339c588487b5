#include "isa/ascendc/rearrange.h"

namespace aivsim::ascendc {

using isa::ElementType;
using isa::FindingKind;
using isa::kBlockBytes;
using isa::narrow_field;
using isa::Opcode;
using isa::Pipe;

namespace {

constexpr uint32_t kListLength = isa::BlockTranspose::kBlocks;

void issue_indexed(Opcode opcode, const Local& dst, const Local& src, const Local& offsets, const Level& level,
                   const Origin& origin) {
  const ElementType type = opcode == Opcode::gather ? dst.type : src.type;
  isa::MemoryVector instruction = prepare({opcode, type}, dst.as(type), src.as(type), nullptr, level, origin);
  instruction.b = offsets.operand(origin);
  issue(instruction, origin);
}

}  // namespace

void copy_lanes(const Local& dst, const Local& src, Mask mask, bool set_mask, int64_t repeats,
                const AscendC::CopyRepeatParams& params, const Origin& origin) {
  Level level = Level::masked(
      mask, set_mask, repeats,
      AscendC::UnaryRepeatParams(params.dstStride, params.srcStride, params.dstRepeatSize, params.srcRepeatSize));
  level.repeat_stride_bits = 12;
  if (set_mask || read_state(isa::StateRegister::mask_mode, origin) == 0) {
    return unary(Opcode::move, dst, src, level, origin);
  }
  // Unlike the other calls, Copy takes the counter as the length of each repeat.
  const isa::MemoryVector whole = prepare({Opcode::move, dst.type}, dst, src, nullptr, level, origin);
  const auto repeat_of = [](isa::VectorOperand operand, uint64_t repeat) {
    operand.address += repeat * operand.repeat_stride * kBlockBytes;
    operand.repeat_stride = operand.block_stride * isa::kBlocksPerRepeat;
    return operand;
  };
  for (uint32_t repeat = 0; repeat < whole.repeats; ++repeat) {
    issue(isa::MemoryVector{whole.operation, repeat_of(whole.dst, repeat), repeat_of(whole.a, repeat)}, origin);
  }
}

void move_blocks(Opcode opcode, const Local& dst, const Local& src, const Local* offsets, int64_t repeats,
                 const AscendC::BrcbRepeatParams& params, const Origin& origin) {
  const bool broadcasts = opcode == Opcode::broadcast_blocks;
  issue(isa::MemoryVector{.operation = {opcode, dst.type},
                          .dst = dst.operand(
                              origin, narrow_field(params.dstBlkStride, broadcasts ? 16 : 8, "dstBlkStride", origin),
                              narrow_field(params.dstRepStride, broadcasts ? 12 : 8, "dstRepStride", origin)),
                          .a = src.operand(origin),
                          .b = offsets != nullptr ? offsets->operand(origin) : isa::VectorOperand{},
                          .lanes = isa::LaneSource::whole,
                          .repeats = narrow_field(repeats, 8, "repeatTime", origin)},
        origin);
}

void move_by_offsets(Opcode opcode, const Local& dst, const Local& src, const Local& offsets, const Level& level,
                     const Origin& origin) {
  if (opcode == Opcode::scatter || !level.is_counted() || !on_a2()) {
    return issue_indexed(opcode, dst, src, offsets, level, origin);
  }
  // The A2's gather has no counter mode.
  const int64_t lanes = lanes_per_repeat(dst.type), tail = level.count % lanes, whole = level.count - tail;
  if (whole != 0) issue_indexed(opcode, dst, src, offsets, Level::whole(whole / lanes), origin);
  if (tail != 0) issue_indexed(opcode, dst[whole], src, offsets[whole], Level::counted(tail), origin);
}

uint64_t compress(const Local& dst, const Local& src, const Source& pattern, bool counter_mode, int64_t count,
                  const AscendC::GatherMaskParams& params, const Origin& origin) {
  isa::MemoryVector instruction{
      .operation = {Opcode::compress, dst.type},
      .dst = dst.operand(origin),
      .a = src.operand(origin, narrow_field(params.src0BlockStride, 8, "src0BlockStride", origin),
                       narrow_field(params.src0RepeatStride, 16, "src0RepeatStride", origin)),
      .lanes = counter_mode ? isa::LaneSource::count : isa::LaneSource::whole,
      .repeats = narrow_field(params.repeatTimes, 16, "repeatTimes", origin),
      .count = counter_mode ? narrow_field(count, 32, "the mask", origin) : 0};
  if (pattern.kind == Source::Kind::vector) {
    instruction.bits =
        pattern.tensor.operand(origin, 1, narrow_field(params.src1RepeatStride, 8, "src1RepeatStride", origin));
  } else {
    // Even lanes, odd lanes, the first to the fourth of every four, and all.
    static constexpr uint64_t kNibbles[] = {0x5, 0xa, 0x1, 0x2, 0x4, 0x8, 0xf};
    if (pattern.bits < 1 || pattern.bits > 7) {
      stop(FindingKind::unsupported, origin, "the built-in patterns are 1 to 7, and there is no %llu",
           static_cast<unsigned long long>(pattern.bits));
    }
    instruction.operation.scalar_slot = isa::ScalarSlot::b;
    instruction.operation.scalar = kNibbles[pattern.bits - 1] * 0x1111'1111'1111'1111;
  }
  if (!counter_mode && on_a2()) set_mask_mode(AscendC::MaskMode::NORMAL, origin);
  issue(instruction, origin);
  hand_over(Pipe::v, Pipe::s, origin);
  return read_state(isa::StateRegister::kept_lanes, origin);
}

void transpose_blocks(ElementType type, const uint64_t* dst, const uint64_t* src,
                      const AscendC::TransDataTo5HDParams& params, const Origin& origin) {
  isa::BlockTranspose instruction{.type = type,
                                  .repeats = narrow_field(params.repeatTimes, 8, "repeatTimes", origin),
                                  .dst_stride = narrow_field(params.dstRepStride, 16, "dstRepStride", origin),
                                  .src_stride = narrow_field(params.srcRepStride, 16, "srcRepStride", origin),
                                  .dst_high_half = params.dstHighHalf,
                                  .src_high_half = params.srcHighHalf};
  // With a single repeat, the hardware adds the strides before it starts.
  const uint64_t head_start = instruction.repeats == 1 ? kBlockBytes : 0;
  for (uint32_t i = 0; i < kListLength; ++i) {
    instruction.dst[i] = dst[i] + head_start * instruction.dst_stride;
    instruction.src[i] = src[i] + head_start * instruction.src_stride;
  }
  issue(instruction, origin);
}

void transpose_listed_blocks(ElementType type, const Local& dst_list, const Local& src_list,
                             const AscendC::TransDataTo5HDParams& params, const Origin& origin) {
  uint64_t dst[kListLength], src[kListLength];
  for (uint32_t i = 0; i < kListLength; ++i) {
    dst[i] = load_scalar(element_access(dst_list[i], origin), origin);
    src[i] = load_scalar(element_access(src_list[i], origin), origin);
  }
  transpose_blocks(type, dst, src, params, origin);
}

void transpose_square(const Local& dst, const Local& src, const Origin& origin) {
  if (bits(dst.type) != 16) stop(FindingKind::unsupported, origin, "it takes 16-bit types, but not %s", name(dst.type));
  uint64_t dst_rows[kListLength], src_rows[kListLength];
  for (uint32_t i = 0; i < kListLength; ++i) {
    dst_rows[i] = dst.checked_address(origin) + i * kBlockBytes;
    src_rows[i] = src.checked_address(origin) + i * kBlockBytes;
  }
  transpose_blocks(dst.type, dst_rows, src_rows, {}, origin);
}

}  // namespace aivsim::ascendc
