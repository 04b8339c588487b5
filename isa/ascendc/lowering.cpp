#include "isa/ascendc/lowering.h"

#include <algorithm>

#include "isa/ascendc/register_loops.h"

namespace aivsim::ascendc {

using AscendC::RoundMode;
using isa::ElementType;
using isa::FindingKind;
using isa::Opcode;

namespace {

// Spreads one element over a block of the scratch area, from where an operand with strides of 0 reads it.
isa::VectorOperand spread_element(const Local& element, const Origin& origin) {
  require_950("a tensor's element as the scalar", origin);
  const Local scratch = library_scratch(element.type, origin);
  isa::VectorRegister spread;
  issue(isa::RegisterTransfer{.opcode = Opcode::load,
                              .type = element.type,
                              .distribution = isa::Distribution::broadcast,
                              .address = element.checked_address(origin),
                              .reg = &spread},
        origin);
  issue(
      isa::RegisterTransfer{.opcode = Opcode::store, .type = element.type, .address = scratch.address, .reg = &spread},
      origin);
  issue(isa::MemoryBarrier{.after_stores = true, .holds_loads = true}, origin);
  return scratch.operand(origin, 0, 0);
}

class OperandPacker {
 public:
  OperandPacker(const isa::Operation& operation, const Level& level, const Origin& origin)
      : widest_bits_(std::max(bits(operation.type), bits(operation.result))), level_(level), origin_(origin) {}

  uint32_t lanes() const { return isa::kRepeatBytes * 8 / widest_bits_; }

  isa::VectorOperand pack(const Local& tensor, const Level::Strides& strides, const char* block_field,
                          const char* repeat_field) const {
    if (level_.is_counted() || level_.kind == Level::Kind::whole_repeats) {
      return tensor.operand(origin_, 1, std::max(isa::kBlocksPerRepeat * bits(tensor.type) / widest_bits_, 1U));
    }
    const bool one_repeat = level_.repeats <= 1 && level_.kind == Level::Kind::mask;
    const int64_t repeat_stride = one_repeat ? strides.repeat & ((1 << level_.repeat_stride_bits) - 1) : strides.repeat;
    return tensor.operand(origin_, isa::narrow_field(strides.block, level_.block_stride_bits, block_field, origin_),
                          isa::narrow_field(repeat_stride, level_.repeat_stride_bits, repeat_field, origin_));
  }

  void place(const Source& source, const Level::Strides& strides, isa::ScalarSlot slot, isa::VectorOperand& operand,
             isa::Operation& operation) const {
    if (source.kind == Source::Kind::vector) {
      operand = pack(source.tensor, strides, "a source's block stride", "a source's repeat stride");
    } else if (source.kind == Source::Kind::element) {
      operand = spread_element(source.tensor, origin_);
    } else {
      operation.scalar_slot = slot;
      operation.scalar = source.bits;
    }
  }

