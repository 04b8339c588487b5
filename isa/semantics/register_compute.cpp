// Register-to-register instructions: which lanes meet, and what the mask does to them.
#include <algorithm>
#include <numeric>

#include "isa/semantics/elements.h"
#include "isa/semantics/lane_moves.h"
#include "isa/semantics/register_bits.h"
#include "isa/semantics/registers.h"

namespace aivsim::semantics {
namespace {

using isa::kRepeatBytes;
using isa::Opcode;
using isa::Shape;

// An operand's lanes in memory order. A pair of registers fills it.
struct Buffer {
  alignas(16) uint8_t bytes[2 * kRepeatBytes];
};
constexpr Buffer kZeros{};

class Execution {
 public:
  Execution(const isa::RegisterVector& instruction, const Modes& modes)
      : instruction_(instruction), operation_(instruction.operation), modes_(modes) {}

  void lanewise() {
    if (source_width_ != result_width_) return change_width();
    if (accumulates()) std::memcpy(result_.bytes, old_result(), size_);
    apply(operation_, modes_, result_.bytes, a(), b(), lanes_);
    if (operation_.opcode == Opcode::sequence && instruction_.variant != 0) {
      for (uint32_t i = 0; i < lanes_; ++i) put(a_, lanes_ - 1 - i, get_lane(result_.bytes, i, width_));
      result_ = a_;
    }
    write_masked(instruction_.dst, result_);
  }

  void compare_lanes() {
    MaskBits bits;
    compare(operation_, modes_, bits.bytes(), a(), b(), lanes_);
    (bits.spread(mask_stride_) & MaskBits(instruction_.mask)).write_to(*instruction_.mask_dst);
  }

  void select_lanes() {
    select(operation_, result_.bytes, active().bytes(), a(), b(), lanes_);
    write(instruction_.dst, result_.bytes);
  }

  // One result for every `group_bytes` of the source, or for all of it if that is 0.
  void reduce_groups(uint32_t group_bytes) {
    const uint32_t group = (group_bytes != 0 ? group_bytes : source_size()) / source_width_;
    const MaskBits enabled = MaskBits(instruction_.mask).gathered(instruction_.pairs ? mask_stride_ : source_width_);
    const uint8_t* source = a();
    result_ = kZeros;
    for (uint32_t first = 0; first * source_width_ < source_size(); first += group) {
      const auto few = static_cast<uint8_t>(enabled.bytes()[first / 8] >> (first % 8));
      const Reduction reduction = reduce(operation_, modes_, source + first * source_width_,
                                         group < 8 ? &few : enabled.bytes() + first / 8, group);
      put(result_, first / group, reduction.value);
      if (group_bytes == 0 && operation_.opcode != Opcode::reduce_sum) put(result_, 1, reduction.index);
    }
    write(instruction_.dst, result_.bytes);
  }
  void reduce_pairs() { reduce_groups(2 * source_width_); }

  void rearrange() {
    switch (operation_.opcode) {
      case Opcode::broadcast_lane:
        copy_lanes(result_.bytes, width_, a(), 0, lanes_, width_);
        return write_masked(instruction_.dst, result_);
      case Opcode::interleave:
      case Opcode::deinterleave: return weave();
      case Opcode::add_carry:
      case Opcode::sub_carry: return add_with_carry();
      case Opcode::mul_wide: return multiply_wide();
      case Opcode::pack: pack(); break;
      case Opcode::unpack: unpack(); break;
      case Opcode::permute: permute(); break;
      case Opcode::histogram: histogram(); break;
      default: count_lanes();
    }
    write(instruction_.dst, result_.bytes);
  }

 private:
  bool accumulates() const { return info(operation_.opcode).shape == Shape::accumulating; }
  bool paired(uint32_t width) const { return instruction_.pairs && width == width_; }
  uint32_t source_size() const { return paired(source_width_) ? size_ : kRepeatBytes; }
  MaskBits active(uint32_t phase = 0) const { return MaskBits(instruction_.mask).gathered(mask_stride_, phase); }
  void put(Buffer& buffer, uint32_t lane, uint64_t value) const { set_lane(buffer.bytes, lane, result_width_, value); }

  const uint8_t* read(const isa::VectorRegister* source, uint32_t width, Buffer& scratch) const {
    if (source == nullptr) return nullptr;
    if (!paired(width)) return source->bytes;
    interleave(scratch.bytes, source[0].bytes, source[1].bytes, kRepeatBytes, width / 2);
    return scratch.bytes;
  }
  const uint8_t* a() { return read(instruction_.a, source_width_, a_); }
  const uint8_t* b() { return read(instruction_.b, source_width_, b_); }
  const uint8_t* old_result() { return read(instruction_.dst, result_width_, old_); }
  const uint8_t* background() { return instruction_.merging ? old_result() : kZeros.bytes; }

