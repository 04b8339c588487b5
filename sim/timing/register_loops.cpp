#include "sim/timing/register_loops.h"

#include <algorithm>

#include "isa/semantics/memory_vector.h"

namespace aivsim::timing {
namespace {

using isa::ElementType;
using isa::kBlockBytes;
using isa::Opcode;
using isa::Shape;
using semantics::Layout;
using semantics::Region;

constexpr Opcode kLoopOpcodes[] = {Opcode::mask_count,      Opcode::mask_pattern,       Opcode::load,
                                   Opcode::load_double,     Opcode::load_blocks,        Opcode::load_mask,
                                   Opcode::load_gather,     Opcode::load_gather_blocks, Opcode::store,
                                   Opcode::store_double,    Opcode::store_blocks,       Opcode::store_mask,
                                   Opcode::store_unaligned, Opcode::store_scatter,      Opcode::interleave};

// The type by which loads, stores and masks are priced.
ElementType lane_type(const isa::Operation& operation) {
  return isa::integer_type(std::max({bytes(operation.type), bytes(operation.result), 1U}), false);
}

// Loads and stores alone do the work of these.
bool computes(Opcode opcode) {
  return opcode == Opcode::compress || (opcode != Opcode::move && info(opcode).shape != Shape::rearrange);
}

class LoopWriter {
 public:
  LoopWriter(const config::Chip& chip, ElementType lanes, RegisterProgram& program)
      : costs_(chip.vector.costs), banks_(chip.ub), lanes_(lanes), program_(program) {}

  void begin_trip() { line_ = 1; }

  StepNumber compute(const isa::Operation& operation, std::array<StepNumber, 4> sources, uint8_t results) {
    return append({sources, index_of(operation), StepKind::compute, results, {}, operation.opcode});
  }
  StepNumber mask(Opcode opcode) { return compute({opcode, lanes_}, {}, 0); }

  StepNumber load(Opcode opcode, const Region& region, StepNumber source = 0) {
    const uint8_t results = opcode == Opcode::load_mask ? 0 : opcode == Opcode::load_double ? 2 : 1;
    return append({{source},
                   index_of({opcode, lanes_}),
                   StepKind::load,
                   results,
                   bank_use(banks_, region, StepKind::load),
                   opcode});
  }
  StepNumber store(Opcode opcode, const Region& region, std::array<StepNumber, 4> sources) {
    return append(
        {sources, index_of({opcode, lanes_}), StepKind::store, 0, bank_use(banks_, region, StepKind::store), opcode});
  }

 private:
  uint16_t index_of(const isa::Operation& operation) const {
    return static_cast<uint16_t>(costs_.find(operation) - costs_.costs().data());
  }
  StepNumber append(Step step) {
    step.line = line_++;
    program_.push_back(step);
    return static_cast<StepNumber>(program_.size());
  }

  const config::CostTable& costs_;
  Banks banks_;
  ElementType lanes_;
  RegisterProgram& program_;
  uint32_t line_ = 0;
};

class VectorLoop {
 public:
  VectorLoop(const config::Chip& chip, const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
             RegisterProgram& program)
      : instruction_(instruction),
        operation_(instruction.operation),
        lanes_(lanes),
        writer_(chip, lane_type(operation_), program),
        dst_(instruction.dst, bits(operation_.result)),
        a_(instruction.a, bits(operation_.type)),
        b_(instruction.b, bits(operation_.type)),
        pairs_(bytes(lane_type(operation_)) == 8) {}

  void write() {
    const bool counts = instruction_.lanes == isa::LaneSource::count || lanes_.count % lanes_.per_repeat != 0;
    if (!counts || lanes_.empty()) mask_ = writer_.mask(Opcode::mask_pattern);
    const bool by_repeats = info(operation_.opcode).shape == Shape::rearrange && operation_.opcode != Opcode::gather &&
                            operation_.opcode != Opcode::scatter && instruction_.lanes != isa::LaneSource::count;
    const uint32_t repeats = by_repeats ? instruction_.repeats : lanes_.repeats;
    // 64-bit lanes go 64 at a time, in pairs of registers.
    for (repeat_ = 0; repeat_ < repeats; repeat_ += pairs_ ? 2 : 1) {
      writer_.begin_trip();
      if (counts) mask_ = writer_.mask(Opcode::mask_count);
      info(operation_.opcode).shape == Shape::rearrange ? rearrange() : calculate();
    }
  }

 private:
  Region blocks(const Layout& layout) const {
    const uint64_t count = layout.bytes(lanes_.per_repeat) / kBlockBytes * (pairs_ ? 2 : 1);
    return Region::grid(layout.offset(repeat_, 0), kBlockBytes, {std::max<uint64_t>(count, 1), layout.block_pitch}, {});
  }
  bool is_double(const Layout& layout) const { return pairs_ && layout.lane_bits == 64; }

