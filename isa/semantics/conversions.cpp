// A conversion goes through one of two middle types that hold its source exactly: int64 between integers, float
// otherwise. What float cannot hold is rounded straight to its target, one lane at a time.
#include "isa/semantics/conversions.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "isa/semantics/staging.h"

namespace aivsim::semantics {
namespace {

using isa::ElementType;
using isa::Rounding;

// Calls visit with a value of the integer type. An int4 is handled as an int8, unpacked before or packed after.
template <typename Visit>
void with_integer(ElementType type, Visit visit) {
  switch (type) {
    case ElementType::int4:
    case ElementType::int8: return visit(int8_t{});
    case ElementType::int16: return visit(int16_t{});
    case ElementType::uint16: return visit(uint16_t{});
    case ElementType::int32: return visit(int32_t{});
    case ElementType::uint32: return visit(uint32_t{});
    case ElementType::int64: return visit(int64_t{});
    default: return visit(uint8_t{});
  }
}

template <typename To, typename From>
To cast(From value) {
  return static_cast<To>(value);
}

template <typename To>
To clamp_integer(int64_t value) {
  return static_cast<To>(std::clamp<int64_t>(value, std::numeric_limits<To>::min(), std::numeric_limits<To>::max()));
}

template <typename To, typename Float>
To clamp_float(Float integral) {
  using Limits = std::numeric_limits<To>;
  constexpr auto kLowest = static_cast<Float>(Limits::min());
  constexpr auto kBeyond = 2 * static_cast<Float>(To{1} << (Limits::digits - 1));
  const Float low_clamped = integral < kLowest ? kLowest : integral;
  const auto inside = static_cast<To>(low_clamped < kBeyond ? low_clamped : 0);  // NaN gives 0
  return integral >= kBeyond ? Limits::max() : inside;
}

// Keeps the low bits. Infinities have none, and go to the limits.
template <typename To, typename Float>
To wrap_float(Float integral) {
  using Word = std::conditional_t<sizeof(To) == 8, int64_t, int32_t>;
  constexpr auto kModulus = static_cast<Float>(sizeof(To) == 8 ? 0x1p64 : 0x1p32);
  constexpr Float kInfinity = std::numeric_limits<Float>::infinity();
  const Float residue = integral - std::rint(integral * (1 / kModulus)) * kModulus;
  const Float signed_residue = residue < kModulus / 2 ? residue : -kModulus / 2;
  auto word = static_cast<Word>(std::isnan(residue) ? 0 : signed_residue);
  word = integral == kInfinity ? static_cast<Word>(std::numeric_limits<To>::max()) : word;
  return static_cast<To>(integral == -kInfinity ? static_cast<Word>(std::numeric_limits<To>::min()) : word);
}

template <typename Float, Rounding kRounding>
Float integral(Float value) {
  if constexpr (kRounding == Rounding::nearest_even) return std::rint(value);
  if constexpr (kRounding == Rounding::down) return std::floor(value);
  if constexpr (kRounding == Rounding::up) return std::ceil(value);
  const Float truncated = std::trunc(value);
  const Float beyond = truncated + std::copysign(Float{1}, value);
  if constexpr (kRounding == Rounding::nearest_away)
    return std::fabs(value - truncated) >= Float{0.5} ? beyond : truncated;
  if constexpr (kRounding == Rounding::to_odd) {
    return truncated != value && std::trunc(truncated / 2) * 2 == truncated ? beyond : truncated;
  }
  return truncated;
}

template <typename Float>
const Loop& integral_loop(Rounding rounding) {
  static constexpr Loop kLoops[] = {
      kEachLane<integral<Float, Rounding::nearest_even>>, kEachLane<integral<Float, Rounding::down>>,
      kEachLane<integral<Float, Rounding::up>>,           kEachLane<integral<Float, Rounding::nearest_away>>,
      kEachLane<integral<Float, Rounding::toward_zero>>,  kEachLane<integral<Float, Rounding::to_odd>>};
  return kLoops[static_cast<int>(rounding)];
}

// Encodings of one sign are in the order of their values, so the other modes are a step at most from the nearest value.
template <typename Bits, typename Wide, Rounding kRounding>
Bits from_nearest(Bits nearest, Wide its_value, Wide exact) {
  const bool inexact = __builtin_islessgreater(its_value, exact);
  const auto truncated = static_cast<Bits>(nearest - (std::fabs(its_value) > std::fabs(exact) ? 1 : 0));
  if constexpr (kRounding == Rounding::to_odd) return truncated | (inexact ? 1 : 0);
  const bool outwards = kRounding == Rounding::down ? exact < 0 : kRounding == Rounding::up && exact > 0;
  return truncated + (static_cast<int>(inexact) & static_cast<int>(outwards));
}

template <typename Bits, typename Wide>
const Loop& from_nearest_loop(Rounding rounding) {
  switch (rounding) {
    case Rounding::down: return kEachLane<from_nearest<Bits, Wide, Rounding::down>>;
    case Rounding::up: return kEachLane<from_nearest<Bits, Wide, Rounding::up>>;
    case Rounding::to_odd: return kEachLane<from_nearest<Bits, Wide, Rounding::to_odd>>;
    default: return kEachLane<from_nearest<Bits, Wide, Rounding::toward_zero>>;
  }
}

// A tie of a shorter type has a clear last bit here, so setting it breaks ties away from zero and changes nothing else.
template <typename Wide, typename Bits>
Wide past_tie(Wide value) {
  return std::isinf(value) ? value : std::bit_cast<Wide>(std::bit_cast<Bits>(value) | 1);
}

float int32_past_tie(int32_t value) { return value == 0 ? 0 : static_cast<float>(past_tie<double, uint64_t>(value)); }

float without_negative_zero(float value) { return value + 0.F; }

isa::FloatFormat format_of(ElementType type) {
  switch (type) {
    case ElementType::float16: return isa::kBinary16;
    case ElementType::bfloat16: return isa::kBrain16;
    case ElementType::float32: return isa::kBinary32;
    default: return isa::kBinary64;
  }
}

// Converts one chunk.
class Conversion {
 public:
  Conversion(const isa::Operation& operation, const Modes& modes)
      : from_(operation.type), to_(operation.result), rounding_(operation.rounding), modes_(modes) {
    const bool by_control = operation.overflow == isa::Overflow::by_control_register;
    wrap_ = by_control ? (modes.control & isa::kControlWrapIntegers) != 0 : operation.overflow == isa::Overflow::wrap;
    saturate_ = by_control ? (modes.control & isa::kControlKeepInfinity) == 0 : !wrap_;
  }

