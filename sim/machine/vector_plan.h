// What the machine works out about a vector instruction in UB before it touches any value, kept for the next time that
// any core issues the same one.
#pragma once

#include <optional>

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

class VectorPlans {
 public:
  using Memo = timing::Memo<20, VectorPlan>;
  static constexpr size_t kCapacity = 8192;

  // Everything that a plan depends on. The scalar is not among it, since kernels compute theirs.
  [[gnu::always_inline]] static Memo::Key key_of(const isa::MemoryVector& instruction, const isa::Origin& origin,
                                                 const semantics::Modes& modes, const semantics::VectorStorage& storage,
                                                 const isa::BlockContext& context) {
    using timing::packed_bytes, timing::two_words;
    const auto& [operation, dst, a, b, bits, lanes, bits_place, reduce_output, repeats, count] = instruction;
    const auto& [opcode, type, result, scalar_slot, rounding, comparison, overflow, keep_subnormals, scalar] =
        operation;
    const auto strides = [](const isa::VectorOperand& of) { return two_words(of.block_stride, of.repeat_stride); };
    const bool masked = lanes == isa::LaneSource::mask_state;
    const auto register_address =
        static_cast<uint32_t>(bits_place == isa::BitsPlace::address_in_register ? storage.compare_register[0] : 0);
    return {two_words(origin.line, packed_bytes(lanes, bits_place, reduce_output, masked && modes.counter_mode)),
            context.ub_offset(dst.address),
            context.ub_offset(a.address),
            context.ub_offset(b.address),
            context.ub_offset(bits.address),
            packed_bytes(opcode, type, result, scalar_slot, rounding, comparison, overflow, keep_subnormals),
            two_words(repeats, count),
            masked ? modes.mask[0] : 0,
            masked ? modes.mask[1] : 0,
            strides(dst),
            strides(a),
            strides(b),
            strides(bits),
            context.ub_offset(dst.buffer_end),
            context.ub_offset(a.buffer_end),
            context.ub_offset(b.buffer_end),
            context.ub_offset(bits.buffer_end),
            address_of(origin.file),
            address_of(origin.call),
            two_words(static_cast<uint32_t>(context.ub_offset(register_address)), packed_bytes(origin.auto_sync))};
  }
};

}  // namespace aivsim::machine
