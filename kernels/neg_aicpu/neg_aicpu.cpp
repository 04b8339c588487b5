#include "kernels/neg_aicpu/neg_aicpu.h"

#include <Eigen/Core>
#include <complex>
#include <stdexcept>

#include "cpu_element_types.h"
#include "kernel_checks.h"
#include "node_def_builder.h"

namespace aivsim::kernels {
namespace {

using namespace ::aicpu;
using isa::ElementType;

const char* const kName = "neg_aicpu";

class NegKernel : public CpuKernel {
 public:
  uint32_t Compute(CpuKernelContext& context) override {
    KERNEL_HANDLE_ERROR(NormalCheck(context, 1, 1), "%s needs one input and one output", kName)
    const Tensor &x = *context.Input(0), &y = *context.Output(0);
    KERNEL_CHECK_FALSE(x.GetDataType() == y.GetDataType() && x.NumElements() == y.NumElements(),
                       KERNEL_STATUS_PARAM_INVALID, "The output must have the input's type and size")
    switch (x.GetDataType()) {
      case DT_FLOAT16: return negate<Eigen::half>(context);
      case DT_FLOAT: return negate<float>(context);
      case DT_DOUBLE: return negate<double>(context);
      // Unsigned, so that the lowest value wraps to itself.
      case DT_INT32: return negate<uint32_t>(context);
      case DT_INT64: return negate<uint64_t>(context);
      case DT_COMPLEX64: return negate<std::complex<float>>(context);
      case DT_COMPLEX128: return negate<std::complex<double>>(context);
      default: return KERNEL_STATUS_PARAM_INVALID;
    }
  }

 private:
  template <typename T>
  static uint32_t negate(const CpuKernelContext& context) {
    const auto* x = static_cast<const T*>(context.Input(0)->GetData());
    auto* y = static_cast<T*>(context.Output(0)->GetData());
    return CpuKernelUtils::ParallelFor(context, context.Input(0)->NumElements(), 1, [=](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) y[i] = -x[i];
    });
  }
};

REGISTER_CPU_KERNEL(kName, NegKernel);

void launch(const Request& request, void* x, void* y) {
  for (const auto& [key, value] : {std::pair{"blocks", request.blocks}, std::pair{"tile_bytes", request.tile_bytes},
                                   std::pair{"buffers", request.buffers}}) {
    if (value)
      throw std::invalid_argument(std::string(key) + ": must be left out, since an AI CPU kernel shards its own work");
  }
  const DataType type = aicpu::data_type(request.type);
  NodeDef node;
  NodeDefBuilder(&node, kName, kName).Input({"x", type, request.shape, x}).Output({"y", type, request.shape, y});
  CpuKernelContext context(DEVICE);
  context.Init(&node);
  if (CpuKernelRegister::Instance().RunCpuKernel(context) == KERNEL_STATUS_PARAM_INVALID) {
    throw std::invalid_argument("dtype: must be float16, float32, float64, int32, int64, complex64 or complex128");
  }
}

template <typename Word>
void negate_words(const void* x, void* y, size_t words, bool floating) {
  constexpr auto sign = static_cast<Word>(Word{1} << (sizeof(Word) * 8 - 1));
  for (size_t i = 0; i < words; ++i) {
    const Word word = static_cast<const Word*>(x)[i];
    static_cast<Word*>(y)[i] = floating ? word ^ sign : ~word + 1;
  }
}

void reference(ElementType type, const void* x, void* y, size_t elements) {
  const size_t parts = info(type).kind == isa::NumberKind::complex ? 2 : 1;
  switch (bytes(type) / parts) {
    case 2: return negate_words<uint16_t>(x, y, elements * parts, !is_integer(type));
    case 4: return negate_words<uint32_t>(x, y, elements * parts, !is_integer(type));
    default: return negate_words<uint64_t>(x, y, elements * parts, !is_integer(type));
  }
}

std::vector<ElementType> types() {
  using enum ElementType;
  return {float16, float32, float64, int32, int64, complex64, complex128};
}

}  // namespace

const Kernel kNegAicpu{.name = kName,
                       .description = "y = -x, on the AI CPUs (uncalibrated time)",
                       .a2_types = types(),
                       .a950_types = types(),
                       .output_type = {},
                       .launch = launch,
                       .reference = reference};

}  // namespace aivsim::kernels
