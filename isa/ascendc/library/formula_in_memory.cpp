#include "isa/ascendc/library/formula_in_memory.h"

#include <algorithm>
#include <utility>

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;

namespace {

constexpr int64_t kRepeatLanes = 64;  // of float32

// Every tensor's chunks must start on a block.
int64_t shortest_chunk(const Formula& formula) {
  uint32_t narrowest = formula.lane_bytes();
  for (const Step& step : formula.steps()) narrowest = std::min(narrowest, bytes(step.operation.result));
  return isa::kBlockBytes / narrowest;
}

// The first step that may leave its result in the destination: no input that lies there is read after it.
StepIndex destination_free_from(const Formula& formula, const Local& dst) {
  const std::span<const Step> steps = formula.steps();
  if (bytes(dst.type) != formula.lane_bytes()) return Formula::kMostSteps;
  const auto lies_there = [&](StepIndex source) {
    return source != kNoStep && steps[source].is_input() && formula.tensor(steps[source]).address == dst.address;
  };
  StepIndex first = 0;
  for (StepIndex i = 0; std::cmp_less(i, steps.size()); ++i) {
    const Step& step = steps[i];
    if (lies_there(step.a) || lies_there(step.b) || lies_there(step.c)) {
      first = static_cast<StepIndex>(step.accumulates() ? i + 1 : i);
    }
  }
  return first;
}

int64_t bit_bytes(int64_t elements) { return round_up_to_block(divide_up(elements, 8)); }

void issue_and_wait(const isa::MemoryVector& instruction, const Origin& origin) {
  issue(instruction, origin);
  vector_barrier(origin);
}

}  // namespace

FormulaInMemory::FormulaInMemory(const Formula& formula, const Local& dst)
    : formula_(formula),
      dst_(dst),
      lane_bytes_(formula.lane_bytes()),
      placement_(formula, destination_free_from(formula, dst)),
      buffers_(std::max(placement_.number_places(), 1U) - 1) {}

// The buffers, then the strings of bits, then a block through which selects load the compare register.
int64_t FormulaInMemory::scratch_bytes(int64_t elements) const {
  const int64_t strings = placement_.bit_places();
  return buffers_ * round_up_to_block(elements * lane_bytes_) + strings * bit_bytes(elements) +
         (strings > 0 ? isa::kBlockBytes : 0);
}

int64_t FormulaInMemory::longest_chunk(int64_t available_bytes, int64_t count) const {
  if (scratch_bytes(count) <= available_bytes) return count;
  const int64_t multiple = scratch_bytes(kRepeatLanes) <= available_bytes ? kRepeatLanes : shortest_chunk(formula_);
  int64_t chunk = available_bytes * 8 / (buffers_ * lane_bytes_ * 8 + placement_.bit_places()) / multiple * multiple;
  while (scratch_bytes(chunk) > available_bytes) chunk -= multiple;
  return chunk;
}

void FormulaInMemory::check_apart(const Local& tensor, int64_t count, const Origin& origin) const {
  const int64_t begin = std::max(tensor.address, space_.address);
  const int64_t end = std::min(tensor.address + count * bytes(tensor.type), space_.address + scratch_bytes(chunk_));
  if (begin >= end) return;
  report(isa::FindingKind::bounds, isa::Severity::error, origin,
         "its temporary space overlaps an operand, at UB bytes %lld to %lld", static_cast<long long>(begin),
         static_cast<long long>(end - 1));
}

Local FormulaInMemory::buffer(StepIndex step, int64_t done) const {
  const Step& made = formula_.steps()[step];
  if (made.is_input()) return formula_.tensor(made)[done];
  if (std::cmp_equal(step + 1, formula_.steps().size())) return dst_[done];
  const int64_t place = placement_.place(step), pitch = round_up_to_block(chunk_ * lane_bytes_);
  if (made.makes_bits()) return space_.skip_bytes(buffers_ * pitch + place * bit_bytes(chunk_));
  return place == 0 ? dst_[done] : space_.skip_bytes((place - 1) * pitch);
}

// The instruction has no field for a scalar or for the address of its bits; either comes in the compare register.
void FormulaInMemory::prepare_select(isa::MemoryVector& select, int64_t done, const Step& step,
                                     const Origin& origin) const {
  const Local bits = buffer(step.c, done), block = space_.skip_bytes(scratch_bytes(chunk_) - isa::kBlockBytes);
  const bool has_scalar = step.b == kNoStep;
  const isa::Operation fill{.opcode = Opcode::fill,
                            .type = has_scalar ? step.operation.type : ElementType::uint32,
                            .scalar_slot = isa::ScalarSlot::a,
                            .scalar = has_scalar ? step.operation.scalar : bits.address};
  issue_and_wait({.operation = fill, .dst = block.operand(origin, 0, 0), .lanes = isa::LaneSource::whole}, origin);
  load_compare_register(block, origin);
  select.operation.type = select.operation.result =
      bytes(step.operation.type) == 2 ? ElementType::float16 : ElementType::float32;
  select.bits = bits.operand(origin);
  select.bits_place = has_scalar ? isa::BitsPlace::scalar_in_register : isa::BitsPlace::address_in_register;
}

void FormulaInMemory::issue_step(StepIndex index, int64_t done, const Origin& origin) const {
  const Step& step = formula_.steps()[index];
  const uint32_t widest = std::max(bytes(step.operation.type), bytes(step.operation.result));
  const auto operand = [&](StepIndex source, ElementType type) {
    if (source == kNoStep) return isa::VectorOperand{};
    return buffer(source, done).operand(origin, 1, isa::kBlocksPerRepeat * bytes(type) / widest);
  };
  isa::MemoryVector instruction{step.operation, operand(index, step.operation.result),
                                operand(step.a, step.operation.type), operand(step.b, step.operation.type)};
  if (step.operation.opcode == Opcode::select) prepare_select(instruction, done, step, origin);
  if (step.accumulates()) {
    const isa::VectorOperand addend = operand(step.c, step.operation.result);
    if (addend.address != instruction.dst.address) {
      issue_and_wait({{Opcode::move, step.operation.result}, instruction.dst, addend}, origin);
    }
  }
  issue_and_wait(instruction, origin);
}

void FormulaInMemory::run(const Scratch& scratch, int64_t count, const Origin& origin) {
  const int64_t least = scratch_bytes(std::min(count, shortest_chunk(formula_)));
  if (least > 0) space_ = scratch.take(least, origin);
  chunk_ = longest_chunk(space_.bytes, count);
  const std::span<const Step> steps = formula_.steps();
  check_apart(dst_, count, origin);
  for (const Step& step : steps) {
    if (step.is_input()) check_apart(formula_.tensor(step), count, origin);
  }
  set_mask_mode(AscendC::MaskMode::COUNTER, origin);
  for (int64_t done = 0; done < count; done += chunk_) {
    const int64_t length = std::min(chunk_, count - done);
    if (done == 0 || length != chunk_) write_mask({static_cast<uint64_t>(length)}, origin);
    for (StepIndex i = 0; std::cmp_less(i, steps.size()); ++i) {
      if (placement_.needed(i) && !steps[i].is_input()) issue_step(i, done, origin);
    }
  }
  reset_mask_state(origin);
}

}  // namespace aivsim::ascendc::library
