// Instructions that move elements about in UB without computing.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "isa/semantics/lane_moves.h"
#include "isa/semantics/loop_shapes.h"
#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::kBlockBytes;
using isa::kBlocksPerRepeat;
using isa::Opcode;

constexpr uint64_t kCompareRegisterBytes = sizeof(VectorStorage::compare_register);

// The block-wise instructions have no mask.
Lanes whole_repeats(const VectorWork& work) {
  const uint32_t repeats =
      work.instruction.lanes == isa::LaneSource::count ? work.lanes.repeats : work.instruction.repeats;
  return {work.lanes.per_repeat, repeats, true, repeats * work.lanes.per_repeat, {}};
}

// A gather or scatter: one side is laid out as usual, the other is reached through offsets.
class Indexed {
 public:
  explicit Indexed(const VectorWork& work)
      : by_block_(work.operation().opcode == Opcode::gather_blocks),
        scatters_(work.operation().opcode == Opcode::scatter),
        lanes_(by_block_ ? whole_repeats(work) : work.lanes),
        regular_(scatters_ ? work.a() : work.dst()),
        size_(by_block_ ? kBlockBytes : bytes(work.operation().type)),
        table_(work.instruction.b.address),
        base_(scatters_ ? work.instruction.dst.address : work.instruction.a.address) {}

  void describe(const VectorStorage& storage, Footprint& footprint) const {
    if (lanes_.empty()) return;
    const Region table{table_, table_bytes()};
    footprint.push_back(reading(table, OperandRole::b));
    if (table.hull().end > storage.ub_bytes) return;
    if (scatters_) regular_.describe(lanes_, AccessKind::read, OperandRole::a, footprint);
    describe_indexed(storage.ub + table_, footprint);
    if (!scatters_) regular_.describe(lanes_, AccessKind::write, OperandRole::dst, footprint);
  }

  void execute(uint8_t* ub) const {
    if (lanes_.empty()) return;
    // A copy, so that no write can redirect a later access.
    static thread_local std::vector<uint8_t> table;
    table.assign(ub + table_, ub + table_ + table_bytes());
    Packed packed;
    for (uint32_t repeat = 0; repeat < lanes_.repeats; ++repeat) {
      if (scatters_) regular_.read(ub, repeat, lanes_.active(repeat), packed.bytes);
      for_each_run(table.data(), repeat, [&](const uint8_t* offsets, uint32_t begin, uint32_t end) {
        uint8_t* const indexed = ub + base_;
        const auto move = [&]<typename Lane>(Lane) {
          for (uint32_t i = begin; i < end; ++i) {
            uint8_t *lane = packed.bytes + i * sizeof(Lane), *element = indexed + load_lane<uint32_t>(offsets, i);
            std::memcpy(scatters_ ? element : lane, scatters_ ? lane : element, sizeof(Lane));
          }
        };
        by_block_ ? move(std::array<uint8_t, kBlockBytes>{}) : with_lane_type(size_, move);
      });
      if (!scatters_) regular_.write(ub, repeat, lanes_.active(repeat), packed.bytes);
    }
  }

 private:
  // A gather from more scattered places than this is taken to read everything between them.
  static constexpr size_t kMostSortedOffsets = 256;

  uint64_t table_bytes() const { return regular_.bytes(lanes_.end()) / size_ * sizeof(uint32_t); }

  // Calls visit(the repeat's offsets, first, end) for each run of active lanes or blocks.
  template <typename Visit>
  void for_each_run(const uint8_t* table, uint32_t repeat, Visit visit) const {
    const uint32_t per_repeat = isa::kRepeatBytes / size_;
    const uint8_t* offsets = table + uint64_t{repeat} * per_repeat * sizeof(uint32_t);
    (by_block_ ? LaneMask::first(per_repeat) : lanes_.active(repeat)).for_each_run([&](uint32_t begin, uint32_t end) {
      visit(offsets, begin, end);
    });
  }

  void describe_indexed(const uint8_t* table, Footprint& footprint) const {
    static thread_local std::vector<uint32_t> used;
    used.resize(table_bytes() / sizeof(uint32_t));
    size_t count = 0;
    for (uint32_t repeat = 0; repeat < lanes_.repeats; ++repeat) {
      for_each_run(table, repeat, [&](const uint8_t* offsets, uint32_t begin, uint32_t end) {
        std::memcpy(&used[count], offsets + begin * sizeof(uint32_t), (end - begin) * sizeof(uint32_t));
        count += end - begin;
      });
    }
    used.resize(count);
    if (!std::ranges::is_sorted(used)) {
      if (!scatters_ && count > kMostSortedOffsets) {
        uint32_t lowest = used[0], highest = used[0];
        for (const uint32_t offset : used) lowest = std::min(lowest, offset), highest = std::max(highest, offset);
        return footprint.push_back(reading({base_ + lowest, uint64_t{highest} - lowest + size_}, OperandRole::a));
      }
      std::ranges::sort(used);
    }
    for (size_t i = 0; i < count;) {
      Range run{used[i], uint64_t{used[i]} + size_};
      for (++i; i < count && used[i] <= run.end; ++i) run.end = uint64_t{used[i]} + size_;
      const Region region{base_ + run.begin, run.size()};
      append_strided(footprint, scatters_ ? writing(region) : reading(region, OperandRole::a));
    }
  }

