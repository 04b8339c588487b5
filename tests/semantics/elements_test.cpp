#include "isa/semantics/elements.h"

#include <functional>
#include <random>

#include "tests/semantics/oracle.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

using isa::Comparison;
using isa::Opcode;
using isa::Operation;
using isa::Overflow;
using semantics::Modes;

constexpr Modes kA2{isa::Generation::a2}, k950{isa::Generation::a950};

// Every value of an 8- or 16-bit type. Of a wider one: seeded values of every size, ties, and the limits.
Lanes inputs(ElementType type) {
  if (bits(type) <= 16) {
    Lanes all(type, size_t{1} << bits(type));
    for (size_t i = 0; i < all.size(); ++i) all.set(i, i);
    return all;
  }
  std::mt19937_64 random(1);
  Lanes some(type, 16384);
  for (size_t i = 0; i < some.size(); ++i) {
    const uint64_t tie = uint64_t{1} << random() % 24;
    uint64_t encoded =
        is_floating(type) ? random() : static_cast<uint64_t>(static_cast<int64_t>(random()) >> random() % 64);
    if (is_floating(type) && i % 4 != 0) encoded = (encoded & 0x807fffff) | (100 + random() % 95) << 23;
    some.set(i, i % 2 == 0 ? encoded : (encoded & ~(tie - 1)) | tie);
  }
  size_t next = 0;
  for (const uint64_t sign : {uint64_t{0}, sign_bit(type)}) {
    for (const uint64_t edge : {uint64_t{0}, uint64_t{1}, sign_bit(type) - 1, infinity_of(type), infinity_of(type) - 1,
                                uint64_t{0x4f000000}, uint64_t{0x5f000000}}) {
      some.set(next++, sign | edge);
    }
  }
  return some;
}

// A seeded partner for each value; near it half of the time, so that sums cancel.
Lanes partners(const Lanes& first, uint32_t seed) {
  std::mt19937_64 random(seed);
  Lanes second(first.type, first.size());
  for (size_t i = 0; i < first.size(); ++i)
    second.set(i, random() % 2 == 0 ? random() : (first[i] + random() % 5 - 2) ^ (random() % 2 * sign_bit(first.type)));
  return second;
}

void check_apply(const Operation& operation, const Modes& modes, const Lanes& a, const Lanes& b, const Lanes& old,
                 const Lanes& wanted) {
  REQUIRE(semantics::has_rule(operation));
  on_every_width([&] {
    Lanes got = old;
    semantics::apply(operation, modes, got.raw.data(), a.raw.data(), b.raw.data(), a.size());
    const size_t lane = first_difference(got, wanted);
    CHECK(lane == got.size());
    if (lane == got.size()) return;
    FAIL_CHECK(name(operation.opcode) << " " << name(a.type) << " to " << name(got.type) << ", rounding "
                                      << int(operation.rounding) << ", width " << int(semantics::host_vectors)
                                      << std::hex << ": " << a[lane] << ", " << b[lane] << " gave " << got[lane]
                                      << ", not " << wanted[lane]);
  });
}

TEST_CASE("conversions round as their mode says, for every 8- and 16-bit value") {
  using enum ElementType;
  const auto from = GENERATE(int8, uint8, int16, uint16, float16, bfloat16, int32, int64, float32);
  const Lanes source = inputs(from);
  std::vector<Exact> values(source.size());
  for (size_t i = 0; i < source.size(); ++i) values[i] = value_of(from, source[i]);
  for (const ElementType to : {int8, uint8, int16, int32, int64, float16, bfloat16, float32}) {
    if (from == int32 && to == float16) continue;  // scaled, and tested below
    for (const Rounding rounding : kRoundings) {
      const bool exact = is_integer(to) ? is_integer(from) : to == float32 && bits(from) <= 16;
      if (exact && rounding != Rounding::nearest_even) continue;
      Lanes clamped(to, source.size()), wrapped(to, source.size());
      for (size_t i = 0; i < source.size(); ++i) {
        const Exact value = is_integer(to) || from == to ? integral(values[i], rounding) : values[i];
        clamped.set(i, is_integer(to) ? clamp_to_integer(to, value) : round_to_float(to, value, rounding));
        if (is_integer(to)) wrapped.set(i, std::isfinite(value) ? wrap_to_integer(to, value) : clamped[i]);
      }
      Operation operation{.opcode = Opcode::convert, .type = from, .result = to, .rounding = rounding};
      check_apply(operation, k950, source, source, Lanes(to, source.size()), clamped);
      operation.overflow = Overflow::wrap;
      if (is_integer(to)) check_apply(operation, k950, source, source, Lanes(to, source.size()), wrapped);
    }
  }
}

