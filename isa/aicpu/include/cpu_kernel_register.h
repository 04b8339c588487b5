#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cpu_kernel.h"

namespace aicpu {

class CpuKernelRegister {
 public:
  static CpuKernelRegister& Instance();

  // Null if no kernel has the name.
  std::shared_ptr<CpuKernel> GetCpuKernel(const std::string& name) const;
  std::vector<std::string> GetAllRegisteredOpTypes() const;
  // One launch on the simulated AI CPUs. Returns the kernel's status; INNER_ERROR if there is no such kernel or the
  // launch was cut short.
  uint32_t RunCpuKernel(CpuKernelContext& context) const;
  // The same, and tells `failed` of a status other than OK before the launch ends.
  uint32_t RunCpuKernel(CpuKernelContext& context,
                        const std::function<void(uint32_t, const aivsim::isa::Origin&)>& failed) const;

 private:
  friend bool RegistCpuKernel(const std::string& name, const KERNEL_CREATOR_FUN& create, aivsim::isa::Site site);

  struct Entry {
    KERNEL_CREATOR_FUN create;
    aivsim::isa::Site site;
  };
  std::map<std::string, Entry> kernels_;
};

}  // namespace aicpu