  bool by_block_, scatters_;
  Lanes lanes_;
  Layout regular_;
  uint32_t size_;
  uint64_t table_, base_;
};

class Compression {
 public:
  explicit Compression(const VectorWork& work)
      : instruction_(work.instruction),
        source_(work.a()),
        size_(bytes(work.operation().type)),
        span_(instruction_.lanes == isa::LaneSource::count ? instruction_.count : work.lanes.per_repeat),
        has_bits_(work.operation().scalar_slot != isa::ScalarSlot::b) {}

  void describe(const VectorStorage& storage, Footprint& footprint) const {
    if (span_ == 0 || instruction_.repeats == 0) return;
    const Region::Level repeats{instruction_.repeats, source_.repeat_pitch};
    const uint64_t total = uint64_t{span_} * size_, blocks = total / kBlockBytes;
    const size_t first = footprint.size();
    if (blocks > 0) {
      footprint.push_back(
          reading(Region::grid(source_.base, kBlockBytes, {blocks, source_.block_pitch}, repeats), OperandRole::a));
    }
    if (total % kBlockBytes != 0) {
      footprint.push_back(reading(
          Region::grid(source_.offset(0, blocks * kBlockBytes), total % kBlockBytes, repeats, {}), OperandRole::a));
    }
    if (has_bits_) {
      const Region::Level rows{instruction_.repeats, bits_pitch()};
      footprint.push_back(
          reading(Region::grid(instruction_.bits.address, (uint64_t{span_} + 7) / 8, rows, {}), OperandRole::bits));
    }
    for (size_t i = first; i < footprint.size(); ++i) {
      if (footprint[i].region.hull().end > storage.ub_bytes) return;
    }
    const uint64_t kept = count_kept(storage.ub);
    if (kept > 0) footprint.push_back(writing({instruction_.dst.address, kept * size_}));
  }

  void execute(VectorStorage& storage) const {
    // Apart, so that no write can change a later read.
    static thread_local std::vector<uint8_t> kept;
    storage.kept_lanes = count_kept(storage.ub);
    kept.resize(storage.kept_lanes * size_);
    with_lane_type(size_, [&, next = kept.data(), source = source_, ub = storage.ub]<typename Lane>(Lane) mutable {
      for_each_word(ub, [&](uint32_t repeat, uint64_t first_lane, uint64_t word) {
        for (; word != 0; word &= word - 1, next += sizeof(Lane))
          std::memcpy(next, ub + source.offset(repeat, (first_lane + std::countr_zero(word)) * sizeof(Lane)),
                      sizeof(Lane));
      });
    });
    if (!kept.empty()) std::ranges::copy(kept, storage.ub + instruction_.dst.address);
  }

 private:
  uint64_t bits_pitch() const { return uint64_t{instruction_.bits.repeat_stride} * kBlockBytes; }

  // Calls visit(repeat, first lane, bits) for every 64 lanes.
  template <typename Visit>
  void for_each_word(const uint8_t* ub, Visit visit) const {
    for (uint32_t repeat = 0; repeat < instruction_.repeats; ++repeat) {
      const uint64_t row = instruction_.bits.address + repeat * bits_pitch();
      for (uint64_t lane = 0; lane < span_; lane += 64) {
        const uint64_t lanes = std::min<uint64_t>(64, span_ - lane);
        uint64_t word = instruction_.operation.scalar;
        if (has_bits_) std::memcpy(&word, ub + row + lane / 8, (lanes + 7) / 8);
        visit(repeat, lane, word & ~uint64_t{0} >> (64 - lanes));
      }
    }
  }

  uint64_t count_kept(const uint8_t* ub) const {
    uint64_t kept = 0;
    for_each_word(ub,
                  [&](uint32_t /*repeat*/, uint64_t /*first_lane*/, uint64_t word) { kept += std::popcount(word); });
    return kept;
  }

  const isa::MemoryVector& instruction_;
  Layout source_;
  uint32_t size_, span_;
  bool has_bits_;
};

