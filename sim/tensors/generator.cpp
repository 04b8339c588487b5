#include "sim/tensors/generator.h"

#include <algorithm>
#include <cstring>

namespace aivsim::tensors {
namespace {

using isa::ElementType;

// SplitMix64
uint64_t mix(uint64_t state) {
  state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
  state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
  return state ^ (state >> 31);
}

// Sets each number of the tensor to number(index, 64 random bits).
template <typename Number>
void generate(ElementType type, uint64_t seed, std::span<std::byte> tensor, Number number) {
  const auto fill = [&, start = mix(seed)]<typename Word>(Word word) {
    for (size_t index = 0; index < tensor.size() / sizeof word; ++index) {
      word = static_cast<Word>(number(index, mix(start + (index + 1) * 0x9E3779B97F4A7C15)));
      std::memcpy(tensor.data() + index * sizeof word, &word, sizeof word);
    }
  };
  switch (isa::bytes(type)) {
    case 1: return fill(uint8_t{});
    case 2: return fill(uint16_t{});
    case 4: return fill(uint32_t{});
    default: return fill(uint64_t{});
  }
}

}  // namespace

std::vector<uint64_t> edge_cases(ElementType type) {
  if (type == ElementType::boolean) return {0, 1};
  const uint64_t all = UINT64_MAX >> (64 - isa::bits(type));
  const uint64_t sign = all / 2 + 1;
  std::vector<uint64_t> cases;
  if (isa::is_integer(type)) {
    cases = {0, 1, all, sign, sign - 1, sign + 1, 2, all - 1};
    // Where a narrower integer wraps, and where float16, float32 and float64 stop being exact.
    for (const uint32_t power : {8U, 11U, 16U, 24U, 32U, 53U}) {
      const uint64_t value = uint64_t{1} << power;
      if (power + 1 < isa::bits(type)) cases.insert(cases.end(), {value, value + 1, -value & all});
    }
    return cases;
  }
  const isa::FloatFormat format = float_format(type);
  const uint64_t least_normal = uint64_t{1} << format.fraction_bits;
  const uint64_t infinity = format.infinity();
  for (const uint64_t magnitude : {uint64_t{0}, from_double(type, 1), infinity, infinity | format.quiet_bit(),
                                   infinity + 1, infinity - 1, uint64_t{1}, least_normal - 1, least_normal}) {
    cases.insert(cases.end(), {magnitude, magnitude | sign});
  }
  return cases;
}

void generate_with_edge_cases(ElementType type, uint64_t seed, std::span<std::byte> tensor) {
  type = component_type(type);
  const std::vector<uint64_t> cases = edge_cases(type);
  uint64_t random_bits = type == ElementType::boolean ? 1 : UINT64_MAX;
  uint64_t least_exponent = 0;
  if (isa::is_floating(type)) {
    const isa::FloatFormat format = float_format(type);
    random_bits = format.sign_bit() | ((uint64_t{16} << format.fraction_bits) - 1);
    least_exponent = from_double(type, 0x1p-8);
  }
  generate(type, seed, tensor, [&, count = cases.size(), table = cases.data()](size_t index, uint64_t random) {
    if (index < count) return table[index];
    const uint64_t choice = random * 0xD1342543DE82EF95;
    const uint64_t edge_case = table[((choice >> 32 & 0xFFFF) * count) >> 16];
    // A mask, because a branch here would be mispredicted.
    const uint64_t is_edge_case = -static_cast<uint64_t>(choice >> 61 == 0);
    return (edge_case & is_edge_case) | (((random & random_bits) + least_exponent) & ~is_edge_case);
  });
}

void generate_uniform(ElementType type, uint64_t seed, uint64_t least, uint64_t most, std::span<std::byte> tensor) {
  type = component_type(type);
  if (isa::is_integer(type)) {
    const uint64_t count = ((most - least) & (UINT64_MAX >> (64 - isa::bits(type)))) + 1;
    generate(type, seed, tensor, [=](size_t, uint64_t random) { return count == 0 ? random : least + random % count; });
    return;
  }
  const double low = to_double(type, least), high = to_double(type, most);
  generate(type, seed, tensor, [=](size_t, uint64_t random) {
    const double share = static_cast<double>(random >> 11) * 0x1p-53;
    return from_double(type, std::clamp(low * (1 - share) + high * share, low, high));
  });
}

}  // namespace aivsim::tensors