struct Arithmetic {
  Opcode opcode;
  Exact (*rule)(Exact a, Exact b, Exact old);
};

TEST_CASE("16-bit floating arithmetic is correctly rounded, for every first operand") {
  const ElementType type = GENERATE(ElementType::float16, ElementType::bfloat16);
  const Lanes a = inputs(type), b = partners(a, 2), old = partners(a, 3);
  // A float16 product and sum are exact in a long double; those of bfloat16 need not be.
  for (const auto& [opcode, rule] :
       std::vector<Arithmetic>{{Opcode::add, [](Exact x, Exact y, Exact) { return x + y; }},
                               {Opcode::sub, [](Exact x, Exact y, Exact) { return x - y; }},
                               {Opcode::mul, [](Exact x, Exact y, Exact) { return x * y; }},
                               {Opcode::div, [](Exact x, Exact y, Exact) { return x / y; }},
                               {Opcode::neg, [](Exact x, Exact, Exact) { return -x; }},
                               {Opcode::abs, [](Exact x, Exact, Exact) { return std::fabs(x); }},
                               {Opcode::sqrt, [](Exact x, Exact, Exact) { return std::sqrt(x); }},
                               {Opcode::relu, [](Exact x, Exact, Exact) { return x > 0 || std::isnan(x) ? x : 0; }},
                               {Opcode::max,
                                [](Exact x, Exact y, Exact) {
                                  return std::isunordered(x, y) ? NAN : x == y && std::signbit(x) ? y : std::max(x, y);
                                }},
                               {Opcode::min,
                                [](Exact x, Exact y, Exact) {
                                  return std::isunordered(x, y) ? NAN : x == y && std::signbit(y) ? y : std::min(x, y);
                                }},
                               {Opcode::mul_add, [](Exact x, Exact y, Exact z) { return x * y + z; }},
                               {Opcode::mul_dst_add, [](Exact x, Exact y, Exact z) { return z * x + y; }}}) {
    if (type == ElementType::bfloat16 && info(opcode).shape == isa::Shape::accumulating) continue;
    Lanes wanted(type, a.size());
    for (size_t i = 0; i < a.size(); ++i) {
      wanted.set(i, round_to_float(type, rule(value_of(type, a[i]), value_of(type, b[i]), value_of(type, old[i])),
                                   Rounding::nearest_even));
    }
    check_apply({opcode, type}, kA2, a, b, old, wanted);
  }
}

TEST_CASE("8- and 16-bit integer arithmetic wraps, for every first operand") {
  const ElementType type = GENERATE(ElementType::int8, ElementType::uint8, ElementType::int16, ElementType::uint16);
  const Lanes a = inputs(type), b = partners(a, 4), old = partners(a, 5);
  Lanes counts(type, a.size());
  for (size_t i = 0; i < a.size(); ++i) counts.set(i, i * 7 % 19);
  for (const auto& [opcode, rule] : std::vector<Arithmetic>{
           {Opcode::add, [](Exact x, Exact y, Exact) { return x + y; }},
           {Opcode::sub, [](Exact x, Exact y, Exact) { return x - y; }},
           {Opcode::mul, [](Exact x, Exact y, Exact) { return x * y; }},
           {Opcode::div, [](Exact x, Exact y, Exact) { return y == 0 ? -1 : std::trunc(x / y); }},
           {Opcode::neg, [](Exact x, Exact, Exact) { return -x; }},
           {Opcode::bit_not, [](Exact x, Exact, Exact) { return -x - 1; }},
           {Opcode::max, [](Exact x, Exact y, Exact) { return std::max(x, y); }},
           {Opcode::min, [](Exact x, Exact y, Exact) { return std::min(x, y); }},
           {Opcode::mul_add, [](Exact x, Exact y, Exact z) { return x * y + z; }},
           {Opcode::shift_left, [](Exact x, Exact y, Exact) { return std::ldexp(x, static_cast<int>(y)); }},
           {Opcode::shift_right,
            [](Exact x, Exact y, Exact) { return std::floor(std::ldexp(x, -static_cast<int>(y))); }}}) {
    const Lanes& second = opcode == Opcode::shift_left || opcode == Opcode::shift_right ? counts : b;
    Lanes wanted(type, a.size());
    for (size_t i = 0; i < a.size(); ++i)
      wanted.set(i,
                 wrap_to_integer(type, rule(value_of(type, a[i]), value_of(type, second[i]), value_of(type, old[i]))));
    check_apply({opcode, type}, k950, a, second, old, wanted);
  }
}

