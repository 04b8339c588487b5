#include "tests/fuzz/registers.h"

#include <algorithm>

namespace aivsim::fuzz {
namespace {

using isa::Distribution;
using isa::Opcode;
using isa::Shape;

struct TransferForm {
  Opcode opcode;
  Distribution distribution = Distribution::normal;
  uint32_t widths = 1 | 2 | 4 | 8;  // of a lane, in bytes
};

constexpr TransferForm kTransferForms[] = {
    {Opcode::load},
    {Opcode::load, Distribution::broadcast, 1 | 2 | 4},
    {Opcode::load, Distribution::upsample, 1 | 2},
    {Opcode::load, Distribution::packed, 2 | 4 | 8},
    {Opcode::load, Distribution::packed_quarter, 4},
    {Opcode::load, Distribution::broadcast_block, 1},
    {Opcode::load, Distribution::element_to_block, 2 | 4},
    {Opcode::load_double, Distribution::normal, 8},
    {Opcode::load_double, Distribution::downsample, 1 | 2},
    {Opcode::load_double, Distribution::interleaved, 1 | 2 | 4},
    {Opcode::load_blocks},
    {Opcode::load_prime},
    {Opcode::load_unaligned},
    {Opcode::load_mask, Distribution::normal, 1},
    {Opcode::load_mask, Distribution::upsample, 1},
    {Opcode::load_mask, Distribution::downsample, 1},
    {Opcode::load_gather, Distribution::normal, 2 | 4 | 8},
    {Opcode::load_gather, Distribution::packed, 2},
    {Opcode::load_gather_blocks},
    {Opcode::store},
    {Opcode::store, Distribution::packed, 2 | 4 | 8},
    {Opcode::store, Distribution::packed_quarter, 4},
    {Opcode::store_double, Distribution::normal, 8},
    {Opcode::store_double, Distribution::interleaved, 1 | 2 | 4},
    {Opcode::store_first, Distribution::normal, 1 | 2 | 4},
    {Opcode::store_blocks},
    {Opcode::store_unaligned},
    {Opcode::store_flush, Distribution::normal, 1},
    {Opcode::store_mask, Distribution::normal, 1},
    {Opcode::store_mask, Distribution::packed, 1},
    {Opcode::store_mask, Distribution::packed_quarter, 1},
    {Opcode::store_scatter, Distribution::normal, 2 | 4 | 8},
    {Opcode::store_scatter, Distribution::packed, 2},
};

bool among(Opcode opcode, std::initializer_list<Opcode> opcodes) { return std::ranges::count(opcodes, opcode) != 0; }

// Chip files price whole widths, of which the dialects use only some.
bool has_register_form(const isa::Operation& operation) {
  const uint32_t width = bytes(operation.type), result = bytes(operation.result);
  switch (operation.opcode) {
    case Opcode::pack: return width == 2 * result;
    case Opcode::unpack: return result == 2 * width;
    case Opcode::mul_wide: return width == 4;
    case Opcode::mask_from_state: return width == 2 || width == 4;
    case Opcode::compress: return true;
    default:
      return (operation.opcode < Opcode::broadcast_blocks || operation.opcode >= Opcode::broadcast_lane) &&
             info(operation.opcode).shape < Shape::load;
  }
}

}  // namespace

uint8_t Registers::variant(const isa::Operation& operation) {
  const Opcode opcode = operation.opcode;
  if (among(opcode, {Opcode::sequence, Opcode::pack, Opcode::unpack, Opcode::mask_pack, Opcode::mask_unpack}))
    return choose_.below(2);
  if (opcode == Opcode::mask_pattern) return choose_.one_of({0, 3, 4});
  if (opcode == Opcode::mask_from_register) return choose_.below(bits(operation.type));
  return bits(operation.type) != bits(operation.result) ? choose_.below(4) : 0;
}

void Registers::compute(isa::Operation operation, const isa::Origin& origin) {
  if (!has_register_form(operation)) return;
  const Opcode opcode = operation.opcode;
  const auto [name, shape, sources] = info(opcode);
  const bool carries = among(opcode, {Opcode::add_carry, Opcode::sub_carry});
  if (among(opcode, {Opcode::mask_pattern, Opcode::mask_count})) operation.scalar = choose_.field(32, 256);
  isa::RegisterVector instruction{.operation = operation, .variant = variant(operation)};
  if (sources > 0 && operation.scalar_slot != isa::ScalarSlot::a) instruction.a = vector();
  if (sources > 1 && operation.scalar_slot != isa::ScalarSlot::b) instruction.b = vector();
  if (!choose_.one_in(2)) instruction.mask = mask();
  if (shape == Shape::mask || shape == Shape::compare || carries) instruction.mask_dst = mask();
  if ((opcode >= Opcode::mask_move && opcode <= Opcode::mask_deinterleave) || (carries && choose_.one_in(2)))
    instruction.mask_a = mask();
  if (among(opcode, {Opcode::mask_interleave, Opcode::mask_deinterleave})) instruction.second_mask_dst = mask();
  if (instruction.second_mask_dst != nullptr || (opcode >= Opcode::mask_and && opcode <= Opcode::mask_select))
    instruction.mask_b = mask();
  if (shape != Shape::mask && shape != Shape::compare) instruction.dst = vector();
  if (among(opcode, {Opcode::interleave, Opcode::deinterleave, Opcode::mul_wide})) instruction.second_dst = vector();
  instruction.merging = opcode == Opcode::histogram || (shape <= Shape::accumulating && choose_.one_in(4));
  instruction.pairs =
      shape != Shape::mask && std::max(bits(operation.type), bits(operation.result)) == 64 && choose_.one_in(2);
  issue(instruction, origin);
}

void Registers::transfer(const isa::Origin& origin) {
  const auto [opcode, distribution, widths] = kTransferForms[choose_.below(std::size(kTransferForms))];
  uint32_t width = 1U << choose_.below(4);
  while ((width & widths) == 0) width = width % 8 == 0 ? 1 : width * 2;
  isa::RegisterTransfer instruction{opcode, isa::integer_type(width, false), distribution};
  instruction.address = choose_.ub_address();
  const bool indexed = among(opcode, {Opcode::load_gather, Opcode::load_gather_blocks, Opcode::store_scatter});
  const bool strided = among(opcode, {Opcode::load_blocks, Opcode::store_blocks});
  if (among(opcode, {Opcode::load_mask, Opcode::store_mask})) {
    instruction.mask_reg = mask();
  } else if (!among(opcode, {Opcode::load_prime, Opcode::store_flush})) {
    instruction.reg = vector();
  }
  if (among(opcode, {Opcode::load_prime, Opcode::load_unaligned, Opcode::store_unaligned, Opcode::store_flush}))
    instruction.carry = &carry_;
  if (distribution == Distribution::interleaved) instruction.second_reg = vector();
  instruction.pairs = among(opcode, {Opcode::load_double, Opcode::store_double}) && width == 8;
  if (indexed || strided || among(opcode, {Opcode::store, Opcode::store_first}) ||
      (instruction.pairs && opcode == Opcode::store_double))
    instruction.mask = mask();
  if (indexed) instruction.indices = vector();
  if (indexed && opcode != Opcode::load_gather_blocks) instruction.index_type = instruction.type;
  if (strided) instruction.block_stride = choose_.field(16, 1);
  if (opcode == Opcode::store_unaligned) instruction.count = choose_.field(29, 8);
  issue(instruction, origin);
}

}  // namespace aivsim::fuzz
