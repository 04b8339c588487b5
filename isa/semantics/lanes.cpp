#include "isa/semantics/lanes.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/semantics/elements.h"

namespace aivsim::semantics {
namespace {

using isa::kBlockBytes;
using isa::LaneSource;

Lanes counted(uint32_t per_repeat, uint64_t count) {
  // More lanes than any UB holds stay out of bounds without overflowing the arithmetic.
  const auto kept = static_cast<uint32_t>(std::min<uint64_t>(count, 1U << 30));
  return {per_repeat, (kept + per_repeat - 1) >> std::countr_zero(per_repeat), true, kept, {}};
}

Lanes under_mask(uint32_t per_repeat, uint32_t repeats, const Modes& modes) {
  LaneMask mask = LaneMask::first(per_repeat);
  const LaneMask full = mask;
  for (uint32_t word = 0; word < 4; ++word) mask.words[word] &= modes.mask[word % 2];
  if (mask == full) return counted(per_repeat, uint64_t{repeats} * per_repeat);
  const uint32_t end = mask.end();
  if (end == 0 || repeats == 0) return counted(per_repeat, 0);
  if (repeats == 1 && mask == LaneMask::first(end)) return counted(per_repeat, end);
  return {per_repeat, repeats, false, 0, mask};
}

// Calls visit(first byte, size) for each piece of [begin, end) that is contiguous in UB.
template <typename Visit>
void for_each_piece(const Layout& layout, uint64_t begin, uint64_t end, Visit visit) {
  if (layout.block_pitch == kBlockBytes) return visit(begin, end - begin);
  while (begin < end) {
    const uint64_t stop = std::min(end, (begin / kBlockBytes + 1) * kBlockBytes);
    visit(begin, stop - begin);
    begin = stop;
  }
}

}  // namespace

Lanes select_lanes(const isa::MemoryVector& instruction, const Modes& modes) {
  const isa::Operation& operation = instruction.operation;
  const uint32_t widest = std::max({bits(operation.type), bits(operation.result), 8U});
  const uint32_t per_repeat = isa::kRepeatBytes * 8 >> std::countr_zero(widest);
  // The A2's compare to memory has no mask: it reads and writes whole repeats.
  const bool whole_repeats = operation.opcode == isa::Opcode::compare && modes.generation == isa::Generation::a2 &&
                             instruction.bits_place == isa::BitsPlace::memory;
  if (instruction.lanes == LaneSource::count || (instruction.lanes == LaneSource::mask_state && modes.counter_mode)) {
    Lanes lanes = counted(per_repeat, instruction.lanes == LaneSource::count ? instruction.count : modes.mask[0]);
    if (whole_repeats) lanes.count = lanes.repeats * per_repeat;
    return lanes;
  }
  if (instruction.lanes == LaneSource::whole || whole_repeats) {
    return counted(per_repeat, uint64_t{instruction.repeats} * per_repeat);
  }
  return under_mask(per_repeat, instruction.repeats, modes);
}

void Layout::describe(const Lanes& lanes, AccessKind kind, OperandRole role, Footprint& footprint) const {
  const auto append = [&](const Region& region) { footprint.push_back({region, isa::MemorySpace::ub, kind, role}); };
  if (lanes.counted && contiguous(lanes)) return append({base, bytes(lanes.count)});

  const auto describe_run = [&](uint32_t first_repeat, uint32_t repeats, uint32_t begin_lane, uint32_t end_lane) {
    uint64_t begin = uint64_t{begin_lane} * lane_bits / 8;
    const uint64_t end = bytes(end_lane);
    while (begin < end) {
      const uint64_t blocks = begin % kBlockBytes == 0 ? (end - begin) / kBlockBytes : 0;
      uint64_t run = std::min(end, (begin / kBlockBytes + 1) * kBlockBytes) - begin;
      Region::Level inner{std::max<uint64_t>(blocks, 1), block_pitch};
      if (block_pitch == kBlockBytes) run = end - begin, inner = {};
      append(Region::grid(offset(first_repeat, begin), run, inner, {repeats, repeat_pitch}));
      begin += run * inner.count;
    }
  };
  if (!lanes.counted && block_pitch == kBlockBytes) {
    // Evenly spaced runs, as of every other lane, are one region.
    Region row;
    const auto finish_row = [&] { append(Region::grid(row.base, row.run, row.inner, {lanes.repeats, repeat_pitch})); };
    lanes.mask.for_each_run([&](uint32_t begin, uint32_t end) {
      const Region run{base + uint64_t{begin} * lane_bits / 8, bytes(end) - uint64_t{begin} * lane_bits / 8};
      if (row.run != 0 && extend(row, run)) return;
      if (row.run != 0) finish_row();
      row = run;
    });
    return finish_row();
  }
  if (!lanes.counted) {
    return lanes.mask.for_each_run([&](uint32_t begin, uint32_t end) { describe_run(0, lanes.repeats, begin, end); });
  }
  const uint32_t whole = lanes.count / lanes.per_repeat;
  if (whole > 0) describe_run(0, whole, 0, lanes.per_repeat);
  if (whole < lanes.repeats) describe_run(whole, 1, 0, lanes.in_repeat(whole));
}

void Layout::read(const uint8_t* ub, uint32_t repeat, const LaneMask& active, uint8_t* packed) const {
  const uint64_t end = bytes(active.end());
  for (uint64_t byte = uint64_t{active.next(0, true)} * lane_bits / 8 / kBlockBytes * kBlockBytes; byte < end;
       byte += kBlockBytes) {
    std::memcpy(packed + byte, ub + offset(repeat, byte), kBlockBytes);
  }
}

void Layout::write(uint8_t* ub, uint32_t repeat, const LaneMask& active, const uint8_t* packed) const {
  if (block_pitch == kBlockBytes && lane_bits >= 8 && active.next(0, false) < active.end()) {
    uint8_t* lanes = ub + offset(repeat, 0);
    return select({isa::Opcode::select, isa::integer_type(lane_bits / 8, false)}, lanes, active.bytes(), packed, lanes,
                  active.end());
  }
  active.for_each_run([&](uint32_t begin, uint32_t end) {
    for_each_piece(*this, uint64_t{begin} * lane_bits / 8, bytes(end),
                   [&](uint64_t byte, uint64_t size) { std::memcpy(ub + offset(repeat, byte), packed + byte, size); });
  });
}

}  // namespace aivsim::semantics