TEST_CASE("comparisons are right for every first operand; on the A2 none holds for a NaN") {
  using enum ElementType;
  const auto type = GENERATE(int8, uint8, int16, uint16, float16, bfloat16, float32, int64);
  const Lanes a = inputs(type), b = partners(a, 6);
  std::vector<std::partial_ordering> orders;
  orders.reserve(a.size());
  for (size_t i = 0; i < a.size(); ++i) orders.push_back(value_of(type, a[i]) <=> value_of(type, b[i]));
  const std::pair<Comparison, bool (*)(std::partial_ordering)> tests[] = {
      {Comparison::less, [](std::partial_ordering o) { return o < 0; }},
      {Comparison::greater, [](std::partial_ordering o) { return o > 0; }},
      {Comparison::less_equal, [](std::partial_ordering o) { return o <= 0; }},
      {Comparison::greater_equal, [](std::partial_ordering o) { return o >= 0; }},
      {Comparison::equal, [](std::partial_ordering o) { return o == 0; }},
      {Comparison::not_equal, [](std::partial_ordering o) { return o != 0; }}};
  for (const auto& [comparison, holds] : tests) {
    for (const Modes& modes : {kA2, k950}) {
      std::vector<uint8_t> wanted(a.size() / 8), got(wanted.size());
      for (size_t i = 0; i < a.size(); ++i) {
        const bool silenced = modes.generation == isa::Generation::a2 && orders[i] == std::partial_ordering::unordered;
        if (holds(orders[i]) && !silenced) wanted[i / 8] |= 1U << i % 8;
      }
      const Operation operation{.opcode = Opcode::compare, .type = type, .comparison = comparison};
      on_every_width([&] {
        semantics::compare(operation, modes, got.data(), a.raw.data(), b.raw.data(), a.size());
        CHECK((got == wanted));
      });
    }
  }
}

TEST_CASE("exp and log are within one unit in the last place, and the same at every host width") {
  const auto type = GENERATE(ElementType::float16, ElementType::float32);
  const Opcode opcode = GENERATE(Opcode::exp, Opcode::log);
  const Lanes a = inputs(type);
  Lanes got(type, a.size());
  semantics::apply({opcode, type}, kA2, got.raw.data(), a.raw.data(), nullptr, a.size());
  Lanes wanted = got;
  for (size_t i = 0; i < a.size(); ++i) {
    const Exact x = value_of(type, a[i]), exact = opcode == Opcode::exp ? std::exp(x) : std::log(x);
    if (got[i] != round_to_float(type, exact, Rounding::down)) wanted.set(i, round_to_float(type, exact, Rounding::up));
    if (exact > 0 && exact < 1e-50L) wanted.set(i, 0);
  }
  check_apply({opcode, type}, kA2, a, a, got, wanted);
}

template <typename Result, typename Source>
Result apply_one(const Operation& operation, const Modes& modes, Source a, Source b = {}) {
  Result result{};
  semantics::apply(operation, modes, &result, &a, &b, 1);
  return result;
}

