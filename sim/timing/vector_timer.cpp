#include "sim/timing/vector_timer.h"

#include <bit>
#include "sim/timing/register_engine.h"
#include "sim/timing/register_loops.h"
#include "sim/timing/repeats.h"

namespace aivsim::timing {
namespace {

constexpr size_t kMostProgramBytes = 32 << 20;

uint64_t pack(uint64_t high, uint64_t low) { return high << 32 | low; }
uint64_t pack(const isa::VectorOperand& operand) {
  return uint64_t{operand.block_stride} << 44 ^ uint64_t { operand.repeat_stride } << 24 ^ operand.address;
}

}  // namespace

bool VectorTimer::supports(const isa::Operation& operation) const {
  return chip_.generation == isa::Generation::a2 ? chip_.vector.costs.find(operation) != nullptr
                                                 : can_run_as_loop(chip_, operation);
}

VectorTime VectorTimer::time(const isa::MemoryVector& instruction, const semantics::Lanes& lanes) {
  const isa::Operation& operation = instruction.operation;
  uint64_t form = 1;
  for (const auto field : {static_cast<uint8_t>(operation.opcode), static_cast<uint8_t>(operation.type),
                           static_cast<uint8_t>(operation.result), static_cast<uint8_t>(operation.scalar_slot),
                           static_cast<uint8_t>(instruction.lanes), static_cast<uint8_t>(instruction.bits_place),
                           static_cast<uint8_t>(lanes.count % lanes.per_repeat != 0)}) {
    form = form << 8 | field;
  }
  const Key key{form,
                pack(lanes.repeats, instruction.repeats),
                pack(instruction.dst),
                pack(instruction.a),
                pack(instruction.b),
                instruction.bits.address};
  uint64_t hash = 0;
  for (const uint64_t word : key) hash = std::rotl(hash, 11) + word;
  Remembered& remembered = instructions_[(hash ^ (hash >> 29)) * 0x9e3779b97f4a7c15 >> 52];
  uint64_t differences = 0;
  for (size_t i = 0; i < key.size(); ++i) differences |= remembered.key[i] ^ key[i];
  if (differences == 0) return noted(remembered.time);

  remembered.key = key;
  if (chip_.generation == isa::Generation::a2) {
    return remembered.time = noted(time_repeats(chip_, *chip_.vector.costs.find(operation), instruction, lanes));
  }
  loop_.clear();
  append_loop(chip_, instruction, lanes, loop_);
  return remembered.time = time(loop_);
}

VectorTime VectorTimer::time(const isa::BlockTranspose& instruction) {
  if (chip_.generation == isa::Generation::a2) {
    return noted(
        time_repeats(chip_, *chip_.vector.costs.find({isa::Opcode::transpose, instruction.type}), instruction));
  }
  loop_.clear();
  append_loop(chip_, instruction, loop_);
  return time(loop_);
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
