#include "sim/timing/vector_timer.h"

#include <algorithm>

#include "sim/timing/register_engine.h"
#include "sim/timing/register_loops.h"
#include "sim/timing/repeats.h"

namespace aivsim::timing {
namespace {

constexpr size_t kMostProgramBytes = 32 << 20;

uint64_t strides(const isa::VectorOperand& operand) { return two_words(operand.block_stride, operand.repeat_stride); }

}  // namespace

bool VectorTimer::supports(const isa::Operation& operation) const {
  return chip_.generation == isa::Generation::a2 ? chip_.vector.costs.find(operation) != nullptr
                                                 : can_run_as_loop(chip_, operation);
}

VectorTime VectorTimer::time(const isa::MemoryVector& instruction, const semantics::Lanes& lanes) {
  const isa::Operation& operation = instruction.operation;
  const decltype(instructions_)::Key key{
      packed_bytes(operation.opcode, operation.type, operation.result, operation.scalar_slot, instruction.lanes,
                   instruction.bits_place, (lanes.count & (lanes.per_repeat - 1)) != 0),
      two_words(lanes.repeats, instruction.repeats),
      instruction.dst.address,
      instruction.a.address,
      instruction.b.address,
      instruction.bits.address,
      strides(instruction.dst),
      strides(instruction.a),
      strides(instruction.b)};
  if (const VectorTime* known = instructions_.find([&] { return key; })) return noted(*known);
  if (chip_.generation == isa::Generation::a2) {
    return noted(instructions_.add(key, time_repeats(chip_, *chip_.vector.costs.find(operation), instruction, lanes)));
  }
  loop_.clear();
  append_loop(chip_, instruction, lanes, loop_);
  return instructions_.add(key, time(loop_));
}

VectorTime VectorTimer::time(const isa::BlockTranspose& instruction) {
  decltype(transposes_)::Key key{two_words(instruction.repeats, packed_bytes(instruction.type)),
                                 two_words(instruction.dst_stride, instruction.src_stride)};
  std::ranges::copy(instruction.src, std::ranges::copy(instruction.dst, key.begin() + 2).out);
  if (const VectorTime* known = transposes_.find([&] { return key; })) return noted(*known);
  if (chip_.generation == isa::Generation::a2) {
    const config::OperationCost& cost = *chip_.vector.costs.find({isa::Opcode::transpose, instruction.type});
    return noted(transposes_.add(key, time_repeats(chip_, cost, instruction)));
  }
  loop_.clear();
  append_loop(chip_, instruction, loop_);
  return transposes_.add(key, time(loop_));
}

VectorTime VectorTimer::time(const RegisterProgram& program) {
  static_assert(std::has_unique_object_representations_v<Step>);
  const std::string_view bytes(reinterpret_cast<const char*>(program.data()), program.size() * sizeof(Step));
  if (last_program_ != nullptr && last_program_->first == bytes) return noted(last_program_->second);
  auto found = programs_.find(bytes);
  if (found == programs_.end()) {
    program_bytes_ += bytes.size();
    if (program_bytes_ > kMostProgramBytes) {
      programs_.clear();
      program_bytes_ = bytes.size();
    }
    found = programs_.emplace(bytes, schedule(chip_, program)).first;
  }
  last_program_ = &*found;
  return noted(found->second);
}

}  // namespace aivsim::timing
