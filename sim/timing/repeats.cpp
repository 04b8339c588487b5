#include "sim/timing/repeats.h"

#include <algorithm>
#include <array>

#include "isa/semantics/memory_vector.h"
#include "sim/timing/banks.h"

namespace aivsim::timing {
namespace {

using isa::kBlockBytes;
using isa::Shape;

// The blocks that are read and written in one step of the pipe.
class Step {
 public:
  explicit Step(const Banks& banks) : banks_(banks) {}

  // Reads of one block merge.
  void read(uint64_t offset) {
    if (std::find(read_.begin(), read_.begin() + reads_, offset) != read_.begin() + reads_) return;
    read_[reads_++] = offset;
    count(group_reads_, offset);
  }
  void write(uint64_t offset) { count(group_writes_, offset); }
  uint32_t cycles() const { return cycles_; }

 private:
  void count(std::array<uint8_t, Banks::kMostGroups>& groups, uint64_t offset) {
    cycles_ = std::max<uint32_t>({cycles_, ++groups[banks_.group(offset)], ++bank_uses_[banks_.bank(offset)]});
  }

  const Banks& banks_;
  std::array<uint64_t, 3 * isa::kBlocksPerRepeat> read_{};
  std::array<uint8_t, Banks::kMostGroups> group_reads_{}, group_writes_{};
  std::array<uint8_t, Banks::kMostBanks> bank_uses_{};
  uint32_t reads_ = 0, cycles_ = 0;
};

VectorTime total(const config::Chip& chip, const config::OperationCost& cost, uint32_t repeats, uint32_t cycles) {
  return {std::max(cycles, chip.vector.minimum_cycles), cost.latency, cycles - repeats * cost.interval, 1,
          cost.assumed_row};
}

}  // namespace

VectorTime time_repeats(const config::Chip& chip, const config::OperationCost& cost,
                        const isa::MemoryVector& instruction, const semantics::Lanes& lanes) {
  const isa::Operation& operation = instruction.operation;
  const Shape shape = info(operation.opcode).shape;
  if (shape == Shape::rearrange) {
    const uint32_t passes = operation.opcode == isa::Opcode::compress && instruction.lanes == isa::LaneSource::count
                                ? instruction.repeats
                                : 1;
    const bool by_lanes = operation.opcode == isa::Opcode::gather || instruction.lanes == isa::LaneSource::count;
    const uint32_t repeats = by_lanes ? lanes.repeats * passes : instruction.repeats;
    return total(chip, cost, repeats, repeats * cost.interval);
  }
  const Banks banks(chip.ub);
  const semantics::Layout dst(instruction.dst, bits(operation.result));
  const semantics::Layout a(instruction.a, bits(operation.type)), b(instruction.b, bits(operation.type));
  const bool writes_lanes = shape == Shape::lanewise || shape == Shape::accumulating || shape == Shape::select;
  uint32_t cycles = 0;
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    Step step(banks);
    const auto read = [&](const semantics::Layout& source) {
      for (uint64_t byte = 0; byte < source.bytes(lanes.per_repeat); byte += kBlockBytes)
        step.read(source.offset(repeat, byte));
    };
    if (semantics::reads_a(instruction)) read(a);
    if (semantics::reads_b(instruction)) read(b);
    if (shape == Shape::accumulating) read(dst);
    for (uint64_t byte = 0; writes_lanes && repeat > 0 && byte < dst.bytes(lanes.per_repeat); byte += kBlockBytes) {
      step.write(dst.offset(repeat - 1, byte));
    }
    cycles += std::max(cost.interval, cost.passes * step.cycles());
  }
  return total(chip, cost, lanes.repeats, cycles);
}

VectorTime time_repeats(const config::Chip& chip, const config::OperationCost& cost,
                        const isa::BlockTranspose& instruction) {
  const Banks banks(chip.ub);
  uint32_t cycles = 0;
  for (uint64_t repeat = 0; repeat < instruction.repeats; ++repeat) {
    Step reads(banks), writes(banks);
    for (const uint64_t block : instruction.src) reads.read(block + repeat * instruction.src_stride * kBlockBytes);
    for (const uint64_t block : instruction.dst) writes.write(block + repeat * instruction.dst_stride * kBlockBytes);
    cycles += std::max({cost.interval, reads.cycles(), writes.cycles()});
  }
  return total(chip, cost, instruction.repeats, cycles);
}

}  // namespace aivsim::timing
