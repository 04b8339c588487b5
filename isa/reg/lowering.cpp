#include "isa/reg/lowering.h"

#include <bit>

#include "isa/reg/vector_function.h"

namespace aivsim::reg {
namespace {

using isa::ElementType;

struct BlockState {
  AppendState append;
  int32_t live_registers;
};

// The classic API's state lies at the other end.
BlockState& block_state() {
  auto& bytes = isa::block_context().dialect_state;
  return *reinterpret_cast<BlockState*>(bytes + sizeof bytes - sizeof(BlockState));
}

// Does nothing inside a scope.
void end_unmarked_function() {
  isa::open_vector_function({});
  isa::close_vector_function();
}

isa::Operation times(ElementType type, float factor) {
  return {.opcode = Opcode::mul, .type = type, .scalar_slot = isa::ScalarSlot::b, .scalar = isa::to_bits(factor)};
}

void select_into(const isa::RegisterVector& target, const isa::VectorRegister* chosen,
                 const isa::VectorRegister* others, const isa::Origin& origin) {
  const isa::Operation select{Opcode::select, isa::integer_type(bytes(target.operation.result), false)};
  issue({.operation = select, .dst = target.dst, .a = chosen, .b = others, .mask = target.mask, .pairs = target.pairs},
        origin);
}

}  // namespace

void LiveRegister::count(int change) {
  if (!isa::inside_launch()) return;
  int32_t& live = block_state().live_registers;
  live += change;
  if (live == 0) end_unmarked_function();
}

AlignmentRegister::~AlignmentRegister() {
  if (waiting_bytes == 0) return;
  report(isa::FindingKind::uninitialized, isa::Severity::error, last_store,
         "its last %u bytes stay in the alignment register and never reach UB, because no StoreUnAlignPost follows",
         waiting_bytes);
}

VectorFunction::VectorFunction(const char* call, isa::Site site) {
  end_unmarked_function();
  isa::open_vector_function(origin(site, call));
}

void refuse(const isa::Origin& origin, const char* what) {
  stop(isa::FindingKind::unsupported, origin, "%s is not simulated", what);
}

void issue_then_merge(const isa::RegisterVector& instruction, const isa::Origin& origin) {
  isa::VectorRegister aside[2] = {instruction.dst[0], instruction.dst[instruction.pairs ? 1 : 0]};
  isa::RegisterVector computation = instruction;
  computation.dst = aside;
  issue(computation, origin);
  select_into(instruction, aside, instruction.dst, origin);
}

void scaled_logarithm(const isa::RegisterVector& logarithm, float factor, const isa::Origin& origin) {
  isa::VectorRegister wide{}, result{};
  if (logarithm.operation.type != ElementType::float16) {
    issue({.operation = logarithm.operation, .dst = &wide, .a = logarithm.a, .mask = logarithm.mask}, origin);
    const isa::RegisterVector scaling{
        .operation = times(logarithm.operation.type, factor), .dst = logarithm.dst, .a = &wide, .mask = logarithm.mask};
    return logarithm.merging ? issue_then_merge(scaling, origin) : issue(scaling, origin);
  }
  for (uint8_t layout = 0; layout < 2; ++layout) {
    const isa::Operation widen{Opcode::convert, ElementType::float16, ElementType::float32};
    const isa::Operation narrow{Opcode::convert, ElementType::float32, ElementType::float16};
    issue({.operation = widen, .dst = &wide, .a = logarithm.a, .variant = layout}, origin);
    issue({.operation = {Opcode::log, ElementType::float32}, .dst = &wide, .a = &wide}, origin);
    issue({.operation = times(ElementType::float32, factor), .dst = &wide, .a = &wide}, origin);
    issue({.operation = narrow, .dst = &result, .a = &wide, .merging = layout != 0, .variant = layout}, origin);
  }
  const isa::VectorRegister zeros{};
  select_into(logarithm, &result, logarithm.merging ? logarithm.dst : &zeros, origin);
}

void multiply_and_narrow(const isa::RegisterVector& multiplication, uint8_t layout, const isa::Origin& origin) {
  isa::VectorRegister product{};
  isa::RegisterVector step = multiplication;
  step.dst = &product;
  issue(step, origin);
  const isa::Operation narrow{Opcode::convert, step.operation.type, ElementType::float16, isa::ScalarSlot::none,
                              isa::Rounding::nearest_away};
  issue({.operation = narrow, .dst = multiplication.dst, .a = &product, .mask = step.mask, .variant = layout}, origin);
}

void store_unaligned(isa::RegisterTransfer transfer, uint32_t size, AlignmentRegister& carry,
                     const isa::Origin& origin) {
  transfer.count = size / bytes(transfer.type);
  transfer.carry = &carry;
  issue(transfer, origin);
  const auto past_boundary = static_cast<uint32_t>((transfer.address + size) % isa::kBlockBytes);
  carry.waiting_bytes = past_boundary < carry.waiting_bytes + size ? past_boundary : carry.waiting_bytes + size;
  carry.last_store = origin;
}

void flush_unaligned(AlignmentRegister& carry, const isa::Origin& origin) {
  issue(isa::RegisterTransfer{.opcode = Opcode::store_flush, .carry = &carry}, origin);
  carry.waiting_bytes = 0;
}

AppendState& append_state() { return block_state().append; }

void record_squeeze(const MaskReg& mask, uint32_t width) {
  const uint64_t lane_bits = ~uint64_t{0} / ((1U << width) - 1);
  uint32_t lanes = 0;
  for (const uint64_t word : mask.words) lanes += std::popcount(word & lane_bits);
  append_state().squeezed_bytes = lanes * width;
}

int64_t read_append_offset(const isa::Origin& origin) {
  constexpr int64_t kLibraryFlag = isa::kFlagIds - 1;
  issue(isa::Sync{isa::SyncKind::set_flag, isa::Pipe::v, isa::Pipe::s, kLibraryFlag}, origin);
  issue(isa::Sync{isa::SyncKind::wait_flag, isa::Pipe::v, isa::Pipe::s, kLibraryFlag}, origin);
  return append_state().offset_bytes;
}

void gather_blocks(const isa::RegisterTransfer& transfer, const isa::Origin& origin) {
  for (uint32_t block = 0; block < isa::kBlocksPerRepeat; ++block) {
    uint32_t offset = 0;
    __builtin_memcpy(&offset, transfer.indices->bytes + block * sizeof offset, sizeof offset);
    const auto enabled = static_cast<uint32_t>(transfer.mask->words[block / 2] >> (block % 2 * isa::kBlockBytes));
    if (enabled != 0 && offset % isa::kBlockBytes != 0) {
      report(isa::FindingKind::alignment, isa::Severity::error, origin,
             "index %u is %u, which is not a multiple of 32 bytes", block, offset);
    }
  }
  issue(transfer, origin);
}

}  // namespace aivsim::reg
