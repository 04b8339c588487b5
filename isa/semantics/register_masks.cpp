#include <algorithm>
#include <functional>

#include "isa/semantics/register_bits.h"

namespace aivsim::semantics {
namespace {

using isa::Opcode;
constexpr uint32_t kBits = MaskBits::kBits, kHalfBytes = kBits / 16;

MaskBits leading_lanes(uint64_t count, uint32_t width, uint32_t period) {
  const MaskBits leading = MaskBits(LaneMask::first(std::min<uint64_t>(count, kBits) * width)).lanes_only(width);
  if (period <= 1) return leading;
  MaskBits periodic;
  for (uint32_t bit = 0; bit < kBits; bit += period * width) periodic.set(bit);
  return leading & periodic;
}

MaskBits logic(const isa::RegisterVector& instruction) {
  const MaskBits a(instruction.mask_a), b(instruction.mask_b), mask(instruction.mask);
  const auto and_not = [](uint64_t kept, uint64_t cleared) { return kept & ~cleared; };
  switch (instruction.operation.opcode) {
    case Opcode::mask_not: return mask.combined(a, and_not);
    case Opcode::mask_and: return a & b & mask;
    case Opcode::mask_or: return a.combined(b, std::bit_or{}) & mask;
    case Opcode::mask_xor: return a.combined(b, std::bit_xor{}) & mask;
    case Opcode::mask_select: return (a & mask).combined(b.combined(mask, and_not), std::bit_or{});
    default: return a & mask;
  }
}

// Groups of `width` bits move as lanes do.
void weave(const isa::RegisterVector& instruction, uint32_t width) {
  const MaskBits sources[] = {MaskBits(instruction.mask_a), MaskBits(instruction.mask_b)};
  const bool interleave = instruction.operation.opcode == Opcode::mask_interleave;
  MaskBits results[2];
  for (uint32_t woven = 0; woven < 2 * kBits; ++woven) {
    const uint32_t group = woven / width;
    const uint32_t apart = group % 2 * kBits + group / 2 * width + woven % width;
    const uint32_t from = interleave ? apart : woven, to = interleave ? woven : apart;
    if (sources[from / kBits].test(from % kBits)) results[to / kBits].set(to % kBits);
  }
  results[0].write_to(*instruction.mask_dst);
  results[1].write_to(*instruction.second_mask_dst);
}

MaskBits packed(const MaskBits& source, uint32_t half) {
  MaskBits result;
  std::memcpy(result.bytes() + half * kHalfBytes, source.gathered(2).bytes(), kHalfBytes);
  return result;
}

// `source` has one bit for each lane.
MaskBits expanded(const void* source, uint32_t width) {
  return MaskBits(source, kBits / 8 / width).spread(width).smeared(width);
}

}  // namespace

void execute_on_masks(const isa::RegisterVector& instruction, const uint64_t (&classic_mask)[2]) {
  const uint32_t width = bytes(instruction.operation.type), variant = instruction.variant;
  MaskBits result;
  switch (instruction.operation.opcode) {
    case Opcode::mask_pattern:
    case Opcode::mask_count: result = leading_lanes(instruction.operation.scalar, width, variant); break;
    case Opcode::mask_pack: result = packed(MaskBits(instruction.mask_a), variant); break;
    case Opcode::mask_unpack:
      result = MaskBits(MaskBits(instruction.mask_a).bytes() + variant * kHalfBytes, kHalfBytes).spread(2);
      break;
    case Opcode::mask_interleave:
    case Opcode::mask_deinterleave: weave(instruction, width); return;
    case Opcode::mask_from_state: result = expanded(MaskBits(classic_mask, sizeof classic_mask).bytes(), width); break;
    case Opcode::mask_from_register:
      result = expanded(instruction.a->bytes + variant * (kBits / 8 / width), width);
      break;
    default: result = logic(instruction);
  }
  result.write_to(*instruction.mask_dst);
}

}  // namespace aivsim::semantics
