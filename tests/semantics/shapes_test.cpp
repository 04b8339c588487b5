// The loop shapes against a model that visits one lane at a time, on seeded instructions.
#include <cstring>
#include <map>
#include <random>
#include <set>

#include "isa/semantics/copy.h"
#include "isa/semantics/memory_vector.h"
#include "isa/semantics/register_bits.h"
#include "tests/support/catch.h"

namespace aivsim::semantics {
namespace {

using isa::ElementType;
using isa::MemoryVector;
using isa::Opcode;
using Bytes = std::set<uint64_t>;

constexpr uint32_t kUbBytes = 1 << 16;

Bytes bytes_of(const Region& region) {
  Bytes all;
  region.for_each_run([&](Range run) {
    for (uint64_t byte = run.begin; byte < run.end; ++byte) all.insert(byte);
  });
  return all;
}

Bytes bytes_of(const Footprint& footprint, AccessKind kind, isa::MemorySpace space = isa::MemorySpace::ub) {
  Bytes all;
  for (const Access& access : footprint) {
    if (access.kind == kind && access.space == space) all.merge(bytes_of(access.region));
  }
  return all;
}

TEST_CASE("regions hold, overlap and extend exactly") {
  std::mt19937 random(1);
  const auto draw = [&](Bytes& members) {
    const uint64_t base = random() % 100, run = 1 + random() % 6;
    const Region::Level inner{1 + random() % 4, random() % 12}, outer{1 + random() % 3, random() % 40};
    for (uint64_t i = 0; i < inner.count * outer.count * run; ++i) {
      members.insert(base + i % run + i / run % inner.count * inner.stride + i / run / inner.count * outer.stride);
    }
    return Region::grid(base, run, inner, outer);
  };
  int extended = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    Bytes in_a, in_b;
    Region a = draw(in_a);
    const Region b = draw(in_b);
    REQUIRE(bytes_of(a) == in_a);
    const auto lowest = std::ranges::find_if(in_a, [&](uint64_t byte) { return in_b.contains(byte); });
    const std::optional<Range> overlap = first_overlap(a, b);
    REQUIRE(overlap.has_value() == (lowest != in_a.end()));
    if (overlap) REQUIRE(overlap->begin == *lowest);
    if (!extend(a, b)) continue;
    ++extended;
    in_a.merge(in_b);
    REQUIRE(bytes_of(a) == in_a);
  }
  CHECK(extended > 50);
}

// A UB of seeded bytes, and what the instruction under test should make of it.
struct Trial {
  explicit Trial(uint32_t seed) : random(seed), ub(kUbBytes) {
    for (size_t i = 0; i < ub.size(); i += 4) {
      const auto word = static_cast<uint32_t>(random());
      std::memcpy(&ub[i], &word, 4);
    }
    wanted = ub;
    modes.generation = isa::Generation::a950;
  }

  isa::VectorOperand operand(uint64_t base) {
    if (random() % 2 == 0) return {base};
    return {base + random() % 8 * 32, 1 + static_cast<uint32_t>(random() % 3),
            24 + static_cast<uint32_t>(random() % 3)};
  }

  // Chooses among the ways of selecting lanes, and returns (repeat, lane) for each that is selected.
  std::vector<std::pair<uint32_t, uint32_t>> choose_lanes(MemoryVector& instruction, uint32_t per_repeat) {
    const uint32_t way = random() % 4, count = random() % (4 * per_repeat);
    instruction.repeats = random() % 5;
    instruction.lanes = way == 0 ? isa::LaneSource::count : isa::LaneSource::mask_state;
    instruction.count = count;
    modes.counter_mode = way == 1;
    modes.mask[0] = way == 1 ? count : way == 2 ? (uint64_t{1} << count % 64) - 1 : uint64_t{random()} << 32 | random();
    modes.mask[1] = way == 3 ? random() : 0;
    std::vector<std::pair<uint32_t, uint32_t>> lanes;
    for (uint32_t i = 0; i < (way <= 1 ? count : instruction.repeats * per_repeat); ++i) {
      const uint32_t lane = i % per_repeat;
      if (way <= 1 || (modes.mask[lane / 64] >> lane % 64 & 1) != 0) lanes.emplace_back(i / per_repeat, lane);
    }
    return lanes;
  }

