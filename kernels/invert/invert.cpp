// y = ~x. On the 950 it is an ATVOSS graph under ElementwiseSch.
#include "kernels/invert/invert.h"

#include <stdexcept>

#include "atvoss/elewise/elewise_sch.h"
#include "kernels/classic/classic.h"
#include "kernels/graph_launch.h"

namespace aivsim::kernels {
namespace {

using namespace Ops::Base;
using isa::ElementType;

constexpr uint64_t kElementwiseKey = 101;

template <typename T>
struct InvertGraph {
  using Input = Bind<Vec::CopyIn<T>, Placeholder::In0<T>>;
  using Output = Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Bind<Vec::Not<T>, Input>>;
  using Dag = DAGSch<Elems<Output>, void, MemOptCfg<MemLevel::LEVEL_2>>;
};

template <typename Dag>
struct InvertEntry {
  static __global__ __aicore__ void run(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA_WITH_STRUCT(EleBaseTilingData, split, tiling);
    TPipe pipe;
    if (TILING_KEY_IS(kElementwiseKey)) {
      ElementwiseSch<0, Dag> schedule(&split, &pipe);
      schedule.Init(x, y);
      schedule.Process();
    }
  }
};

template <typename T>
void launch_as(const Request& request, void* x, void* y) {
  launch_graph<InvertEntry, typename InvertGraph<T>::Dag>({.kernel = "invert", .tiling_key = kElementwiseKey}, request,
                                                          x, y);
}

void launch(const Request& request, void* x, void* y) {
  if (isa::platform().generation == isa::Generation::a2) return launch_classic_invert(request, x, y);
  switch (request.type) {
    case ElementType::int8: return launch_as<int8_t>(request, x, y);
    case ElementType::uint8: return launch_as<uint8_t>(request, x, y);
    case ElementType::int16: return launch_as<int16_t>(request, x, y);
    case ElementType::uint16: return launch_as<uint16_t>(request, x, y);
    case ElementType::int32: return launch_as<int32_t>(request, x, y);
    case ElementType::uint32: return launch_as<uint32_t>(request, x, y);
    case ElementType::int64: return launch_as<int64_t>(request, x, y);
    case ElementType::uint64: return launch_as<uint64_t>(request, x, y);
    default: throw std::invalid_argument("dtype: must be a signed or unsigned integer type of 8 to 64 bits");
  }
}

void reference(ElementType type, const void* x, void* y, size_t elements) {
  const auto* source = static_cast<const uint8_t*>(x);
  auto* result = static_cast<uint8_t*>(y);
  const size_t size = elements * bytes(type);
  for (size_t i = 0; i < size; ++i) result[i] = static_cast<uint8_t>(UINT8_MAX - source[i]);
}

std::vector<ElementType> integer_types() {
  return {ElementType::int8,  ElementType::uint8,  ElementType::int16, ElementType::uint16,
          ElementType::int32, ElementType::uint32, ElementType::int64, ElementType::uint64};
}

}  // namespace

const Kernel kInvert{
    .name = "invert",
    .description = "y = ~x: an ATVOSS graph under ElementwiseSch on the 950, classic Ascend C on the A2",
    .a2_types = integer_types(),
    .a950_types = integer_types(),
    .output_type = std::nullopt,
    .launch = launch,
    .reference = reference,
};

}  // namespace aivsim::kernels
