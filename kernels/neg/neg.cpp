// y = -x. On the 950 it is an ATVOSS graph whose one operation is written with the register API.
#include "kernels/neg/neg.h"

#include <stdexcept>

#include "atvoss/elewise/elewise_sch_16b.h"
#include "kernels/classic/classic.h"
#include "kernels/graph_launch.h"

namespace aivsim::kernels {
namespace {

using namespace Ops::Base;
using isa::ElementType;

template <typename T>
struct Negate : Vec::ElemwiseUnaryOP<T, T> {
  __aicore__ Negate(LocalTensor<T>& result, LocalTensor<T>& source, uint32_t remaining) {
    auto* from = (__ubuf__ T*)source.GetPhyAddr();
    auto* to = (__ubuf__ T*)result.GetPhyAddr();
    constexpr uint32_t kLanes = GetVecLen() / sizeof(T);
    const uint32_t trips = CeilDivision(remaining, kLanes);
    __VEC_SCOPE__ {
      Reg::RegTensor<T> value, negated;
      for (uint32_t trip = 0; trip < trips; ++trip) {
        const Reg::MaskReg lanes = Reg::UpdateMask<T>(remaining);
        Reg::LoadAlign(value, from + trip * kLanes);
        Reg::Neg(negated, value, lanes);
        Reg::StoreAlign(to + trip * kLanes, negated, lanes);
      }
    }
  }
};

// A cast between equal types drops out of the graph.
template <typename T, typename Working>
struct NegGraph {
  static constexpr int kExact = static_cast<int>(RoundMode::CAST_NONE);
  static constexpr int kNearest = static_cast<int>(RoundMode::CAST_RINT);

  using Input = Bind<Vec::CopyIn<T>, Placeholder::In0<T>>;
  using Widened = Bind<Vec::Cast<Working, T, kExact>, Input>;
  using Negated = Bind<Negate<Working>, Widened>;
  using Narrowed = Bind<Vec::Cast<T, Working, kNearest>, Negated>;
  using Dag = DAGSch<Elems<Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Narrowed>>>;
};

template <typename Dag>
struct NegEntry {
  static __global__ __aicore__ void run(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA_WITH_STRUCT(EleBaseTilingData16B, split, tiling);
    ElementwiseSch16B<0, Dag> schedule(&split);
    schedule.Init(x, y);
    schedule.Process();
  }
};

template <typename T, typename Working = T>
void launch_as(const Request& request, void* x, void* y) {
  launch_graph<NegEntry, typename NegGraph<T, Working>::Dag>({"neg"}, request, x, y);
}

void launch(const Request& request, void* x, void* y) {
  if (isa::platform().generation == isa::Generation::a2) return launch_classic_neg(request, x, y);
  switch (request.type) {
    case ElementType::float16: return launch_as<half>(request, x, y);
    case ElementType::bfloat16: return launch_as<bfloat16_t, float>(request, x, y);  // it has no negation of its own
    case ElementType::float32: return launch_as<float>(request, x, y);
    case ElementType::int8: return launch_as<int8_t>(request, x, y);
    case ElementType::int32: return launch_as<int32_t>(request, x, y);
    case ElementType::int64: return launch_as<int64_t>(request, x, y);
    default: throw std::invalid_argument("dtype: must be float16, bfloat16, float32, int8, int32 or int64");
  }
}

// A float's sign bit flips; an integer wraps.
template <typename Bits>
void negate_bits(bool floating, const void* x, void* y, size_t elements) {
  constexpr auto kSign = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));
  const auto* source = static_cast<const Bits*>(x);
  auto* result = static_cast<Bits*>(y);
  for (size_t i = 0; i < elements; ++i) result[i] = static_cast<Bits>(floating ? source[i] ^ kSign : 0 - source[i]);
}

void reference(ElementType type, const void* x, void* y, size_t elements) {
  switch (bytes(type)) {
    case 1: return negate_bits<uint8_t>(is_floating(type), x, y, elements);
    case 2: return negate_bits<uint16_t>(is_floating(type), x, y, elements);
    case 4: return negate_bits<uint32_t>(is_floating(type), x, y, elements);
    default: return negate_bits<uint64_t>(is_floating(type), x, y, elements);
  }
}

}  // namespace

const Kernel kNeg{
    .name = "neg",
    .description = "y = -x: an ATVOSS graph with a register-API node on the 950, classic Ascend C on the A2",
    .a2_types = {ElementType::float16, ElementType::bfloat16, ElementType::float32, ElementType::int32},
    .a950_types = {ElementType::float16, ElementType::bfloat16, ElementType::float32, ElementType::int8,
                   ElementType::int32, ElementType::int64},
    .output_type = std::nullopt,
    .launch = launch,
    .reference = reference,
};

}  // namespace aivsim::kernels