  static uint64_t place(const isa::VectorOperand& operand, uint32_t repeat, uint32_t lane, uint32_t size) {
    return operand.address + 32 * (repeat * operand.repeat_stride + lane * size / 32 * operand.block_stride) +
           lane * size % 32;
  }
  template <typename T>
  T read(uint64_t offset) {
    for (uint64_t i = 0; i < sizeof(T); ++i) reads.insert(offset + i);
    T value;
    std::memcpy(&value, &ub[offset], sizeof(T));
    return value;
  }
  template <typename T>
  void write(uint64_t offset, T value) {
    for (uint64_t i = 0; i < sizeof(T); ++i) writes.insert(offset + i);
    std::memcpy(&wanted[offset], &value, sizeof(T));
  }

  void check(const MemoryVector& instruction) {
    VectorStorage storage{ub.data(), kUbBytes};
    const Lanes lanes = select_lanes(instruction, modes);
    Footprint footprint;
    describe(instruction, lanes, modes, storage, footprint);
    execute(instruction, lanes, modes, storage);
    REQUIRE((ub == wanted));
    REQUIRE((bytes_of(footprint, AccessKind::write) == writes));
    // Bit strings and offsets are read whole, up to the last active lane.
    std::erase_if(footprint, [&](const Access& access) { return access.role == table_role; });
    REQUIRE((bytes_of(footprint, AccessKind::read) == reads));
  }

