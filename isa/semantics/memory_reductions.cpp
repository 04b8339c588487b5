// Where the results of reductions in UB go.
#include <cstring>

#include "isa/semantics/elements.h"
#include "isa/semantics/loop_shapes.h"
#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::ReduceOutput;
using isa::Shape;

Shape shape_of(const isa::MemoryVector& instruction) { return info(instruction.operation.opcode).shape; }

bool accumulates(const isa::MemoryVector& instruction) {
  return shape_of(instruction) == Shape::reduce && instruction.reduce_output == ReduceOutput::accumulator;
}

uint32_t group_lanes(const VectorWork& work) {
  switch (shape_of(work.instruction)) {
    case Shape::reduce: return work.lanes.per_repeat;
    case Shape::reduce_block: return work.lanes.per_repeat / isa::kBlocksPerRepeat;
    default: return 2;
  }
}

// The groups of a repeat that get a result. The A2 skips a block without an active lane; the 950 writes the identity.
LaneMask written_groups(const VectorWork& work, const LaneMask& active) {
  const uint32_t group = group_lanes(work), groups = work.lanes.per_repeat / group;
  if (work.modes.generation == isa::Generation::a950 && shape_of(work.instruction) == Shape::reduce_block) {
    return LaneMask::first(groups);
  }
  LaneMask written;
  active.for_each_run([&](uint32_t begin, uint32_t end) {
    for (uint32_t g = begin / group; g * group < end; ++g) written.set(g);
  });
  return written;
}

uint32_t group_bytes(const VectorWork& work) {
  return reduction_bytes(work.instruction) * group_lanes(work) / work.lanes.per_repeat;
}

uint64_t result_pitch(const isa::MemoryVector& instruction) {
  return uint64_t{instruction.dst.repeat_stride} * reduction_bytes(instruction);
}

void write_with_index(const VectorWork& work, const Reduction& reduction, uint8_t* result) {
  const ReduceOutput output = work.instruction.reduce_output;
  const uint32_t size = bytes(work.operation().result);
  const uint64_t index = reduction.index;
  if (output == ReduceOutput::index) {
    std::memcpy(result, &index, reduction_bytes(work.instruction));
    return;
  }
  const bool value_first = output == ReduceOutput::value_index;
  std::memcpy(result + (value_first ? 0 : size), &reduction.value, size);
  std::memcpy(result + (value_first ? size : 0), &index, size);
}

}  // namespace

uint32_t reduction_bytes(const isa::MemoryVector& instruction) {
  const uint32_t size = bytes(instruction.operation.result);
  if (shape_of(instruction) == Shape::reduce_block) return size * isa::kBlocksPerRepeat;
  if (shape_of(instruction) == Shape::reduce_pair) return isa::kRepeatBytes / 2;
  switch (instruction.reduce_output) {
    case ReduceOutput::value_index:
    case ReduceOutput::index_value: return 2 * size;
    case ReduceOutput::index: return std::max<uint32_t>(size, sizeof(uint32_t));
    default: return size;
  }
}

void describe_reduction(const VectorWork& work, Footprint& footprint) {
  const auto& [instruction, lanes, modes] = work;
  if (accumulates(instruction)) return;
  const uint64_t pitch = result_pitch(instruction), size = group_bytes(work);
  const auto describe_repeats = [&](uint32_t first, uint32_t repeats) {
    written_groups(work, work.lanes.active(first)).for_each_run([&](uint32_t begin, uint32_t end) {
      const uint64_t base = work.instruction.dst.address + first * pitch + begin * size;
      footprint.push_back(writing(Region::grid(base, (end - begin) * size, {repeats, pitch}, {})));
    });
  };
  const uint32_t alike = lanes.counted ? lanes.count / lanes.per_repeat : lanes.repeats;
  if (alike > 0) describe_repeats(0, alike);
  if (alike < lanes.repeats) describe_repeats(alike, 1);
}

void execute_reduction(const VectorWork& work, VectorStorage& storage) {
  const auto& [instruction, lanes, modes] = work;
  const bool with_index = shape_of(instruction) == Shape::reduce && !accumulates(instruction) &&
                          instruction.reduce_output != ReduceOutput::value;
  const isa::Operation add{.opcode = isa::Opcode::add, .type = work.operation().result};
  const LaneMask full = LaneMask::first(lanes.per_repeat);
  const LaneMask all_groups = written_groups(work, full);
  const uint32_t size = group_bytes(work), repeat_bytes = reduction_bytes(instruction);
  if (accumulates(instruction)) storage.accumulator = 0;
  const auto deliver = [&](uint32_t repeat, const LaneMask& groups, const uint8_t* results) {
    if (accumulates(work.instruction))
      return apply(add, work.modes, &storage.accumulator, &storage.accumulator, results, 1);
    uint8_t* dst = storage.ub + work.instruction.dst.address + repeat * result_pitch(work.instruction);
    if (groups == all_groups) return void(std::memcpy(dst, results, repeat_bytes));
    groups.for_each_run([&](uint32_t begin, uint32_t end) {
      std::memcpy(dst + begin * size, results + begin * size, (end - begin) * size);
    });
  };

  // Whole, contiguous repeats go up the tree together, unless the results would land on them.
  uint32_t repeat = 0;
  Packed result;
  const Layout a = work.a();
  const Range read{a.base, a.base + a.bytes(lanes.count)};
  const Range written{instruction.dst.address, instruction.dst.address + lanes.repeats * result_pitch(instruction) +
                                                   reduction_bytes(instruction)};
  const bool has_winner = with_index && work.operation().opcode != isa::Opcode::reduce_sum;
  if (with_index == has_winner && lanes.counted && a.contiguous(lanes) &&
      (accumulates(instruction) || !read.overlaps(written))) {
    Chunk results;
    for_each_chunk(lanes.count / lanes.per_repeat * lanes.per_repeat, [&](size_t first, size_t count) {
      const uint8_t* source = storage.ub + a.base + a.bytes(first);
      reduce_groups(work.operation(), work.modes, results.bytes, source, nullptr, count, group_lanes(work));
      for (uint32_t i = 0; i < count / work.lanes.per_repeat; ++i) {
        if (with_index) {
          const isa::ElementType type = work.operation().type;
          uint64_t value = 0;
          std::memcpy(&value, results.bytes + i * bytes(type), bytes(type));
          write_with_index(
              work, {value, find_winner(type, value, source + i * isa::kRepeatBytes, nullptr, work.lanes.per_repeat)},
              result.bytes);
        }
        deliver(repeat++, all_groups, with_index ? result.bytes : results.bytes + i * repeat_bytes);
      }
    });
  }
  Packed source;
  for (; repeat < lanes.repeats; ++repeat) {
    const LaneMask active = lanes.active(repeat);
    const uint8_t* active_bits = active == full ? nullptr : active.bytes();
    a.read(storage.ub, repeat, active, source.bytes);
    if (with_index) {
      write_with_index(work, reduce(work.operation(), modes, source.bytes, active_bits, lanes.per_repeat),
                       result.bytes);
    } else {
      reduce_groups(work.operation(), modes, result.bytes, source.bytes, active_bits, lanes.per_repeat,
                    group_lanes(work));
    }
    deliver(repeat, written_groups(work, active), result.bytes);
  }
}

}  // namespace aivsim::semantics
