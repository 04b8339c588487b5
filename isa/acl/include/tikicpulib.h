// The host side of operator unit tests.
#pragma once

#include <cstddef>

#include "isa/acl/launch.h"
#include "isa/core/spellings.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

void* GmAlloc(size_t size, aivsim::isa::Site site = aivsim::isa::Site::here());
void GmFree(void* pointer);
// Only vector cores run, so AIC_MODE is refused.
void SetKernelMode(KernelMode mode, aivsim::isa::Site site = aivsim::isa::Site::here());

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::aivsim::acl::set_tiling_key(key)

#define ICPU_RUN_KF(kernel, blocks, ...)                                                                      \
  ::aivsim::acl::prepare_launch(                                                                              \
      #kernel, ::aivsim::isa::Site::here(),                                                                   \
      [&](auto&... aivsim_values) -> decltype(kernel(aivsim_values...)) { return kernel(aivsim_values...); }, \
      [&](auto aivsim_use) -> decltype(aivsim_use(kernel)) { return aivsim_use(kernel); },                    \
      ::aivsim::acl::Grid(blocks))(__VA_ARGS__)