void broadcast_blocks(const VectorWork& work, uint8_t* ub) {
  const uint32_t size = bytes(work.operation().type);
  for (uint32_t repeat = 0; repeat < whole_repeats(work).repeats; ++repeat) {
    uint8_t elements[(kBlocksPerRepeat + 1) * sizeof(uint64_t)] = {};
    std::memcpy(elements, ub + work.instruction.a.address + uint64_t{repeat} * kBlocksPerRepeat * size,
                kBlocksPerRepeat * size);
    for (uint32_t block = 0; block < kBlocksPerRepeat; ++block) {
      fill_lanes(ub + work.dst().offset(repeat, block * kBlockBytes), load_lane<uint64_t>(elements + block * size, 0),
                 size, kBlockBytes / size);
    }
  }
}

// An 8-bit transpose works on half of each block.
Range transposed_bytes(const isa::BlockTranspose& instruction, bool high_half) {
  if (bytes(instruction.type) != 1) return {0, kBlockBytes};
  return high_half ? Range{kBlockBytes / 2, kBlockBytes} : Range{0, kBlockBytes / 2};
}

}  // namespace

void describe_rearrangement(const VectorWork& work, const VectorStorage& storage, Footprint& footprint) {
  const isa::MemoryVector& instruction = work.instruction;
  switch (work.operation().opcode) {
    case Opcode::load_compare_register:
      return footprint.push_back(reading({instruction.a.address, kCompareRegisterBytes}, OperandRole::a));
    case Opcode::store_compare_register:
      return footprint.push_back(writing({instruction.dst.address, kCompareRegisterBytes}));
    case Opcode::compress: return Compression(work).describe(storage, footprint);
    case Opcode::broadcast_blocks: {
      const Lanes lanes = whole_repeats(work);
      if (lanes.empty()) return;
      footprint.push_back(
          reading({instruction.a.address, work.a().bytes(uint64_t{lanes.repeats} * kBlocksPerRepeat)}, OperandRole::a));
      return work.dst().describe(lanes, AccessKind::write, OperandRole::dst, footprint);
    }
    default: return Indexed(work).describe(storage, footprint);
  }
}

void execute_rearrangement(const VectorWork& work, VectorStorage& storage) {
  switch (work.operation().opcode) {
    case Opcode::load_compare_register:
      std::memcpy(storage.compare_register, storage.ub + work.instruction.a.address, kCompareRegisterBytes);
      return;
    case Opcode::store_compare_register:
      std::memcpy(storage.ub + work.instruction.dst.address, storage.compare_register, kCompareRegisterBytes);
      return;
    case Opcode::compress: return Compression(work).execute(storage);
    case Opcode::broadcast_blocks: return broadcast_blocks(work, storage.ub);
    default: return Indexed(work).execute(storage.ub);
  }
}

void describe(const isa::BlockTranspose& instruction, Footprint& footprint) {
  if (instruction.repeats == 0) return;
  const auto region = [&](uint64_t block, uint32_t stride, bool high_half) {
    const Range part = transposed_bytes(instruction, high_half);
    return Region::grid(block + part.begin, part.size(), {instruction.repeats, uint64_t{stride} * kBlockBytes}, {});
  };
  for (const uint64_t block : instruction.src) {
    footprint.push_back(reading(region(block, instruction.src_stride, instruction.src_high_half), OperandRole::a));
  }
  for (const uint64_t block : instruction.dst) {
    footprint.push_back(writing(region(block, instruction.dst_stride, instruction.dst_high_half)));
  }
}

void execute(const isa::BlockTranspose& instruction, VectorStorage& storage) {
  constexpr uint32_t kBlocks = isa::BlockTranspose::kBlocks;
  const uint32_t size = bytes(instruction.type);
  const Range from = transposed_bytes(instruction, instruction.src_high_half);
  const Range to = transposed_bytes(instruction, instruction.dst_high_half);
  const auto copy_row = [size](uint8_t* dst, const uint8_t* source) {
    size == 1 ? std::memcpy(dst, source, kBlockBytes / 2) : std::memcpy(dst, source, kBlockBytes);
  };
  for (uint64_t repeat = 0; repeat < instruction.repeats; ++repeat) {
    alignas(16) uint8_t rows[kBlocks * kBlockBytes], woven[sizeof rows];
    for (uint32_t row = 0; row < kBlocks; ++row) {
      copy_row(rows + row * from.size(),
               storage.ub + instruction.src[row] + repeat * instruction.src_stride * kBlockBytes + from.begin);
    }
    // Interleaving its halves four times makes column i of sixteen rows the i-th run of sixteen elements.
    const size_t half = kBlocks * from.size() / 2;
    for (int twice = 0; twice < 2; ++twice) {
      interleave(woven, rows, rows + half, half, size);
      interleave(rows, woven, woven + half, half, size);
    }
    for (uint32_t row = 0; row < kBlocks; ++row) {
      copy_row(storage.ub + instruction.dst[row] + repeat * instruction.dst_stride * kBlockBytes + to.begin,
               rows + row * to.size());
    }
  }
}

}  // namespace aivsim::semantics
