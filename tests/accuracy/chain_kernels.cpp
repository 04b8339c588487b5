// Vector functions of one flat loop, which show the engine's window, ports and forwarding.
#include <span>

#include "tests/accuracy/registers.h"

namespace aivsim::accuracy {
namespace {

using namespace AscendC::Reg;

constexpr uint32_t kBuffer = 128 * kLanes;

// One trip's registers.
struct Trip {
  Register x, a, b, square, above, below;
};

// A rational approximation of GELU. Unrolling interleaves `ways` trips instruction by instruction.
void rational_gelu(uint32_t trips, uint32_t ways) {
  Trip registers[8];
  const std::span together(registers, ways);
  const MaskReg all = CreateMask<float>();
  for (uint32_t first = 0; first < trips; first += ways) {
    for (uint32_t k = 0; k < ways; ++k) LoadAlign(together[k].x, ub((first + k) * kLanes));
    for (Trip& t : together) Muls(t.a, t.x, 0.5F, all);
    for (Trip& t : together) Muls(t.b, t.x, 0.7F, all);
    for (Trip& t : together) Mins(t.b, t.b, 4.0F, all);
    for (Trip& t : together) Maxs(t.b, t.b, -4.0F, all);
    for (Trip& t : together) Mul(t.square, t.b, t.b, all);
    for (Trip& t : together) Muls(t.above, t.square, 0.1F, all);
    for (int term = 0; term < 5; ++term) {
      for (Trip& t : together) Adds(t.above, t.above, 1.0F, all);
      for (Trip& t : together) Mul(t.above, t.above, term < 4 ? t.square : t.b, all);
    }
    for (Trip& t : together) Adds(t.below, t.square, 1.0F, all);
    for (int term = 0; term < 4; ++term) {
      for (Trip& t : together) Mul(t.below, t.below, t.square, all);
      for (Trip& t : together) Adds(t.below, t.below, 1.0F, all);
    }
    for (Trip& t : together) Div(t.below, t.above, t.below, all);
    for (Trip& t : together) Adds(t.below, t.below, 1.0F, all);
    for (Trip& t : together) Mul(t.a, t.below, t.a, all);
    for (uint32_t k = 0; k < ways; ++k) StoreAlign(ub(kBuffer + (first + k) * kLanes), together[k].a, all);
  }
}

using Body = void (*)(Register& y, const Register& x, uint32_t offset, const MaskReg& all);

void loop(uint32_t trips, Body body) {
  Register x, y;
  const MaskReg all = CreateMask<float>();
  for (uint32_t offset = 0; offset < trips * kLanes; offset += kLanes) {
    LoadAlign(x, ub(offset));
    body(y, x, offset, all);
    StoreAlign(ub(kBuffer + offset), y, all);
  }
}

void fast_gelu(Register& y, const Register& x, uint32_t /*offset*/, const MaskReg& all) {
  Register size, below, scaled;
  Abs(size, x, all);
  Muls(below, size, -1.702F, all);
  Muls(scaled, x, 0.851F, all);
  Exp(scaled, scaled, all);
  Mul(scaled, x, scaled, all);
  Sub(y, x, size, all);
  Mul(y, y, scaled, all);
  Exp(below, below, all);
  Adds(below, below, 1.0F, all);
  Div(y, y, below, all);
}

void silu(Register& y, const Register& x, uint32_t /*offset*/, const MaskReg& all) {
  Register below;
  Muls(below, x, -1.0F, all);
  Exp(below, below, all);
  Adds(below, below, 1.0F, all);
  Muls(y, x, 0.0F, all);
  Adds(y, y, 1.0F, all);
  Div(y, y, below, all);
  Mul(y, x, y, all);
}

void fan_out(Register& y, const Register& x, uint32_t /*offset*/, const MaskReg& all) {
  Register copies[4];
  for (Register& copy : copies) Adds(copy, x, 1.0F, all);
  Add(copies[0], copies[0], copies[1], all);
  Add(copies[2], copies[2], copies[3], all);
  Add(y, copies[0], copies[2], all);
}

void two_branches(Register& y, const Register& x, uint32_t offset, const MaskReg& all) {
  Register other, left, right;
  LoadAlign(other, ub(2 * kBuffer + offset));
  Adds(left, x, 1.0F, all);
  Adds(right, x, 2.0F, all);
  Add(left, left, other, all);
  Add(right, right, other, all);
  Add(y, left, right, all);
}

void count_up(Register& y, const Register& x, uint32_t steps, const MaskReg& all) {
  for (uint32_t step = 0; step < steps; ++step) Adds(y, step == 0 ? x : y, 1.0F, all);
}

void two_short_chains(Register& y, const Register& x, uint32_t offset, const MaskReg& all) {
  count_up(y, x, 4, all);
  StoreAlign(ub(3 * kBuffer + offset), y, all);
  LoadAlign(y, ub(2 * kBuffer + offset));
  count_up(y, y, 4, all);
}

void exp_chain(Register& y, const Register& x, uint32_t /*offset*/, const MaskReg& all) {
  for (int step = 0; step < 512; ++step) Exp(y, step == 0 ? x : y, all);
}

void sum(Register& y, const Register& x, uint32_t offset, const MaskReg& all) {
  LoadAlign(y, ub(2 * kBuffer + offset));
  Add(y, x, y, all);
}

// A chain of 512 additions, cut into loops that pass their results through UB.
void cut_chain(uint32_t trips, uint32_t loops) {
  Register value;
  const MaskReg all = CreateMask<float>();
  for (uint32_t pass = 0; pass < loops; ++pass) {
    if (pass > 0) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    for (uint32_t offset = 0; offset < trips * kLanes; offset += kLanes) {
      LoadAlign(value, ub(pass % 2 * kBuffer + offset));
      count_up(value, value, 512 / loops, all);
      StoreAlign(ub((pass + 1) % 2 * kBuffer + offset), value, all);
    }
  }
}

void axpy(uint32_t ways) {
  constexpr uint32_t kCount = 19500;
  const uint32_t padded = divide_up(kCount, ways * kLanes) * ways * kLanes;
  Register x[4], y[4];
  MaskReg masks[4];
  uint32_t left = kCount;
  for (uint32_t first = 0; first < padded; first += ways * kLanes) {
    for (uint32_t k = 0; k < ways; ++k) {
      masks[k] = UpdateMask<float>(left);
      LoadAlign(x[k], ub(first + k * kLanes));
      LoadAlign(y[k], ub(padded + first + k * kLanes));
    }
    for (uint32_t k = 0; k < ways; ++k) {
      Muls(x[k], x[k], 2.0F, masks[k]);
      Add(x[k], x[k], y[k], masks[k]);
    }
    for (uint32_t k = 0; k < ways; ++k) StoreAlign(ub(2 * padded + first + k * kLanes), x[k], masks[k]);
  }
}

void add_tile() { AscendC::Add(local<half>(87360, 4096), local<half>(0, 4096), local<half>(43680, 4096), 4096); }

Floats gelu_buffer(uint32_t index) { return local<float>(index * kGeluTile * sizeof(float), kGeluTile); }

Case gelu_case(const char* id, Gelu way) {
  return on_one_core(id, [=] { gelu_tile(way, gelu_buffer(2), gelu_buffer(0)); });
}

Case forked_gelu_case(const char* id, bool one_loop) {
  return on_one_core(
      id, [=] { forked_gelu_tile(one_loop, gelu_buffer(2), gelu_buffer(0), gelu_buffer(4), gelu_buffer(5)); });
}

}  // namespace

void add_chain_cases(Cases& cases) {
  // aivsim does not see `#pragma unroll`, so axpy_pragma, tile_of_gelu_2 and tile_of_gelu_eltwise_3 are their plain
  // loops.
  cases.insert(cases.end(), {
                                one_call<rational_gelu>("gelu_poly_i16_u1", 16, 1),
                                one_call<rational_gelu>("gelu_poly_i64_u1", 64, 1),
                                one_call<rational_gelu>("gelu_poly_i96_u1", 96, 1),
                                one_call<rational_gelu>("gelu_poly_i96_u2", 96, 2),
                                one_call<rational_gelu>("gelu_poly_i96_u4", 96, 4),
                                one_call<rational_gelu>("gelu_poly_i96_u8", 96, 8),
                                one_call<loop>("gelu_i16_u1", 16, fast_gelu),
                                one_call<loop>("silu_i16_u1", 16, silu),
                                one_call<loop>("silu_i64_u1", 64, silu),
                                one_call<loop>("silu_i96_u1", 96, silu),
                                one_call<loop>("probe_src_fanout", 64, fan_out),
                                one_call<loop>("probe_branch_live_range", 64, two_branches),
                                one_call<loop>("probe_store_capture_reuse", 64, two_short_chains),
                                one_call<cut_chain>("vadds_longchain_i16_1x512", 16, 1),
                                one_call<cut_chain>("vadds_longchain_i64_8x64", 64, 8),
                                one_call<cut_chain>("vadds_longchain_i128_128x4", 128, 128),
                                one_call<loop>("vexp_longchain_i16_1x512", 16, exp_chain),
                                one_call<loop>("pset_add_1", 1, sum),
                                one_call<loop>("pset_add_16", 16, sum),
                                one_call<axpy>("axpy_baseline", 1),
                                one_call<axpy>("axpy_unroll", 4),
                                one_call<axpy>("axpy_pragma", 1),
                                on_one_core("tile_of_add_1", add_tile),
                                on_one_core("tile_of_add_2", add_tile),
                                gelu_case("tile_of_gelu_0", Gelu::eight_calls),
                                gelu_case("tile_of_gelu_1", Gelu::one_loop),
                                gelu_case("tile_of_gelu_2", Gelu::one_loop),
                                gelu_case("tile_of_gelu_eltwise_0", Gelu::then_exp_half_lanes),
                                gelu_case("tile_of_gelu_eltwise_1", Gelu::then_exp_one_loop),
                                gelu_case("tile_of_gelu_eltwise_2", Gelu::then_exp_two_loops),
                                gelu_case("tile_of_gelu_eltwise_3", Gelu::then_exp_two_loops),
                                forked_gelu_case("tile_of_gelu_1core_with_vf", true),
                                forked_gelu_case("tile_of_gelu_1core_without_vf", false),
                            });
}

}  // namespace aivsim::accuracy
