#include "kernel_checks.h"
#include "node_def_builder.h"

namespace aicpu {
namespace {

using Tensors = std::vector<std::shared_ptr<Tensor>>;

std::shared_ptr<Tensor> element_or_null(const Tensors& tensors, int32_t index) {
  return static_cast<size_t>(index) < tensors.size() ? tensors[index] : nullptr;
}

std::string signature(const Tensors& tensors) {
  std::vector<std::string> parts;
  for (const auto& tensor : tensors) {
    parts.push_back(DTypeStr(tensor->GetDataType()) + "[" + VectorToString(tensor->GetTensorShape()->GetDimSizes()) +
                    "]");
  }
  return VectorToString(parts);
}

}  // namespace

std::shared_ptr<Tensor> NodeDef::MutableInputs(int32_t index) const { return element_or_null(inputs_, index); }
std::shared_ptr<Tensor> NodeDef::MutableOutputs(int32_t index) const { return element_or_null(outputs_, index); }

bool NodeDef::AddAttrs(const std::string& name, const AttrValue* value) {
  return value != nullptr && attributes_.emplace(name, std::make_shared<AttrValue>(*value)).second;
}

bool NodeDef::SerializeToString(std::string& text) const {
  text = operator_ + "(" + signature(inputs_) + ") -> (" + signature(outputs_) + ")";
  return true;
}

uint32_t CpuKernelContext::Init(NodeDef* node) {
  KERNEL_CHECK_NULLPTR(node, KERNEL_STATUS_PARAM_INVALID, "The node is null")
  node_ = *node;
  return KERNEL_STATUS_OK;
}

AttrValue* CpuKernelContext::GetAttr(const std::string& name) const {
  const auto found = node_.attributes_.find(name);
  return found != node_.attributes_.end() ? found->second.get() : nullptr;
}

NodeDefBuilder& NodeDefBuilder::describe(const std::shared_ptr<Tensor>& tensor, const InputOutputNode& description) {
  CpuKernelUtils::SetTensorName(description.node, tensor);
  tensor->SetDataType(description.d_type);
  tensor->GetTensorShape()->SetDimSizes(description.dims);
  tensor->GetTensorShape()->SetFormat(description.format);
  tensor->SetData(description.data);
  tensor->SetDataSize(description.data != nullptr ? tensor->CalcDataSizeByShape() : 0);
  return *this;
}

}  // namespace aicpu
