#include "kernel_checks.h"

#include <algorithm>
#include <cstring>

namespace aicpu {
namespace {

uint32_t check_data(const CpuKernelContext& context, const char* role, uint32_t index, Tensor* tensor) {
  KERNEL_CHECK_FALSE(tensor->GetData() != nullptr || IsEmptyTensor(tensor), KERNEL_STATUS_PARAM_INVALID,
                     "%s: %s %u has no data", context.GetOpType().c_str(), role, index)
  return KERNEL_STATUS_OK;
}

}  // namespace

uint32_t NormalCheck(CpuKernelContext& context, uint32_t inputs, uint32_t outputs,
                     const std::vector<std::string>& attributes) {
  const std::string name = context.GetOpType();
  if (inputs != static_cast<uint32_t>(kDynamicInput)) {
    KERNEL_CHECK_FALSE(context.GetInputsSize() >= inputs, KERNEL_STATUS_PARAM_INVALID, "%s needs %u inputs, but has %u",
                       name.c_str(), inputs, context.GetInputsSize())
    for (uint32_t i = 0; i < inputs; ++i) {
      if (const uint32_t status = check_data(context, "input", i, context.Input(i))) return status;
    }
  }
  if (outputs != static_cast<uint32_t>(kDynamicOutput)) {
    KERNEL_CHECK_FALSE(context.GetOutputsSize() == outputs, KERNEL_STATUS_PARAM_INVALID,
                       "%s needs %u outputs, but has %u", name.c_str(), outputs, context.GetOutputsSize())
    for (uint32_t i = 0; i < outputs; ++i) {
      if (const uint32_t status = check_data(context, "output", i, context.Output(i))) return status;
    }
  }
  for (const std::string& attribute : attributes) {
    KERNEL_CHECK_NULLPTR(context.GetAttr(attribute), KERNEL_STATUS_PARAM_INVALID, "%s needs the attribute \"%s\"",
                         name.c_str(), attribute.c_str())
  }
  return KERNEL_STATUS_OK;
}

uint32_t NormalMathCheck(CpuKernelContext& context) {
  KERNEL_CHECK_FALSE(context.GetInputsSize() == 2 && context.GetOutputsSize() == 1 &&
                         context.Input(0)->GetDataType() == context.Input(1)->GetDataType(),
                     KERNEL_STATUS_PARAM_INVALID, "%s needs two inputs of one type, and one output",
                     context.GetOpType().c_str())
  return KERNEL_STATUS_OK;
}

std::string DTypeStr(DataType type) {
  switch (type) {
#define AIVSIM_CASE(name, value, size) \
  case name: return #name;
    AIVSIM_AICPU_TYPES(AIVSIM_CASE)
#undef AIVSIM_CASE
  }
  return "DT_UNDEFINED";
}

bool IsEmptyTensor(Tensor* tensor) {
  return tensor->GetData() == nullptr && std::ranges::count(tensor->GetTensorShape()->GetDimSizes(), 0) != 0;
}

bool BiggerMemCpy(void* dst, size_t dst_bytes, const void* src, size_t src_bytes) {
  if (dst == nullptr || src == nullptr || src_bytes > dst_bytes) return false;
  std::memmove(dst, src, src_bytes);
  return true;
}

}  // namespace aicpu
