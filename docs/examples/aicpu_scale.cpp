// An AI CPU operator that multiplies a tensor by an attribute, and a program that calls it as a unit test would:
//   aivsim exec docs/examples/aicpu_scale.cpp --chip 950PR
#include <cstdio>
#include <numeric>
#include <vector>

#include "cpu_kernel.h"
#include "cpu_kernel_utils.h"
#include "node_def_builder.h"
#include "utils/kernel_util.h"

namespace aicpu {

const char* const kScale = "Scale";

class ScaleKernel : public CpuKernel {
 public:
  uint32_t Compute(CpuKernelContext& context) override {
    KERNEL_HANDLE_ERROR(NormalCheck(context, 1, 1, {"factor"}), "Bad arguments for %s", kScale)
    const Tensor &input = *context.Input(0), &output = *context.Output(0);
    KERNEL_CHECK_FALSE(input.GetDataType() == DT_FLOAT && output.GetDataType() == DT_FLOAT &&
                           input.NumElements() == output.NumElements(),
                       KERNEL_STATUS_PARAM_INVALID, "%s takes two float32 tensors of one size", kScale)
    const auto* x = static_cast<const float*>(input.GetData());
    auto* y = static_cast<float*>(output.GetData());
    const float factor = context.GetAttr("factor")->GetFloat();
    return CpuKernelUtils::ParallelFor(context, input.NumElements(), 1024, [=](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) y[i] = factor * x[i];
    });
  }
};

REGISTER_CPU_KERNEL(kScale, ScaleKernel);

}  // namespace aicpu

int main() {
  using namespace aicpu;
  std::vector<float> x(100 * 100), y(x.size());
  std::iota(x.begin(), x.end(), 0.0F);

  const auto node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder(node.get(), "scale", "Scale")
      .Input({"x", DT_FLOAT, {100, 100}, x.data()})
      .Output({"y", DT_FLOAT, {100, 100}, y.data()})
      .Attr("factor", 0.5F);
  CpuKernelContext context(DEVICE);
  context.Init(node.get());
  if (CpuKernelRegister::Instance().RunCpuKernel(context) != KERNEL_STATUS_OK) return 1;

  for (size_t i = 0; i < x.size(); ++i) {
    if (y[i] + y[i] != x[i]) return 1;
  }
  std::puts("scale: ok");
}