  StepNumber load(const Layout& layout) {
    const bool strided = layout.block_pitch > kBlockBytes;
    return writer_.load(is_double(layout) ? Opcode::load_double
                        : strided         ? Opcode::load_blocks
                                          : Opcode::load,
                        blocks(layout));
  }
  void store(StepNumber value) {
    const bool strided = dst_.block_pitch > kBlockBytes;
    writer_.store(is_double(dst_) ? Opcode::store_double
                  : strided       ? Opcode::store_blocks
                                  : Opcode::store,
                  blocks(dst_), {value, mask_});
  }
  Region bits_at(uint64_t base) const { return {base + uint64_t{repeat_} * lanes_.per_repeat / 8, 1}; }

  void calculate() {
    const Shape shape = info(operation_.opcode).shape;
    const StepNumber a = semantics::reads_a(instruction_) ? load(a_) : 0;
    const StepNumber b = semantics::reads_b(instruction_) ? load(b_) : 0;
    StepNumber third = shape == Shape::accumulating ? load(dst_) : 0;
    if (shape == Shape::select) third = writer_.load(Opcode::load_mask, bits_at(instruction_.bits.address));
    const uint8_t results = shape == Shape::compare ? 0 : is_double(dst_) ? 2 : 1;
    const StepNumber value =
        computes(operation_.opcode) ? writer_.compute(operation_, {a, b, third, mask_}, results) : a;
    if (shape == Shape::compare) {
      writer_.store(Opcode::store_mask, bits_at(instruction_.dst.address), {value});
    } else if (shape == Shape::reduce || shape == Shape::reduce_block) {
      carry_ = writer_.store(Opcode::store_unaligned, {instruction_.dst.address, 1}, {value, carry_});
    } else {
      store(value);
    }
  }

  void rearrange() {
    const Region table{instruction_.b.address + uint64_t{repeat_} * isa::kRepeatBytes, isa::kRepeatBytes};
    switch (operation_.opcode) {
      case Opcode::gather:
      case Opcode::gather_blocks: {
        const Opcode opcode = operation_.opcode == Opcode::gather ? Opcode::load_gather : Opcode::load_gather_blocks;
        return store(writer_.load(opcode, {a_.base, 1}, writer_.load(Opcode::load, table)));
      }
      case Opcode::scatter: {
        const StepNumber offsets = writer_.load(Opcode::load, table);
        writer_.store(Opcode::store_scatter, {dst_.base, 1}, {load(a_), offsets, mask_});
        return;
      }
      case Opcode::compress: {
        const StepNumber value = writer_.compute(operation_, {load(a_), mask_}, 1);
        carry_ = writer_.store(Opcode::store_unaligned, {dst_.base, 1}, {value, carry_});
        return;
      }
      case Opcode::broadcast_blocks: return store(writer_.load(Opcode::load, {a_.base, 1}));
      default: writer_.store(Opcode::store_mask, {dst_.base, 1}, {writer_.load(Opcode::load_mask, {a_.base, 1})});
    }
  }

  const isa::MemoryVector& instruction_;
  const isa::Operation& operation_;
  const semantics::Lanes& lanes_;
  LoopWriter writer_;
  Layout dst_, a_, b_;
  bool pairs_;
  uint32_t repeat_ = 0;
  StepNumber mask_ = 0, carry_ = 0;
};

}  // namespace

bool can_run_as_loop(const config::Chip& chip, const isa::Operation& operation) {
  const config::CostTable& costs = chip.vector.costs;
  return (!computes(operation.opcode) || costs.find(operation) != nullptr) &&
         std::ranges::all_of(kLoopOpcodes,
                             [&](Opcode opcode) { return costs.find({opcode, lane_type(operation)}) != nullptr; });
}

void append_loop(const config::Chip& chip, const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                 RegisterProgram& program) {
  VectorLoop(chip, instruction, lanes, program).write();
}

// Sixteen blocks are two registers: they are gathered, shuffled in four rounds and scattered by block.
void append_loop(const config::Chip& chip, const isa::BlockTranspose& instruction, RegisterProgram& program) {
  const ElementType lanes = lane_type({Opcode::transpose, instruction.type});
  LoopWriter writer(chip, lanes, program);
  const StepNumber mask = writer.mask(Opcode::mask_pattern);
  for (uint32_t repeat = 0; repeat < instruction.repeats; ++repeat) {
    writer.begin_trip();
    StepNumber low = writer.load(Opcode::load_gather_blocks, {instruction.src[0], 1});
    const StepNumber high = writer.load(Opcode::load_gather_blocks, {instruction.src[isa::kBlocksPerRepeat], 1});
    for (uint32_t blocks = 1; blocks < isa::BlockTranspose::kBlocks; blocks *= 2) {
      low = writer.compute({Opcode::interleave, lanes}, {low, high}, 2);
    }
    writer.store(Opcode::store_blocks, {instruction.dst[0], 1}, {low, mask});
    writer.store(Opcode::store_blocks, {instruction.dst[isa::kBlocksPerRepeat], 1}, {low, mask});
  }
}

}  // namespace aivsim::timing
