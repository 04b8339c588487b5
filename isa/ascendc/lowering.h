// Vector calls with run-time element types. The vendor's templates and the high-level library are written over these.
// The types of an operation are those of its operands; the machine refuses those that the chip lacks.
#pragma once

#include <cstdint>

#include "isa/ascendc/mask.h"
#include "isa/ascendc/sync.h"

// Takes the parentheses off a macro's argument that is a list.
#define AIVSIM_LIST(...) __VA_ARGS__

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

// Which source is the scalar when both are tensors: the call then uses that tensor's first element.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;
struct BinaryDefaultType {};

}  // namespace AscendC

namespace aivsim::ascendc {

struct Source {
  enum class Kind : uint8_t {
    vector,
    scalar,
    element,  // 950: the first element of `tensor` in every lane
  };

  Source(const Local& vector) : tensor(vector) {}
  template <typename T>
  Source(const AscendC::LocalTensor<T>& vector) : tensor(static_cast<const Local&>(vector)) {}
  Source(isa::ElementType type, uint64_t scalar_bits) : kind(Kind::scalar), tensor{.type = type}, bits(scalar_bits) {}

  // For the source that a call treats as its scalar.
  Source as_scalar() const {
    Source result = *this;
    if (kind == Kind::vector) result.kind = Kind::element;
    return result;
  }

  Kind kind = Kind::vector;
  Local tensor;
  uint64_t bits = 0;
};

inline Source scalar(isa::ElementType type, double value) { return {type, encode_number(type, value)}; }

template <typename Argument>
inline constexpr bool kIsTensor = false;
template <typename T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// A call's argument, which is a tensor or a number to be taken as a T.
template <typename T, typename Argument>
Source source_of(const Argument& argument) {
  if constexpr (kIsTensor<Argument>) {
    return argument;
  } else {
    return {isa::element_type_of<T>(), isa::to_bits(static_cast<T>(argument))};
  }
}

// The sources of a call with one tensor and one scalar, in either order.
struct MixedSources {
  template <typename A, typename B>
  MixedSources(const A& first, const B& second, const AscendC::BinaryConfig& config)
      : a(source_of<Element<A, B>>(first)), b(source_of<Element<A, B>>(second)) {
    if constexpr (kIsTensor<A> && kIsTensor<B>) {
      Source& chosen = config.scalarTensorIndex == 0 ? a : b;
      chosen = chosen.as_scalar();
    }
  }

  template <typename A, typename B>
  using Element = typename std::conditional_t<kIsTensor<A>, A, B>::PrimType;

  Source a, b;
};

// Narrows the level's fields, sets the mask if the level says so, and packs the operands. `b` may be null.
isa::MemoryVector prepare(const isa::Operation& operation, const Local& dst, const Source& a, const Source* b,
                          const Level& level, const Origin& origin);

void unary(isa::Opcode opcode, const Local& dst, const Source& a, const Level& level, const Origin& origin,
           bool keep_subnormals = false);
void binary(isa::Opcode opcode, const Local& dst, const Source& a, const Source& b, const Level& level,
            const Origin& origin, bool keep_subnormals = false);
void fill(const Local& dst, const Source& value, const Level& level, const Origin& origin);
void convert(const Local& dst, const Local& src, AscendC::RoundMode mode, const Level& level, const Origin& origin);

// With a count, the A2 compares only whole repeats and reports the rest; Level::whole covers a tail.
void compare(const Local& bits, const Source& a, const Source& b, AscendC::CMPMODE mode, const Level& level,
             const Origin& origin);
void compare_into_register(const Source& a, const Source& b, AscendC::CMPMODE mode, const Level& level,
                           const Origin& origin);
void load_compare_register(const Local& src, const Origin& origin);
void store_compare_register(const Local& dst, const Origin& origin);

// A set bit picks a. On the A2 this first loads the compare register, through the library's scratch area.
void select(const Local& dst, const Local& bits, const Source& a, const Source& b, AscendC::SELMODE mode,
            const Level& level, const Origin& origin);
// The select instruction alone, after load_compare_register. In the scalar mode `b` holds the bits.
void select_by_register(const Local& dst, const Local& a, const Local& b, AscendC::SELMODE mode, const Level& level,
                        const Origin& origin);

}  // namespace aivsim::ascendc
