#pragma once

#include <string>
#include <vector>

#include "cpu_kernel_register.h"
#include "cpu_kernel_utils.h"
#include "status.h"

namespace aicpu {

class NodeDefBuilder {
 public:
  struct InputOutputNode {
    std::string node;
    DataType d_type;
    std::vector<int64_t> dims;
    void* data;
    Format format = FORMAT_NCHW;
  };

  static std::shared_ptr<NodeDef> CreateNodeDef() { return CpuKernelUtils::CreateNodeDef(); }

  NodeDefBuilder(NodeDef* node, const std::string& /*name*/, const std::string& operator_name) : node_(node) {
    node_->SetOpType(operator_name);
  }

  NodeDefBuilder& Input(const InputOutputNode& input) { return describe(node_->AddInputs(), input); }
  NodeDefBuilder& Output(const InputOutputNode& output) { return describe(node_->AddOutputs(), output); }

#define AIVSIM_ATTRIBUTE(Kind, Type)                          \
  NodeDefBuilder& Attr(const std::string& name, Type value) { \
    AttrValue attribute;                                      \
    attribute.Set##Kind(value);                               \
    node_->AddAttrs(name, &attribute);                        \
    return *this;                                             \
  }
  AIVSIM_ATTRIBUTE(Int, int32_t)
  AIVSIM_ATTRIBUTE(Int, int64_t)
  AIVSIM_ATTRIBUTE(Float, float)
  AIVSIM_ATTRIBUTE(Float, double)
  AIVSIM_ATTRIBUTE(Bool, bool)
  AIVSIM_ATTRIBUTE(DataType, DataType)
  AIVSIM_ATTRIBUTE(String, const std::string&)
  AIVSIM_ATTRIBUTE(ListInt, const std::vector<int64_t>&)
  AIVSIM_ATTRIBUTE(ListFloat, const std::vector<float>&)
  AIVSIM_ATTRIBUTE(ListBool, const std::vector<bool>&)
  AIVSIM_ATTRIBUTE(ListDataType, const std::vector<DataType>&)
  AIVSIM_ATTRIBUTE(ListString, const std::vector<std::string>&)
  AIVSIM_ATTRIBUTE(ListListInt, const std::vector<std::vector<int64_t>>&)
#undef AIVSIM_ATTRIBUTE

 private:
  NodeDefBuilder& describe(const std::shared_ptr<Tensor>& tensor, const InputOutputNode& description);

  NodeDef* node_;
};

}  // namespace aicpu
