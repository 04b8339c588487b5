#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "cpu_attr_value.h"
#include "cpu_tensor.h"

namespace aicpu {

// One call of an operator. Copies share their tensors and attributes.
class NodeDef {
 public:
  std::string GetOpType() const { return operator_; }
  void SetOpType(const std::string& name) { operator_ = name; }

  std::shared_ptr<Tensor> AddInputs() { return inputs_.emplace_back(std::make_shared<Tensor>()); }
  std::shared_ptr<Tensor> AddOutputs() { return outputs_.emplace_back(std::make_shared<Tensor>()); }
  int32_t InputsSize() const { return static_cast<int32_t>(inputs_.size()); }
  int32_t OutputsSize() const { return static_cast<int32_t>(outputs_.size()); }
  // Null if there is no such tensor.
  std::shared_ptr<Tensor> MutableInputs(int32_t index) const;
  std::shared_ptr<Tensor> MutableOutputs(int32_t index) const;

  // Copies the value. False if it is null or the name is taken.
  bool AddAttrs(const std::string& name, const AttrValue* value);
  std::unordered_map<std::string, std::shared_ptr<AttrValue>> Attrs() const { return attributes_; }

  // A line for people, with the operator's name and its tensors' types and shapes; not the device's wire format.
  bool SerializeToString(std::string& text) const;

 private:
  friend class CpuKernelContext;

  std::string operator_;
  std::vector<std::shared_ptr<Tensor>> inputs_, outputs_;
  std::unordered_map<std::string, std::shared_ptr<AttrValue>> attributes_;
};

}  // namespace aicpu