  void write(isa::VectorRegister* dst, const uint8_t* lanes) const {
    if (paired(result_width_)) {
      deinterleave(dst[0].bytes, dst[1].bytes, lanes, kRepeatBytes, result_width_ / 2);
    } else {
      std::memcpy(dst->bytes, lanes, kRepeatBytes);
    }
  }

  void blend(uint8_t* lanes, const uint8_t* others, uint32_t width, const MaskBits& kept) const {
    select({.opcode = Opcode::select, .type = isa::integer_type(width, false)}, lanes, kept.bytes(), lanes, others,
           lanes_);
  }

  void write_masked(isa::VectorRegister* dst, Buffer& lanes) {
    if (!MaskBits::enables_all(instruction_.mask, mask_stride_)) blend(lanes.bytes, background(), width_, active());
    write(dst, lanes.bytes);
  }

  // Lanes never move: each wide lane meets one of the narrow lanes that lie in the same bytes. The mask is tested at
  // the source lane.
  void change_width() {
    const bool widening = result_width_ > source_width_;
    const uint32_t narrow = std::min(source_width_, result_width_);
    const uint32_t step = instruction_.pairs ? narrow : width_;
    const uint32_t phase = instruction_.variant * narrow % step;
    const auto chosen = [&](const uint8_t* source, Buffer& scratch) -> const uint8_t* {
      if (source == nullptr || !widening) return source;
      copy_lanes(scratch.bytes, narrow, source + phase, step, lanes_, narrow);
      return scratch.bytes;
    };
    apply(operation_, modes_, result_.bytes, chosen(a(), a_), chosen(b(), b_), lanes_ * elements_per_lane_);
    if (widening) {
      if (phase != 0 || !MaskBits::enables_all(instruction_.mask, mask_stride_))
        blend(result_.bytes, background(), width_, active(phase));
      return write(instruction_.dst, result_.bytes);
    }
    std::memcpy(b_.bytes, background(), kRepeatBytes);
    if (!MaskBits::enables_all(instruction_.mask, mask_stride_)) {
      copy_lanes(a_.bytes, narrow, b_.bytes + phase, step, lanes_, narrow);
      blend(result_.bytes, a_.bytes, narrow, active());
    }
    copy_lanes(b_.bytes + phase, step, result_.bytes, narrow, lanes_, narrow);
    write(instruction_.dst, b_.bytes);
  }

  void weave() {
    uint8_t both[2 * sizeof(Buffer)];
    if (operation_.opcode == Opcode::interleave) {
      interleave(both, a(), b(), size_, width_);
    } else {
      deinterleave(both, both + size_, a(), size_ / 2, width_);
      deinterleave(both + size_ / 2, both + size_ + size_ / 2, b(), size_ / 2, width_);
    }
    write(instruction_.dst, both);
    write(instruction_.second_dst, both + size_);
  }

  // A subtraction adds the complement, so its carry means "no borrow".
  void add_with_carry() {
    const bool subtracts = operation_.opcode == Opcode::sub_carry;
    const MaskBits carry_in = MaskBits(instruction_.mask_a).gathered(width_);
    const bool has_carry_in = instruction_.mask_a != nullptr;
    MaskBits carry_out;
    for (uint32_t i = 0; i < lanes_; ++i) {
      const uint64_t addend = get_lane(b(), i, width_) ^ (subtracts ? UINT32_MAX : 0);
      const uint64_t sum = get_lane(a(), i, width_) + addend + ((has_carry_in ? carry_in.test(i) : subtracts) ? 1 : 0);
      put(result_, i, sum);
      if (sum > UINT32_MAX) carry_out.set(i * width_);
    }
    write_masked(instruction_.dst, result_);
    (carry_out & MaskBits(instruction_.mask)).write_to(*instruction_.mask_dst);
  }

  uint64_t extended(const uint8_t* lanes, uint32_t lane) const {
    const uint64_t value = get_lane(lanes, lane, source_width_);
    if (info(operation_.type).kind != isa::NumberKind::signed_integer) return value;
    const uint64_t sign = uint64_t{1} << (8 * source_width_ - 1);
    return (value ^ sign) - sign;
  }

  void multiply_wide() {
    Buffer high;
    for (uint32_t i = 0; i < lanes_; ++i) {
      const uint64_t product = extended(a(), i) * extended(b(), i);
      put(result_, i, product);
      put(high, i, product >> 32);
    }
    write_masked(instruction_.dst, result_);
    write_masked(instruction_.second_dst, high);
  }

  // With pairs the narrow side has no halves: all of it takes part.
  uint32_t first_narrow_lane() const { return instruction_.pairs ? 0 : instruction_.variant * lanes_; }

