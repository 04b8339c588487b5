#include "isa/pto/steps.h"

#include <algorithm>

#include "isa/pto/tile.h"

namespace aivsim::pto {
namespace {

using isa::FindingKind;
using isa::kBlockBytes;
using isa::LaneSource;

// One lanewise operation over a rectangle, and the ways of cutting it into instructions.
class Sweep {
 public:
  Sweep(const Steps& steps, const Operation& operation, const View& dst, const View& a, const View& b)
      : steps_(steps),
        dst_(dst),
        a_(a),
        b_(b),
        lanes_(isa::kRepeatBytes * 8 / std::max(bits(operation.type), bits(operation.result))),
        instruction_{.operation = operation} {}

  void on_950() {
    const bool dense = same_width() && dst_.always_dense && a_.always_dense && b_.always_dense;
    if (dense) return counted(0, dst_.rows * dst_.cols);
    for (uint32_t row = 0; row < dst_.rows; ++row) counted(row, dst_.cols);
  }

  void on_a2() {
    const uint32_t width = dst_.capacity_cols();
    const bool contiguous = dst_.rows == 1 || dst_.cols == width;
    if (instruction_.operation.opcode == Opcode::fill) {
      contiguous ? counted(0, dst_.rows * dst_.cols) : rows_in_count_mode();
    } else if (instruction_.operation.opcode == Opcode::convert || !same_width()) {
      rows_then_tail();
    } else if (width < lanes_ && dst_.capacity_rows <= kMaxRepeats) {
      masked_strip(0, dst_.cols);
    } else if (contiguous) {
      as_one_row();
    } else if (dst_.capacity_rows <= width / lanes_) {
      dst_.cols % lanes_ == 0 ? rows_then_tail() : rows_in_count_mode();
    } else {
      for (uint32_t col = 0; col + lanes_ <= dst_.cols; col += lanes_) strip(col);
      tail();
    }
  }

 private:
  enum class Direction : bool { along_row, across_rows };

  bool same_width() const {
    const uint32_t width = dst_.capacity_cols();
    return a_.capacity_cols() == width && b_.capacity_cols() == width && !a_.one_block && !b_.one_block;
  }

  isa::VectorOperand operand(const View& view, uint32_t row, uint32_t col, Direction direction) const {
    const uint32_t stride_along = view.one_block ? 0 : lanes_ * bits(view.type) / (kBlockBytes * 8);
    return {view.at(row, col), view.one_block ? 0U : 1U,
            direction == Direction::along_row ? stride_along : view.pitch / kBlockBytes, view.end};
  }

  void issue(uint32_t row, uint32_t col, uint32_t repeats, Direction direction) {
    instruction_.dst = operand(dst_, row, col, direction);
    instruction_.a = operand(a_, row, col, direction);
    instruction_.b = operand(b_, row, col, direction);
    instruction_.repeats = repeats;
    steps_.issue(instruction_);
  }

  void counted(uint32_t row, uint32_t count) {
    instruction_.lanes = LaneSource::count;
    instruction_.count = count;
    issue(row, 0, 1, Direction::along_row);
  }

  void whole_repeats(uint32_t row, uint32_t repeats) {
    for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
      issue(row, done * lanes_, std::min(kMaxRepeats, repeats - done), Direction::along_row);
    }
  }

  // A repeat for each row, if the repeat stride's field can hold the pitches.
  void strip(uint32_t col) {
    const bool strides_fit = std::max({dst_.pitch, a_.pitch, b_.pitch}) <= ::pto::REPEAT_STRIDE_MAX * kBlockBytes;
    const uint32_t most = strides_fit ? kMaxRepeats : 1;
    for (uint32_t row = 0; row < dst_.rows; row += most) {
      const uint32_t repeats = std::min(most, dst_.rows - row);
      issue(row, col, repeats, repeats > 1 ? Direction::across_rows : Direction::along_row);
    }
  }

  void masked_strip(uint32_t col, uint32_t lanes) {
    steps_.set_lanes(lanes);
    strip(col);
    steps_.all_lanes();
  }

  void tail() {
    if (const uint32_t rest = dst_.cols % lanes_; rest != 0) masked_strip(dst_.cols - rest, rest);
  }

  void rows_then_tail() {
    for (uint32_t row = 0; row < dst_.rows; ++row) whole_repeats(row, dst_.cols / lanes_);
    tail();
  }

  void rows_in_count_mode() {
    steps_.count_mode();
    steps_.set_count(dst_.cols);
    for (uint32_t row = 0; row < dst_.rows; ++row) issue(row, 0, 1, Direction::along_row);
    steps_.reset();
  }

