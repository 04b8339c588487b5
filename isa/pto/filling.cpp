#include <algorithm>

#include "isa/pto/registers.h"
#include "isa/pto/scalars.h"
#include "isa/pto/tile.h"

namespace aivsim::pto {
namespace {

// Pads the block that each of the first `rows` rows ends in, after its `kept` valid lanes.
void pad_last_blocks(const Steps& steps, const View& blocks, uint32_t kept, uint64_t pad) {
  if (!steps.a2()) {
    Registers registers(steps, blocks.type);
    const Register padding = registers.constant(pad);
    for (uint32_t row = 0; row < blocks.rows; ++row) {
      registers.enable(kept);
      const Register merged =
          registers.merge(registers.load(blocks.at(row), isa::Distribution::broadcast_block), padding);
      registers.write_row(blocks, row, [&](uint32_t) { return merged; });
    }
    return;
  }
  if (bytes(blocks.type) == 1) {
    if (kept % 2 != 0) {
      kVectorToScalar.record_and_wait(steps.origin());
      for (uint32_t row = 0; row < blocks.rows; ++row) {
        write_element(blocks.at(row, kept), 1, pad, blocks.end, steps.origin());
      }
      kScalarToVector.record_and_wait(steps.origin());
    }
    return pad_last_blocks(steps, blocks.as(ElementType::uint16), divide_up(kept, 2), pad * 0x101);
  }
  if (kept == blocks.cols) return;
  steps.write(isa::StateRegister::mask, (uint64_t{1} << blocks.cols) - (uint64_t{1} << kept));
  for (uint32_t row = 0; row < blocks.rows; ++row) {
    steps.issue(
        {.operation = {.opcode = Opcode::fill, .type = blocks.type, .scalar_slot = isa::ScalarSlot::a, .scalar = pad},
         .dst = along(blocks, row)});
  }
  steps.all_lanes();
}

void count_with_scalars(const View& dst, uint32_t count, int64_t start, int64_t step, const Origin& origin) {
  for (uint32_t col = 0; col < count; ++col) {
    write_element(dst.at(0, col), bytes(dst.type), start + step * col, dst.end, origin);
  }
}

}  // namespace

void fill(const View& dst, uint64_t scalar, const Origin& origin) { Steps(origin).fill(dst, scalar); }

void fill_pad(const View& dst, const View& src, ::pto::PadValue pad, const Origin& origin) {
  require_alike(dst, src, origin);
  const uint32_t width = dst.capacity_cols(), block = dst.lanes_per_block();
  if (src.rows > dst.capacity_rows || src.cols > width) {
    stop(isa::FindingKind::bounds, origin, "The source's valid region does not fit the destination");
  }
  const Steps steps(origin);
  const uint64_t padding = pad_bits(dst.type, pad);
  if (dst.address != src.address) {
    steps.copy(dst.part(0, 0, src.rows, src.cols), src);
    steps.then();
  }
  const uint32_t edge = round_up(src.cols, block);
  if (edge != src.cols) pad_last_blocks(steps, dst.part(0, edge - block, src.rows, block), src.cols % block, padding);
  steps.fill(dst.part(0, edge, src.rows, width - edge), padding);
  steps.fill(dst.part(src.rows, 0, dst.capacity_rows - src.rows, width), padding);
}

void triangle(const View& dst, bool upper, int64_t diagonal, const Origin& origin) {
  require_row_major(dst, origin);
  if (on_a2() && bytes(dst.type) == 1) {
    stop(isa::FindingKind::unsupported, origin, "This chip cannot make a triangle of %s", name(dst.type));
  }
  const Steps steps(origin);
  steps.fill(dst, encode(dst.type, upper ? 1 : 0));
  steps.then();
  for (uint32_t row = 0; row < dst.rows; ++row) {
    const auto left = static_cast<uint32_t>(std::clamp<int64_t>(row + diagonal + (upper ? 0 : 1), 0, dst.cols));
    steps.fill(dst.part(row, 0, 1, left), encode(dst.type, upper ? 0 : 1));
  }
}

void count_from(const View& dst, int64_t start, bool descending, CountOn unit, const Origin& origin) {
  if (!is_integer(dst.type) || (bytes(dst.type) != 2 && bytes(dst.type) != 4)) {
    stop(isa::FindingKind::unsupported, origin, "Only 16- and 32-bit integers can be counted, not %s", name(dst.type));
  }
  const int64_t step = descending ? -1 : 1;
  if (unit == CountOn::scalar_unit) return count_with_scalars(dst, dst.cols, start, step, origin);
  const ElementType type = isa::integer_type(bytes(dst.type), true);
  const View row = dst.row(0).as(type);
  const Steps steps(origin);
  if (steps.a2()) {
    // One block, doubled until it is long enough.
    kVectorToScalar.record_and_wait(origin);
    count_with_scalars(row, std::min(row.cols, row.lanes_per_block()), start, step, origin);
    kScalarToVector.record_and_wait(origin);
    for (uint32_t done = row.lanes_per_block(); done < row.cols; done *= 2) {
      steps.apply(operation(Opcode::add, type), row.part(0, done, 1, std::min(done, row.cols - done)), row,
                  Source(encode(type, static_cast<double>(step * done))));
      steps.then();
    }
    return;
  }
  Registers registers(steps, type);
  const Register first = registers.constant(encode(type, static_cast<double>(start)));
  registers.write_row(row, 0, [&](uint32_t col) {
    return registers.apply(descending ? Opcode::sub : Opcode::add, first,
                           registers.generate(Opcode::sequence, encode(type, col)));
  });
}

}  // namespace aivsim::pto