  void pack() {
    result_ = kZeros;
    copy_lanes(result_.bytes + first_narrow_lane() * result_width_, result_width_, a(), width_, lanes_, result_width_);
  }

  void unpack() {
    for (uint32_t i = 0; i < lanes_; ++i) put(result_, i, extended(a(), first_narrow_lane() + i));
  }

  void permute() {
    const uint8_t *source = a(), *indices = b();
    for (uint32_t i = 0; i < lanes_; ++i) {
      put(result_, i, get_lane(source, get_lane(indices, i, width_) % lanes_, width_));
    }
  }

  void histogram() {
    const MaskBits enabled(instruction_.mask);
    uint32_t counts[256] = {};
    for (uint32_t i = 0; i < kRepeatBytes; ++i) counts[a()[i]] += enabled.test(i) ? 1 : 0;
    if ((instruction_.variant & isa::kHistogramCumulative) != 0) std::partial_sum(counts, counts + 256, counts);
    const uint32_t first = (instruction_.variant & isa::kHistogramUpperBins) != 0 ? 128 : 0;
    for (uint32_t i = 0; i < 128; ++i) set_lane(result_.bytes, i, 2, get_lane(old_result(), i, 2) + counts[first + i]);
  }

  // compress and prefix_count, which both follow the number of active lanes so far.
  void count_lanes() {
    const MaskBits enabled = active();
    const uint8_t* source = a();
    result_ = kZeros;
    uint32_t count = 0;
    for (uint32_t i = 0; i < lanes_; ++i) {
      if (operation_.opcode == Opcode::prefix_count) {
        put(result_, i, count);
      } else if (enabled.test(i)) {
        put(result_, count, get_lane(source, i, width_));
      }
      count += enabled.test(i) ? 1 : 0;
    }
  }

  const isa::RegisterVector& instruction_;
  const isa::Operation& operation_;
  const Modes& modes_;
  // int4 goes two elements at a time, and so does the other side of its conversions.
  const uint32_t elements_per_lane_ = bytes(operation_.type) == 0 || bytes(operation_.result) == 0 ? 2 : 1;
  const uint32_t source_width_ = bits(operation_.type) * elements_per_lane_ / 8;
  const uint32_t result_width_ = bits(operation_.result) * elements_per_lane_ / 8;
  const uint32_t width_ = std::max(source_width_, result_width_);
  const uint32_t size_ = instruction_.pairs ? 2 * kRepeatBytes : kRepeatBytes;
  const uint32_t lanes_ = size_ >> std::countr_zero(width_);
  const uint32_t mask_stride_ = instruction_.pairs ? width_ / 2 : width_;
  Buffer a_, b_, old_, result_;
};

[[gnu::noinline]] void execute_in_general(const isa::RegisterVector& instruction, const Modes& modes) {
  Execution execution(instruction, modes);
  switch (info(instruction.operation.opcode).shape) {
    case Shape::compare: return execution.compare_lanes();
    case Shape::select: return execution.select_lanes();
    case Shape::reduce: return execution.reduce_groups(0);
    case Shape::reduce_block: return execution.reduce_groups(isa::kBlockBytes);
    case Shape::reduce_pair: return execution.reduce_pairs();
    case Shape::rearrange: return execution.rearrange();
    default: return execution.lanewise();
  }
}

}  // namespace

void execute(const isa::RegisterVector& instruction, const Modes& modes, VectorStorage& /*storage*/) {
  const isa::Operation& operation = instruction.operation;
  const Shape shape = info(operation.opcode).shape;
  const uint32_t width = bytes(operation.type);
  if (operation.opcode == Opcode::mask_count && operation.scalar * width == kRepeatBytes) {
    // Every trip of a loop but its last.
    for (uint64_t& word : instruction.mask_dst->words) word = MaskBits::lane_pattern(width);
    return;
  }
  if (shape == Shape::mask) return execute_on_masks(instruction, modes.mask);
  if (operation.overflow != isa::Overflow::by_control_register && (modes.control & isa::kControlOverridesCasts) != 0) {
    isa::RegisterVector overridden = instruction;
    overridden.operation.overflow = isa::Overflow::by_control_register;
    return execute_in_general(overridden, modes);
  }

  const bool in_place = shape <= Shape::accumulating && width == bytes(operation.result) && !instruction.pairs &&
                        instruction.variant == 0 && MaskBits::enables_all(instruction.mask, width);
  if (!in_place) return execute_in_general(instruction, modes);
  const auto lanes = [](const isa::VectorRegister* source) { return source != nullptr ? source->bytes : nullptr; };
  apply(operation, modes, instruction.dst->bytes, lanes(instruction.a), lanes(instruction.b),
        kRepeatBytes >> std::countr_zero(width));
}

}  // namespace aivsim::semantics
