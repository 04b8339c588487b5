#include "isa/ascendc/library/register_code.h"

#include <algorithm>
#include <utility>

#include "isa/ascendc/library/formula.h"

namespace aivsim::ascendc::library {

using isa::Distribution;
using isa::FindingKind;
using isa::Opcode;
using isa::Severity;

RegisterCode::RegisterCode(uint32_t lane_bytes, bool pairs, const Origin& origin)
    : lane_type_(isa::integer_type(lane_bytes, false)),
      pairs_(pairs),
      origin_(origin),
      scope_(origin.call, Site::here(origin.file, origin.line)) {}

isa::MaskRegister RegisterCode::first_lanes(int64_t count) const {
  isa::MaskRegister mask;
  issue({.operation = {.opcode = Opcode::mask_count, .type = lane_type_, .scalar = static_cast<uint64_t>(count)},
         .mask_dst = &mask},
        origin_);
  return mask;
}

void RegisterCode::compute(isa::RegisterVector instruction) const {
  instruction.pairs = pairs_ && bits(instruction.operation.type) == 64;
  issue(instruction, origin_);
}

isa::RegisterTransfer RegisterCode::transfer(Opcode opcode, const Local& memory, Register& reg) const {
  isa::RegisterTransfer result{.opcode = opcode, .type = lane_type_, .address = memory.address, .reg = reg.parts};
  const uint32_t element = bytes(memory.type), lane = bytes(lane_type_);
  if (element < lane) result.distribution = 2 * element == lane ? Distribution::packed : Distribution::packed_quarter;
  if (element > lane) {
    result.opcode = opcode == Opcode::load ? Opcode::load_double : Opcode::store_double;
    result.type = isa::ElementType::uint64;
    result.pairs = true;
  }
  return result;
}

void RegisterCode::load(Register& dst, const Local& src) const {
  if (src.address % isa::kBlockBytes == 0) return issue(transfer(Opcode::load, src, dst), origin_);
  const isa::ElementType element = isa::integer_type(bytes(src.type), false);
  isa::RegisterState carry;
  isa::RegisterTransfer load{.opcode = Opcode::load_prime, .type = element, .address = src.address, .carry = &carry};
  issue(load, origin_);
  load.opcode = Opcode::load_unaligned;
  load.reg = dst.parts;
  issue(load, origin_);
  if (element != lane_type_)
    compute({.operation = {Opcode::unpack, element, lane_type_}, .dst = dst.parts, .a = dst.parts});
}

void RegisterCode::load_everywhere(Register& dst, const Local& element) const {
  isa::RegisterTransfer load = transfer(Opcode::load, element, dst);
  load.distribution = Distribution::broadcast;
  issue(load, origin_);
}

void RegisterCode::store(const Local& dst, Register& src, int64_t count) const {
  isa::RegisterTransfer store = transfer(Opcode::store, dst, src);
  if (dst.address % isa::kBlockBytes == 0) {
    const isa::MaskRegister mask = first_lanes(count);
    store.mask = &mask;
    return issue(store, origin_);
  }
  isa::RegisterState carry;
  store.opcode = Opcode::store_unaligned;
  store.count = static_cast<uint32_t>(std::min(count, lanes()));
  store.carry = &carry;
  issue(store, origin_);
  issue(isa::RegisterTransfer{.opcode = Opcode::store_flush, .carry = &carry}, origin_);
}

void RegisterCode::store_first(const Local& element, Register& src) const {
  const isa::ElementType type = isa::integer_type(bytes(element.type), false);
  issue(
      isa::RegisterTransfer{.opcode = Opcode::store_first, .type = type, .address = element.address, .reg = src.parts},
      origin_);
}

void RegisterCode::check(const Local& tensor, int64_t count, bool written) const {
  const char* role = written ? "destination" : "source";
  const int64_t end = static_cast<int64_t>(tensor.checked_address(origin_)) + count * bytes(tensor.type);
  if (tensor.address % isa::kBlockBytes != 0) {
    report(FindingKind::alignment, Severity::error, origin_,
           "the %s starts at UB byte %u, which is not a multiple of %u", role, tensor.address, isa::kBlockBytes);
  }
  // As for a basic call, a read may run on for less than a repeat.
  if (tensor.buffer_end != 0 && end >= tensor.buffer_end + (written ? 1 : isa::kRepeatBytes)) {
    report(FindingKind::bounds, written ? Severity::error : Severity::warning, origin_,
           "the %s reaches UB byte %lld, but that tensor's buffer ends at byte %u", role, static_cast<long long>(end),
           tensor.buffer_end);
  }
  if (end > isa::block_context().ub_bytes + kScratchBytes) {
    stop(FindingKind::bounds, origin_, "the %s reaches byte %lld, which is outside UB", role,
         static_cast<long long>(end));
  }
}

namespace {

class FormulaInRegisters {
 public:
  FormulaInRegisters(const Formula& formula, const Origin& origin)
      : formula_(formula),
        placement_(formula, 0),
        code_(std::min(formula.lane_bytes(), 4U), formula.lane_bytes() == 8, origin) {}

