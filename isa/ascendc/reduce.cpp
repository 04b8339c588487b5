#include "isa/ascendc/reduce.h"

#include <algorithm>

#include "isa/ascendc/register_loops.h"

namespace aivsim::ascendc {

using AscendC::ReduceOrder;
using AscendC::ReduceType;
using isa::Opcode;
using isa::Pipe;
using isa::ReduceOutput;

namespace {

constexpr uint64_t kEvenLanes = 0x5555'5555'5555'5555;

// One result for each repeat of the level, of which there may be more than an instruction's field holds.
// Returns their number.
int64_t reduce_each_repeat(Opcode opcode, const Local& dst, const Local& src, Level level, ReduceOrder order,
                           const Origin& origin) {
  if (level.is_counted()) {
    reduce_repeats(opcode, dst, src, level, origin, order);
    return divide_up(level.count, lanes_per_repeat(src.type));
  }
  const int64_t total = level.repeats, slots = order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2;
  for (int64_t done = 0; done < total; done += kMostRepeats) {
    level.repeats = std::min(total - done, kMostRepeats);
    reduce_repeats(opcode, dst[done * slots], src.skip_bytes(done * level.a.repeat * isa::kBlockBytes), level, origin,
                   order);
  }
  return total;
}

int64_t repeats_of(const Level& level, isa::ElementType type) {
  return level.is_counted() ? divide_up(level.count, lanes_per_repeat(type)) : level.repeats;
}

// The results of the repeats are reduced again, in place, until one is left.
void reduce_as_tree(Opcode opcode, const Local& dst, Local src, const Local& partial, Level level,
                    const Origin& origin) {
  while (repeats_of(level, src.type) > 1) {
    level = Level::counted(reduce_each_repeat(opcode, partial, src, level, ReduceOrder::ORDER_ONLY_VALUE, origin));
    src = partial;
    vector_barrier(origin);
  }
  reduce_repeats(opcode, dst, src, level, origin);
}

// The scalar unit has written dst: whatever reads it next must wait.
void publish_scalar_stores(const Origin& origin) {
  hand_over(Pipe::s, Pipe::v, origin);
  hand_over(Pipe::s, Pipe::mte3, origin);
}

void sum_in_accumulator(const Local& dst, const Local& src, const Level& level, const Origin& origin) {
  isa::MemoryVector instruction = prepare({Opcode::reduce_sum, src.type}, dst, src, nullptr, level, origin);
  instruction.reduce_output = ReduceOutput::accumulator;
  issue(instruction, origin);
  hand_over(Pipe::v, Pipe::s, origin);
  store_scalar(element_access(dst, origin), read_state(isa::StateRegister::accumulator, origin), origin);
  publish_scalar_stores(origin);
}

struct Extreme {
  uint64_t value = 0;
  int64_t position = 0;  // among the (value, index) pairs that it was chosen from
};

// Reduces the values of `count` pairs to further pairs behind them, and so on; then the scalar unit follows the
// indices back.
Extreme find_extreme(Opcode opcode, const Local& pairs, int64_t count, const Origin& origin) {
  if (count == 1) {
    hand_over(Pipe::v, Pipe::s, origin);
    return {load_scalar(element_access(pairs, origin), origin), 0};
  }
  vector_barrier(origin);
  const int64_t per_repeat = lanes_per_repeat(pairs.type) / 2, full = count / per_repeat, rest = count % per_repeat;
  const Local next = pairs.skip_bytes(round_up_to_block(2 * count * bytes(pairs.type)));
  const auto reduce_values = [&](int64_t first_repeat, int64_t repeats, int64_t values) {
    const MaskBits leading = mask_bits(2 * values, 2 * per_repeat, origin);
    write_mask({leading.low & kEvenLanes, leading.high & kEvenLanes}, origin);
    reduce_each_repeat(opcode, next[2 * first_repeat], pairs[2 * per_repeat * first_repeat],
                       reduction_level(0, false, repeats, 1, 1, isa::kBlocksPerRepeat), ReduceOrder::ORDER_VALUE_INDEX,
                       origin);
  };
  if (full > 0) reduce_values(0, full, per_repeat);
  if (rest > 0) reduce_values(full, 1, rest);

  const Extreme best = find_extreme(opcode, next, divide_up(count, per_repeat), origin);
  const auto lane = static_cast<int64_t>(load_scalar(element_access(next[2 * best.position + 1], origin), origin));
  return {best.value, best.position * per_repeat + lane / 2};
}

void reduce_with_index(Opcode opcode, const Local& dst, const Local& src, const Local& pairs, const Level& level,
                       const Origin& origin) {
  const int64_t count = reduce_each_repeat(opcode, pairs, src, level, ReduceOrder::ORDER_VALUE_INDEX, origin);
  const Extreme best = find_extreme(opcode, pairs, count, origin);
  const uint64_t lane = load_scalar(element_access(pairs[2 * best.position + 1], origin), origin);
  const int64_t repeat_pitch = level.a.repeat * isa::kBlockBytes / bytes(src.type);
  store_scalar(element_access(dst, origin), best.value, origin);
  store_scalar(
      element_access(dst[1], origin),
      isa::narrow_field(best.position * repeat_pitch + lane, std::min(bits(dst.type), 32U), "the index", origin),
      origin);
  write_mask({AscendC::FULL_MASK, AscendC::FULL_MASK}, origin);
  publish_scalar_stores(origin);
}

}  // namespace

void reduce_repeats(Opcode opcode, const Local& dst, const Local& src, const Level& level, const Origin& origin,
                    ReduceOrder order) {
  static constexpr ReduceOutput kOutputs[] = {ReduceOutput::value_index, ReduceOutput::index_value, ReduceOutput::value,
                                              ReduceOutput::index};
  isa::MemoryVector instruction = prepare({opcode, src.type, dst.type}, dst, src, nullptr, level, origin);
  if (level.is_counted() || level.kind == Level::Kind::whole_repeats) {
    instruction.dst.repeat_stride = 1;
    instruction.a.repeat_stride = isa::kBlocksPerRepeat;
  }
  if (opcode == Opcode::reduce_max || opcode == Opcode::reduce_min) {
    instruction.reduce_output = kOutputs[static_cast<int>(order)];
  }
  issue(instruction, origin);
}

void reduce_all(ReduceType type, const Local& dst, const Local& src, const Local& temporary, const Level& level,
                bool with_index, const Origin& origin) {
  const Opcode opcode = reg::to_reduction(type, Opcode::reduce_sum);
  const bool counted_sum = type == ReduceType::SUM && level.is_counted();
  const int64_t repeats = isa::narrow_field(repeats_of(level, src.type), 31, "the number of repeats", origin);
  if (counted_sum && on_a2() && (repeats > 0 || level.kind == Level::Kind::preset_count)) {
    return sum_in_accumulator(dst, src, level, origin);
  }
  if (repeats == 0) return;

  // On the 950 only a long sum goes through `temporary`, so any other call may be given one that is too small.
  const bool needs_temporary = type == ReduceType::SUM && bits(src.type) < 64 && (!counted_sum || repeats > 4);
  if (!on_a2() && !needs_temporary && !with_index && level.is_counted() && repeats > 1) {
    reduce_lanes_last(type, dst, src, level.count, origin);
  } else {
    const bool uses_scratch = !on_a2() && !needs_temporary && (with_index || repeats > 1);
    const Local partial = uses_scratch ? library_scratch(src.type, origin) : temporary;
    if (with_index) return reduce_with_index(opcode, dst, src, partial, level, origin);
    reduce_as_tree(opcode, dst, src, partial, level, origin);
  }
  if (counted_sum) core_state().last_sum = peek_scalar(element_access(dst, origin));
}

uint64_t last_sum(const Origin& origin) {
  if (on_a2()) return read_state(isa::StateRegister::accumulator, origin);
  hand_over(Pipe::v, Pipe::s, origin);
  return core_state().last_sum;
}

}  // namespace aivsim::ascendc
