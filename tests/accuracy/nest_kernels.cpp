// Vector functions with nested loops: broadcasts and reductions, each in several loop orders.
#include "tests/accuracy/registers.h"

namespace aivsim::accuracy {
namespace {

using namespace AscendC::Reg;

// y = x + a, where each of `groups` rows of a serves `rows` rows of x.
struct Broadcast {
  static constexpr uint32_t kWidth = 653, kPitch = 656;

  float* x(uint32_t row) const { return ub(row * kPitch); }
  float* a(uint32_t group) const { return x(groups * rows + group); }
  float* y(uint32_t row) const { return a(groups + row); }

  uint32_t groups, rows;
};

constexpr Broadcast kOneGroup{1, 17}, kEightGroups{8, 3};

void rows_outside(Broadcast shape, uint32_t first_row, uint32_t end_row) {
  Register x, a;
  for (uint32_t row = first_row; row < end_row; ++row) {
    uint32_t left = Broadcast::kWidth;
    for (uint32_t column = 0; column < Broadcast::kWidth; column += kLanes) {
      const MaskReg mask = UpdateMask<float>(left);
      LoadAlign(a, shape.a(row / shape.rows) + column);
      LoadAlign(x, shape.x(row) + column);
      Add(x, x, a, mask);
      StoreAlign(shape.y(row) + column, x, mask);
    }
  }
}

void columns_outside(Broadcast shape, uint32_t first_row, uint32_t end_row) {
  Register x, a;
  for (uint32_t group = first_row / shape.rows; group < end_row / shape.rows; ++group) {
    uint32_t left = Broadcast::kWidth;
    for (uint32_t column = 0; column < Broadcast::kWidth; column += kLanes) {
      const MaskReg mask = UpdateMask<float>(left);
      LoadAlign(a, shape.a(group) + column);
      for (uint32_t row = group * shape.rows; row < (group + 1) * shape.rows; ++row) {
        LoadAlign(x, shape.x(row) + column);
        Add(x, x, a, mask);
        StoreAlign(shape.y(row) + column, x, mask);
      }
    }
  }
}

template <auto Function>
Case in_calls(const char* id, Broadcast shape, uint32_t rows_per_call) {
  return on_one_core(id, [=] {
    for (uint32_t row = 0; row < shape.groups * shape.rows; row += rows_per_call) {
      asc_vf_call<Function>(shape, row, row + rows_per_call);
    }
  });
}

// Here a has one element for each row. It is loaded into a register, or else given.
void add_to_rows(uint32_t first_row, uint32_t end_row, const float* given) {
  float* const terms = kOneGroup.a(0);
  float* const y = terms + 24;
  Register x, a;
  for (uint32_t row = first_row; row < end_row; ++row) {
    if (given == nullptr) LoadAlign<float, LoadDist::DIST_BRC_B32>(a, terms + row);
    uint32_t left = Broadcast::kWidth;
    for (uint32_t column = 0; column < Broadcast::kWidth; column += kLanes) {
      const MaskReg mask = UpdateMask<float>(left);
      LoadAlign(x, kOneGroup.x(row) + column);
      given != nullptr ? Adds(x, x, *given, mask) : Add(x, x, a, mask);
      StoreAlign(y + row * Broadcast::kPitch + column, x, mask);
    }
  }
}

void add_scalars_to_rows() {
  const Floats terms = local<float>(kOneGroup.rows * Broadcast::kPitch * sizeof(float), kOneGroup.rows);
  for (uint32_t row = 0; row < kOneGroup.rows; ++row) {
    const float term = terms.GetValue(row);
    asc_vf_call<add_to_rows>(row, row + 1, &term);
  }
}

constexpr uint32_t kRows = 78, kColumns = 250, kPitch = 256;
constexpr float kLowest = -3e38F;

// `Ways` rows from `row` on, side by side.
template <uint32_t Ways>
void max_of_rows(uint32_t row, float*& result, UnalignReg& carry, const MaskReg& all) {
  Register best[Ways], x[Ways];
  for (Register& each : best) Duplicate(each, kLowest);
  uint32_t left = kColumns;
  for (uint32_t column = 0; column < kColumns; column += kLanes) {
    const MaskReg mask = UpdateMask<float>(left);
    for (uint32_t k = 0; k < Ways; ++k) LoadAlign(x[k], ub((row + k) * kPitch + column));
    for (uint32_t k = 0; k < Ways; ++k) Max<float, MaskMergeMode::MERGING>(best[k], best[k], x[k], mask);
  }
  for (uint32_t k = 0; k < Ways; ++k) {
    ReduceMax(x[k], best[k], all);
    StoreUnAlign(result, x[k], carry, 1);
  }
}

template <uint32_t Ways>
void max_of_each_row() {
  float* result = ub(kRows * kPitch);
  UnalignReg carry;
  const MaskReg all = CreateMask<float>();
  uint32_t row = 0;
  for (; row + Ways <= kRows; row += Ways) max_of_rows<Ways>(row, result, carry, all);
  for (; row < kRows; ++row) max_of_rows<1>(row, result, carry, all);
  StoreUnAlignPost(result, carry, 0);
}

// With `Ways` running maxima.
template <uint32_t Ways>
void max_of_each_column() {
  Register best[Ways], x[Ways];
  uint32_t left = kColumns;
  for (uint32_t column = 0; column < kColumns; column += kLanes) {
    const MaskReg mask = UpdateMask<float>(left);
    for (Register& each : best) Duplicate(each, kLowest);
    uint32_t row = 0;
    for (; row + Ways <= kRows; row += Ways) {
      for (uint32_t k = 0; k < Ways; ++k) LoadAlign(x[k], ub((row + k) * kPitch + column));
      for (uint32_t k = 0; k < Ways; ++k) Max(best[k], best[k], x[k], mask);
    }
    for (; row < kRows; ++row) {
      LoadAlign(x[0], ub(row * kPitch + column));
      Max(best[0], best[0], x[0], mask);
    }
    for (uint32_t gap = 1; gap < Ways; gap *= 2) {
      for (uint32_t k = 0; k < Ways; k += 2 * gap) Max(best[k], best[k], best[k + gap], mask);
    }
    StoreAlign(ub(kRows * kPitch + column), best[0], mask);
  }
}

}  // namespace

void add_nest_cases(Cases& cases) {
  // aivsim does not see `#pragma unroll`, so the _pragma rows are their baselines.
  cases.insert(cases.end(), {
                                on_one_core("brc_tail_axis_1_naive_getvalue", add_scalars_to_rows),
                                one_call<add_to_rows>("brc_tail_axis_2_distbrc", 0, kOneGroup.rows, nullptr),
                                in_calls<rows_outside>("brc_head_axis_1_naive", kOneGroup, 1),
                                in_calls<columns_outside>("brc_head_axis_2_vfloop_nm", kOneGroup, 17),
                                in_calls<rows_outside>("brc_head_axis_3_vfloop_mn", kOneGroup, 17),
                                in_calls<rows_outside>("brc_mid_axis_1_naive", kEightGroups, 1),
                                in_calls<columns_outside>("brc_mid_axis_2_vfloop_nb", kEightGroups, 3),
                                in_calls<rows_outside>("brc_mid_axis_3_vfloop_bn", kEightGroups, 3),
                                in_calls<rows_outside>("brc_mid_axis_4_vfloop_mbn", kEightGroups, 24),
                                in_calls<columns_outside>("brc_mid_axis_5_vfloop_mnb", kEightGroups, 24),
                                one_call<max_of_each_row<1>>("reduce_max_ar_baseline"),
                                one_call<max_of_each_row<1>>("reduce_max_ar_pragma"),
                                one_call<max_of_each_row<4>>("reduce_max_ar_unroll"),
                                one_call<max_of_each_column<1>>("reduce_max_ra_baseline"),
                                one_call<max_of_each_column<1>>("reduce_max_ra_pragma"),
                                one_call<max_of_each_column<4>>("reduce_max_ra_unroll"),
                            });
}

}  // namespace aivsim::accuracy