  std::mt19937 random;
  std::vector<uint8_t> ub, wanted;
  Bytes reads, writes;
  Modes modes;
  OperandRole table_role = OperandRole::bits;
};

TEST_CASE("a lanewise instruction touches exactly its active lanes, under any mask and strides") {
  for (uint32_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    MemoryVector instruction{
        {Opcode::add, ElementType::uint16}, trial.operand(0), trial.operand(0x4000), trial.operand(0x8000)};
    if (seed % 3 == 0) instruction.a = instruction.dst;
    if (seed % 5 == 0) instruction.b.block_stride = instruction.b.repeat_stride = 0;
    for (const auto& [repeat, lane] : trial.choose_lanes(instruction, 128)) {
      const auto sum = trial.read<uint16_t>(Trial::place(instruction.a, repeat, lane, 2)) +
                       trial.read<uint16_t>(Trial::place(instruction.b, repeat, lane, 2));
      trial.write(Trial::place(instruction.dst, repeat, lane, 2), static_cast<uint16_t>(sum));
    }
    trial.check(instruction);
  }
}

TEST_CASE("the lanes of a conversion follow its wider type") {
  for (uint32_t seed = 0; seed < 80; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    MemoryVector instruction{
        {Opcode::convert, ElementType::int16, ElementType::int32}, trial.operand(0), trial.operand(0x4000)};
    if (seed % 2 == 0) instruction.a.repeat_stride = 4;
    for (const auto& [repeat, lane] : trial.choose_lanes(instruction, 64)) {
      trial.write<int32_t>(Trial::place(instruction.dst, repeat, lane, 4),
                           trial.read<int16_t>(Trial::place(instruction.a, repeat, lane, 2)));
    }
    trial.check(instruction);
  }
}

TEST_CASE("a select takes its bits lane by lane through the repeats") {
  for (uint32_t seed = 0; seed < 80; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    MemoryVector instruction{{Opcode::select, ElementType::uint32},
                             trial.operand(0),
                             trial.operand(0x4000),
                             trial.operand(0x8000),
                             {0xc000}};
    for (const auto& [repeat, lane] : trial.choose_lanes(instruction, 64)) {
      const auto a = trial.read<uint32_t>(Trial::place(instruction.a, repeat, lane, 4)),
                 b = trial.read<uint32_t>(Trial::place(instruction.b, repeat, lane, 4));
      trial.write(Trial::place(instruction.dst, repeat, lane, 4),
                  (trial.ub[0xc000 + repeat * 8 + lane / 8] >> lane % 8 & 1) != 0 ? a : b);
    }
    trial.check(instruction);
  }
}

TEST_CASE("the A2 writes one sum for each block that has an active lane") {
  for (uint32_t seed = 0; seed < 80; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    trial.modes.generation = isa::Generation::a2;
    MemoryVector instruction{{Opcode::block_sum, ElementType::uint32}, {0, 1, 1 + seed % 2}, trial.operand(0x4000)};
    std::map<uint64_t, uint32_t> sums;
    for (const auto& [repeat, lane] : trial.choose_lanes(instruction, 64)) {
      sums[(repeat * instruction.dst.repeat_stride * 8 + lane / 8) * 4] +=
          trial.read<uint32_t>(Trial::place(instruction.a, repeat, lane, 4));
    }
    for (const auto& [offset, sum] : sums) trial.write(offset, sum);
    trial.check(instruction);
  }
}

TEST_CASE("each repeat's maximum comes with its first active lane, in whole repeats as in partial ones") {
  for (uint32_t seed = 0; seed < 80; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    // Few values, so that lanes tie.
    for (size_t i = 0; i < kUbBytes; ++i) trial.wanted[i] = trial.ub[i] &= i % 2 == 0 ? 0x3f : 0;
    const uint32_t pitch = 1 + seed % 2;
    MemoryVector instruction{{Opcode::reduce_max, ElementType::uint16}, {0, 1, pitch}, trial.operand(0x4000)};
    instruction.reduce_output = isa::ReduceOutput::value_index;
    std::map<uint32_t, std::array<uint16_t, 2>> winners;
    for (const auto& [repeat, lane] : trial.choose_lanes(instruction, 128)) {
      const std::array here{trial.read<uint16_t>(Trial::place(instruction.a, repeat, lane, 2)),
                            static_cast<uint16_t>(lane)};
      if (!winners.contains(repeat) || here[0] > winners[repeat][0]) winners[repeat] = here;
    }
    for (const auto& [repeat, winner] : winners) trial.write(repeat * pitch * 4, winner);
    trial.check(instruction);
  }
}

TEST_CASE("a compare writes one bit for each lane, through the repeats") {
  for (uint32_t seed = 0; seed < 80; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    MemoryVector instruction{
        {.opcode = Opcode::compare, .type = ElementType::uint32, .comparison = isa::Comparison::less},
        {0},
        trial.operand(0x4000),
        trial.operand(0x8000),
        {},
        isa::LaneSource::count};
    instruction.count = (1 + trial.random() % 200) * (seed % 2 == 0 ? 8 : 1);
    std::map<uint32_t, uint8_t> packed;
    for (uint32_t i = 0; i < instruction.count; ++i) {
      const auto lane_of = [&](const isa::VectorOperand& operand) {
        return trial.read<uint32_t>(Trial::place(operand, i / 64, i % 64, 4));
      };
      packed[i / 8] |= (lane_of(instruction.a) < lane_of(instruction.b) ? 1 : 0) << i % 8;
    }
    for (const auto& [offset, byte] : packed) trial.write(offset, byte);
    trial.check(instruction);
  }
}

TEST_CASE("compression packs the lanes whose bit is set, from a pattern or from UB") {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const bool by_pattern = seed % 2 == 0;
    MemoryVector instruction{{.opcode = Opcode::compress,
                              .type = ElementType::uint16,
                              .scalar_slot = by_pattern ? isa::ScalarSlot::b : isa::ScalarSlot::none,
                              .scalar = uint64_t{trial.random()} << 32 | trial.random()},
                             {0},
                             trial.operand(0x4000),
                             {},
                             {0xc000, 1, 1},
                             isa::LaneSource::count};
    instruction.repeats = 1 + trial.random() % 3;
    instruction.count = 1 + trial.random() % 128;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < instruction.repeats * instruction.count; ++i) {
      const uint32_t repeat = i / instruction.count, lane = i % instruction.count;
      const auto value = trial.read<uint16_t>(Trial::place(instruction.a, repeat, lane, 2));
      const uint64_t bits = by_pattern ? instruction.operation.scalar >> lane % 64
                                       : trial.ub[0xc000 + repeat * 32 + lane / 8] >> lane % 8;
      if ((bits & 1) != 0) trial.write(2 * kept++, value);
    }
    trial.check(instruction);
  }
}

template <typename T>
void check_transpose(uint32_t seed) {
  Trial trial(seed);
  isa::BlockTranspose instruction{.type = isa::element_type_of<T>(),
                                  .repeats = 2,
                                  .dst_stride = 1,
                                  .src_stride = 2,
                                  .dst_high_half = seed % 2 != 0,
                                  .src_high_half = seed / 2 % 2 != 0};
  for (uint32_t i = 0; i < 16; ++i)
    instruction.dst[i] = i * 7 % 16 * 64, instruction.src[i] = 0x4000 + trial.random() % 99 * 32;
  const uint32_t columns = sizeof(T) == 4 ? 8 : 16, blocks_per_column = 16 / columns;
  for (uint32_t i = 0; i < 2 * 16 * columns; ++i) {
    const uint32_t repeat = i / 16 / columns, row = i % 16, column = i / 16 % columns;
    const uint64_t from = instruction.src[row] + repeat * 64 + (sizeof(T) == 1 && instruction.src_high_half ? 16 : 0);
    const uint64_t to = instruction.dst[column * blocks_per_column + row / columns] + repeat * 32 +
                        (sizeof(T) == 1 && instruction.dst_high_half ? 16 : 0);
    trial.write(to + row % columns * sizeof(T), trial.read<T>(from + column * sizeof(T)));
  }
  VectorStorage storage{trial.ub.data(), kUbBytes};
  execute(instruction, storage);
  REQUIRE((trial.ub == trial.wanted));
}