  void run(const Local& dst, int64_t count) {
    const std::span<const Step> steps = formula_.steps();
    const auto last = static_cast<StepIndex>(steps.size() - 1);
    code_.check(dst, count, true);
    for (StepIndex i = 0; i <= last; ++i) {
      if (steps[i].is_input()) code_.check(formula_.tensor(steps[i]), count, false);
      if (placement_.needed(i) && steps[i].is_constant()) compute(i);
    }
    for (int64_t done = 0; done < count; done += code_.lanes()) {
      for (StepIndex i = 0; i <= last; ++i) {
        if (!placement_.needed(i) || steps[i].is_constant()) continue;
        if (steps[i].is_input()) {
          code_.load(numbers_[placement_.place(i)], formula_.tensor(steps[i])[done]);
        } else {
          compute(i);
        }
      }
      code_.store(dst[done], numbers_[placement_.place(last)], count - done);
    }
  }

 private:
  static constexpr size_t kMaskRegisters = 8;

  isa::VectorRegister* numbers(StepIndex step) {
    return step != kNoStep ? numbers_[placement_.place(step)].parts : nullptr;
  }
  isa::MaskRegister* bits(StepIndex step) { return step != kNoStep ? &bits_[placement_.place(step)] : nullptr; }

  void compute(StepIndex index) {
    const Step& step = formula_.steps()[index];
    isa::RegisterVector instruction{step.operation};
    if (info(step.operation.opcode).shape == isa::Shape::mask) {
      instruction.mask_a = bits(step.a);
      instruction.mask_b = bits(step.b);
    } else {
      instruction.a = numbers(step.a);
      instruction.b = numbers(step.b);
    }
    if (step.makes_bits()) {
      instruction.mask_dst = bits(index);
    } else {
      instruction.dst = numbers(index);
    }
    if (step.operation.opcode == Opcode::select) instruction.mask = bits(step.c);
    // A formula keeps only the high words of a wide product.
    if (step.operation.opcode == Opcode::mul_wide) instruction.second_dst = std::exchange(instruction.dst, &discarded_);
    if (step.accumulates() && numbers(step.c) != instruction.dst) {
      code_.compute({.operation = {Opcode::move, step.operation.type}, .dst = instruction.dst, .a = numbers(step.c)});
    }
    code_.compute(instruction);
  }

  const Formula& formula_;
  Placement placement_;
  RegisterCode code_;
  Register numbers_[Placement::kMostPlaces];
  isa::MaskRegister bits_[kMaskRegisters];
  isa::VectorRegister discarded_;
};

}  // namespace

void run_in_registers(const Formula& formula, const Local& dst, int64_t count, const Origin& origin) {
  FormulaInRegisters(formula, origin).run(dst, count);
}

}  // namespace aivsim::ascendc::library
