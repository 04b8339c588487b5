#include "isa/semantics/copy.h"

#include <algorithm>
#include <cstring>

#include "isa/semantics/elements.h"
#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::CopyDirection;
using isa::CopyLoop;
using isa::MemorySpace;

uint64_t whole_blocks(uint64_t size) { return (size + isa::kBlockBytes - 1) / isa::kBlockBytes * isa::kBlockBytes; }

bool is_compact(const isa::Copy& copy) { return copy.direction == CopyDirection::load && copy.padding.compact; }

// A load writes whole blocks: a burst with its pads or, if compact, all the bursts together.
uint64_t written_run(const isa::Copy& copy) {
  if (copy.direction != CopyDirection::load) return copy.burst_bytes;
  if (is_compact(copy)) return whole_blocks(uint64_t{copy.burst_bytes} * copy.bursts.count);
  return whole_blocks(uint64_t{copy.burst_bytes} + copy.padding.left_bytes + copy.padding.right_bytes);
}

// Turns a level that runs downwards round, moving `base` to its lowest step.
Region::Level upwards(uint64_t& base, uint32_t count, int64_t pitch) {
  if (pitch < 0) base += static_cast<uint64_t>(pitch) * (count - 1);
  return {count, static_cast<uint64_t>(pitch < 0 ? -pitch : pitch)};
}

void describe_side(const isa::Copy& copy, int64_t CopyLoop::* pitch, uint32_t bursts, Access access,
                   Footprint& footprint) {
  const auto [start, run, no_inner, no_outer] = access.region;
  if (bursts == 1 && copy.inner.count == 1 && copy.outer.count == 1) return footprint.push_back(access);
  for (uint32_t outer = 0; outer < copy.outer.count; ++outer) {
    uint64_t base = start + static_cast<uint64_t>(copy.outer.*pitch) * outer;
    const Region::Level burst_level = upwards(base, bursts, copy.bursts.*pitch);
    const Region::Level inner_level = upwards(base, copy.inner.count, copy.inner.*pitch);
    access.region = Region::grid(base, run, burst_level, inner_level);
    footprint.push_back(access);
  }
}

void pad(const isa::Copy& copy, const Modes& modes, uint8_t* run, uint64_t left, uint64_t data) {
  const uint32_t size = std::max(bytes(copy.type), 1U);
  uint64_t value = copy.padding.fill == isa::PadFill::value ? copy.padding.value : modes.pad_value;
  if (copy.padding.fill == isa::PadFill::first_element) std::memcpy(&value, run + left, std::min<uint64_t>(size, data));
  fill_lanes(run, value, size, left / size);
  fill_lanes(run + left + data, value, size, (written_run(copy) - left - data) / size);
}

void store_atomically(const Modes& modes, uint8_t* dst, const uint8_t* source, uint64_t size) {
  constexpr isa::Opcode kByMode[] = {isa::Opcode::move, isa::Opcode::add, isa::Opcode::max, isa::Opcode::min};
  const isa::Operation operation{.opcode = kByMode[static_cast<int>(modes.atomic_mode)], .type = modes.atomic_type};
  apply(operation, modes, dst, dst, source, size / bytes(modes.atomic_type));
}

bool is_atomic(const isa::Copy& copy, const Modes& modes) {
  return copy.direction == CopyDirection::store && modes.atomic_mode != isa::AtomicMode::none;
}

uint8_t* destination(const isa::Copy& copy, uint64_t address, uint8_t* ub) {
  return copy.direction == CopyDirection::store ? reinterpret_cast<uint8_t*>(address) : ub + address;
}
const uint8_t* source(const isa::Copy& copy, uint64_t address, const uint8_t* ub) {
  return copy.direction == CopyDirection::load ? reinterpret_cast<const uint8_t*>(address) : ub + address;
}

[[gnu::noinline]] void execute_bursts(const isa::Copy& copy, const Modes& modes, uint8_t* ub) {
  const uint64_t size = copy.burst_bytes;
  const bool atomic = is_atomic(copy, modes);
  const uint64_t bursts_per_run = is_compact(copy) ? copy.bursts.count : 1;
  const bool padded = written_run(copy) != size * bursts_per_run;
  const uint64_t left = is_compact(copy) ? 0 : copy.padding.left_bytes;
  uint64_t bursts = 0;
  for_each_burst(copy, [&](uint64_t dst, uint64_t src) {
    uint8_t* to = destination(copy, dst, ub);
    const uint8_t* from = source(copy, src, ub);
    if (atomic) return store_atomically(modes, to, from, size);
    std::memmove(to, from, size);
    if (padded && ++bursts % bursts_per_run == 0)
      pad(copy, modes, to - (bursts_per_run - 1) * size - left, left, size * bursts_per_run);
  });
}

