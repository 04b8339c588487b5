// One operation, spelt in each dialect.
#include <algorithm>
#include <cmath>
#include <random>

#include "atvoss/elewise/elewise_sch_16b.h"
#include "pto/pto-inst.hpp"
#include "tests/support/bench.h"

namespace isa = aivsim::isa;
using aivsim::test::Bench;
namespace Reg = AscendC::Reg;
namespace Base = Ops::Base;

namespace {

constexpr int kCount = 1000, kPitch = 1024;

#define AIVSIM_OPERATION(Name, TileCall, rule)                                                    \
  struct Name {                                                                                   \
    template <typename T>                                                                         \
    using Node = Base::Vec::Name<T>;                                                              \
    static void on_tensors(auto& d, auto& a, auto& b) { AscendC::Name(d, a, b, kCount); }         \
    static void on_registers(auto& d, auto& a, auto& b, auto& mask) { Reg::Name(d, a, b, mask); } \
    static void on_tiles(auto& d, auto& a, auto& b) { pto::TileCall(d, a, b); }                   \
    static double exact(double a, double b) { return rule; }                                      \
  }
AIVSIM_OPERATION(Add, TADD, (a + b));
AIVSIM_OPERATION(Mul, TMUL, (a * b));
AIVSIM_OPERATION(Div, TDIV, (a / b));
AIVSIM_OPERATION(Max, TMAX, std::max(a, b));
#undef AIVSIM_OPERATION

// Calls work(result, a, b) on tensors in UB, between their copies.
template <typename T, typename Work>
void in_buffers(T* data, Work work) {
  AscendC::GlobalTensor<T> global;
  global.SetGlobalBuffer(data);
  const AscendC::LocalTensor<T> all(AscendC::TPosition::VECCALC, 0, 3 * kPitch), b = all[kPitch], result = b[kPitch];
  AscendC::DataCopy(all, global, 3 * kPitch);
  pipe_barrier(PIPE_ALL);
  work(result, all, b);
  pipe_barrier(PIPE_ALL);
  AscendC::DataCopy(global[2 * kPitch], result, kPitch);
}

template <typename Operation, typename T>
void with_classic_calls(T* data) {
  in_buffers(data, [](auto& result, auto& a, auto& b) { Operation::on_tensors(result, a, b); });
}

template <typename Operation, typename T>
void with_registers(T* data) {
  in_buffers(data, [](auto& result, auto& a, auto& b) {
    Reg::RegTensor<T> first, second;
    for (uint32_t at = 0, remaining = kCount; remaining > 0; at += AscendC::GetVecLen() / sizeof(T)) {
      const Reg::MaskReg mask = Reg::UpdateMask<T>(remaining);
      Reg::LoadAlign(first, (T*)a.GetPhyAddr(at));
      Reg::LoadAlign(second, (T*)b.GetPhyAddr(at));
      Operation::on_registers(first, first, second, mask);
      Reg::StoreAlign((T*)result.GetPhyAddr(at), first, mask);
    }
  });
}

template <typename Operation, typename T>
void with_tiles(T* data) {
  in_buffers(data, [](auto&...) {
    pto::Tile<pto::TileType::Vec, T, 1, kPitch, pto::BLayout::RowMajor, 1, kCount> tiles[3];
    for (int i = 0; i < 3; ++i) pto::TASSIGN(tiles[i], i * kPitch * sizeof(T));
    Operation::on_tiles(tiles[2], tiles[0], tiles[1]);
  });
}

template <typename Operation, typename T>
void with_a_graph(T* data) {
  using namespace Base;
  using Result = Bind<typename Operation::template Node<T>, Bind<Vec::CopyIn<T>, Placeholder::In0<T>>,
                      Bind<Vec::CopyIn<T>, Placeholder::In1<T>>>;
  const EleBaseTilingData16B tiling{kCount, 1, 384};
  ElementwiseSch16B<0, DAGSch<Elems<Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Result>>>> schedule(&tiling);
  schedule.Init(data, data + kPitch, data + 2 * kPitch);
  schedule.Process();
}

template <typename Operation, typename T>
void check_every_dialect() {
  // The generations differ on subnormal quotients, so the magnitudes stay moderate.
  std::mt19937 random(1);
  std::vector<T> operands(3 * kPitch);
  for (T& value : operands)
    value = std::ldexp(random() % 2 == 0 ? 1.0 : -1.0, -26 - static_cast<int>(random() % 6)) * (random() | 1U << 31);
  std::vector<uint64_t> want(kCount), got(kCount);
  for (int i = 0; i < kCount; ++i)
    want[i] = isa::to_bits(static_cast<T>(Operation::exact(operands[i], operands[kPitch + i])));

  const std::pair<const char*, void (*)(T*)> forms[] = {
      {"910B1", with_classic_calls<Operation, T>}, {"910B1", with_tiles<Operation, T>},
      {"950PR", with_classic_calls<Operation, T>}, {"950PR", with_tiles<Operation, T>},
      {"950PR", with_registers<Operation, T>},     {"950PR", with_a_graph<Operation, T>}};
  for (const auto& form : forms) {
    Bench bench(form.first);
    T* data = bench.global(operands);
    bench.run([&] { form.second(data); });
    INFO("form " << &form - forms << ": " << bench.finding_text());
    CHECK(bench.findings().empty());
    std::transform(data + 2 * kPitch, data + 2 * kPitch + kCount, got.begin(), isa::to_bits<T>);
    CHECK(got == want);
  }
}

}  // namespace

TEST_CASE("every dialect on both generations gives the correctly rounded result, bit for bit") {
  check_every_dialect<Add, half>();
  check_every_dialect<Mul, half>();
  check_every_dialect<Div, float>();
  check_every_dialect<Max, float>();
}
