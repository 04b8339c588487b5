// Tile instructions as sequences of machine instructions. Unless it says otherwise, each works on the valid region of
// `dst`, and does nothing if that is empty. A `tmp` is unchecked: not every generation uses it.
#pragma once

#include <cstdint>

#include "isa/pto/view.h"

namespace aivsim::pto {

using isa::Opcode;
using isa::Origin;

// Whether HIGH_PRECISION was asked for. Only the 950 has it.
enum class Precise : bool { no, yes };

// arithmetic.cpp
void unary(Opcode opcode, const View& dst, const View& src, Precise precise, const Origin& origin);
void binary(Opcode opcode, const View& dst, const View& a, const View& b, Precise precise, const Origin& origin);
void with_scalar(Opcode opcode, const View& dst, const View& src, uint64_t scalar, const Origin& origin);
void negate(const View& dst, const View& src, const Origin& origin);
void exclusive_or(const View& dst, const View& a, Source b, const View& tmp, const Origin& origin);
// `tmp` may be null.
void reciprocal_root(const View& dst, const View& src, const View* tmp, Precise precise, const Origin& origin);
void parametric_relu(const View& dst, const View& src, const View& slope, const View& tmp, const Origin& origin);
// Where only one source is valid, its element is the result.
void partial_binary(Opcode opcode, const View& dst, const View& a, const View& b, const Origin& origin);

// division.cpp
// One of the sources is a scalar, or both are 64-bit integers.
void divide(const View& dst, Source a, Source b, Precise precise, const Origin& origin);
// With the sign of a.
void truncated_remainder(const View& dst, const View& a, Source b, Precise precise, const Origin& origin);
// With the sign of b.
void floored_remainder(const View& dst, const View& a, Source b, const View& tmp, Precise precise,
                       const Origin& origin);

// conversion.cpp
enum class Saturation : uint8_t { on, off, by_types, by_control_register };
// `tmp` may be null.
void convert(const View& dst, const View& src, const View* tmp, ::pto::RoundMode mode, Saturation saturation,
             const Origin& origin);

// selection.cpp
// Works on the valid region of `a`.
void compare(const View& mask, const View& a, Source b, ::pto::CmpMode mode, const Origin& origin);
void compare_with_first(const View& mask, const View& a, const View& b, ::pto::CmpMode mode, const Origin& origin);
void select(const View& dst, const View& mask, const View& a, Source b, const View& tmp, const Origin& origin);

// reduction.cpp. The opcode is add, mul, max or min, and these work on the valid region of `src`.
void reduce_rows(Opcode opcode, const View& dst, const View& src, const View& tmp, const Origin& origin);
void reduce_columns(Opcode opcode, const View& dst, const View& src, const Origin& origin);
void sum_columns_pairwise(const View& dst, const View& src, const View& tmp, const Origin& origin);

// expansion.cpp
void expand_rows(const View& dst, const View& src, const Origin& origin);
void expand_columns(const View& dst, const View& src, const Origin& origin);
// One source has the shape of dst, and the other a value or a block for each row. `tmp` may be null.
void binary_by_row(Opcode opcode, const View& dst, const View& a, const View& b, const View* tmp, Precise precise,
                   const Origin& origin);
// The other source is one row.
void binary_by_column(Opcode opcode, const View& dst, const View& a, const View& b, Precise precise,
                      const Origin& origin);

// filling.cpp
void fill(const View& dst, uint64_t scalar, const Origin& origin);
// Copies the valid region of `src`, and pads the rest of dst's capacity.
void fill_pad(const View& dst, const View& src, ::pto::PadValue pad, const Origin& origin);
void triangle(const View& dst, bool upper, int64_t diagonal, const Origin& origin);
enum class CountOn : bool { scalar_unit, vector_unit };
void count_from(const View& dst, int64_t start, bool descending, CountOn unit, const Origin& origin);

// rearrangement.cpp
// Copies what is valid in both.
void move(const View& dst, const View& src, const Origin& origin);
void transpose(const View& dst, const View& src, const View& tmp, const Origin& origin);
void gather_pattern(const View& dst, const View& src, ::pto::MaskPattern pattern, const Origin& origin);
void gather(const View& dst, const View& src, const View& indices, const View& tmp, const Origin& origin);

// transfer.cpp
void load(const View& dst, const GlobalView& src, ::pto::PadValue pad, const Origin& origin);
void store(const GlobalView& dst, const View& src, ::pto::AtomicType atomic, const Origin& origin);

}  // namespace aivsim::pto
