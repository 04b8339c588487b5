#include "isa/ascendc/library/rescaling.h"

#include <algorithm>
#include <array>

#include "isa/ascendc/library/type_set.h"
#include "isa/ascendc/rearrange.h"
#include "isa/ascendc/register_code.h"
#include "isa/core/host.h"

namespace aivsim::ascendc::library {

using isa::ElementType;
using isa::Opcode;

namespace {

struct Types {
  Support src, dst;
};

// By Quantization.
constexpr Types kTypesOfKind[] = {
    {{kFloats, kAllFloats}, {kTypes<int8_t>, kTypes<int8_t>}},
    {{kTypes<int32_t>, kTypes<int32_t, float>}, {kAllFloats, kAllFloats}},
    {{kTypes<int8_t, AscendC::int4b_t>, kTypes<int8_t>}, {kTypes<half, bfloat16_t>, kAllFloats}},
};

// The A2's scratch space has, for each element, a value of up to 4 bytes and a float16 on its way there; and for each
// column a factor.
constexpr int64_t kValueBytes = 4, kStagedBytes = 2, kFactorBytes = 4, kPieceMultiple = 64;
constexpr int64_t kElementBytes = kValueBytes + kStagedBytes, kColumnBytes = kElementBytes + kFactorBytes;

// The next type on the way. Small integers convert only to and from float16, and the other types through float32.
ElementType next_type(ElementType from, ElementType to) {
  const auto is_small = [](ElementType type) { return bits(type) <= 8; };
  if (is_small(from)) return ElementType::float16;
  if (from == ElementType::float32) return is_small(to) ? ElementType::float16 : to;
  return from == ElementType::float16 && is_small(to) ? to : ElementType::float32;
}

// Where the elements are, and what is done to them.
struct Plan : Rescaling {
  struct Stage {
    Opcode opcode;
    const Factor& factor;
  };

  std::array<Stage, 2> stages() const {
    const Stage scaling{Opcode::mul, scale}, shifting{Opcode::add, offset};
    return kind == Quantization::antiquantize ? std::array{shifting, scaling} : std::array{scaling, shifting};
  }
  bool factors_follow_columns() const { return shared.columns == 1; }
  // How many columns from this one on can be done together, up to `most`.
  int64_t width_from(int64_t column, int64_t most) const {
    const int64_t sharing = factors_follow_columns() ? most : shared.columns - column % shared.columns;
    return std::min({most, sharing, used_columns - column});
  }
  int64_t factor_index(int64_t row, int64_t column) const {
    return row / shared.rows * divide_up(extent.columns, shared.columns) + column / shared.columns;
  }
  Local source(int64_t row, int64_t column) const { return src[row * extent.columns + column]; }
  Rows results() const { return Rows::padded(dst, extent.columns); }

  Local dst, src;
};

class RescalingInRegisters {
 public:
  RescalingInRegisters(const Plan& plan, const Origin& origin)
      : plan_(plan), code_(std::max(bytes(plan.work), bytes(plan.src.type)), false, origin) {
    const int64_t last_row = plan.extent.rows - 1;
    code_.check(plan.src, last_row * plan.extent.columns + plan.used_columns, false);
    code_.check(plan.dst, last_row * plan.results().pitch / bytes(plan.dst.type) + plan.used_columns, true);
    for (const auto& [opcode, factor] : plan.stages()) {
      if (factor.is_tensor()) code_.check(factor.tensor, plan.factor_index(last_row, plan.used_columns - 1) + 1, false);
    }
  }

  void run() {
    for (int64_t row = 0; row < plan_.extent.rows; ++row) {
      for (int64_t column = 0, width = 0; column < plan_.used_columns; column += width) {
        width = plan_.width_from(column, code_.lanes());
        code_.load(value_, plan_.source(row, column));
        convert(value_, plan_.src.type, plan_.work);
        for (const Plan::Stage& stage : plan_.stages()) apply(stage, plan_.factor_index(row, column));
        convert(value_, plan_.work, plan_.dst.type);
        code_.store(plan_.results().at(row, column).first, value_, width);
      }
    }
  }

