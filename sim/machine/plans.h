// What the machine works out about a vector instruction in UB, or a copy, before it touches any value. A plan is kept
// for the next time that any core issues the same instruction.
#pragma once

#include "isa/core/issue.h"
#include "isa/semantics/memory_vector.h"
#include "sim/machine/forms.h"

namespace aivsim::machine {

struct VectorPlan {
  isa::MemoryVector instruction;  // with offsets for addresses
  isa::Origin origin;
  semantics::Lanes lanes;

  // Worked out again each time, unless it has passed checks whose verdict cannot change.
  bool always_passes = false;
  semantics::Executor executor = nullptr;
  semantics::Footprint footprint{};
  uint64_t written_bytes = 0;

  // Set once it has been timed on its own.
  const Form* form = nullptr;
  uint64_t assumed_rows = 0;
};

using VectorPlans = timing::Memo<20, VectorPlan>;

// Everything that a plan depends on, but not the scalar, since kernels compute theirs. Addresses are offsets, the one
// that the compare register holds included.
[[gnu::always_inline]] inline VectorPlans::Key plan_key(const isa::MemoryVector& instruction, const isa::Origin& origin,
                                                        const semantics::Modes& modes, uint32_t register_address) {
  using timing::packed_bytes, timing::two_words;
  const auto& [operation, dst, a, b, bits, lanes, bits_place, reduce_output, repeats, count] = instruction;
  const auto strides = [](const isa::VectorOperand& of) { return two_words(of.block_stride, of.repeat_stride); };
  const uint64_t masked = lanes == isa::LaneSource::mask_state ? ~uint64_t{0} : 0;
  static_assert(offsetof(isa::Operation, scalar) == sizeof(uint64_t) && sizeof operation == 2 * sizeof(uint64_t));
  return {line_word(origin),
          dst.address,
          a.address,
          b.address,
          bits.address,
          std::bit_cast<std::array<uint64_t, 2>>(operation)[0],
          two_words(repeats, count),
          two_words(register_address, packed_bytes(lanes, bits_place, reduce_output, modes.counter_mode)),
          modes.mask[0] & masked,
          modes.mask[1] & masked,
          strides(dst),
          strides(a),
          strides(b),
          strides(bits),
          dst.buffer_end,
          a.buffer_end,
          b.buffer_end,
          bits.buffer_end,
          address_of(origin.file),
          address_of(origin.call)};
}

struct CopyPlan {
  semantics::Footprint footprint{};  // GM regions count from the copy's address there
  const Form* form = nullptr;        // null if it would fault in UB
  uint64_t moved_bytes = 0, assumed_rows = 0;
};

using CopyPlans = timing::Memo<15, CopyPlan>;

// Of a copy whose UB addresses are offsets. Its address in GM is left out, as is the value that it pads with.
[[gnu::always_inline]] inline CopyPlans::Key plan_key(const isa::Copy& copy, const isa::Origin& origin,
                                                      const semantics::Modes& modes) {
  using timing::packed_bytes, timing::two_words;
  const auto& [direction, type, dst, src, burst_bytes, bursts, inner, outer, padding, bypass_l2, buffer_end] = copy;
  const auto pitch = [](int64_t bytes) { return static_cast<uint64_t>(bytes); };
  return {line_word(origin),
          direction != isa::CopyDirection::store ? dst : 0,
          direction != isa::CopyDirection::load ? src : 0,
          packed_bytes(direction, padding.left_bytes, padding.right_bytes, padding.compact, modes.atomic_mode),
          two_words(burst_bytes, bursts.count),
          two_words(inner.count, outer.count),
          pitch(bursts.dst_pitch),
          pitch(bursts.src_pitch),
          pitch(inner.dst_pitch),
          pitch(inner.src_pitch),
          pitch(outer.dst_pitch),
          pitch(outer.src_pitch),
          buffer_end,
          address_of(origin.file),
          address_of(origin.call)};
}

}  // namespace aivsim::machine
