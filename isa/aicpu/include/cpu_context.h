#pragma once

#include <map>
#include <string>

#include "cpu_node_def.h"

namespace aicpu {

// What a kernel sees of its node. Each look-up gives null if there is no such tensor or attribute.
class CpuKernelContext {
 public:
  explicit CpuKernelContext(DeviceType /*device*/) {}
  CpuKernelContext(const CpuKernelContext&) = delete;
  CpuKernelContext& operator=(const CpuKernelContext&) = delete;

  uint32_t Init(NodeDef* node);

  std::string GetOpType() const { return node_.GetOpType(); }
  uint32_t GetInputsSize() const { return node_.InputsSize(); }
  uint32_t GetOutputsSize() const { return node_.OutputsSize(); }
  Tensor* Input(uint32_t index) const { return index < GetInputsSize() ? node_.inputs_[index].get() : nullptr; }
  Tensor* Output(uint32_t index) const { return index < GetOutputsSize() ? node_.outputs_[index].get() : nullptr; }
  AttrValue* GetAttr(const std::string& name) const;

 private:
  NodeDef node_;
};

}  // namespace aicpu