  // The vendor's library chooses at compile time, from the capacity, when the tile's type allows.
  void as_one_row() {
    const uint32_t total = dst_.rows * dst_.cols;
    const uint32_t width = dst_.always_dense ? dst_.capacity_cols() : dst_.cols;
    const uint32_t height = dst_.always_dense ? dst_.capacity_rows : dst_.rows;
    if (divide_up(width * height, lanes_) > kMaxRepeats || (width > lanes_ && width % lanes_ != 0)) {
      return counted(0, total);
    }
    whole_repeats(0, total / lanes_);
    if (const uint32_t rest = total % lanes_; rest != 0) {
      steps_.set_lanes(rest);
      issue(0, total - rest, 1, Direction::along_row);
      steps_.all_lanes();
    }
  }

  const Steps& steps_;
  const View &dst_, &a_, &b_;
  uint32_t lanes_;
  isa::MemoryVector instruction_;
};

uint64_t low_bits(uint32_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

}  // namespace

View as_words(const View& view) {
  const uint32_t size = on_a2() ? std::clamp(bytes(view.type), 2U, 4U) : std::clamp(bytes(view.type), 1U, 4U);
  return view.as(isa::integer_type(size, false));
}

void require_same_type(const View& dst, const View& src, const Origin& origin) {
  if (dst.type != src.type) {
    stop(FindingKind::unsupported, origin, "The tiles must have one element type, but have %s and %s", name(dst.type),
         name(src.type));
  }
}

void require_same_layout(const View& dst, const View& src, const Origin& origin) {
  if (dst.fractal || src.fractal || dst.column_major != src.column_major) {
    stop(FindingKind::unsupported, origin, "The tiles must be all row-major or all column-major, and not fractal");
  }
}

void require_alike(const View& dst, Source src, const Origin& origin) {
  if (src.view == nullptr) return;
  require_same_type(dst, *src.view, origin);
  require_same_layout(dst, *src.view, origin);
}

void require_row_major(const View& tile, const Origin& origin) {
  if (tile.fractal || tile.column_major) {
    stop(FindingKind::unsupported, origin, "The tile must be row-major and not fractal");
  }
}

void require_apart(const View& dst, Source src, const Origin& origin) {
  if (src.view != nullptr && src.view->address == dst.address) {
    stop(FindingKind::unsupported, origin, "On this chip the destination is scratch, so it cannot also be a source");
  }
}

View scratch(const View& tmp, ElementType type, uint32_t rows, uint32_t cols, const Origin& origin) {
  if (tmp.address == Placement::kUnassigned) {
    stop(FindingKind::bounds, origin, "The scratch tile has no address; give it one with TASSIGN");
  }
  const uint32_t pitch = round_up(cols * bytes(type), kBlockBytes);
  if (uint64_t{rows} * pitch > tmp.end - tmp.address) {
    stop(FindingKind::bounds, origin, "The scratch tile has %u bytes, but %u are needed",
         static_cast<uint32_t>(tmp.end - tmp.address), rows * pitch);
  }
  return {.address = tmp.address,
          .end = tmp.end,
          .type = type,
          .rows = rows,
          .cols = cols,
          .pitch = pitch,
          .capacity_rows = rows,
          .always_dense = rows == 1 || pitch == cols * bytes(type)};
}

void Steps::apply(Operation operation, const View& dst, Source a, Source b) const {
  if (dst.empty()) return;
  if (a.view == nullptr || b.view == nullptr) {
    operation.scalar_slot = a.view == nullptr ? isa::ScalarSlot::a : isa::ScalarSlot::b;
    operation.scalar = a.view == nullptr ? a.scalar : b.scalar;
  }
  Sweep sweep(*this, operation, dst, a.view != nullptr ? *a.view : dst, b.view != nullptr ? *b.view : dst);
  a2_ ? sweep.on_a2() : sweep.on_950();
}

void Steps::fill(const View& dst, uint64_t scalar) const {
  if (a2_ && bytes(dst.type) == 1) return fill(dst.as(ElementType::uint16), scalar * 0x101);
  apply(operation(Opcode::fill, dst.type), dst, Source(scalar), dst);
}

void Steps::copy(const View& dst, const View& src) const {
  const View words = as_words(dst);
  apply(operation(Opcode::move, words.type), words, src.as(words.type));
}

void Steps::then() const {
  if (a2_) {
    isa::issue(isa::Sync{isa::SyncKind::barrier, isa::Pipe::v}, origin_);
  } else {
    isa::issue(isa::MemoryBarrier{.after_stores = true, .holds_loads = true, .holds_stores = true}, origin_);
  }
}

void Steps::set_lanes(uint32_t lanes) const {
  write(isa::StateRegister::mask, low_bits(lanes), lanes > 64 ? low_bits(lanes - 64) : 0);
}

}  // namespace aivsim::pto
