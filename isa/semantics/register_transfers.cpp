// Loads and stores between registers and UB.
#include <algorithm>

#include "isa/semantics/lane_moves.h"
#include "isa/semantics/register_bits.h"
#include "isa/semantics/registers.h"

namespace aivsim::semantics {
namespace {

using isa::Distribution;
using isa::kBlockBytes;
using isa::kRepeatBytes;
using isa::Opcode;
using isa::RegisterTransfer;

constexpr uint32_t kMaskBytes = kRepeatBytes / 8;

bool is_store(const RegisterTransfer& transfer) { return info(transfer.opcode).shape == isa::Shape::store; }

// Nearly every transfer: a whole register, as it lies in memory.
bool is_plain(const RegisterTransfer& transfer) {
  return (transfer.opcode == Opcode::load || transfer.opcode == Opcode::store) &&
         transfer.distribution == Distribution::normal && !transfer.pairs &&
         MaskBits::enables_all(transfer.mask, bytes(transfer.type));
}

// What `register_bytes` of a register take up in memory.
uint32_t memory_bytes(const RegisterTransfer& transfer, uint32_t register_bytes) {
  switch (transfer.distribution) {
    case Distribution::normal: break;
    case Distribution::broadcast: return bytes(transfer.type);
    case Distribution::broadcast_block: return kBlockBytes;
    case Distribution::element_to_block: return isa::kBlocksPerRepeat * bytes(transfer.type);
    case Distribution::upsample:
    case Distribution::packed: return register_bytes / 2;
    case Distribution::packed_quarter: return register_bytes / 4;
    case Distribution::downsample:
    case Distribution::interleaved: return register_bytes * 2;
  }
  return register_bytes;
}

// A transfer has an image: the registers' content, laid out as it is in memory when nothing is strided or indexed.
uint32_t image_bytes(const RegisterTransfer& transfer) {
  return memory_bytes(transfer, transfer.mask_reg != nullptr ? kMaskBytes : kRepeatBytes * (transfer.pairs ? 2 : 1));
}

// Visits the parts of the image that move, as visit(place in the image, place in UB from the address, size).
template <typename Visit>
void for_each_piece(const RegisterTransfer& transfer, Visit visit) {
  const uint32_t width = bytes(transfer.type), mask_stride = transfer.pairs ? width / 2 : width;
  const uint32_t element = memory_bytes(transfer, width);
  const MaskBits enabled = MaskBits(transfer.mask).smeared(mask_stride);
  const auto index = [&](uint32_t lane) { return get_lane(transfer.indices->bytes, lane, bytes(transfer.index_type)); };
  // Runs of enabled lanes between two bits of the mask.
  const auto runs = [&](uint32_t first, uint32_t last, uint64_t place) {
    for (uint32_t begin = enabled.next(first, true); begin < last;) {
      const uint32_t end = std::min(enabled.next(begin, false), last);
      visit(begin / mask_stride * element, place + (begin - first) / mask_stride * element,
            (end - begin) / mask_stride * element);
      begin = enabled.next(end, true);
    }
  };

  switch (transfer.opcode) {
    case Opcode::load_prime:
    case Opcode::store_flush: return;
    case Opcode::store_first: return visit(0, 0, width);
    case Opcode::store_unaligned:
      if (transfer.count != 0) visit(0, 0, std::min(transfer.count, image_bytes(transfer) / width) * width);
      return;
    case Opcode::load_gather:
    case Opcode::store_scatter:
      for (uint32_t lane = 0; lane * mask_stride < kRepeatBytes; ++lane) {
        // Addresses have 32 bits.
        if (enabled.test(lane * mask_stride)) visit(lane * element, (index(lane) & UINT32_MAX) * element, element);
      }
      return;
    case Opcode::load_blocks:
    case Opcode::load_gather_blocks:
    case Opcode::store_blocks:
      for (uint32_t block = 0; block < isa::kBlocksPerRepeat; ++block) {
        const uint32_t first = block * kBlockBytes, last = first + kBlockBytes;
        const uint64_t place = transfer.indices != nullptr ? index(block) : uint64_t{first} * transfer.block_stride;
        if (is_store(transfer)) {
          runs(first, last, place);
        } else if (enabled.next(first, true) < last) {
          visit(first, place, kBlockBytes);
        }
      }
      return;
    default: return transfer.mask == nullptr ? visit(0, 0, image_bytes(transfer)) : runs(0, kRepeatBytes, 0);
  }
}

// Adds a run to a row of runs, if it comes next. Unlike extend(), it never takes in one that goes back: the first row
// decides the banks.
bool continue_row(Region& row, uint64_t begin, uint64_t size) {
  if (row.dense() && begin == row.base + row.run) {
    row.run += size;
    return true;
  }
  if (size != row.run) return false;
  if (row.dense() && begin == row.base) return true;
  if (row.dense() && begin > row.base + row.run) row.inner.stride = begin - row.base;
  if (row.inner.stride == 0 || begin != row.base + row.inner.count * row.inner.stride) return false;
  ++row.inner.count;
  return true;
}

void mask_from_image(const RegisterTransfer& transfer, const uint8_t* image) {
  MaskBits bits(image, kMaskBytes);
  if (transfer.distribution == Distribution::upsample) bits = bits.spread(2).smeared(2);
  if (transfer.distribution == Distribution::downsample) {
    bits = bits.gathered(2);
    std::memcpy(bits.bytes() + kMaskBytes / 2, MaskBits(image + kMaskBytes, kMaskBytes).gathered(2).bytes(),
                kMaskBytes / 2);
  }
  bits.write_to(*transfer.mask_reg);
}

void registers_from_image(const RegisterTransfer& transfer, const uint8_t* image) {
  const uint32_t width = bytes(transfer.type), lanes = kRepeatBytes / width;
  uint8_t* const reg = transfer.reg->bytes;
  if (transfer.pairs) return deinterleave(reg, transfer.reg[1].bytes, image, kRepeatBytes, width / 2);
  switch (transfer.distribution) {
    case Distribution::normal: std::memcpy(reg, image, kRepeatBytes); break;
    case Distribution::broadcast: copy_lanes(reg, width, image, 0, lanes, width); break;
    case Distribution::broadcast_block:
      for (uint32_t at = 0; at < kRepeatBytes; at += kBlockBytes) std::memcpy(reg + at, image, kBlockBytes);
      break;
    case Distribution::element_to_block:
      for (uint32_t block = 0; block < isa::kBlocksPerRepeat; ++block) {
        copy_lanes(reg + block * kBlockBytes, width, image + block * width, 0, kBlockBytes / width, width);
      }
      break;
    case Distribution::upsample: interleave(reg, image, image, kRepeatBytes / 2, width); break;
    case Distribution::downsample: copy_lanes(reg, width, image, 2 * width, lanes, width); break;
    case Distribution::interleaved: deinterleave(reg, transfer.second_reg->bytes, image, kRepeatBytes, width); break;
    case Distribution::packed:
    case Distribution::packed_quarter:
      std::memset(reg, 0, kRepeatBytes);
      copy_lanes(reg, width, image, memory_bytes(transfer, width), lanes, memory_bytes(transfer, width));
  }
}

void make_image(const RegisterTransfer& transfer, uint8_t* image) {
  const uint32_t width = bytes(transfer.type), element = memory_bytes(transfer, width);
  if (transfer.mask_reg != nullptr) {
    std::memcpy(image, MaskBits(transfer.mask_reg).gathered(kMaskBytes / image_bytes(transfer)).bytes(), kMaskBytes);
  } else if (transfer.pairs) {
    interleave(image, transfer.reg[0].bytes, transfer.reg[1].bytes, kRepeatBytes, width / 2);
  } else if (transfer.distribution == Distribution::interleaved) {
    interleave(image, transfer.reg->bytes, transfer.second_reg->bytes, kRepeatBytes, width);
  } else if (element == width) {
    std::memcpy(image, transfer.reg->bytes, kRepeatBytes);
  } else {
    copy_lanes(image, element, transfer.reg->bytes, width, kRepeatBytes / width, element);
  }
}

[[gnu::noinline]] void execute_in_pieces(const RegisterTransfer& transfer, uint8_t* ub, uint64_t offset) {
  if (transfer.reg == nullptr && transfer.mask_reg == nullptr) return;
  alignas(16) uint8_t image[2 * kRepeatBytes];
  if (is_store(transfer)) {
    make_image(transfer, image);
    for_each_piece(transfer, [&](uint32_t from, uint64_t to, uint32_t size) {
      std::memcpy(ub + (offset + to), image + from, size);
    });
    return;
  }
  if (transfer.mask != nullptr || transfer.mask_reg != nullptr) std::memset(image, 0, sizeof image);
  for_each_piece(transfer, [&](uint32_t to, uint64_t from, uint32_t size) {
    std::memcpy(image + to, ub + (offset + from), size);
  });
  (transfer.mask_reg != nullptr ? mask_from_image : registers_from_image)(transfer, image);
}

// Filled in place: copying a freshly made Access costs more than the whole transfer.
void append_run(const RegisterTransfer& transfer, uint64_t begin, uint64_t size, Footprint& footprint) {
  Access& access = footprint.emplace_back();
  access.region.base = begin;
  access.region.run = size;
  if (is_store(transfer)) {
    access.kind = AccessKind::write;
    access.role = OperandRole::dst;
  }
}

[[gnu::noinline]] void describe_pieces(const RegisterTransfer& transfer, uint64_t offset, Footprint& footprint) {
  const size_t before = footprint.size();
  for_each_piece(transfer, [&](uint32_t, uint64_t place, uint32_t size) {
    if (footprint.size() == before || !continue_row(footprint.back().region, offset + place, size)) {
      append_run(transfer, offset + place, size, footprint);
    }
  });
}

}  // namespace

uint32_t alignment(const RegisterTransfer& instruction) {
  switch (instruction.opcode) {
    case Opcode::load_prime:
    case Opcode::load_unaligned:
    case Opcode::store_unaligned:
    case Opcode::store_flush:
    case Opcode::store_first: return bytes(instruction.type);
    default: return std::min(kBlockBytes, image_bytes(instruction));
  }
}

void describe(const RegisterTransfer& instruction, uint64_t offset, Footprint& footprint) {
  if (!is_plain(instruction)) return describe_pieces(instruction, offset, footprint);
  append_run(instruction, offset, kRepeatBytes, footprint);
}

void execute(const RegisterTransfer& instruction, uint64_t offset, VectorStorage& storage) {
  if (!is_plain(instruction)) return execute_in_pieces(instruction, storage.ub, offset);
  uint8_t* const memory = storage.ub + offset;
  if (instruction.opcode == Opcode::load) {
    std::memcpy(instruction.reg->bytes, memory, kRepeatBytes);
  } else {
    std::memcpy(memory, instruction.reg->bytes, kRepeatBytes);
  }
}

}  // namespace aivsim::semantics
