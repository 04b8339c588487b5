#include "isa/semantics/host_vectors.h"

namespace aivsim::semantics {
namespace {

HostVectors widest() noexcept {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return HostVectors::avx512;
  }
  // Every processor with these two also has F16C.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return HostVectors::avx2;
#endif
  return HostVectors::portable;
}

}  // namespace

HostVectors host_vectors = widest();

}  // namespace aivsim::semantics
