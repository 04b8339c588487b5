#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cpu_context.h"
#include "isa/core/origin.h"

namespace aivsim::aicpu {

// The caller's line comes with the work, not as a default argument, because kernels take ParallelFor's address.
struct ShardWork {
  template <typename Function>
  ShardWork(Function work, isa::Site caller = isa::Site::here()) : function(std::move(work)), site(caller) {}

  std::function<void(int64_t, int64_t)> function;
  isa::Site site;
};

}  // namespace aivsim::aicpu

namespace aicpu {

class CpuKernelUtils {
 public:
  // Calls work(begin, end) on consecutive shards of [0, total): at most two for each CPU, of at least `least` items.
  static uint32_t ParallelFor(const CpuKernelContext& context, int64_t total, int64_t least,
                              const aivsim::aicpu::ShardWork& work);
  static uint32_t GetCPUNum(const CpuKernelContext& context);

  static std::shared_ptr<NodeDef> CreateNodeDef() { return std::make_shared<NodeDef>(); }
  static std::shared_ptr<Tensor> CreateTensor() { return std::make_shared<Tensor>(); }
  static std::shared_ptr<TensorShape> CreateTensorShape() { return std::make_shared<TensorShape>(); }
  static std::shared_ptr<AttrValue> CreateAttrValue() { return std::make_shared<AttrValue>(); }
  static std::string GetTensorName(const Tensor* tensor) { return tensor != nullptr ? tensor->name_ : ""; }
  static void SetTensorName(const std::string& name, const std::shared_ptr<Tensor>& tensor) { tensor->name_ = name; }
};

}  // namespace aicpu
