// What a launch from host code turns into, whether it was written with <<<>>> or with ICPU_RUN_KF.
#pragma once

#include <cstdint>

#include "isa/core/host.h"

namespace aivsim::acl {

// What stands between the chevrons. Launches are synchronous, so the stream does not matter.
struct Grid {
  explicit Grid(int64_t block_count) : blocks(block_count) {}
  template <typename Reserved>
  Grid(int64_t block_count, const Reserved& /*dynamic_ub_bytes*/, const void* /*stream*/ = nullptr)
      : blocks(block_count) {}
  template <typename Blocks, typename Threads>
  Grid(const Blocks& /*blocks*/, const Threads& /*threads*/, uint64_t /*dynamic_ub_bytes*/, const void* /*stream*/)
      : simt(true) {}

  int64_t blocks = 0;
  bool simt = false;
};

// `kernel` is the callee as the user wrote it.
void launch(const char* kernel, const Grid& grid, isa::Site site, isa::Callback<> body);
void set_tiling_key(uint64_t key);
// Whether a launch has been cut short since the last call.
bool take_launch_failure();

// Takes a launch's arguments, which are thus evaluated once and not once for each block.
template <typename Call>
struct Launcher {
  const char* kernel;
  isa::Site site;
  Call call;
  Grid grid;

  // For overloads, default arguments and deduced template arguments.
  template <typename... Arguments>
  auto operator()(Arguments... arguments) const -> decltype(void(call(arguments...))) {
    launch(kernel, grid, site, [&] { call(arguments...); });
  }
};

// Where the kernel's parameter types are known, NULL, 0 and braced lists convert to them.
template <typename Call, typename... Parameters>
struct TypedLauncher : Launcher<Call> {
  using Launcher<Call>::operator();
  void operator()(Parameters... arguments) const { Launcher<Call>::operator()(arguments...); }
};

template <typename Call>
struct WithParameters {
  template <typename Result, typename... Parameters>
  TypedLauncher<Call, Parameters...> operator()(Result (* /*kernel*/)(Parameters...)) const {
    return {launcher};
  }

  Launcher<Call> launcher;
};

// `call` calls the kernel. inspect(f) is f(kernel), which compiles only if the kernel's name stands for one function.
template <typename Call, typename Inspect>
auto prepare_launch(const char* kernel, isa::Site site, Call call, Inspect inspect, Grid grid) {
  const WithParameters<Call> typed{{kernel, site, call, grid}};
  if constexpr (requires { inspect(typed); }) {
    return inspect(typed);
  } else {
    return typed.launcher;
  }
}

}  // namespace aivsim::acl