 private:
  struct LoadedFactor {
    Register lanes;
    int64_t index = -1;
  };

  void convert(Register& lanes, ElementType from, ElementType to) const {
    const auto step = [&](ElementType next, isa::Rounding rounding) {
      const isa::Operation operation{.opcode = Opcode::convert, .type = from, .result = next, .rounding = rounding};
      code_.compute({.operation = operation, .dst = lanes.parts, .a = lanes.parts});
      from = next;
    };
    // A whole number is not rounded a second time on its way through float16.
    if (from == ElementType::float32 && is_integer(to)) step(from, plan_.rounding);
    while (from != to) step(next_type(from, to), is_integer(to) ? plan_.rounding : isa::Rounding::nearest_even);
  }

  // A uint64 is loaded as a pair, whose low words are the floats.
  void load(LoadedFactor& loaded, const Local& tensor, int64_t index) const {
    if (loaded.index == index) return;
    loaded.index = index;
    if (plan_.factors_follow_columns()) {
      code_.load(loaded.lanes, tensor[index]);
    } else {
      code_.load_everywhere(loaded.lanes, tensor[index]);
    }
    convert(loaded.lanes, is_integer(tensor.type) ? ElementType::float32 : tensor.type, plan_.work);
  }

  void apply(const Plan::Stage& stage, int64_t index) {
    if (stage.factor.is_absent()) return;
    isa::RegisterVector instruction{.operation = {stage.opcode, plan_.work}, .dst = value_.parts, .a = value_.parts};
    if (stage.factor.is_tensor()) {
      LoadedFactor& loaded = stage.opcode == Opcode::mul ? scale_ : offset_;
      load(loaded, stage.factor.tensor, index);
      instruction.b = loaded.lanes.parts;
    } else {
      instruction.operation.scalar_slot = isa::ScalarSlot::b;
      instruction.operation.scalar = encode_number(plan_.work, stage.factor.number);
    }
    code_.compute(instruction);
  }

  const Plan& plan_;
  RegisterCode code_;
  Register value_;
  LoadedFactor scale_, offset_;
};

// Works on pieces that are whole rows or a part of one, so that each is contiguous in the source.
class RescalingInMemory {
 public:
  RescalingInMemory(const Plan& plan, const Scratch& scratch, const Origin& origin)
      : plan_(plan), origin_(origin), code_(origin) {
    const Local space = scratch.take(kColumnBytes * kPieceMultiple, origin).as(plan.work);
    const int64_t columns = plan.extent.columns;
    largest_.columns =
        std::min(round_up(columns, kPieceMultiple), space.bytes / kColumnBytes / kPieceMultiple * kPieceMultiple);
    const int64_t room = space.bytes - kFactorBytes * largest_.columns;
    const bool whole_rows = plan.extent.rows > 1 && largest_.columns >= columns && plan.factors_follow_columns();
    largest_.rows = whole_rows ? room / (kElementBytes * columns) : 1;
    factors_ = space;
    values_ = factors_.skip_bytes(kFactorBytes * largest_.columns);
    staged_ = values_.skip_bytes(kValueBytes * (whole_rows ? largest_.rows * columns : largest_.columns));
  }

  void run() const {
    if (!plan_.factors_follow_columns()) hand_over(isa::Pipe::v, isa::Pipe::s, origin_);
    for (int64_t row = 0, height = 0; row < plan_.extent.rows; row += height) {
      height = std::min({largest_.rows, plan_.shared.rows - row % plan_.shared.rows, plan_.extent.rows - row});
      for (int64_t column = 0, width = 0; column < plan_.used_columns; column += width) {
        width = plan_.width_from(column, largest_.columns);
        run_piece(row, column, {height, width});
      }
    }
    code_.finish();
  }

