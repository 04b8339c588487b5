#include "isa/core/cpu_operator.h"

#include <stdexcept>

#include "cpu_element_types.h"
#include "isa/core/diagnostics.h"
#include "kernel_checks.h"
#include "node_def_builder.h"

namespace aivsim::isa {
namespace {

using namespace ::aicpu;

struct Setter {
  void operator()(bool flag) const { value.SetBool(flag); }
  void operator()(double real) const { value.SetFloat(static_cast<float>(real)); }
  void operator()(int64_t whole) const {
    value.SetInt(whole);
    (*this)(static_cast<double>(whole));
  }
  void operator()(const std::vector<double>& reals) const { value.SetListFloat({reals.begin(), reals.end()}); }
  void operator()(const std::vector<int64_t>& wholes) const {
    value.SetListInt(wholes);
    value.SetListFloat({wholes.begin(), wholes.end()});
  }
  void operator()(const std::string& text) const {
    value.SetString(text);
    value.SetDataType(DT_UNDEFINED);
    for (size_t i = 0; i < kElementTypeCount; ++i) {
      if (text == kElementTypes[i].name) value.SetDataType(aicpu::data_type(static_cast<ElementType>(i)));
    }
  }

  AttrValue& value;
};

NodeDef node_of(const CpuCall& call) {
  NodeDef node;
  NodeDefBuilder builder(&node, call.name, call.name);
  const auto described = [](const CpuTensor& tensor) {
    return NodeDefBuilder::InputOutputNode{tensor.name, aicpu::data_type(tensor.type), tensor.shape, tensor.data,
                                           FORMAT_ND};
  };
  for (const CpuTensor& input : call.inputs) builder.Input(described(input));
  for (const CpuTensor& output : call.outputs) builder.Output(described(output));
  for (const CpuAttribute& attribute : call.attributes) {
    AttrValue value;
    std::visit(Setter{value}, attribute.value);
    node.AddAttrs(attribute.name, &value);
  }
  return node;
}

const char* status_name(uint32_t status) {
  if (status == KERNEL_STATUS_PARAM_INVALID) return "KERNEL_STATUS_PARAM_INVALID";
  return status == KERNEL_STATUS_INNER_ERROR ? "KERNEL_STATUS_INNER_ERROR" : "not KERNEL_STATUS_OK";
}

}  // namespace

bool run_cpu_operator(const CpuCall& call) {
  const CpuKernelRegister& kernels = CpuKernelRegister::Instance();
  if (kernels.GetCpuKernel(call.name) == nullptr) {
    throw std::invalid_argument("operator \"" + call.name + "\" is not registered; these are: " +
                                VectorToString(kernels.GetAllRegisteredOpTypes()));
  }
  NodeDef node = node_of(call);
  CpuKernelContext context(DEVICE);
  context.Init(&node);
  return kernels.RunCpuKernel(context, [&](uint32_t status, const Origin& origin) {
    std::string signature;
    node.SerializeToString(signature);
    report(FindingKind::trap, Severity::error, origin, "%s returned %u (%s)", signature.c_str(), status,
           status_name(status));
  }) == KERNEL_STATUS_OK;
}

}  // namespace aivsim::isa
