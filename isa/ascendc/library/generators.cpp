#include "isa/ascendc/library/generators.h"

#include <algorithm>

#include "isa/ascendc/copy.h"
#include "isa/ascendc/library/type_set.h"
#include "isa/ascendc/lowering.h"
#include "isa/ascendc/register_code.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;
using isa::Pipe;

namespace {

// first + index * step, as the scalar unit computes it.
uint64_t term(ElementType type, uint64_t first, uint64_t step, int64_t index) {
  if (is_integer(type)) return (first + index * step) & (AscendC::FULL_MASK >> (64 - bits(type)));
  return encode_number(type, decode_number(type, first) + static_cast<double>(index) * decode_number(type, step));
}

// The scalar unit writes a block. Additions then copy it on to a repeat, and that repeat on to the end.
void progression_in_memory(const Local& dst, uint64_t first, uint64_t step, int64_t count, const Origin& origin) {
  const int64_t repeat = lanes_per_repeat(dst.type), block = repeat / isa::kBlocksPerRepeat;
  hand_over(Pipe::v, Pipe::s, origin);
  for (int64_t i = 0; i < std::min(count, block); ++i) {
    store_scalar(element_access(dst[i], origin), term(dst.type, first, step, i), origin);
  }
  hand_over(Pipe::s, Pipe::v, origin);
  for (int64_t done = block; done < count;) {
    const int64_t length = std::min(done < repeat ? block : repeat, count - done);
    binary(Opcode::add, dst[done], dst, {dst.type, term(dst.type, 0, step, done)}, Level::counted(length), origin);
    vector_barrier(origin);
    done += length;
  }
}

void progression_in_registers(const Local& dst, uint64_t first, uint64_t step, int64_t count, const Origin& origin) {
  const RegisterCode code(bytes(dst.type), false, origin);
  code.check(dst, count, true);
  const auto with = [&](Opcode opcode, isa::ScalarSlot slot, uint64_t scalar) {
    return isa::Operation{.opcode = opcode, .type = dst.type, .scalar_slot = slot, .scalar = scalar};
  };
  Register offsets, terms;
  code.compute({.operation = with(Opcode::sequence, isa::ScalarSlot::a, 0), .dst = offsets.parts});
  code.compute({.operation = with(Opcode::mul, isa::ScalarSlot::b, step), .dst = offsets.parts, .a = offsets.parts});
  for (int64_t done = 0; done < count; done += code.lanes()) {
    const isa::Operation start = with(Opcode::add, isa::ScalarSlot::b, term(dst.type, first, step, done));
    code.compute({.operation = start, .dst = terms.parts, .a = offsets.parts});
    code.store(dst[done], terms, count - done);
  }
}

}  // namespace

void progression(const Local& dst, uint64_t first, uint64_t step, int64_t count, const Origin& origin) {
  constexpr TypeSet kBoth = kFloats | kTypes<int16_t, int32_t>;
  Support{kBoth, kBoth | kTypes<int64_t>}.require(dst.type, origin);
  const uint32_t elements = isa::narrow_field(count, 20, "the count", origin);
  (on_a2() ? progression_in_memory : progression_in_registers)(dst, first, step, elements, origin);
}

void fill_global(const Global& dst, int64_t count, uint64_t value, const Origin& origin) {
  constexpr int64_t kLongestCopy = kMostRepeats * isa::kRepeatBytes;
  if (count <= 0) return;
  const Local space = Scratch().take(isa::kBlockBytes, origin).as(dst.type);
  const int64_t piece = std::min<int64_t>({count, space.size(), kLongestCopy * 8 / bits(dst.type)});
  // Overwriting what an earlier call is still copying is a race only if the value differs.
  if (peek_scalar(element_access(space, origin)) == value) hand_over(Pipe::mte3, Pipe::v, origin);
  fill(space, {dst.type, value}, Level::counted(piece), origin);
  hand_over(Pipe::v, Pipe::mte3, origin);
  for (int64_t done = 0; done < count; done += piece) {
    const int64_t size = std::min(piece, count - done) * bytes(dst.type);
    Transfer(dst[done], space, origin).copy_bytes(AscendC::DataCopyExtParams(1, size, 0, 0, 0));
  }
  barrier(Pipe::mte3, origin);
}

}  // namespace aivsim::ascendc::library