 private:
  void run_piece(int64_t row, int64_t column, Extent piece) const {
    const Rows results = plan_.results().at(row, column);
    const Rows values = plan_.dst.type == plan_.work ? results : Rows::padded(values_, plan_.extent.columns);
    Rows latest{
        converted(plan_.source(row, column), values.first, (piece.rows - 1) * plan_.extent.columns + piece.columns),
        values.pitch};
    for (const auto& [opcode, factor] : plan_.stages()) {
      if (factor.is_absent()) continue;
      const Local first = factor.tensor[plan_.factor_index(row, column)];
      if (factor.is_tensor() && plan_.factors_follow_columns()) {
        code_.apply(opcode, values, latest, Rows::repeated(row_of_factors(first, piece.columns)), piece);
      } else {
        code_.apply(opcode, values, latest, factor.is_tensor() ? read_number(first) : factor.number, piece);
      }
      latest = values;
    }
    code_.copy(results, values, piece);
  }

  // `src` in the type that is worked in: where it is, or else in `room`.
  Local converted(Local src, const Local& room, int64_t count) const {
    while (src.type != plan_.work) {
      const ElementType type = next_type(src.type, plan_.work);
      const Local next = type == plan_.work ? room : staged_.as(type);
      convert(next, src, AscendC::RoundMode::CAST_NONE, Level::counted(count), origin_);
      vector_barrier(origin_);
      src = next;
    }
    return src;
  }

  // The low word of a uint64 is a float.
  Local row_of_factors(const Local& first, int64_t count) const {
    if (!is_integer(first.type)) return converted(first, factors_, count);
    constexpr uint64_t kEvenLanes = 1;
    compress(factors_, first.as(factors_.type), source_of<uint64_t>(kEvenLanes), true, 2 * count, {1, 1, 0, 0},
             origin_);
    vector_barrier(origin_);
    return factors_;
  }

  double read_number(const Local& element) const {
    return decode_number(element.type, load_scalar(element_access(element, origin_), origin_));
  }

  const Plan& plan_;
  const Origin& origin_;
  RowCode code_;
  Extent largest_;
  Local factors_, values_, staged_;
};

}  // namespace

void Rescaling::run(const Local& dst, const Local& src, const Scratch& scratch, const Origin& origin) const {
  const Types& types = kTypesOfKind[static_cast<int>(kind)];
  types.src.require(src.type, origin);
  types.dst.require(dst.type, origin);
  require_elements(extent, origin);
  require_within_row(used_columns, extent.columns, origin);
  const TypeSet factor_types =
      kAllFloats | (kind == Quantization::dequantize && shared.columns == 1 ? kTypes<uint64_t> : 0);
  for (const Factor* factor : {&scale, &offset}) {
    if (factor->is_tensor()) Support{factor_types, factor_types}.require(factor->tensor.type, origin);
  }
  // Only a dequantisation pads the rows of its result.
  if (extent.rows > 1) require_padded(extent.columns, kind == Quantization::quantize ? dst.type : src.type, origin);

  Plan plan{*this, dst, src};
  const bool is_dense = used_columns == extent.columns && plan.results().pitch == extent.columns * bytes(dst.type);
  if (is_dense && !scale.is_tensor() && !offset.is_tensor()) {
    plan.extent = {1, extent.rows * extent.columns};
    plan.used_columns = plan.extent.columns;
    plan.shared = {1, 1};
  }
  if (on_a2()) return RescalingInMemory(plan, scratch, origin).run();
  RescalingInRegisters(plan, origin).run();
}

ScratchBytes quantization_scratch(int64_t rows, int64_t columns) {
  if (isa::platform().generation != isa::Generation::a2) return {};
  const int64_t width = round_up(std::max<int64_t>(columns, 1), kPieceMultiple);
  return {static_cast<uint32_t>((kElementBytes * std::max<int64_t>(rows, 1) + kFactorBytes) * width),
          kColumnBytes * kPieceMultiple};
}

}  // namespace aivsim::ascendc::library
