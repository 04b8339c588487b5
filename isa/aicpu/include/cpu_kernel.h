#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cpu_context.h"
#include "isa/core/origin.h"

namespace aicpu {

class CpuKernel {
 public:
  virtual ~CpuKernel() = default;
  virtual uint32_t Compute(CpuKernelContext& context) = 0;
};

using KERNEL_CREATOR_FUN = std::function<std::shared_ptr<CpuKernel>()>;

// A later kernel of the same name replaces an earlier one.
bool RegistCpuKernel(const std::string& name, const KERNEL_CREATOR_FUN& create,
                     aivsim::isa::Site site = aivsim::isa::Site::here());

}  // namespace aicpu

// `name` is an identifier that holds the operator's name.
#define REGISTER_CPU_KERNEL(name, Class)                        \
  [[maybe_unused]] static const bool aivsim_registered_##name = \
      ::aicpu::RegistCpuKernel(name, [] { return std::make_shared<Class>(); })
#define REGISTER_CPU_KERNELV2(name, Class) REGISTER_CPU_KERNEL(name, Class)