  void operator()(void* dst, const void* source, size_t lanes) {
    lanes_ = lanes;
    if (from_ == ElementType::int4) source = unpack_nibbles(source);
    void* target = to_ == ElementType::int4 ? nibbles_ : dst;
    if (is_integer(from_) && is_integer(to_)) {
      between_integers(target, source);
    } else if (is_integer(to_)) {
      from_ == ElementType::float64 ? to_integer<double>(target, source) : to_integer<float>(target, as_float(source));
    } else {
      to_floating(target, source);
      if (saturate_ && is_short_float(to_)) saturate(to_, dst, lanes);
    }
    if (to_ == ElementType::int4) pack_nibbles(dst);
  }

 private:
  void between_integers(void* dst, const void* source) {
    with_integer(from_, [&]<typename T>(T) { kEachLane<cast<int64_t, T>>(middle_.bytes, source, lanes_); });
    with_integer(to_, [&]<typename T>(T) {
      (wrap_ ? kEachLane<cast<T, int64_t>> : kEachLane<clamp_integer<T>>)(dst, middle_.bytes, lanes_);
    });
  }

  // Rounds to nearest even where float is too short.
  const void* as_float(const void* source) {
    if (from_ == ElementType::float32) return source;
    if (is_short_float(from_)) {
      widen(from_, middle_.bytes, source, lanes_);
    } else {
      with_integer(from_, [&]<typename T>(T) { kEachLane<cast<float, T>>(middle_.bytes, source, lanes_); });
    }
    return middle_.bytes;
  }

  template <typename Float>
  void to_integer(void* dst, const void* floats) {
    integral_loop<Float>(rounding_)(middle_.bytes, floats, lanes_);
    with_integer(to_, [&]<typename T>(T) {
      (wrap_ ? kEachLane<wrap_float<T, Float>> : kEachLane<clamp_float<T, Float>>)(dst, middle_.bytes, lanes_);
    });
  }

  void to_floating(void* dst, const void* source) {
    const bool fits_float = bits(from_) <= 16 || from_ == ElementType::float32;
    const bool nearest = rounding_ == Rounding::nearest_even;
    if (from_ == to_) {
      integral_loop<float>(rounding_)(middle_.bytes, as_float(source), lanes_);
      if (modes_.generation == isa::Generation::a2)
        kEachLane<without_negative_zero>(middle_.bytes, middle_.bytes, lanes_);
      from_float(dst, middle_.bytes);
    } else if (from_ == ElementType::int32 && to_ == ElementType::float16) {
      as_float(source);
      for (size_t i = 0; i < lanes_; ++i)
        store_lane(middle_.bytes, i, load_lane<float>(middle_.bytes, i) * modes_.dequant_scale);
      from_float(dst, middle_.bytes);
    } else if (to_ == ElementType::float32 && is_short_float(from_)) {
      widen(from_, dst, source, lanes_);
    } else if (is_short_float(to_) && fits_float) {
      to_short_float(dst, as_float(source));
    } else if (to_ == ElementType::float32 && (fits_float || (nearest && is_integer(from_)))) {
      from_float(dst, as_float(source));
    } else if (to_ == ElementType::float32 && from_ == ElementType::int32) {
      int32_to_float(dst, source);
    } else {
      round_each(dst, source);
    }
  }

