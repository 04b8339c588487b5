#include "isa/ascendc/register_code.h"

#include <algorithm>

namespace aivsim::ascendc {

using isa::Distribution;
using isa::FindingKind;
using isa::Opcode;
using isa::Severity;

RegisterCode::RegisterCode(uint32_t lane_bytes, bool pairs, const Origin& origin)
    : lane_type_(isa::integer_type(lane_bytes, false)),
      pairs_(pairs),
      origin_(origin),
      scope_(origin.call, site_of(origin)) {}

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
  load.type = isa::integer_type(bytes(element.type), false);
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
  if (end > addressable_ub_bytes()) {
    stop(FindingKind::bounds, origin_, "the %s reaches byte %lld, which is outside UB", role,
         static_cast<long long>(end));
  }
}

}  // namespace aivsim::ascendc
