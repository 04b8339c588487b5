// Running kernels and their shards on the simulated AI CPUs.
#include <algorithm>

#include "cpu_kernel_register.h"
#include "cpu_kernel_utils.h"
#include "isa/core/host.h"
#include "log.h"
#include "status.h"

namespace aicpu {

namespace isa = aivsim::isa;

CpuKernelRegister& CpuKernelRegister::Instance() {
  // Never destroyed: its factories' code may be in libraries that are unloaded first.
  static auto* const instance = new CpuKernelRegister;
  return *instance;
}

bool RegistCpuKernel(const std::string& name, const KERNEL_CREATOR_FUN& create, isa::Site site) {
  CpuKernelRegister::Instance().kernels_.insert_or_assign(name, CpuKernelRegister::Entry{create, site});
  return true;
}

std::shared_ptr<CpuKernel> CpuKernelRegister::GetCpuKernel(const std::string& name) const {
  const auto found = kernels_.find(name);
  return found != kernels_.end() ? found->second.create() : nullptr;
}

std::vector<std::string> CpuKernelRegister::GetAllRegisteredOpTypes() const {
  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const auto& [name, entry] : kernels_) names.push_back(name);
  return names;
}

// Unit tests expect failures, so these are not findings.
uint32_t CpuKernelRegister::RunCpuKernel(CpuKernelContext& context) const { return RunCpuKernel(context, nullptr); }

uint32_t CpuKernelRegister::RunCpuKernel(CpuKernelContext& context,
                                         const std::function<void(uint32_t, const isa::Origin&)>& failed) const {
  const std::string name = context.GetOpType();
  const std::shared_ptr<CpuKernel> kernel = GetCpuKernel(name);
  KERNEL_CHECK_NULLPTR(kernel, KERNEL_STATUS_INNER_ERROR, "No kernel is registered as \"%s\"", name.c_str())
  uint32_t status = KERNEL_STATUS_OK;
  const isa::Site site = kernels_.at(name).site;
  const auto compute = [&] {
    status = kernel->Compute(context);
    if (status != KERNEL_STATUS_OK && failed) failed(status, {site, "Compute", isa::AutoSync::excluded});
  };
  return isa::launch_on_cpus(name.c_str(), compute, site) ? status : KERNEL_STATUS_INNER_ERROR;
}

uint32_t CpuKernelUtils::GetCPUNum(const CpuKernelContext& /*context*/) { return isa::platform().cpus; }

uint32_t CpuKernelUtils::ParallelFor(const CpuKernelContext& context, int64_t total, int64_t least,
                                     const aivsim::aicpu::ShardWork& work) {
  if (total <= 0) return KERNEL_STATUS_OK;
  const auto divide_up = [](int64_t value, int64_t unit) { return (value - 1) / unit + 1; };
  const int64_t cpus = GetCPUNum(context);
  const int64_t shards = cpus <= 1 ? 1 : std::min(2 * cpus, divide_up(total, std::clamp<int64_t>(least, 1, total)));
  isa::run_shards(total, divide_up(total, shards), work.function, work.site);
  return KERNEL_STATUS_OK;
}

}  // namespace aicpu
