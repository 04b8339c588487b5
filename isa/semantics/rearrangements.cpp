// Instructions that move elements about in UB without computing.
#include <algorithm>
#include <cstring>

#include "isa/semantics/lane_flags.h"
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
        const auto move = [&](auto size) {
          for (uint32_t i = begin; i < end; ++i) {
            uint8_t *lane = packed.bytes + i * size, *element = indexed + load_lane<uint32_t>(offsets, i);
            std::memcpy(scatters_ ? element : lane, scatters_ ? lane : element, size);
          }
        };
        size_ == 4   ? move(std::integral_constant<size_t, 4>{})
        : size_ == 2 ? move(std::integral_constant<size_t, 2>{})
                     : move(size_t{size_});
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
    uint64_t kept = 0;
    for_each_kept(storage.ub, [&](uint64_t /*offset*/) { ++kept; });
    if (kept > 0) footprint.push_back(writing({instruction_.dst.address, kept * size_}));
  }

  void execute(VectorStorage& storage) const {
    static thread_local std::vector<uint8_t> kept;
    kept.clear();
    for_each_kept(storage.ub,
                  [&](uint64_t offset) { kept.insert(kept.end(), storage.ub + offset, storage.ub + offset + size_); });
    if (!kept.empty()) std::ranges::copy(kept, storage.ub + instruction_.dst.address);
    storage.kept_lanes = kept.size() / size_;
  }

 private:
  uint64_t bits_pitch() const { return uint64_t{instruction_.bits.repeat_stride} * kBlockBytes; }

  template <typename Visit>
  void for_each_kept(const uint8_t* ub, Visit visit) const {
    for (uint32_t repeat = 0; repeat < instruction_.repeats; ++repeat) {
      const uint64_t row = instruction_.bits.address + repeat * bits_pitch();
      for (uint32_t lane = 0; lane < span_; ++lane) {
        if (has_bits_ ? bit_at(ub + row, lane) : bit_at(&instruction_.operation.scalar, lane % 64)) {
          visit(source_.offset(repeat, uint64_t{lane} * size_));
        }
      }
    }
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
  for (uint64_t repeat = 0; repeat < instruction.repeats; ++repeat) {
    // Column i of the source becomes the i-th run of 16 elements.
    uint8_t columns[kBlocks * kBlockBytes];
    for (uint32_t row = 0; row < kBlocks; ++row) {
      const uint8_t* source =
          storage.ub + instruction.src[row] + repeat * instruction.src_stride * kBlockBytes + from.begin;
      for (uint32_t column = 0; column < from.size() / size; ++column) {
        std::memcpy(columns + (column * kBlocks + row) * size, source + column * size, size);
      }
    }
    for (uint32_t row = 0; row < kBlocks; ++row) {
      std::memcpy(storage.ub + instruction.dst[row] + repeat * instruction.dst_stride * kBlockBytes + to.begin,
                  columns + row * to.size(), to.size());
    }
  }
}

}  // namespace aivsim::semantics
