// What tile instructions are built from: vector operations over the rows of views.
#pragma once

#include <cstdint>

#include "isa/core/diagnostics.h"
#include "isa/core/issue.h"
#include "isa/pto/event.h"
#include "isa/pto/lowering.h"

namespace aivsim::pto {

using isa::ElementType;
using isa::Operation;

inline constexpr uint32_t kMaxRepeats = ::pto::REPEAT_MAX;
inline constexpr Signal kVectorToScalar{isa::Pipe::v, isa::Pipe::s}, kScalarToVector{isa::Pipe::s, isa::Pipe::v};

inline bool on_a2() { return isa::block_context().generation == isa::Generation::a2; }
constexpr uint32_t divide_up(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit; }
constexpr uint32_t round_up(uint32_t value, uint32_t unit) { return divide_up(value, unit) * unit; }

inline Operation operation(Opcode opcode, ElementType type, Precise precise = Precise::no) {
  return {.opcode = opcode, .type = type, .keep_subnormals = precise == Precise::yes && !on_a2()};
}
inline Operation conversion(ElementType to, ElementType from, isa::Rounding rounding) {
  return {.opcode = Opcode::convert, .type = from, .result = to, .rounding = rounding};
}

// The view as the unsigned words that the chip moves it in: the A2 has only 16 and 32 bits.
View as_words(const View& view);

// These stop the launch unless the tiles agree.
void require_same_type(const View& dst, const View& src, const Origin& origin);
void require_same_layout(const View& dst, const View& src, const Origin& origin);
void require_alike(const View& dst, Source src, const Origin& origin);
void require_row_major(const View& tile, const Origin& origin);
// For sequences that write dst before they have read `src`.
void require_apart(const View& dst, Source src, const Origin& origin);
// `rows` rows of `cols` elements of `type` in the capacity of `tmp`.
View scratch(const View& tmp, ElementType type, uint32_t rows, uint32_t cols, const Origin& origin);

// One tile instruction. On the 950 it is one vector function, which lasts as long as this object. On the A2 every
// member expects normal mode and a full mask, and all but the plain state writes leave them so.
class Steps {
 public:
  explicit Steps(const Origin& origin) : origin_(origin), a2_(on_a2()) {
    if (!a2_) open_vector_function(origin);
  }
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  ~Steps() {
    if (!a2_) isa::close_vector_function();
  }

  bool a2() const { return a2_; }
  const Origin& origin() const { return origin_; }

  // dst = a op b over the valid region of dst.
  void apply(Operation operation, const View& dst, Source a, Source b) const;
  void apply(const Operation& operation, const View& dst, const View& a) const { apply(operation, dst, a, a); }
  void fill(const View& dst, uint64_t scalar) const;
  void copy(const View& dst, const View& src) const;
  // Orders what follows after what came before.
  void then() const;

  void issue(const isa::MemoryVector& instruction) const { isa::issue(instruction, origin_); }
  void count_mode() const { write(isa::StateRegister::mask_mode, 1); }
  void set_count(uint32_t count) const { write(isa::StateRegister::mask, count); }
  void set_lanes(uint32_t lanes) const;
  void all_lanes() const { write(isa::StateRegister::mask, ~uint64_t{0}, ~uint64_t{0}); }
  void reset() const {
    write(isa::StateRegister::mask_mode, 0);
    all_lanes();
  }
  void write(isa::StateRegister target, uint64_t value, uint64_t high = 0) const {
    isa::issue(isa::StateWrite{target, value, high}, origin_);
  }

 private:
  const Origin& origin_;
  bool a2_;
};

// An operand that runs along a row.
inline isa::VectorOperand along(const View& view, uint32_t row, uint32_t col = 0) {
  return {.address = view.at(row, col), .buffer_end = view.end};
}

}  // namespace aivsim::pto