 private:
  uint32_t widest_bits_;
  const Level& level_;
  const Origin& origin_;
};

void choose_lanes(isa::MemoryVector& instruction, const Level& level, uint32_t lanes, const Origin& origin) {
  using Kind = Level::Kind;
  if (level.kind == Kind::count || (level.kind == Kind::preset_count && !on_a2())) {
    instruction.lanes = isa::LaneSource::count;
    instruction.count = isa::narrow_field(level.count, 31, "the count", origin);
    return;
  }
  instruction.repeats = isa::narrow_field(level.repeats, 8, "repeatTime", origin);
  if (level.kind == Kind::whole_repeats) instruction.lanes = isa::LaneSource::whole;
  if (level.kind == Kind::mask) write_mask(mask_bits(level.mask, lanes, origin), origin);
}

// The mask register has no bit for half of the lanes of an 8-bit type, and 64-bit lanes are software's.
void require_maskable(const isa::Operation& operation, const Level& level, const Origin& origin) {
  const bool masked = level.kind == Level::Kind::mask || level.kind == Level::Kind::preset_mask;
  const uint32_t width = bits(operation.type);
  const bool reduces = info(operation.opcode).shape == isa::Shape::reduce;
  if (masked && operation.type == operation.result && (width == 8 || (width == 64 && !reduces))) {
    stop(FindingKind::unsupported, origin, "%s has no form with a mask and repeats; give a count",
         name(operation.type));
  }
}

void issue_lanewise(const isa::Operation& operation, const Local& dst, const Source& a, const Source* b,
                    const Level& level, const Origin& origin) {
  const bool has_element = a.kind == Source::Kind::element || (b != nullptr && b->kind == Source::Kind::element);
  if (has_element && level.is_counted() && operation.type == operation.result && !on_a2()) {
    return compute_with_element(operation, dst, a, b, isa::narrow_field(level.count, 31, "the count", origin), origin);
  }
  issue(prepare(operation, dst, a, b, level, origin), origin);
}

bool is_bitwise(Opcode opcode) { return opcode == Opcode::bit_and || opcode == Opcode::bit_or; }

// The modes of a conversion that the chip has, as bits by RoundMode.
uint32_t allowed_modes(ElementType from, ElementType to) {
  constexpr uint32_t kNone = 1U << static_cast<int>(RoundMode::CAST_NONE);
  constexpr uint32_t kOdd = 1U << static_cast<int>(RoundMode::CAST_ODD);
  constexpr uint32_t kRounded = kOdd - 1 - kNone;
  if (is_integer(from) && is_integer(to)) return kNone;
  if (from == ElementType::int32 && to == ElementType::float16) return ~0U;
  if (is_integer(from)) return bits(from) < bits(to) ? kNone : bits(from) == 64 ? kRounded : kNone | kRounded;
  if (from == ElementType::float64 && is_integer(to)) return 1U << static_cast<int>(RoundMode::CAST_TRUNC);
  if (is_integer(to)) return bits(to) <= 8 ? kNone | kRounded : kRounded;
  if (bits(from) < bits(to)) return kNone;
  return from == ElementType::float32 && to == ElementType::float16 ? kNone | kRounded | kOdd : kRounded;
}

}  // namespace

isa::MemoryVector prepare(const isa::Operation& operation, const Local& dst, const Source& a, const Source* b,
                          const Level& level, const Origin& origin) {
  require_maskable(operation, level, origin);
  const OperandPacker packer(operation, level, origin);
  isa::MemoryVector instruction{operation};
  choose_lanes(instruction, level, packer.lanes(), origin);
  instruction.dst = packer.pack(dst, level.dst, "dstBlkStride", "dstRepStride");
  packer.place(a, level.a, isa::ScalarSlot::a, instruction.a, instruction.operation);
  if (b == nullptr) return instruction;
  if (a.kind == Source::Kind::scalar) require_950("a scalar as the first source", origin);
  packer.place(*b, level.b, isa::ScalarSlot::b, instruction.b, instruction.operation);
  return instruction;
}

void unary(Opcode opcode, const Local& dst, const Source& a, const Level& level, const Origin& origin,
           bool keep_subnormals) {
  const isa::Operation operation{
      .opcode = opcode, .type = a.tensor.type, .result = dst.type, .keep_subnormals = keep_subnormals};
  issue_lanewise(operation, dst, a, nullptr, level, origin);
}

void binary(Opcode opcode, const Local& dst, const Source& a, const Source& b, const Level& level, const Origin& origin,
            bool keep_subnormals) {
  if (opcode == Opcode::sub && b.kind == Source::Kind::scalar) require_950("subtracting a scalar", origin);
  if (is_bitwise(opcode) && level.is_counted() && is_integer(dst.type) && bits(dst.type) == 32 &&
      b.kind == Source::Kind::vector && on_a2()) {
    // The A2 accepts 32-bit tensors but counts 16-bit lanes.
    constexpr ElementType kLane = ElementType::int16;
    return binary(opcode, dst.as(kLane), a.tensor.as(kLane), b.tensor.as(kLane), level, origin);
  }
  const isa::Operation operation{
      .opcode = opcode, .type = a.tensor.type, .result = dst.type, .keep_subnormals = keep_subnormals};
  issue_lanewise(operation, dst, a, &b, level, origin);
}

void fill(const Local& dst, const Source& value, const Level& level, const Origin& origin) {
  unary(value.kind == Source::Kind::scalar ? Opcode::fill : Opcode::move, dst, value.as_scalar(), level, origin);
}

void convert(const Local& dst, const Local& src, RoundMode mode, const Level& level, const Origin& origin) {
  static constexpr const char* kModes[] = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"};
  const auto index = static_cast<uint32_t>(std::min(mode, RoundMode::CAST_HYBRID));
  if ((allowed_modes(src.type, dst.type) >> index & 1) == 0) {
    stop(FindingKind::unsupported, origin, "there is no conversion from %s to %s with CAST_%s", name(src.type),
         name(dst.type), kModes[index]);
  }
  const isa::Operation operation{
      .opcode = Opcode::convert, .type = src.type, .result = dst.type, .rounding = reg::to_rounding(mode)};
  issue(prepare(operation, dst, src, nullptr, level, origin), origin);
}

}  // namespace aivsim::ascendc