TEST_CASE("a transpose makes each column of sixteen blocks a run of sixteen elements") {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    check_transpose<uint8_t>(seed);
    check_transpose<uint16_t>(seed);
    check_transpose<uint32_t>(seed);
  }
}

TEST_CASE("mask bits are gathered and spread at every stride") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const uint64_t words[] = {random(), random(), random(), random()};
    const MaskBits bits(words, sizeof words);
    const uint32_t stride = 1U << trial % 4, phase = random() % stride;
    const MaskBits gathered = bits.gathered(stride, phase), spread = bits.spread(stride);
    for (uint32_t i = 0; i < MaskBits::kBits; ++i) {
      if (gathered.test(i) != (i * stride < MaskBits::kBits && bits.test(i * stride + phase)) ||
          spread.test(i) != (i % stride == 0 && bits.test(i / stride)))
        FAIL("bit " << i << " at stride " << stride);
    }
  }
}

TEST_CASE("a short gather reads only the elements that its offsets name") {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    trial.table_role = OperandRole::b;
    std::vector<uint32_t> offsets(512);
    for (uint32_t& offset : offsets) offset = trial.random() % 300 * 4;
    std::memcpy(&trial.ub[0x8000], offsets.data(), 2048);
    trial.wanted = trial.ub;
    MemoryVector instruction{{Opcode::gather, ElementType::uint32}, trial.operand(0), {0x4000}, {0x8000}};
    for (const auto& [repeat, lane] : trial.choose_lanes(instruction, 64)) {
      trial.write(Trial::place(instruction.dst, repeat, lane, 4),
                  trial.read<uint32_t>(0x4000 + offsets[repeat * 64 + lane]));
    }
    trial.check(instruction);
  }
}

TEST_CASE("a padded load fills each burst to whole blocks and leaves the gaps alone") {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    std::vector<uint16_t> gm(4096);
    for (uint16_t& value : gm) value = static_cast<uint16_t>(trial.random());
    // One burst of whole blocks is the usual copy, and has a way of its own.
    const bool whole = seed % 4 == 0;
    const uint32_t elements = whole ? 32 : 1 + trial.random() % 40, left = whole ? 0 : trial.random() % 4,
                   right = whole ? 0 : trial.random() % 4, bursts = 1 + trial.random() % 4;
    const uint32_t filled = (elements + left + right + 15) / 16 * 16, dst_pitch = filled * 2 + trial.random() % 2 * 32;
    const int32_t src_pitch = static_cast<int32_t>(trial.random() % 200) - 100;
    const isa::Copy copy{.type = ElementType::uint16,
                         .src = reinterpret_cast<uintptr_t>(&gm[2000]),
                         .burst_bytes = elements * 2,
                         .bursts = {bursts, dst_pitch, int64_t{src_pitch} * 2},
                         .padding = {isa::PadFill::value, static_cast<uint8_t>(left * 2),
                                     static_cast<uint8_t>(right * 2), false, 0xabcd}};
    Bytes from_gm;
    for (uint32_t i = 0; i < bursts * filled; ++i) {
      const uint32_t burst = i / filled, lane = i % filled;
      const uint16_t* source = lane >= left && lane < left + elements
                                   ? &gm[2000 + static_cast<int32_t>(burst) * src_pitch + lane - left]
                                   : nullptr;
      trial.write<uint16_t>(burst * dst_pitch + lane * 2, source != nullptr ? *source : 0xabcd);
      if (source != nullptr)
        from_gm.insert({reinterpret_cast<uintptr_t>(source), reinterpret_cast<uintptr_t>(source) + 1});
    }
    Footprint footprint;
    describe(copy, trial.modes, footprint);
    execute(copy, trial.modes, trial.ub.data());
    REQUIRE((trial.ub == trial.wanted));
    REQUIRE((bytes_of(footprint, AccessKind::write) == trial.writes));
    REQUIRE((bytes_of(footprint, AccessKind::read, isa::MemorySpace::gm) == from_gm));
  }
}

}  // namespace
}  // namespace aivsim::semantics