  void to_short_float(void* dst, const void* floats) const {
    if (rounding_ == Rounding::nearest_even) return narrow(to_, dst, floats, lanes_);
    Chunk other;
    if (rounding_ == Rounding::nearest_away) {
      kEachLane<past_tie<float, uint32_t>>(other.bytes, floats, lanes_);
      return narrow(to_, dst, other.bytes, lanes_);
    }
    narrow(to_, dst, floats, lanes_);
    widen(to_, other.bytes, dst, lanes_);
    from_nearest_loop<uint16_t, float>(rounding_)(dst, dst, other.bytes, floats, lanes_);
  }

  void int32_to_float(void* dst, const void* integers) {
    if (rounding_ == Rounding::nearest_away) return kEachLane<int32_past_tie>(dst, integers, lanes_);
    Chunk nearest;
    kEachLane<cast<double, int32_t>>(middle_.bytes, integers, lanes_);
    kEachLane<cast<float, int32_t>>(dst, integers, lanes_);
    kEachLane<cast<double, float>>(nearest.bytes, dst, lanes_);
    from_nearest_loop<uint32_t, double>(rounding_)(dst, dst, nearest.bytes, middle_.bytes, lanes_);
  }

  void from_float(void* dst, const void* floats) const {
    if (is_short_float(to_)) return narrow(to_, dst, floats, lanes_);
    std::memmove(dst, floats, lanes_ * sizeof(float));
  }

  void round_each(void* dst, const void* source) {
    const isa::FloatFormat format = format_of(to_);
    const uint32_t size = bytes(from_);
    if (is_integer(from_)) {
      with_integer(from_, [&]<typename T>(T) { kEachLane<cast<int64_t, T>>(middle_.bytes, source, lanes_); });
    }
    for (size_t i = 0; i < lanes_; ++i) {
      uint64_t encoded = 0;
      if (is_integer(from_)) {
        encoded = encode_integer(format, load_lane<int64_t>(middle_.bytes, i), rounding_);
      } else {
        std::memcpy(&encoded, advance(source, i * size), size);
        encoded = recode(format, format_of(from_), encoded, rounding_);
      }
      std::memcpy(advance(dst, i * bytes(to_)), &encoded, bytes(to_));
    }
  }

  const void* unpack_nibbles(const void* source) {
    for (size_t i = 0; i < lanes_; ++i) {
      nibbles_[i] =
          static_cast<int8_t>(static_cast<int8_t>(load_lane<uint8_t>(source, i / 2) << (i % 2 == 0 ? 4 : 0)) >> 4);
    }
    return nibbles_;
  }

  void pack_nibbles(void* dst) const {
    for (size_t i = 0; i < lanes_; ++i) {
      const auto nibble = static_cast<uint32_t>(wrap_ ? nibbles_[i] : std::clamp<int8_t>(nibbles_[i], -8, 7)) & 0xfU;
      const uint32_t old = load_lane<uint8_t>(dst, i / 2);
      store_lane(dst, i / 2, static_cast<uint8_t>(i % 2 == 0 ? (old & 0xf0U) | nibble : (old & 0xfU) | nibble << 4));
    }
  }

  Chunk middle_;
  int8_t nibbles_[kChunkLanes];
  ElementType from_, to_;
  Rounding rounding_;
  const Modes& modes_;
  bool wrap_, saturate_;
  size_t lanes_ = 0;
};

}  // namespace

bool can_convert(ElementType from, ElementType to) {
  const auto is_real = [](ElementType type) {
    return is_floating(type) || (is_integer(type) && type != ElementType::uint64);
  };
  return is_real(from) && is_real(to) && !(from == ElementType::float64 && to == from);
}

void convert(const isa::Operation& operation, const Modes& modes, void* dst, const void* source, size_t lanes) {
  Conversion conversion(operation, modes);
  for_each_chunk(lanes, [&](size_t first, size_t count) {
    conversion(advance(dst, first * bits(operation.result) / 8), advance(source, first * bits(operation.type) / 8),
               count);
  });
}

}  // namespace aivsim::semantics
