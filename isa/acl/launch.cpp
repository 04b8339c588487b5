#include "isa/acl/launch.h"

#include <atomic>
#include <string>
#include <string_view>

#include "isa/acl/host_state.h"
#include "isa/core/diagnostics.h"
#include "tikicpulib.h"

namespace aivsim::acl {
namespace {

uint64_t tiling_key = 0;
std::atomic<bool> launch_failed = false;

// "(ops::add<half, 2>)" is "ops::add".
std::string plain_name(std::string_view callee) {
  std::string name;
  int depth = 0;
  for (const char c : callee) {
    depth += c == '<';
    if (depth == 0 && std::string_view("() *&").find(c) == std::string_view::npos) name += c;
    depth -= c == '>' && depth > 0;
  }
  return name.starts_with("::") ? name.substr(2) : name;
}

}  // namespace

void launch(const char* kernel, const Grid& grid, isa::Site site, isa::Callback<> body) {
  const auto turn = take_turn();
  const isa::Origin origin(site, "<<<>>>", isa::AutoSync::excluded);
  const std::string name = plain_name(kernel);
  if (grid.simt) {
    isa::report(isa::FindingKind::unsupported, isa::Severity::error, origin,
                "%s is launched with a thread count, and SIMT kernels are not simulated", name.c_str());
  }
  const bool completed =
      !grid.simt &&
      isa::launch({name.c_str(), isa::narrow_field(grid.blocks, 16, "the block count", origin), tiling_key, site},
                  body);
  if (!completed) launch_failed = true;
}

void set_tiling_key(uint64_t key) { tiling_key = key; }

bool take_launch_failure() { return launch_failed.exchange(false); }

}  // namespace aivsim::acl

void AscendC::SetKernelMode(KernelMode mode, aivsim::isa::Site site) {
  using namespace aivsim::isa;
  if (mode != KernelMode::AIC_MODE) return;
  report(FindingKind::unsupported, Severity::error, {site, "SetKernelMode", AutoSync::excluded},
         "AIC_MODE runs a kernel on the cube cores, which are not simulated");
}
