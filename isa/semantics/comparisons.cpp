// Lanes to bits, and bits to lanes.
#include <utility>

#include "isa/semantics/elements.h"
#include "isa/semantics/lane_flags.h"
#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::Comparison;
using isa::ElementType;
using isa::ScalarSlot;

// The six comparisons are these, with the sources swapped for the two "greater" ones.
enum class Test : uint8_t { less, less_equal, equal, unequal, ordered_unequal };

template <typename T, Test kTest>
uint8_t holds(T a, T b) {
  bool result = a != b;
  if constexpr (kTest == Test::less) result = a < b;
  if constexpr (kTest == Test::less_equal) result = a <= b;
  if constexpr (kTest == Test::equal) result = a == b;
  if constexpr (kTest == Test::ordered_unequal) result = __builtin_islessgreater(a, b);
  return result ? 0xff : 0;
}

template <typename T>
const Loop& test_loop(Test test) {
  if constexpr (std::is_floating_point_v<T>) {
    if (test == Test::ordered_unequal) return kEachLane<holds<T, Test::ordered_unequal>>;
  }
  switch (test) {
    case Test::less: return kEachLane<holds<T, Test::less>>;
    case Test::less_equal: return kEachLane<holds<T, Test::less_equal>>;
    case Test::equal: return kEachLane<holds<T, Test::equal>>;
    default: return kEachLane<holds<T, Test::unequal>>;
  }
}

const Loop& test_loop(ElementType type, Test test) {
  switch (type) {
    case ElementType::boolean:
    case ElementType::uint8: return test_loop<uint8_t>(test);
    case ElementType::int8: return test_loop<int8_t>(test);
    case ElementType::int16: return test_loop<int16_t>(test);
    case ElementType::uint16: return test_loop<uint16_t>(test);
    case ElementType::int32: return test_loop<int32_t>(test);
    case ElementType::uint32: return test_loop<uint32_t>(test);
    case ElementType::int64: return test_loop<int64_t>(test);
    case ElementType::uint64: return test_loop<uint64_t>(test);
    default: return test_loop<float>(test);
  }
}

// The A2 gives 0 for every comparison with a NaN, and can only test int32 for equality.
Test test_for(const isa::Operation& operation, isa::Generation generation) {
  const bool on_a2 = generation == isa::Generation::a2;
  if (on_a2 && operation.type == ElementType::int32) return Test::equal;
  switch (operation.comparison) {
    case Comparison::less:
    case Comparison::greater: return Test::less;
    case Comparison::less_equal:
    case Comparison::greater_equal: return Test::less_equal;
    case Comparison::equal: return Test::equal;
    case Comparison::not_equal: break;
  }
  return on_a2 ? Test::ordered_unequal : Test::unequal;
}

template <typename T>
T choose(T a, T b, uint8_t flag) {
  return flag != 0 ? a : b;
}

const Loop& choice_loop(uint32_t lane_bytes) {
  switch (lane_bytes) {
    case 1: return kEachLane<choose<uint8_t>>;
    case 2: return kEachLane<choose<uint16_t>>;
    case 4: return kEachLane<choose<uint32_t>>;
    default: return kEachLane<choose<uint64_t>>;
  }
}

}  // namespace

void compare(const isa::Operation& operation, const Modes& modes, uint8_t* bits, const void* a, const void* b,
             size_t lanes) {
  const Loop& loop = test_loop(operation.type, test_for(operation, modes.generation));
  const bool swapped = operation.comparison == Comparison::greater || operation.comparison == Comparison::greater_equal;
  const Treatment treatment{.widen = is_short_float(operation.type)};
  StagedSource first(operation, ScalarSlot::a, a, lanes, treatment);
  StagedSource second(operation, ScalarSlot::b, b, lanes, treatment);
  alignas(64) uint8_t flags[kChunkLanes];
  for_each_chunk(lanes, [&](size_t lane, size_t count) {
    const void *left = first.at(lane, count), *right = second.at(lane, count);
    if (swapped) std::swap(left, right);
    loop(flags, left, right, nullptr, count);
    kEachLane<flags_to_bits>(bits + lane / 8, flags, count / 8);
  });
}

void select(const isa::Operation& operation, void* dst, const uint8_t* bits, const void* a, const void* b,
            size_t lanes) {
  const uint32_t size = bytes(operation.type);
  StagedSource first(operation, ScalarSlot::a, a, lanes, {});
  StagedSource second(operation, ScalarSlot::b, b, lanes, {});
  alignas(64) uint8_t flags[kChunkLanes];
  for_each_chunk(lanes, [&](size_t lane, size_t count) {
    kEachLane<bits_to_flags>(flags, bits + lane / 8, (count + 7) / 8);
    choice_loop(size)(advance(dst, lane * size), first.at(lane, count), second.at(lane, count), flags, count);
  });
}

}  // namespace aivsim::semantics