using Dimension = isa::StridedLoad::Dimension;

uint64_t padded_size(const Dimension& dimension) {
  return uint64_t{dimension.left_pad} + dimension.size + dimension.right_pad;
}

template <typename Extent>
void describe_dimensions(const isa::StridedLoad& load, uint64_t Dimension::* stride, Extent extent, Access access,
                         Footprint& footprint) {
  const uint64_t size = bytes(load.type), start = access.region.base;
  const auto level = [&](uint32_t i) {
    return Region::Level{extent(load.dimensions[i]), load.dimensions[i].*stride * size};
  };
  for (uint64_t i4 = 0; i4 < level(4).count; ++i4) {
    for (uint64_t i3 = 0; i3 < level(3).count; ++i3) {
      for (uint64_t i2 = 0; i2 < level(2).count; ++i2) {
        const uint64_t base = start + i4 * level(4).stride + i3 * level(3).stride + i2 * level(2).stride;
        access.region = Region::grid(base, size, level(0), level(1));
        append_strided(footprint, access);
      }
    }
  }
}

// `source` is null inside a pad that takes the constant.
void load_dimension(const isa::StridedLoad& load, uint32_t rank, uint8_t* dst, const uint8_t* source) {
  const uint32_t size = bytes(load.type);
  if (rank == 0) {
    std::memcpy(dst, source != nullptr ? static_cast<const void*>(source) : &load.pad_value, size);
    return;
  }
  const Dimension& dimension = load.dimensions[rank - 1];
  for (uint64_t i = 0; i < padded_size(dimension); ++i) {
    const uint64_t nearest =
        std::clamp<uint64_t>(i, dimension.left_pad, uint64_t{dimension.left_pad} + dimension.size - 1);
    const bool has_source = source != nullptr && (nearest == i || load.pad_with_edge);
    const uint8_t* from = has_source ? source + (nearest - dimension.left_pad) * dimension.src_stride * size : nullptr;
    load_dimension(load, rank - 1, dst + i * dimension.dst_stride * size, from);
  }
}

}  // namespace

uint64_t moved_bytes(const isa::Copy& copy) {
  return uint64_t{copy.burst_bytes} * copy.bursts.count * copy.inner.count * copy.outer.count;
}

uint64_t moved_bytes(const isa::StridedLoad& load) {
  uint64_t total = bytes(load.type);
  for (const Dimension& dimension : load.dimensions) total *= dimension.size;
  return total;
}

void describe(const isa::Copy& copy, const Modes& modes, Footprint& footprint) {
  if (moved_bytes(copy) == 0) return;
  const bool stores = copy.direction == CopyDirection::store;
  const MemorySpace from = copy.direction == CopyDirection::load ? MemorySpace::gm : MemorySpace::ub;
  const AccessKind writes = is_atomic(copy, modes) ? AccessKind::atomic : AccessKind::write;
  describe_side(copy, &CopyLoop::src_pitch, copy.bursts.count,
                {{copy.src, copy.burst_bytes}, from, AccessKind::read, OperandRole::a}, footprint);
  describe_side(copy, &CopyLoop::dst_pitch, is_compact(copy) ? 1 : copy.bursts.count,
                {{copy.dst, written_run(copy)}, stores ? MemorySpace::gm : MemorySpace::ub, writes, OperandRole::dst},
                footprint);
}

void describe(const isa::StridedLoad& load, Footprint& footprint) {
  if (moved_bytes(load) == 0) return;
  describe_dimensions(
      load, &Dimension::src_stride, [](const Dimension& dimension) { return dimension.size; },
      {{load.src}, MemorySpace::gm, AccessKind::read, OperandRole::a}, footprint);
  describe_dimensions(load, &Dimension::dst_stride, padded_size,
                      {{load.dst}, MemorySpace::ub, AccessKind::write, OperandRole::dst}, footprint);
}

void execute(const isa::Copy& copy, const Modes& modes, uint8_t* ub) {
  const uint64_t size = moved_bytes(copy);
  if (size == 0) return;
  const bool is_one_move = size == copy.burst_bytes && size == written_run(copy) && !is_atomic(copy, modes);
  if (!is_one_move) return execute_bursts(copy, modes, ub);
  std::memmove(destination(copy, copy.dst, ub), source(copy, copy.src, ub), size);
}

void execute(const isa::StridedLoad& load, uint8_t* ub) {
  if (moved_bytes(load) == 0) return;
  load_dimension(load, isa::StridedLoad::kMaxRank, ub + load.dst, reinterpret_cast<const uint8_t*>(load.src));
}

}  // namespace aivsim::semantics