TEST_CASE("the 950 flushes subnormals in its slow units only, and the A2 nowhere") {
  constexpr float kTiny = 0x1p-140F;
  Operation divide{Opcode::div, ElementType::float32};
  CHECK(apply_one<float>(divide, kA2, kTiny, 1.F) == kTiny);
  CHECK(apply_one<float>(divide, k950, kTiny, 1.F) == 0);
  CHECK(apply_one<float>(divide, k950, 0x1p-100F, 0x1p40F) == 0);
  CHECK(apply_one<float>({Opcode::mul, ElementType::float32}, k950, kTiny, 1.F) == kTiny);
  divide.keep_subnormals = true;
  CHECK(apply_one<float>(divide, k950, kTiny, 1.F) == kTiny);
}

TEST_CASE("the A2's float16 axpy rounds twice, and the 950's once") {
  // 3 * 683 = 2049, which float16 holds only as 2048.
  const Operation axpy{.opcode = Opcode::mul_add,
                       .type = ElementType::float16,
                       .scalar_slot = isa::ScalarSlot::b,
                       .scalar = isa::to_bits(isa::Float16(3))};
  const isa::Float16 source = 683;
  for (const auto& [modes, wanted] : {std::pair{kA2, 0.F}, std::pair{k950, 1.F}}) {
    isa::Float16 sum = -2048;
    semantics::apply(axpy, modes, &sum, &source, nullptr, 1);
    CHECK(sum == wanted);
  }
}

TEST_CASE("the control register decides saturation, and the dequantising scale multiplies") {
  Modes modes = kA2;
  const Operation to_half{Opcode::convert, ElementType::float32, ElementType::float16};
  CHECK(std::isinf(static_cast<float>(apply_one<isa::Float16>(to_half, modes, 1e6F))));
  modes.control &= ~isa::kControlKeepInfinity;
  CHECK(apply_one<isa::Float16>(to_half, modes, -1e6F) == -65504.F);
  CHECK(apply_one<isa::Float16>(to_half, modes, NAN) == 0.F);
  modes.dequant_scale = 0.25F;
  CHECK(apply_one<isa::Float16>({Opcode::convert, ElementType::int32, ElementType::float16}, modes, 100000) == 24992.F);
}

TEST_CASE("a sum goes up a tree of neighbours, rounded at each step") {
  // From left to right each 1 would be lost, and exactly the sum is 2051, which rounds to 2052.
  const isa::Float16 absorbed[4] = {2048, 1, 1, 1};
  CHECK(isa::from_bits<isa::Float16>(
            semantics::reduce({Opcode::reduce_sum, ElementType::float16}, kA2, absorbed, nullptr, 4).value) == 2050.F);
}

TEST_CASE("a maximum comes with the first active lane that holds it") {
  const float lanes[8] = {9, -1, 7, 3, 7, 0, -5, 2};
  const uint8_t all_but_first = 0xfe;
  const semantics::Reduction most =
      semantics::reduce({Opcode::reduce_max, ElementType::float32}, kA2, lanes, &all_but_first, 8);
  CHECK(isa::from_bits<float>(most.value) == 7);
  CHECK(most.index == 2);
}

template <typename Short>
void check_scalar_conversions(ElementType type) {
  const Lanes floats = inputs(ElementType::float32), shorts = inputs(type);
  Lanes got(type, floats.size()), wanted = got;
  for (size_t i = 0; i < floats.size(); ++i) {
    got.set(i, Short(isa::from_bits<float>(floats[i])).encoded);
    wanted.set(i, round_to_float(type, value_of(ElementType::float32, floats[i]), Rounding::nearest_even));
  }
  CHECK(first_difference(got, wanted) == got.size());

  Lanes widened(ElementType::float32, shorts.size()), exact = widened;
  for (size_t i = 0; i < shorts.size(); ++i) {
    widened.set(i, isa::to_bits(static_cast<float>(Short::from_encoding(shorts[i]))));
    exact.set(i, round_to_float(ElementType::float32, value_of(type, shorts[i]), Rounding::nearest_even));
  }
  CHECK(first_difference(widened, exact) == widened.size());
}

TEST_CASE("the scalar 16-bit types convert as the vector unit does") {
  check_scalar_conversions<isa::Float16>(ElementType::float16);
  check_scalar_conversions<isa::BFloat16>(ElementType::bfloat16);
}

}  // namespace
}  // namespace aivsim::test
