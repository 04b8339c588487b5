#include "tests/accuracy/tiles.h"

#include "tests/accuracy/registers.h"

namespace aivsim::accuracy {
namespace {

using namespace AscendC::Reg;

constexpr float kCubic = 0.044715F, kSlope = -1.595769F;

void gelu(Register& y, const Register& x, const MaskReg& mask) {
  Mul(y, x, x, mask);
  Mul(y, y, x, mask);
  Muls(y, y, kCubic, mask);
  Add(y, x, y, mask);
  Muls(y, y, kSlope, mask);
  Exp(y, y, mask);
  Adds(y, y, 1.0F, mask);
  Div(y, x, y, mask);
}

void bell(Register& y, const Register& x, const MaskReg& mask) {
  Adds(y, x, 1.0F, mask);
  Mul(y, y, y, mask);
  Muls(y, y, -0.5F, mask);
  Adds(y, y, 2.0F, mask);
  Exp(y, y, mask);
}

void gelu_then_bell(Register& y, const Register& x, const MaskReg& mask) {
  gelu(y, x, mask);
  bell(y, y, mask);
}

void forked_gelu(Register& y, const Register& x, const MaskReg& mask) {
  Register linear;
  Mul(y, x, x, mask);
  Mul(y, y, x, mask);
  Muls(linear, x, 1 / kCubic, mask);
  Add(y, y, linear, mask);
  Muls(y, y, kSlope * kCubic, mask);
  Exp(y, y, mask);
  Adds(y, y, 1.0F, mask);
  Div(y, x, y, mask);
}

void map(const Floats& result, const Floats& source, void (*f)(Register&, const Register&, const MaskReg&)) {
  Register x, y;
  uint32_t left = kGeluTile;
  for (uint32_t offset = 0; offset < kGeluTile; offset += kLanes) {
    const MaskReg mask = UpdateMask<float>(left);
    LoadAlign(x, pointer(source) + offset);
    f(y, x, mask);
    StoreAlign(pointer(result) + offset, y, mask);
  }
}

void map_half_lanes(const Floats& result, const Floats& source) {
  Register x, y;
  const MaskReg mask = CreateMask<float, MaskPattern::VL32>();
  for (uint32_t offset = 0; offset < kGeluTile; offset += kLanes / 2) {
    LoadAlign(x, pointer(source) + offset);
    gelu_then_bell(y, x, mask);
    StoreAlign(pointer(result) + offset, y, mask);
  }
}

// y = x / (1 + exp(slope * sum)), working in `sum`.
void finish_gelu(const Floats& y, const Floats& x, const Floats& sum, float slope) {
  AscendC::Muls(sum, sum, slope, kGeluTile);
  AscendC::Exp(sum, sum, kGeluTile);
  AscendC::Adds(sum, sum, 1.0F, kGeluTile);
  AscendC::Div(y, x, sum, kGeluTile);
}

template <const RegTrait& Trait>
void divide(int64_t* z, int64_t* x, int64_t* y, uint32_t count) {
  RegTensor<int64_t, Trait> a, b, quotient;
  const MaskReg mask = CreateMask<int64_t, MaskPattern::VL32, Trait>();
  for (uint32_t offset = 0; offset < count; offset += 32) {
    LoadAlign(a, x + offset);
    LoadAlign(b, y + offset);
    Div(quotient, a, b, mask);
    StoreAlign(z + offset, quotient, mask);
  }
}

}  // namespace

void gelu_tile(Gelu way, const Floats& y, const Floats& x) {
  if (way == Gelu::eight_calls) {
    AscendC::Mul(y, x, x, kGeluTile);
    AscendC::Mul(y, y, x, kGeluTile);
    AscendC::Muls(y, y, kCubic, kGeluTile);
    AscendC::Add(y, x, y, kGeluTile);
    return finish_gelu(y, x, y, kSlope);
  }
  __VEC_SCOPE__ {
    if (way == Gelu::then_exp_half_lanes) return map_half_lanes(y, x);
    map(y, x, way == Gelu::then_exp_one_loop ? gelu_then_bell : gelu);
    if (way == Gelu::then_exp_two_loops) map(y, y, bell);
  }
}

void forked_gelu_tile(bool one_loop, const Floats& y, const Floats& x, const Floats& cube, const Floats& linear) {
  if (one_loop) return asc_vf_call<map>(y, x, forked_gelu);
  AscendC::Mul(cube, x, x, kGeluTile);
  AscendC::Mul(cube, cube, x, kGeluTile);
  AscendC::Muls(linear, x, 1 / kCubic, kGeluTile);
  AscendC::Add(cube, cube, linear, kGeluTile);
  finish_gelu(y, x, cube, kSlope * kCubic);
}

void add_unaligned(half* z, half* x, half* y, uint32_t count) {
  __VEC_SCOPE__ {
    RegTensor<half> a, b, sum;
    uint32_t left = count;
    for (uint32_t offset = 0; offset < count; offset += 2 * kLanes) {
      const MaskReg mask = UpdateMask<half>(left);
      Load(a, x + offset);
      Load(b, y + offset);
      Add(sum, a, b, mask);
      Store(z + offset, sum);
    }
  }
}

void spread_rows(half* dst, half* source, uint16_t rows, uint32_t block_stride) {
  __VEC_SCOPE__ {
    RegTensor<half> row;
    const MaskReg all = CreateMask<half>();
    for (uint32_t i = 0; i < rows; ++i) {
      LoadAlign(row, source + i * 2 * kLanes);
      StoreAlign<half, DataCopyMode::DATA_BLOCK_COPY>(dst + i * 16, row, block_stride, all);
    }
  }
}

void divide_longs(bool pairs, int64_t* z, int64_t* x, int64_t* y, uint32_t count) {
  if (pairs) return asc_vf_call<divide<RegTraitNumTwo>>(z, x, y, count);
  asc_vf_call<divide<RegTraitNumOne>>(z, x, y, count);
}

void floor_mod(int32_t* z, int32_t* x, int32_t* y, uint32_t count) {
  __VEC_SCOPE__ {
    RegTensor<int32_t> fallback, sign_bit, a, b, remainder, other;
    MaskReg chosen, nonzero;
    Duplicate(fallback, -1);
    Duplicate(sign_bit, INT32_MIN);
    uint32_t left = count;
    for (uint32_t offset = 0; offset < count; offset += kLanes) {
      const MaskReg mask = UpdateMask<int32_t>(left);
      LoadAlign(a, x + offset);
      LoadAlign(b, y + offset);
      Div(other, a, b, mask);
      Mul(other, b, other, mask);
      Sub(remainder, a, other, mask);
      Compares<int32_t, AscendC::CMPMODE::NE>(chosen, b, 0, mask);
      Select(other, remainder, fallback, chosen);
      Add(remainder, other, b, mask);
      Compares<int32_t, AscendC::CMPMODE::NE>(nonzero, other, 0, mask);
      And(a, other, sign_bit, mask);
      And(b, b, sign_bit, mask);
      Compare<int32_t, AscendC::CMPMODE::NE>(chosen, a, b, mask);
      And(chosen, chosen, nonzero, mask);
      Select(remainder, remainder, other, chosen);
      StoreAlign(z + offset, remainder, mask);
    }
  }
}

}  // namespace aivsim::accuracy
